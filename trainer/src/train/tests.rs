//! Losses and schedules against `tests/fixtures/make_losses.py`, and accumulation against one batch.

use candle_core::{Device, Tensor};
use serde::de::DeserializeOwned;

use super::checkpoint::Plan;
use super::network::{FrozenOutputs, Network};
use super::{Trainer, loss, start};
use crate::data::{Dataset, Example, class_weights, one_hot};
use crate::history::{EpochRecord, History};
use crate::recipe::Recipe;

fn expected<T: DeserializeOwned>(name: &str) -> T {
    let all: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/fixtures/losses.json")).unwrap();
    serde_json::from_value(all[name].clone()).unwrap()
}

#[track_caller]
fn assert_near(found: Tensor, name: &str) {
    let (found, expected) = (found.to_scalar::<f32>().unwrap(), expected::<f32>(name));
    assert!((found / expected - 1.0).abs() < 1e-5, "{name}: {found} against {expected}");
}

fn logits() -> Tensor {
    Tensor::new(expected::<Vec<Vec<f32>>>("logits"), &Device::Cpu).unwrap()
}

#[test]
fn class_weights_and_the_weighted_loss_match_scikit_learn_and_pytorch() {
    let labels: Vec<usize> = expected("labels");
    let weights = class_weights(&labels, 3);
    assert_eq!(weights, expected::<Vec<f32>>("class_weights"));
    let sum =
        loss::cross_entropy_sum(&logits(), labels.iter().map(|&l| one_hot(Some(l), 3, weights[l]))).unwrap();
    assert_near((sum / labels.iter().map(|&l| f64::from(weights[l])).sum::<f64>()).unwrap(), "weighted");
}

#[test]
fn a_logit_beside_a_zero_gives_binary_cross_entropy() {
    let labels: Vec<usize> = expected("labels");
    let padded = logits().narrow(1, 0, 1).unwrap().pad_with_zeros(1, 1, 0).unwrap();
    let sum = loss::cross_entropy_sum(&padded, labels.iter().map(|&l| one_hot(Some(l / 2), 2, 1.0))).unwrap();
    assert_near((sum / labels.len() as f64).unwrap(), "binary");
}

#[test]
fn the_contrastive_loss_matches_the_published_formula() {
    let views = expected::<[Vec<Vec<f32>>; 2]>("views").map(|view| Tensor::new(view, &Device::Cpu).unwrap());
    assert_near(loss::contrastive(views, &expected::<Vec<usize>>("labels"), 0.07).unwrap(), "contrastive");
}

#[test]
fn linear_schedules_match_transformers() {
    for (recipe, name) in [("default", "warm_rates"), ("weighted", "cold_rates")] {
        let schedule = Recipe::resolve(recipe, &[]).unwrap().schedule;
        let rates: Vec<_> = (0..20).map(|done| schedule.factor(done, 20, &History::default())).collect();
        assert_eq!(rates, expected::<Vec<f64>>(name));
    }
}

#[test]
fn a_plateau_halves_the_rate_as_pytorch_does_and_then_stops_the_run() {
    let (schedule, mut history) = (Recipe::resolve("contrastive", &[]).unwrap().schedule, History::default());
    for (epoch, (f1, rate)) in
        (1..).zip(expected::<Vec<f32>>("f1_by_epoch").into_iter().zip(expected::<Vec<f64>>("plateau_rates")))
    {
        history.epochs.push(EpochRecord {
            epoch,
            step: 0,
            loss: 0.0,
            accuracy: 0.0,
            precision: 0.0,
            recall: 0.0,
            f1,
            seconds: 0.0,
        });
        assert_eq!(schedule.factor(0, 100, &history), rate, "after epoch {epoch}");
        assert_eq!(schedule.is_finished(&history), epoch >= 12, "after epoch {epoch}");
    }
}

