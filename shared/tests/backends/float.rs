//! The differentiable backend, for encoders whose weights are all floats.

use candle_core::{Device, Tensor};
use claimsift_core::Result;
use claimsift_core::backend::Engine;
use claimsift_core::backend::candle::{
    Affine, FloatEncoder, Kernels, Mode, Parameter, Pass, Precision, Stage, StockHead, Tables,
};
use claimsift_core::bundle::{StoredEncoder, Weights};
use claimsift_core::model::{Batch, HeadBackend, Sequence, Vectors};

use crate::engines::Subject;

struct Float(FloatEncoder, Kernels);

impl Engine for Float {
    async fn encode(&self, sequences: &[Sequence]) -> Result<Vec<Vectors>> {
        let (Self(encoder, kernels), mut vectors) = (self, Vec::new());
        for batch in Batch::groups(sequences, 256).into_iter().map(Batch::pack) {
            let run = |stage| Pass::run(encoder, &batch, stage, Mode::inference(*kernels, Precision::F32));
            let mut middle = run(Stage::Below(encoder.config.probe_layer() + 1))?.output;
            if let Some(norm) = encoder.probe_norm() {
                middle = StockHead { seed: None }.norm(middle, norm, encoder.config.norm_epsilon)?;
            }
            for (pooled, span) in run(Stage::Whole)?.output.to_vec2()?.into_iter().zip(&batch.spans) {
                vectors.push(Vectors {
                    pooled,
                    probe: middle.narrow(0, span.start, span.len())?.mean(0)?.to_vec1()?,
                });
            }
        }
        Ok(vectors)
    }
}

pub fn subjects(stored: &StoredEncoder) -> Vec<Subject> {
    let list = |values: &[f32]| Tensor::new(values, &Device::Cpu).unwrap();
    let matrix = |values: &[f32], columns: usize| list(values).reshape(((), columns)).unwrap();
    let frozen = |tensor: Tensor| Parameter::frozen("", &tensor).unwrap();
    let (tables, width) = (&stored.embeddings, stored.config.embedding_width);
    let mut words = vec![0.0; stored.config.vocabulary * width];
    words.chunks_mut(width).enumerate().for_each(|(id, row)| tables.words.row(id, row));
    let [words, positions, segments] =
        [&words, &tables.positions, &tables.segments].map(|table| frozen(matrix(table, width)));
    let encoder = stored.convert(
        Tables { words, positions, segments },
        |_, layer| {
            let Weights::Wide(weights) = &layer.weights else { return Err(()) };
            let weights: Vec<f32> = weights.iter().map(|weight| weight.to_f32()).collect();
            Ok(Affine {
                weight: frozen(matrix(&weights, layer.shape.inputs)),
                bias: frozen(list(&layer.bias)),
            })
        },
        |_, norm| Ok(Affine { weight: frozen(list(&norm.gain)), bias: frozen(list(&norm.bias)) }),
    );
    let both = |encoder: FloatEncoder| {
        [Kernels::Stock, Kernels::Fused]
            .map(|kernels| Subject::new(format!("candle {kernels:?}"), Float(encoder.clone(), kernels)))
    };
    encoder.into_iter().flat_map(both).collect()
}
