//! Models on their way from and to Python's transformers. `make_classifiers.py` wrote what that computes.

mod checkpoints;
mod export;
mod import;

use std::sync::LazyLock;

use candle_core::Device;
use claimsift::pretrained::Pretrained;
use claimsift_core::backend::candle::{Kernels, Mode, Pass, Precision, Stage};
use claimsift_core::backend::plain::PlainHead;
use claimsift_core::bundle::StoredHead;
use claimsift_core::model::Batch;
use serde_json::{Value, json};

use crate::harness::{Scratch, fixture};

static EXPECTED: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_slice(&encoder_file("classifiers.json")).unwrap());

fn encoder_file(name: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("encoders/{name}"))).unwrap()
}

fn texts() -> Vec<&'static str> {
    EXPECTED["texts"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()).collect()
}

fn numbers(list: &Value) -> Vec<f32> {
    serde_json::from_value(list.clone()).unwrap()
}

/// A folder that holds a tiny classifier in two shards: the family's encoder, and its head.
fn classifier(family: &str) -> Scratch {
    let (scratch, file) = (Scratch::new(), |name| encoder_file(&format!("{family}/{name}")));
    let shards = json!({"weight_map": {"a": "encoder.safetensors", "b": "head.safetensors"}});
    scratch
        .write("encoder.safetensors", file("model.safetensors"))
        .write("head.safetensors", file("head.safetensors"))
        .write("model.safetensors.index.json", shards.to_string())
        .write("tokenizer.json", file("tokenizer.json"))
        .write("tokenizer_config.json", json!({"model_max_length": EXPECTED["max_tokens"]}).to_string())
        .write("config.json", file("config.json"));
    change_json(&scratch, "config.json", &EXPECTED["families"][family]["config"]);
    scratch
}

fn change_json(scratch: &Scratch, name: &str, changes: &Value) {
    let mut json: Value = serde_json::from_str(&scratch.read(name)).unwrap();
    json.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    scratch.write(name, json.to_string());
}

fn folder(scratch: &Scratch) -> String {
    scratch.path("").display().to_string()
}

/// For each text with its context, in full precision.
fn logits(model: &Pretrained, head: &StoredHead, texts: &[&str], context: &str) -> Vec<Vec<f32>> {
    let tokeniser = model.description.tokeniser().unwrap();
    let sequences = Vec::from_iter(texts.iter().map(|text| tokeniser.truncated(text, context).unwrap()));
    let encoder = model.encoder(&Device::Cpu, |_| false).unwrap();
    let mode = Mode::inference(Kernels::Stock, Precision::F32);
    let pooled = Pass::run(&encoder, &Batch::pack(&sequences), Stage::Whole, mode).unwrap().output;
    pooled.to_vec2().unwrap().into_iter().map(|row| head.forward(&mut PlainHead, row).unwrap()).collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, case: &str) {
    let are_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance);
    assert!(are_close && found.len() == expected.len(), "{case}: {found:?} is not {expected:?}");
}
