//! What differs between families of encoders, and tokenisers that do not fit their embeddings.

use serde_json::{Value, json};

use crate::harness::{Outcome, Scratch, fixture, toy_run};

/// Trains for an epoch on a copy of a tiny encoder, whose `tokenizer.json` is changed first.
fn train_with(scratch: &Scratch, family: &str, change: impl FnOnce(&mut Value)) -> Outcome {
    for name in ["config.json", "model.safetensors", "tokenizer.json"] {
        scratch.write(name, std::fs::read(fixture(&format!("encoders/{family}/{name}"))).unwrap());
    }
    let mut tokeniser = serde_json::from_str(&scratch.read("tokenizer.json")).unwrap();
    change(&mut tokeniser);
    scratch.write("tokenizer.json", tokeniser.to_string());
    scratch.run(&toy_run("train", &["--encoder", ".", "--out", "run", "--set", "schedule.epochs=1"]))
}

fn add_token(tokeniser: &mut Value, id: usize, special: bool) {
    tokeniser["added_tokens"].as_array_mut().unwrap().push(json!({
        "id": id, "content": "zebra", "special": special,
        "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
    }));
}

#[test]
fn a_token_without_an_embedding_is_refused_though_no_training_text_has_it() {
    let scratch = Scratch::new();
    train_with(&scratch, "bert", |tokeniser| tokeniser["model"]["vocab"]["zebra"] = json!(254))
        .failed(1, &["\"zebra\" the id 254", "only 254 tokens"]);
    train_with(&scratch, "roberta", |tokeniser| add_token(tokeniser, 341, false))
        .failed(1, &["\"zebra\" the id 341", "only 341 tokens"]);
    let add_piece = |tokeniser: &mut Value| {
        tokeniser["model"]["vocab"].as_array_mut().unwrap().push(json!(["zebra", -1.0]))
    };
    train_with(&scratch, "xlm-roberta", add_piece).failed(1, &["\"zebra\" the id 213", "only 213 tokens"]);
}

#[test]
fn a_special_token_needs_no_embedding_since_no_text_gives_it() {
    let scratch = Scratch::new();
    train_with(&scratch, "bert", |tokeniser| add_token(tokeniser, 254, true)).succeeded();
    let results = scratch
        .run(&["label", "-m", "run/model.claimsift", "-f", "jsonl", "--token-ids", "a zebra ran"])
        .json();
    assert!(results[0]["token_ids"][0].as_array().unwrap().iter().all(|id| id.as_u64().unwrap() < 254));
}

#[test]
fn only_a_bundle_that_older_releases_would_misread_has_the_newer_format() {
    let describe = |family| {
        let scratch = Scratch::new();
        train_with(&scratch, family, |_| ()).succeeded();
        scratch.run(&["inspect", "run/model.claimsift"]).succeeded().stdout
    };
    let (distilbert, modernbert) = (describe("distilbert"), describe("modernbert"));
    assert!(distilbert.contains("format version 2") && !distilbert.contains("design"), "{distilbert}");
    let design =
        "pre-norm, gated feed-forward, rotary positions, local attention (±4 tokens) in 1 of the layers";
    assert!(modernbert.contains("format version 3") && modernbert.contains(design), "{modernbert}");
}
