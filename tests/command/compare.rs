//! `eval` with several models, with groups, and with a file of mistakes.

use claimsift_core::bundle::Bundle;
use serde_json::{Value, json};

use crate::harness::{Outcome, Scratch, fixture, tiny_model};

/// The toy posts, in four threads of which one has every label wrong; and a model that never suspects.
fn with_threads() -> Scratch {
    let (scratch, posts) = (Scratch::new(), std::fs::read_to_string(fixture("toy_train.csv")).unwrap());
    let row = |(at, row): (usize, &str)| {
        let (text, label) = row.rsplit_once(',').unwrap();
        let label = if (label == "misinfo") != (at % 4 == 0) { "misinfo" } else { "nonmisinfo" };
        format!("=p{at},{text},{label},t{}\n", at % 4)
    };
    let rows: String = posts.lines().skip(1).take(40).enumerate().map(row).collect();
    let bytes = std::fs::read(tiny_model()).unwrap();
    let mut bundle = Bundle::parse(&bytes).unwrap();
    bundle.manifest.calibration.bias[bundle.manifest.benign] += 50.0;
    scratch
        .write("posts.csv", format!("id,text,label,thread\n{rows}"))
        .write("calm.claimsift", bundle.to_bytes().unwrap());
    scratch
}

fn eval(scratch: &Scratch, more: &[&str]) -> Outcome {
    scratch.run(&[&["eval", "-i", "posts.csv", "-m", &tiny_model()], more].concat())
}

fn scores(scratch: &Scratch, more: &[&str]) -> Value {
    eval(scratch, &[more, &["--json"]].concat()).json().remove(0)
}

fn width(interval: &Value) -> f64 {
    interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
}

#[test]
fn each_pair_of_models_gets_the_difference_of_their_own_scores() {
    let scratch = with_threads();
    let (alone, all) =
        (scores(&scratch, &[]), scores(&scratch, &["-m", "calm.claimsift", "-m", &tiny_model()]));
    assert_eq!(all["models"][0]["classes"], alone["classes"]);
    let [with_calm, with_itself, _] = &all["differences"].as_array().unwrap()[..] else { panic!("{all}") };
    let gap = |path| {
        all["models"][1].pointer(path).unwrap().as_f64().unwrap()
            - alone.pointer(path).unwrap().as_f64().unwrap()
    };
    for (name, path) in [
        ("accuracy", "/accuracy"),
        ("false_alarms", "/not_benign/false_alarms"),
        ("flag_recall", "/flag/recall"),
    ] {
        assert!((with_calm[name]["difference"].as_f64().unwrap() - gap(path)).abs() < 1e-12, "{name}");
        assert_eq!(with_itself[name]["interval"], json!([0.0, 0.0]));
    }
}

#[test]
fn a_comparison_says_which_model_is_better_and_its_page_names_no_folder() {
    let scratch = with_threads();
    let printed = eval(&scratch, &["-m", "calm.claimsift", "--report", "both.html"]).succeeded().stdout;
    let recall = printed.lines().find(|line| line.starts_with("recall  ")).unwrap();
    assert_eq!(recall.split_whitespace().nth(1), Some("A"), "{printed}");
    let page = scratch.read("both.html");
    assert!(page.contains("<h1>Comparison: tiny.claimsift, calm.claimsift") && page.contains("B against A"));
    assert!(!page.contains(&fixture("")));
    eval(&scratch, &["-m", "climate"]).failed(2, &["same labels", "climate has"]);
}

#[test]
fn intervals_widen_where_whole_groups_are_right_or_wrong() {
    let scratch = with_threads();
    let by_text = scores(&scratch, &["-m", "calm.claimsift"]);
    let by_thread = scores(&scratch, &["-m", "calm.claimsift", "--group-column", "Thread"]);
    assert_eq!(by_thread["models"][0]["resampled"], json!({"column": "thread", "groups": 4}));
    for path in ["/models/0/accuracy_interval", "/differences/0/recall/interval"] {
        assert!(
            width(by_thread.pointer(path).unwrap()) > 1.5 * width(by_text.pointer(path).unwrap()),
            "{path}"
        );
    }
    scratch
        .write("posts.csv", "text,label,thread\nThey hide the cure,misinfo,a\nWe had lunch,nonmisinfo,A\n");
    eval(&scratch, &["--group-column", "thread"]).failed(1, &["one group"]);
}

#[test]
fn every_mistake_is_written_with_its_id_as_text_and_never_over_an_input() {
    let scratch = with_threads();
    let accuracy = scores(&scratch, &["--mistakes", "wrong.csv"])["accuracy"].as_f64().unwrap();
    let wrong = scratch.read("wrong.csv");
    assert_eq!(
        wrong.lines().filter(|line| line.starts_with("'=p")).count() as f64,
        ((1.0 - accuracy) * 40.0).round()
    );
    let again = scratch.run(&["eval", "-m", &tiny_model(), "-i", "wrong.csv", "--json"]).json().remove(0);
    assert_eq!(again["accuracy"], 0.0);

    eval(&scratch, &["--mistakes", "./posts.csv"]).failed(2, &["own input"]);
    eval(&scratch, &["--mistakes", "both.csv", "--report", "./both.csv"]).failed(2, &["same file"]);
    eval(&scratch, &["--mistakes", "wrong.xlsx"]).failed(2, &[".csv"]);
    assert!(
        eval(&scratch, &["--mistakes", "absent/wrong.csv"])
            .failed(1, &["absent"])
            .stdout
            .contains("accuracy")
    );
}
