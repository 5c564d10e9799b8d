//! What a run makes of repeated files and of cells with several labels.

use claimsift::data::Dataset;
use claimsift::train::checkpoint::Checkpoint;

use crate::harness::{Scratch, fixture, tiny_model, toy_run};

fn toy_posts() -> String {
    std::fs::read_to_string(fixture("toy_train.csv")).unwrap()
}

/// The texts of a run of one epoch.
fn dataset(scratch: &Scratch, out: &str, more: &[&str]) -> Dataset {
    scratch
        .run(&toy_run("train", &[&["--out", out, "--set", "schedule.epochs=1"], more].concat()))
        .succeeded();
    Checkpoint::of(&scratch.path(out)).load_start().unwrap().0.data
}

#[test]
fn a_repeated_file_weighs_more_in_training_and_the_same_in_validation() {
    let (scratch, posts) = (Scratch::new(), toy_posts());
    scratch.write("posts.csv", &posts).write("copy.csv", posts.to_uppercase());
    let once = dataset(&scratch, "once", &["--train", "posts.csv"]);
    let thrice =
        dataset(&scratch, "thrice", &["--train", "posts.csv", "--train", "posts.csv", "--train", "copy.csv"]);
    assert_eq!((once.train.len(), once.validation.len()), (90, 30));
    assert_eq!((thrice.train.len(), &thrice.validation), (270, &once.validation));
}

#[test]
fn a_validation_text_counts_once_however_often_it_is_given() {
    let scratch = Scratch::new();
    let rows = "They hide the cure from us,misinfo\nWe had lunch in the park,nonmisinfo\n";
    scratch.write("held.csv", format!("text,label\n{rows}RT @ann: they hide the CURE from us!,misinfo\n"));
    let data = dataset(&scratch, "run", &["--validation", "held.csv", "--validation", "./held.csv"]);
    let texts: Vec<_> = data.validation.iter().map(|example| example.text.as_str()).collect();
    assert_eq!(texts, ["They hide the cure from us", "We had lunch in the park"]);
}

#[test]
fn several_labels_in_a_cell_are_refused_until_they_are_mapped_to_one() {
    let scratch = Scratch::new();
    let rows =
        "The vote was stolen by them,misinfo;political\nThe count was faked by them,political;misinfo\n";
    scratch.write("posts.csv", toy_posts() + rows);
    let named = ["posts.csv, line 122", "\"misinfo;political\" holds several labels", "--label-map"];
    scratch.run(&toy_run("train", &["--train", "posts.csv", "--out", "run"])).failed(1, &named);
    scratch.run(&["eval", "-m", &tiny_model(), "-i", "posts.csv"]).failed(1, &named);
    scratch.run(&["augment", "-i", "posts.csv", "-o", "out.csv", "--forward", "./none"]).failed(1, &named);

    let maps = ["--label-map", "misinfo;political=misinfo", "--label-map", "political;misinfo=misinfo"];
    let data = dataset(&scratch, "run", &[&["--train", "posts.csv"], &maps[..]].concat());
    assert_eq!(data.labels, ["misinfo", "nonmisinfo"]);
    assert_eq!(data.train.len() + data.validation.len(), 122);
}

#[test]
fn a_json_array_of_labels_is_refused() {
    let scratch = Scratch::new();
    scratch.write(
        "posts.jsonl",
        r#"{"text": "We had lunch", "label": "nonmisinfo"}
           {"text": "The vote was stolen", "label": ["misinfo", "political"]}"#,
    );
    scratch
        .run(&toy_run("train", &["--train", "posts.jsonl", "--out", "run"]))
        .failed(1, &["posts.jsonl, line 2", "several labels"]);
}
