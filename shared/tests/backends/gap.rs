//! How far a backend may be from the reference. The example `gpu_check` includes this file too.

use claimsift_core::bundle::{StoredEncoder, Weights};
use claimsift_core::model::Vectors;

/// What float arithmetic in another order may change, in vectors whose values are about 1.
const ROUNDING: f32 = 5e-4;
/// Such a change can tip an activation over to the next int8 level, and that spreads from layer to
/// layer. In a shallow model it spares many short sequences, so those still tell a backend that
/// quantises differently from one that does not.
const TIPPED_LEVELS: f32 = 0.1;

/// Of each sequence's largest difference, the lower quartile and the worst.
#[derive(Debug)]
pub struct Gap {
    pub quartile: f32,
    pub worst: f32,
}

impl Gap {
    pub fn between(found: &[Vectors], expected: &[Vectors]) -> Self {
        assert_eq!(found.len(), expected.len());
        let largest = |(a, b): (&Vectors, &Vectors)| {
            assert_eq!((a.pooled.len(), a.probe.len()), (b.pooled.len(), b.probe.len()));
            let pairs = a.pooled.iter().zip(&b.pooled).chain(a.probe.iter().zip(&b.probe));
            // Unlike `f32::max`, this keeps a NaN.
            pairs.map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
        };
        let mut differences: Vec<f32> = found.iter().zip(expected).map(largest).collect();
        differences.sort_by(f32::total_cmp);
        Self { quartile: differences[differences.len() / 4], worst: differences[differences.len() - 1] }
    }

    pub fn is_rounding(&self, encoder: &StoredEncoder) -> bool {
        let quantises = encoder.linears().any(|layer| matches!(layer.weights, Weights::Narrow(_)));
        self.quartile < ROUNDING && self.worst < if quantises { TIPPED_LEVELS } else { ROUNDING }
    }
}
