use std::fs;

use claimsift_core::bundle::About;
use claimsift_core::{Classifier, Post, Rules};
use serde_json::Value;

use super::*;
use crate::history::{EpochRecord, StepRecord};

const MARKUP: &str = "</pre></title><script>alert(1)</script>";

fn history(steps: usize, loss: f32) -> History {
    let step = |step: usize| StepRecord {
        step,
        learning_rate: 1e-4 * (1.0 - step as f32 / steps as f32),
        losses: [("cross_entropy".into(), loss / step as f32), (MARKUP.into(), loss)].into(),
    };
    let epoch = EpochRecord {
        epoch: 1,
        step: steps,
        loss,
        accuracy: 0.8,
        precision: 0.7,
        recall: 0.6,
        f1: 0.65,
        seconds: 1.0,
    };
    History { steps: (1..=steps).map(step).collect(), epochs: vec![epoch], best_epoch: Some(1) }
}

/// `metrics.json` and `report.html` of a run that has markup wherever a user's text can go.
fn written(history: &History) -> (Value, String) {
    let bytes = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/tiny.claimsift")).unwrap();
    let mut bundle = claimsift_core::bundle::Bundle::parse(&bytes).unwrap();
    let About { name, description, terms, base_model } = &mut bundle.manifest.about;
    let labels = bundle.manifest.labels.iter_mut().map(|label| &mut label.name);
    labels.chain([name, description, terms, base_model]).for_each(|text| *text += MARKUP);
    let classifier = Classifier::new(bundle).unwrap();

    // One text under both labels, so that there is a mistake whatever the model says.
    let text = format!("a private text {MARKUP}");
    let verdict = classifier.label(&[Post::from(&*text)], &Rules::default()).unwrap().remove(0);
    let validation =
        [0, 0, 0, 1].map(|truth| Judged { text: text.clone(), truth, verdict: verdict.clone(), group: None });
    let split = SplitRecord {
        from_files: false,
        group_column: Some(MARKUP.into()),
        validation_groups: [MARKUP.to_owned().into()].into(),
        training_groups: 3,
        unused_column: Some(MARKUP.into()),
    };
    let run = Run {
        manifest: classifier.manifest(),
        history,
        settings: MARKUP,
        validation: &validation,
        split: Some(&split),
        baselines: &[Baseline { name: MARKUP.into(), predicted: vec![0; 4] }],
        energy: &Energy::default(),
        facts: &[Fact::new("seed", 7), Fact::new(MARKUP, MARKUP)],
    };
    let folder = tempfile::tempdir().unwrap();
    write_run(folder.path(), &run).unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    (serde_json::from_str(&read("metrics.json")).unwrap(), read("report.html"))
}

#[test]
fn metrics_hold_the_run_and_none_of_its_texts() {
    let (metrics, _) = written(&history(3, 0.5));
    assert_eq!(metrics["format_version"], 1);
    assert_eq!(metrics["baselines"][0]["accuracy"], 0.75);
    assert_eq!(metrics["facts"]["seed"], 7);
    assert_eq!(metrics["history"]["steps"][2]["step"], 3);
    assert!(!metrics.to_string().contains("private"));
}

#[test]
fn the_page_has_every_plot_loads_nothing_and_keeps_text_as_text() {
    let (_, page) = written(&history(3, 0.5));
    // The rate, two training losses, validation loss and scores, precision-recall, calibration.
    assert_eq!(page.matches("<svg").count(), 7);
    assert!(page.contains("a private text &lt;/pre&gt;"));
    for forbidden in ["<script", "src=", "href=", "url("] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
}

#[test]
fn a_long_run_makes_a_small_page() {
    assert!(written(&history(20_000, 0.5)).1.len() < 100_000);
}

#[test]
fn flat_missing_and_infinite_losses_can_be_drawn() {
    for history in [history(1, 0.0), history(0, f32::NAN), history(3, f32::INFINITY), History::default()] {
        assert!(written(&history).1.contains("Confusion matrix"));
    }
}
