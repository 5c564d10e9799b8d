//! Every operation on every instruction set that this machine has, against the reference.

use std::ops::Range;

use half::f16;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::approximate::{exponentials, gelu};
use super::pack::PackedLinear;
use super::rows::{Rows, spare_addresses};
use super::vector::{Vector, Visitor, visit_available};
use super::{CpuEngine, Kernel, attention, linear, norm};
use crate::backend::Engine;
use crate::backend::reference::{self, Reference};
use crate::bundle::{Embeddings, Linear, Narrow, Norm, StoredEncoder, WEIGHT_MAX, Weights, WordTable};
use crate::model::{
    Activation, Attention, Backend, Batch, Design, Encoder, EncoderConfig, LinearShape, Pooling, Rotary,
    Sequence, Vectors,
};

type Matrix = Vec<Vec<f32>>;

/// Around the edges of lanes, tiles and strips.
const TOKENS: [usize; 12] = [1, 3, 4, 5, 9, 15, 17, 32, 47, 49, 65, 113];

/// Directions in which 13 outputs overflow, such that a weighted sum of the outputs stays as it should be.
const CANCELLING: [[i8; 13]; 4] = [
    [0, -1, 0, 1, 0, 0, 0, 0, 1, -1, 1, -1, 0],
    [0, 0, -1, 0, 0, 0, 0, 1, 1, 0, 1, -1, -1],
    [1, -1, -1, 1, 1, 0, 0, -1, 0, -1, 0, 0, 1],
    [1, -1, 1, -1, -1, -1, 1, 1, 1, 0, -1, -1, -1],
];

const CONFIG: EncoderConfig = EncoderConfig {
    vocabulary: 50,
    positions: 256,
    segments: 2,
    embedding_width: 7,
    width: 18,
    inner_width: 37,
    layers: 3,
    heads: 3,
    norm_epsilon: 1e-12,
    pooling: Pooling::Mean,
    design: Design::BERT,
};

struct Random(ChaCha8Rng);

impl Random {
    fn new() -> Self {
        Self(ChaCha8Rng::seed_from_u64(7))
    }

    fn floats(&mut self, count: usize, range: Range<f32>) -> Vec<f32> {
        (0..count).map(|_| self.0.random_range(range.clone())).collect()
    }

    fn matrix(&mut self, rows: usize, width: usize) -> Matrix {
        (0..rows).map(|_| self.floats(width, -3.0..3.0)).collect()
    }

    fn norm(&mut self, width: usize) -> Norm {
        Norm { gain: self.floats(width, 0.5..1.5), bias: self.floats(width, -0.5..0.5) }
    }

    fn linear(&mut self, shape: LinearShape, wide: bool) -> Linear<'static> {
        let LinearShape { inputs, outputs } = shape;
        let size = (inputs as f32).sqrt().recip();
        let weights = if wide {
            Weights::Wide(self.floats(inputs * outputs, -size..size).into_iter().map(f16::from_f32).collect())
        } else {
            Weights::Narrow(Narrow {
                values: (0..inputs * outputs)
                    .map(|_| self.0.random_range(-WEIGHT_MAX..=WEIGHT_MAX))
                    .collect(),
                scales: self.floats(outputs, size / 90.0..size / 40.0),
                input_shift: self.floats(inputs, -0.5..0.5),
                input_gain: self.floats(inputs, 0.5..1.5),
            })
        };
        Linear { shape, weights, bias: self.floats(outputs, -1.0..1.0) }
    }

    fn sequences(&mut self, lengths: &[usize]) -> Vec<Sequence> {
        let sequence = |&length: &usize| Sequence {
            ids: (0..length).map(|_| self.0.random_range(1..CONFIG.vocabulary as u32)).collect(),
            segments: (0..length).map(|at| u8::from(at >= length / 2)).collect(),
        };
        lengths.iter().map(sequence).collect()
    }
}

/// `wide` picks layers by name.
fn encoder(config: EncoderConfig, wide: impl Fn(&str) -> bool) -> StoredEncoder<'static> {
    let (mut random, mut norms, width) = (Random::new(), Random::new(), config.embedding_width);
    let embeddings = Embeddings {
        words: WordTable::quantise(&random.floats(config.vocabulary * width, -1.0..1.0), width, 8),
        positions: random.floats(config.positions * width, -1.0..1.0),
        segments: random.floats(config.segments * width, -1.0..1.0),
    };
    let linear = |name: &str, shape| Ok(random.linear(shape, wide(name)));
    Encoder::build::<()>(config, embeddings, linear, |_, width| Ok(norms.norm(width))).unwrap()
}

