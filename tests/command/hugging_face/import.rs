use candle_core::Device;
use claimsift::pretrained::FineTuned;
use claimsift_core::maths::softmax;
use serde_json::{Value, json};

use super::{EXPECTED, assert_close, change_json, classifier, folder, logits, numbers, texts};
use crate::harness::{Outcome, Scratch, fixture, toy_run};

const BUNDLE: &str = "imported.claimsift";

fn import(scratch: &Scratch, more: &[&str]) -> Outcome {
    scratch.run(&[&["import", ".", "--output", BUNDLE], more].concat())
}

fn label(scratch: &Scratch, texts: &[&str]) -> Vec<Value> {
    scratch.run(&[&["label", "-m", BUNDLE, "-f", "jsonl", "--token-ids"], texts].concat()).json()
}

#[test]
fn every_familys_classifier_has_the_logits_of_transformers() {
    for (family, expected) in EXPECTED["families"].as_object().unwrap() {
        let model = FineTuned::load(&folder(&classifier(family))).unwrap();
        assert_eq!(model.labels, ["hoax", "neutral", "satire"]);
        for (at, found) in logits(&model.encoder, &model.head, &texts(), "").iter().enumerate() {
            assert_close(found, &numbers(&expected["cases"][at]["logits"]), 1e-4, family);
        }
    }
}

#[test]
fn a_bundle_reads_raw_texts_and_no_rule_overrules_its_label() {
    let (scratch, toy) = (classifier("roberta"), fixture("toy_train.csv"));
    let cases = EXPECTED["families"]["roberta"]["cases"].as_array().unwrap();
    let logits = |case: &Value| numbers(&case["logits"]);
    let likeliest =
        |case: &Value| (0..3).max_by(|&a, &b| logits(case)[a].total_cmp(&logits(case)[b])).unwrap();
    let names = ["hoax", "neutral", "satire"];
    // A rule that overruled a label would give this one.
    let benign = names[(likeliest(&cases[0]) + 1) % 3];
    import(&scratch, &["--benign", benign, "--texts", &toy]).failed(0, &["labels of --texts are not used"]);
    for (result, case) in label(&scratch, &texts()).iter().zip(cases) {
        assert_eq!(result["token_ids"], json!([case["ids"]]));
        assert_eq!(result["label"], names[likeliest(case)]);
        let scores = numbers(&json!(names.map(|name| &result["scores"][name])));
        assert_close(&scores, &softmax(&logits(case)), 0.03, "scores");
    }
}

#[test]
fn without_texts_it_says_what_is_unset_and_holds_no_language_against_a_text() {
    let scratch = classifier("electra");
    let said =
        ["\"neutral\" was chosen as benign", "unset: thresholds", "unset: familiarity", "600 built-in"];
    import(&scratch, &[]).failed(0, &said);
    let reasons = label(&scratch, &["Η κυβέρνηση μάς κρύβει την αλήθεια"])[0]["reasons"].to_string();
    assert!(!reasons.contains("untested_language") && !reasons.contains("unfamiliar"), "{reasons}");
    let description = scratch.run(&["inspect", BUNDLE]).succeeded().stdout;
    assert!(description.contains("format version 3") && description.contains("imported"), "{description}");
}

#[test]
fn a_single_sigmoid_gets_two_labels_with_fitted_thresholds_and_can_teach() {
    let (scratch, toy) = (classifier("distilbert"), fixture("toy_train.csv"));
    let mut head = candle_core::safetensors::load(scratch.path("head.safetensors"), &Device::Cpu).unwrap();
    for (_, tensor) in head.iter_mut().filter(|(name, _)| name.starts_with("classifier.")) {
        *tensor = tensor.narrow(0, 0, 1).unwrap();
    }
    candle_core::safetensors::save(&head, scratch.path("head.safetensors")).unwrap();
    let sigmoid = json!({"id2label": {"0": "misinfo"}, "problem_type": "multi_label_classification"});
    change_json(&scratch, "config.json", &sigmoid);
    let renamed = ["--label-map", "nonmisinfo=not misinfo"];
    import(&scratch, &[&["--texts", &toy][..], &renamed].concat()).failed(0, &["fitted on your labels"]);
    let logit = numbers(&EXPECTED["families"]["distilbert"]["cases"][0]["logits"])[0];
    let score = label(&scratch, &texts()[..1])[0]["score"].as_f64().unwrap() as f32;
    assert_close(&[score], &[1.0 / (1.0 + (-logit).exp())], 0.03, "the score");
    let more = ["--teacher", BUNDLE, "--out", "run", "--set", "schedule.epochs=1"];
    scratch.run(&toy_run("distill", &[&more[..], &renamed].concat())).succeeded();
}

#[test]
fn what_a_bundle_cannot_represent_is_refused_by_name_and_leaves_no_file() {
    for (change, cause) in [
        (json!({"problem_type": "multi_label_classification"}), "multi-label"),
        (json!({"problem_type": "regression"}), "regression"),
        (json!({"id2label": {"0": "LABEL_0"}}), "single output"),
        (json!({"id2label": {"0": "a", "1": "b"}}), "classifier.weight does not have the shape"),
        (json!({"id2label": {"0": "a", "1": "b", "2": "A"}}), "twice"),
        (json!({"architectures": ["BertForTokenClassification"]}), "token classification"),
        (json!({"architectures": ["BertForMaskedLM"]}), "no trained classification head"),
        (json!({"architectures": ["OurOwnClassifier"]}), "OurOwnClassifier"),
        (json!({"model_type": "electra", "architectures": null}), "no trained classification head"),
        (json!({"model_type": "deberta-v2"}), "deberta-v2"),
    ] {
        let scratch = classifier("bert");
        change_json(&scratch, "config.json", &change);
        let count = || scratch.path("").read_dir().unwrap().count();
        let before = count();
        import(&scratch, &[]).failed(1, &[cause]);
        assert_eq!(count(), before);
    }
}

#[test]
fn wrong_usage_replaces_nothing() {
    let scratch = classifier("bert");
    import(&scratch, &["--benign", "real"]).failed(2, &["\"real\" is not among", "satire"]);
    scratch.run(&["import", ".", "--output", "head.safetensors"]).failed(2, &["its own input"]);
}
