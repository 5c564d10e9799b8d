use claimsift_core::backend::candle::{Dropout, Kernels, Mode, Pass, Stage};
use claimsift_core::model::{Batch, Sequence};

use crate::checkpoint::{Checkpoint, all_kernels, learning, values};

fn dropping(kernels: Kernels, hidden: f32, attention: f32, seed: u64) -> Mode {
    Mode { dropout: Dropout { hidden, attention, seed }, ..learning(kernels) }
}

#[test]
fn the_seed_alone_decides_the_output() {
    let model = Checkpoint::family("bert").model(|_| true);
    let logits = |mode| values(&model.logits(Stage::Whole, mode).1);
    for kernels in all_kernels() {
        for (hidden, attention) in [(0.1, 0.0), (0.0, 0.1)] {
            let seeded = |seed| logits(dropping(kernels, hidden, attention, seed));
            assert_eq!(seeded(1), seeded(1));
            assert_ne!(seeded(1), seeded(2));
            assert_ne!(seeded(1), logits(learning(kernels)));
        }
    }
}

#[test]
fn the_stated_share_is_dropped_and_the_rest_scaled_up() {
    let encoder = Checkpoint::family("bert").model(|_| true).encoder;
    let batch = Batch::pack(&vec![Sequence::from((0..128).collect::<Vec<_>>()); 10]);
    let embedded = |mode| values(&Pass::run(&encoder, &batch, Stage::Below(0), mode).unwrap().output);
    for kernels in all_kernels() {
        for rate in [0.1, 0.5] {
            let (whole, thinned) = (embedded(learning(kernels)), embedded(dropping(kernels, rate, 0.0, 7)));
            let kept: Vec<_> = thinned.iter().zip(&whole).filter(|(value, _)| **value != 0.0).collect();
            let dropped = 1.0 - kept.len() as f32 / whole.len() as f32;
            assert!((dropped - rate).abs() < 0.01, "{kernels:?} dropped {dropped} for {rate}");
            assert!(kept.iter().all(|&(value, whole)| (value * (1.0 - rate) - whole).abs() < 1e-5));
        }
    }
}

/// A step along a parameter's gradient must change the loss by the gradient's length.
#[test]
fn gradients_under_dropout_match_finite_differences() {
    const STEP: f64 = 0.01;
    // The CUDA kernels are held against the fused ones, which is quicker.
    let both = |family| [Kernels::Stock, Kernels::Fused].map(|kernels| (family, kernels));
    for (family, kernels) in ["electra", "modernbert"].into_iter().flat_map(both) {
        let (model, mode) = (Checkpoint::family(family).model(|_| true), dropping(kernels, 0.2, 0.3, 5));
        model.learn(Stage::Whole, mode);
        let trained = model.parameters.iter().filter(|parameter| parameter.is_trained());
        for (parameter, (name, gradient)) in trained.zip(model.gradients()) {
            let length = values(&gradient).iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
            let start = parameter.value().detach().copy().unwrap();
            let loss = |step: f64| {
                parameter.set(&(&start + &gradient * (step / length)).unwrap()).unwrap();
                f64::from(values(&model.loss(&model.logits(Stage::Whole, mode).1))[0])
            };
            let slope = (loss(STEP) - loss(-STEP)) / (2.0 * STEP);
            parameter.set(&start).unwrap();
            assert!(
                (slope / length - 1.0).abs() < 5e-3,
                "{family} {kernels:?} {name}: {slope} against {length}"
            );
        }
    }
}
