//! Fitting a shortcut for a finished bundle, and switching it off.

use serde_json::Value;

use crate::harness::{Scratch, fixture, tiny_model};

/// Posts like the toy ones that the tiny model has not seen, a line each: every one with each ending.
fn posts(endings: &[&str]) -> String {
    let toy = std::fs::read_to_string(fixture("toy_train.csv")).unwrap();
    let texts = toy.lines().skip(1).map(|row| row.rsplit_once(',').unwrap().0.trim_matches('"'));
    texts.flat_map(|text| endings.iter().map(move |ending| format!("{text} {ending}\n"))).collect()
}

fn fit(scratch: &Scratch, validation: &[&str]) -> crate::harness::Outcome {
    scratch
        .write("feed.txt", posts(&["now", "again", "they say", "this week"]))
        .write("held.txt", posts(validation));
    let files = ["--input", "feed.txt", "--validation", "held.txt", "--output", "fast.claimsift"];
    scratch.run(&[&["shortcut", "--model", &tiny_model()], &files[..]].concat())
}

#[test]
fn a_fitted_shortcut_estimates_ordinary_posts_and_keeps_decisions() {
    let scratch = Scratch::new();
    fit(&scratch, &["today", "here", "too", "it is", "at last", "for all", "we know", "in town"]).succeeded();
    scratch.write("new.txt", posts(&["once more", "as before"]));
    let label = |model: &str, more: &[&str]| {
        scratch
            .run(&[&["label", "--model", model, "--input", "new.txt", "--format", "jsonl"], more].concat())
            .json()
    };
    let (exact, fast) = (label(&tiny_model(), &[]), label("fast.claimsift", &[]));
    let differing = |field: &str| {
        exact.iter().zip(&fast).filter(|(a, b): &(&Value, &Value)| a[field] != b[field]).count()
    };
    assert!(differing("score") > exact.len() / 10 && differing("decision") <= 1);
    assert_eq!(label("fast.claimsift", &["--no-shortcut"]), exact);
}

#[test]
fn too_few_validation_texts_give_no_shortcut() {
    let scratch = Scratch::new();
    fit(&scratch, &["today"]).failed(1, &["no shortcut", "250 validation texts"]);
    assert!(!scratch.path("fast.claimsift").exists());
}