fn encode(stored: &StoredEncoder, kernel: Kernel, sequences: &[Sequence]) -> Vec<Vectors> {
    pollster::block_on(CpuEngine::with_kernel(stored.clone(), kernel).encode(sequences)).unwrap()
}

fn rows<V: Vector>(matrix: &Matrix) -> Rows<V> {
    Rows::from_fn(matrix.len(), matrix[0].len(), |row, values| values.copy_from_slice(&matrix[row]))
}

#[track_caller]
fn assert_near(found: impl IntoIterator<Item = f32>, expected: &[f32], tolerance: f32, case: &str) {
    let found: Vec<f32> = found.into_iter().collect();
    assert_eq!(found.len(), expected.len(), "{case}");
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() <= tolerance, "{case}: {found} is not {expected}");
    }
}

#[track_caller]
fn assert_rows<V: Vector>(found: &Rows<V>, expected: &Matrix, tolerance: f32) {
    for (row, values) in expected.iter().enumerate() {
        let case = format!("{}, row {row} of {} × {}", V::NAME, expected.len(), values.len());
        assert_near(found.row(row), values, tolerance, &case);
    }
}

fn check_linear<V: Vector>(x: &Matrix, layer: &Linear, activation: Activation, tolerance: f32) {
    let expected = Reference::new(CONFIG, &Batch::default()).linear(x, layer, activation).unwrap();
    let found = linear::linear(&rows::<V>(x), &PackedLinear::new::<V>(layer), activation);
    assert_rows(&found, &expected, tolerance);
}

fn check_linears<V: Vector>(wide: bool, activation: Activation, tolerance: f32) {
    let mut random = Random::new();
    for (inputs, outputs) in
        [(1, 1), (2, 3), (3, 4), (4, 5), (5, 6), (7, 7), (8, 8), (9, 9), (33, 25), (130, 13)]
    {
        let layer = random.linear(LinearShape { inputs, outputs }, wide);
        for tokens in TOKENS {
            check_linear::<V>(&random.matrix(tokens, inputs), &layer, activation, tolerance);
        }
    }
}

/// A layer whose outputs are its integer sums, for a token whose largest input is 127.
fn integer_layer(rows: &[Vec<i8>]) -> Linear<'static> {
    let (inputs, outputs) = (rows[0].len(), rows.len());
    let weights = Weights::Narrow(Narrow {
        values: rows.concat().into(),
        scales: vec![1.0; outputs],
        input_shift: vec![0.0; inputs],
        input_gain: vec![1.0; inputs],
    });
    Linear { shape: LinearShape { inputs, outputs }, weights, bias: vec![0.0; outputs] }
}

/// Defines tests whose bodies run once for each vector type `V`.
macro_rules! on_every_instruction_set {
    ($(fn $name:ident<$vector:ident>() $body:block)*) => {$(
        #[test]
        fn $name() {
            struct Test;
            impl Visitor for Test {
                fn visit<$vector: Vector>(&mut self) $body
            }
            visit_available(&mut Test);
        }
    )*};
}