/// Every trained parameter's gradient from 64 texts of two unequal classes.
fn gradients(batch: usize) -> Vec<Vec<f32>> {
    let encoder =
        concat!("encoder.model=", env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/encoders/roberta");
    let settings = [
        encoder,
        "encoder.dropout=0",
        "head.input_dropout=0",
        "optimiser.precision=f32",
        &format!("optimiser.batch={batch}"),
    ];
    let recipe = Recipe::resolve("weighted", &settings.map(String::from)).unwrap();
    let example = |index: usize| Example {
        text: format!("the report says {index} {}", "cases ".repeat(index % 7)),
        context: None,
        label: usize::from(index % 11 < 2),
        extra: Some(index % 4).filter(|&class| class < 3),
        target: None,
        group: None,
    };
    let train = (0..64).map(example).collect();
    let data = Dataset {
        added: 0,
        matching: None,
        split: None,
        labels: vec!["no".into(), "yes".into()],
        benign: 0,
        extra_classes: 3,
        train,
        validation: Vec::new(),
    };
    let pretrained = start::load_encoder(&recipe).unwrap();
    let network = Network::new(&pretrained, &recipe, &data, 0, &Device::Cpu).unwrap();
    let plan = Plan { recipe, seed: 0, corpus_digest: String::new(), data };
    let trainer = Trainer::new(&plan, &pretrained, &network, &mut FrozenOutputs::default()).unwrap();
    trainer.gather_gradients(&Vec::from_iter(0..64), 0).unwrap();
    let gradient = |p: &claimsift_core::backend::candle::Parameter| {
        p.gradient().unwrap().flatten_all().unwrap().to_vec1().unwrap()
    };
    network.parameters.iter().map(gradient).collect()
}

#[test]
fn accumulating_eight_batches_of_eight_gives_the_gradient_of_one_of_64() {
    for (parts, whole) in gradients(8).iter().zip(gradients(64)) {
        let largest = whole.iter().fold(0f32, |largest, value| largest.max(value.abs()));
        assert!(largest > 0.0 && parts.iter().zip(&whole).all(|(a, b)| (a - b).abs() < 1e-4 * largest));
    }
}

fn scalar(loss: candle_core::Result<Tensor>) -> f32 {
    loss.unwrap().to_scalar().unwrap()
}

fn matrix<const N: usize>(rows: &[[f32; N]]) -> Tensor {
    Tensor::from_vec(rows.concat(), (rows.len(), N), &Device::Cpu).unwrap()
}

#[test]
fn a_partial_label_costs_the_log_of_all_that_it_allows() {
    let logits = matrix(&[[0.1, 0.2, 0.3, 0.4].map(f32::ln)]);
    let loss =
        |smoothing| scalar(loss::any_allowed(&logits, [true, false, false, true].into_iter(), smoothing));
    assert!((loss(0.0) - 2f32.ln()).abs() < 1e-5);
    assert!((loss(0.5) - (2f32.ln() - 0.0024f32.ln() / 4.0) / 2.0).abs() < 1e-5);
}

#[test]
fn a_teacher_that_does_not_know_a_text_adds_nothing_to_its_distance() {
    let targets = matrix(&[[0.0, 0.0, 3.0], [1.0, 3.0, 1.0]]);
    // The first teacher has (0 + 2) / 2, and the second (4 + 0) / 2.
    assert_eq!(scalar(loss::distance(&matrix(&[[1.0; 3]; 2]), &targets, &[2, 1])), 1.5);
}

#[test]
fn a_second_copy_of_the_right_claim_is_no_wrong_one() {
    let (post, claims) = (matrix(&[[2.0, 0.0]]), matrix(&[[3.0, 0.0], [0.0, 1.0], [3.0, 0.0]]));
    let loss = |names: [usize; 3]| scalar(loss::retrieval(&post, &claims, &names, 0.5));
    assert!((loss([7, 8, 7]) - (1.0 + (-2f32).exp()).ln()).abs() < 1e-5);
    assert!((loss([7, 8, 9]) - (2.0 + (-2f32).exp()).ln()).abs() < 1e-5);
}
