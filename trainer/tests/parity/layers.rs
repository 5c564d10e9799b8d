//! Keeping some of a ModernBERT's layers, of which the first has no attention norm and the second is local.

use candle_core::Tensor;
use claimsift_core::backend::candle::{Kernels, Mode, Pass, Precision, Stage};
use claimsift_core::model::Attention;

use crate::ROUNDING;
use crate::checkpoint::{Checkpoint, Model, gap};

fn keeping(layers: &[usize]) -> Model {
    let mut checkpoint = Checkpoint::family("modernbert");
    checkpoint.pretrained.keep_layers(layers).unwrap();
    checkpoint.model(|_| false)
}

fn run(model: &Model, stage: Stage) -> Tensor {
    Pass::run(&model.encoder, &model.batch, stage, Mode::inference(Kernels::Fused, Precision::F32))
        .unwrap()
        .output
}

#[test]
fn kept_layers_attend_as_they_did() {
    let global = Attention { theta: Some(900.0), reach: None };
    let local = Attention { theta: Some(50.0), reach: Some(4) };
    let kinds: Vec<_> = keeping(&[1, 0, 2, 1]).encoder.layers.iter().map(|layer| layer.attention).collect();
    assert_eq!(kinds, [local, global, global, local]);
}

#[test]
fn a_layer_does_the_same_to_normalised_rows_whether_or_not_it_is_first() {
    for layer in [0, 1] {
        let (first, second) = (keeping(&[layer]), keeping(&[2, layer]));
        let rows = run(&first, Stage::Below(0));
        let centred = rows.broadcast_sub(&rows.mean_keepdim(1).unwrap()).unwrap();
        let spread = centred.sqr().unwrap().mean_keepdim(1).unwrap().sqrt().unwrap();
        let rows = centred.broadcast_div(&spread).unwrap();
        let gap = gap(&run(&first, Stage::From(0, rows.clone())), &run(&second, Stage::From(1, rows)));
        assert!(gap < ROUNDING, "layer {layer} is off by {gap}");
    }
}
