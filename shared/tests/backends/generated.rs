//! Seeded weights and token sequences. The example `gpu_check` includes this file too.

use std::cell::RefCell;
use std::convert::Infallible;

use claimsift_core::bundle::{
    Embeddings, Linear, Narrow, Norm, StoredEncoder, WEIGHT_MAX, Weights, WordTable,
};
use claimsift_core::model::{Encoder, EncoderConfig, LinearShape, Sequence};
use half::f16;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub struct Generator(RefCell<ChaCha8Rng>);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(ChaCha8Rng::seed_from_u64(seed)))
    }

    /// `is_wide` picks, by name, the linear layers that are not quantised.
    pub fn encoder(
        &self,
        config: EncoderConfig,
        word_bits: u8,
        is_wide: impl Fn(&str) -> bool,
    ) -> StoredEncoder<'static> {
        let width = config.embedding_width;
        let table = |rows: usize| self.around(0.0, 1.0, rows * width);
        let embeddings = Embeddings {
            words: WordTable::quantise(&table(config.vocabulary), width, word_bits),
            positions: table(config.positions),
            segments: table(config.segments),
        };
        let Ok(encoder) = Encoder::build::<Infallible>(
            config,
            embeddings,
            |name, shape| Ok(self.linear(shape, is_wide(name))),
            |_, width| Ok(Norm { gain: self.around(1.0, 0.3, width), bias: self.around(0.0, 0.2, width) }),
        );
        encoder
    }

    /// Where the model has a second segment, about half of the sequences use it.
    pub fn sequences(
        &self,
        config: &EncoderConfig,
        lengths: impl IntoIterator<Item = usize>,
    ) -> Vec<Sequence> {
        let mut random = self.0.borrow_mut();
        let sequence = |length: usize| Sequence {
            ids: (0..length).map(|_| random.random_range(0..config.vocabulary as u32)).collect(),
            segments: (0..length).map(|_| random.random_range(0..config.segments as u8)).collect(),
        };
        lengths.into_iter().map(sequence).collect()
    }

    /// Outputs are about as large as inputs, so that every layer bears on the result.
    fn linear(&self, shape: LinearShape, wide: bool) -> Linear<'static> {
        let LinearShape { inputs, outputs } = shape;
        let reach = (3.0 / inputs as f32).sqrt();
        let unit = self.around(0.0, 1.0, inputs * outputs).into_iter();
        let weights = if wide {
            Weights::Wide(unit.map(|value| f16::from_f32(value * reach)).collect())
        } else {
            let step = reach / f32::from(WEIGHT_MAX);
            Weights::Narrow(Narrow {
                values: unit.map(|value| (value * f32::from(WEIGHT_MAX)).round() as i8).collect(),
                scales: self.around(step, step / 2.0, outputs),
                input_shift: self.around(0.0, 0.3, inputs),
                input_gain: self.around(1.0, 0.5, inputs),
            })
        };
        Linear { shape, weights, bias: self.around(0.0, 0.2, outputs) }
    }

    fn around(&self, centre: f32, reach: f32, count: usize) -> Vec<f32> {
        let mut random = self.0.borrow_mut();
        (0..count).map(|_| centre + reach * (2.0 * random.random::<f32>() - 1.0)).collect()
    }
}
