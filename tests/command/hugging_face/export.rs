//! An exported folder is read back by the importer, which `import.rs` holds to transformers' logits.

use candle_core::{Device, Tensor};
use claimsift::pretrained::{FineTuned, Pretrained, Published};
use claimsift_core::bundle::{Dense, Norm, StoredHead};
use claimsift_core::model::{Activation, HeadStep, Pooling};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{EXPECTED, assert_close, folder, logits, texts};
use crate::harness::{Scratch, fixture, toy_run};

fn encoder(family: &str, pooling: Pooling) -> Pretrained {
    Pretrained::load(&fixture(&format!("encoders/{family}")), pooling, 32).unwrap()
}

/// A random head as recipes make them, with two labels. A size of 0 leaves that part out.
fn head(mut width: usize, projection: usize, hidden: usize) -> StoredHead {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut draw = |count| Vec::from_iter((0..count).map(|_| random.random_range(-0.5..0.5)));
    let (norm, pooled) = (Norm { gain: draw(projection), bias: draw(projection) }, width);
    let mut linear = |outputs, activation| {
        let inputs = std::mem::replace(&mut width, outputs);
        HeadStep::Linear(Dense { weights: draw(inputs * outputs), bias: draw(outputs) }, activation)
    };
    let mut steps = Vec::new();
    if projection > 0 {
        steps.extend([linear(pooled, Activation::Gelu), linear(projection, Activation::None)]);
        steps.extend([HeadStep::Norm(norm, 0.1), HeadStep::UnitLength]);
    }
    steps.extend((hidden > 0).then(|| linear(hidden, Activation::Gelu)));
    steps.push(linear(2, Activation::None));
    StoredHead { steps }
}

fn publish(model: &Pretrained, head: &StoredHead) -> anyhow::Result<Published> {
    Published::new(model, head, &["fake".into(), "true".into()], 1)
}

#[track_caller]
fn assert_same_logits(model: &Pretrained, (projection, hidden): (usize, usize)) {
    let (scratch, config) = (Scratch::new(), model.description.config);
    let head = head(config.width, projection, hidden);
    for (name, bytes) in Published::FILES.iter().zip(publish(model, &head).unwrap().files) {
        scratch.write(name, bytes);
    }
    let read = FineTuned::load(&folder(&scratch)).unwrap();
    let (texts, context) = ([texts()[1], "they [URL] say", texts()[5]], "is it so?");
    let [found, expected] =
        [logits(&read.encoder, &read.head, &texts, context), logits(model, &head, &texts, context)];
    assert_close(&found.concat(), &expected.concat(), 2e-4, &format!("{projection}, {hidden}, {config:?}"));
}

#[test]
fn every_family_keeps_its_logits_under_either_pooling() {
    for family in EXPECTED["families"].as_object().unwrap().keys() {
        assert_same_logits(&encoder(family, Pooling::Mean), (0, 0));
        assert_same_logits(&encoder(family, Pooling::First), (0, 9));
    }
}

#[test]
fn heads_that_are_wide_or_read_the_projection_keep_their_logits() {
    for pooling in [Pooling::Mean, Pooling::First] {
        for sizes in [(0, 0), (0, 15), (0, 18), (0, 40), (5, 0), (20, 7)] {
            assert_same_logits(&encoder("electra", pooling), sizes);
        }
        assert_same_logits(&encoder("modernbert", pooling), (0, 20));
    }
    let refusal = publish(&encoder("modernbert", Pooling::Mean), &head(20, 5, 0)).err().unwrap();
    assert!(refusal.to_string().contains("head.reads_projection"));
}

#[test]
fn cut_layers_changed_vocabularies_and_a_matchers_segments_keep_the_logits() {
    let mut trimmed = encoder("xlm-roberta", Pooling::Mean);
    trimmed.trim_vocabulary([].into(), 60, &["abcdefghijklmnopqrstuvwxyz".into()]).unwrap();
    let mut matcher = encoder("modernbert", Pooling::Mean);
    matcher.add_segments(4).unwrap();
    let segments = Tensor::arange(0f32, 100.0, &Device::Cpu).unwrap().reshape((5, 20)).unwrap();
    matcher.tensors.insert("segments".into(), (segments * 0.01).unwrap());
    for mut model in [trimmed, matcher] {
        model.keep_layers(&[1]).unwrap();
        model.add_placeholders().unwrap();
        assert_same_logits(&model, (0, 0));
    }
}

#[test]
fn a_run_goes_out_and_comes_back_and_no_file_is_replaced() {
    let scratch = Scratch::new();
    scratch.run(&toy_run("train", &["--out", "run", "--set", "schedule.epochs=2"])).succeeded();
    scratch.run(&["export", "run", "--format", "transformers"]).failed(2, &["--output"]);
    let export = || scratch.run(&["export", "run", "--format", "transformers", "--output", "."]);
    scratch.write("README.md", "mine");
    export().failed(1, &["README.md exists already"]);
    assert!(scratch.read("README.md") == "mine" && !scratch.path("config.json").exists());

    std::fs::rename(scratch.path("README.md"), scratch.path("notes.md")).unwrap();
    let said = ["stay behind", "drops links", "the calibration", "30 validation texts", "on raw texts"];
    export().failed(0, &said);
    assert!(said.iter().all(|part| scratch.read("README.md").contains(part)));
    assert_eq!(scratch.read("notes.md"), "mine");

    scratch.run(&["import", ".", "--output", "back.claimsift"]).failed(0, &["\"nonmisinfo\" was chosen"]);
    let model = FineTuned::load(&folder(&scratch)).unwrap();
    let text = "doctors are hiding the miracle cure";
    let expected = claimsift_core::maths::softmax(&logits(&model.encoder, &model.head, &[text], "")[0]);
    let results = scratch.run(&["label", "-m", "back.claimsift", "-f", "jsonl", text]).json();
    assert_close(&[results[0]["scores"]["misinfo"].as_f64().unwrap() as f32], &expected[..1], 0.02, "back");
}