on_every_instruction_set! {
    fn narrow_product_is_exactly_the_reference<V>() {
        check_linears::<V>(false, Activation::None, 0.0);
    }

    fn wide_product_is_exactly_the_reference<V>() {
        check_linears::<V>(true, Activation::None, 0.0);
    }

    fn gelu_follows_either_product<V>() {
        check_linears::<V>(false, Activation::Gelu, 3e-6);
        check_linears::<V>(true, Activation::Gelu, 3e-6);
    }

    fn largest_integers_do_not_saturate_and_ties_round_to_even<V>() {
        let inputs = 8192;
        let layer = integer_layer(&[vec![WEIGHT_MAX; inputs], vec![-WEIGHT_MAX; inputs]]);
        let mut x = [127.0, -127.0, 0.5, 1.5, -2.5, -125.5].map(|level| vec![level; inputs]).to_vec();
        x.iter_mut().for_each(|row| row[0] = 127.0);
        x.push(vec![0.0; inputs]);
        check_linear::<V>(&x, &layer, Activation::None, 0.0);
    }

    fn sums_that_overflow_16_bits_in_a_few_outputs_of_one_token_are_exact<V>() {
        let (inputs, outputs, mut random) = (70, 13, Random::new());
        for large in [&[3][..], &[0, 12], &[1, 2, 7], &[4, 5, 6, 9]] {
            let row = |output| match large.iter().position(|&at| at == output) {
                Some(place) => vec![if place % 2 == 0 { 40 } else { -40 }; inputs],
                None => vec![1; inputs],
            };
            let layer = integer_layer(&(0..outputs).map(row).collect::<Vec<_>>());
            let mut x = random.matrix(20, inputs);
            x.iter_mut().for_each(|row| row[0] = 30.0);
            x[17] = (0..inputs).map(|at| f32::from(at % 4 < 2 && at < 32)).collect();
            check_linear::<V>(&x, &layer, Activation::None, 0.0);
        }
    }

    fn no_pattern_of_overflows_cancels_out<V>() {
        // Each output's sum wraps upwards, downwards or not at all.
        let mut random = Random::new();
        let x = vec![(0..64).map(|at| if at % 4 < 2 { 127.0 } else { 0.0 }).collect()];
        let drawn = (0..200).map(|_| std::array::from_fn(|_| random.0.random_range(-1..=1)));
        for signs in CANCELLING.into_iter().chain(drawn) {
            check_linear::<V>(&x, &integer_layer(&signs.map(|sign: i8| vec![10 * sign; 64])), Activation::None, 0.0);
        }
    }

    fn sums_on_either_side_of_each_16_bit_limit_are_exact<V>() {
        // Levels that are parallel to the weights reach the bound, and sweep it from 0 to nearly 2¹⁸.
        for half in 0..2 {
            let in_half = |at: usize| at < 64 && at / 2 % 2 == half;
            for weight in -WEIGHT_MAX..=WEIGHT_MAX {
                let mut rows = vec![vec![0; 65]; 7];
                rows[weight.unsigned_abs() as usize % 7] = (0..65).map(|at| weight * i8::from(in_half(at))).collect();
                let layer = integer_layer(&rows);
                for level in 0..=127 {
                    let mut x: Vec<f32> = (0..65).map(|at| f32::from(level * u8::from(in_half(at)))).collect();
                    x[64] = 127.0;
                    check_linear::<V>(&vec![x], &layer, Activation::None, 0.0);
                }
            }
        }
    }

    fn sums_of_partly_aligned_vectors_are_exact<V>() {
        let (inputs, mut random) = (150, Random::new());
        for _ in 0..150 {
            let signs: Vec<i8> = (0..inputs).map(|_| if random.0.random() { 1 } else { -1 }).collect();
            let mut aligned = |largest: i8| -> Vec<i8> {
                let (size, share) = (random.0.random_range(0..=largest), random.0.random());
                let mut value = |sign: i8| random.0.random_range(size / 2..=size) * if random.0.random_bool(share) { sign } else { -sign };
                signs.iter().map(|&sign| value(sign)).collect()
            };
            let layer = integer_layer(&(0..13).map(|_| aligned(24)).collect::<Vec<_>>());
            let mut x: Matrix = (0..20).map(|_| aligned(127).into_iter().map(f32::from).collect()).collect();
            x.iter_mut().for_each(|row| row[inputs - 1] = 127.0);
            check_linear::<V>(&x, &layer, Activation::None, 0.0);
        }
    }

    fn every_finite_wide_weight_is_read_exactly<V>() {
        let values: Vec<f16> = (0..=u16::MAX).map(f16::from_bits).filter(|value| value.is_finite()).collect();
        let shape = LinearShape { inputs: 1, outputs: values.len() };
        let layer = Linear { shape, bias: vec![0.0; values.len()], weights: Weights::Wide(values) };
        check_linear::<V>(&vec![vec![1.0]], &layer, Activation::None, 0.0);
    }

    fn gelu_keeps_its_error_bound<V>() {
        let x: Vec<f32> = (-8000..8000).map(|step| step as f32 / 1000.0).chain([-1e30, 1e30]).collect();
        let mut found = rows::<V>(&vec![x.clone()]);
        gelu(&mut found.vectors);
        let expected = x.iter().map(|&x| crate::backend::plain::activate(x, Activation::Gelu)).collect();
        assert_rows(&found, &vec![expected], 2e-6);
    }

    fn exponential_keeps_its_error_bound<V>() {
        let x: Vec<f32> = (0..8000).map(|step| step as f32 / -200.0).collect();
        let mut found = rows::<V>(&vec![x.clone()]);
        exponentials(&mut found.vectors, 1.0);
        assert_near(found.row(0).zip(&x).map(|(found, x)| found / x.exp()), &[1.0; 8000], 1e-5, V::NAME);
    }

    fn layer_norm_matches_the_reference<V>() {
        let mut random = Random::new();
        for (tokens, width) in TOKENS.into_iter().zip([1, 2, 3, 5, 33, 384].into_iter().cycle()) {
            let (x, update, weights) = (random.matrix(tokens, width), random.matrix(tokens, width), random.norm(width));
            let mut found = rows::<V>(&x);
            norm::layer_norm(&mut found, Some(&rows(&update)), &weights, CONFIG.norm_epsilon);
            let expected = Reference::new(CONFIG, &Batch::default()).add_norm(update, x, &weights).unwrap();
            assert_rows(&found, &expected, 2e-6);
        }
    }

    fn attention_matches_the_reference<V>() {
        let mut random = Random::new();
        for (heads, head_width) in [(1, 1), (3, 3), (2, 4), (3, 7), (2, 32), (1, 64)] {
            for lengths in [&[1][..], &[16, 16], &[1, 1, 2, 1, 3], &[5, 33, 2, 17, 50]] {
                let config = EncoderConfig { width: heads * head_width, heads, ..CONFIG };
                let batch = Batch::pack(&random.sequences(lengths));
                let qkv = random.matrix(batch.tokens(), 3 * config.width);
                for reach in [None, Some(0), Some(15)] {
                    let found = attention::attention(&rows::<V>(&qkv), &batch.spans, head_width, reach);
                    let expected = Reference::new(config, &batch).attention(qkv.clone(), Attention { theta: None, reach });
                    assert_rows(&found, &expected.unwrap(), 3e-5);
                }
            }
        }
    }
}

#[test]
fn whole_encoder_matches_the_reference() {
    let sequences = Random::new().sequences(&TOKENS);
    // With narrow weights, the smallest difference can move an activation to the next level.
    for (pooling, wide, tolerance) in [(Pooling::First, true, 1e-4), (Pooling::Mean, false, 0.03)] {
        let stored = encoder(EncoderConfig { pooling, ..CONFIG }, |_| wide);
        let expected = reference::encode(&stored, &sequences).unwrap();
        for (found, expected) in encode(&stored, Kernel::available()[0], &sequences).into_iter().zip(expected)
        {
            assert_near(found.pooled, &expected.pooled, tolerance, "pooled");
            assert_near(found.probe, &expected.probe, tolerance, "probe");
        }
    }
}

#[test]
fn vectors_are_identical_on_every_instruction_set_and_in_any_batch() {
    let rotary = Rotary { global_theta: 900.0, local_theta: 50.0, local_reach: 5, local_layers: 0b110 };
    let sequences = Random::new().sequences(&[&TOKENS[..], &[256, 2, 1]].concat());
    for design in [Design::BERT, Design { pre_norm: true, gated: true, rotary: Some(rotary) }] {
        let stored = encoder(EncoderConfig { design, ..CONFIG }, |name| name.starts_with("layers.1"));
        let alone: Vec<_> =
            sequences.chunks(1).flat_map(|one| encode(&stored, Kernel::available()[0], one)).collect();
        for kernel in Kernel::available() {
            assert_eq!(encode(&stored, kernel, &sequences), alone, "{kernel:?}");
        }
    }
}

#[test]
fn a_sequence_that_overflows_spoils_only_itself() {
    let mut stored = encoder(EncoderConfig { embedding_width: CONFIG.width, ..CONFIG }, |_| false);
    stored.embeddings.words.scales[0] = f16::INFINITY;
    let mut sequences = Random::new().sequences(&[5, 6, 7]);
    for kernel in Kernel::available() {
        sequences[1].ids[2] = 1;
        let clean = encode(&stored, kernel, &sequences);
        sequences[1].ids[2] = 0;
        let spoiled = encode(&stored, kernel, &sequences);
        assert!(spoiled[1].pooled.iter().all(|value| value.is_nan()), "{kernel:?}");
        assert_eq!((&spoiled[0], &spoiled[2]), (&clean[0], &clean[2]), "{kernel:?}");
    }
}

#[test]
fn later_passes_reuse_the_buffers_of_the_longest() {
    let CpuEngine { encoder, kernel } = CpuEngine::new(encoder(CONFIG, |_| false));
    let pass = |lengths: &[usize]| (kernel.encode)(&encoder, &Random::new().sequences(lengths)).unwrap();
    pass(&[256]);
    let buffers = spare_addresses();
    assert!(!buffers.is_empty());
    for tokens in TOKENS {
        pass(&[tokens, 7]);
    }
    assert_eq!(spare_addresses(), buffers);
}
