//! A model that was trained with a context is given one, or is told that there is none.

use claimsift::train::checkpoint::Checkpoint;
use serde_json::Value;

use crate::harness::{Scratch, toy_run};

const MODEL: &str = "run/model.claimsift";
const TEXT: &str = "you should see this report 0";
const REMEDIES: [&str; 3] = ["trained with a context", "--context-column", "--no-context"];

/// Only the context tells the labels apart. It is `title` in `titled.csv`, `Context` in `usual.csv`, and
/// absent from `bare.csv`.
fn trained_with_context() -> Scratch {
    let scratch = Scratch::new();
    let rows = |endings: [&str; 2]| -> String {
        (0..120).map(|row| format!("you should see this report {},{}\n", row / 2, endings[row % 2])).collect()
    };
    let full = rows(["secret hoax,fake", "city weather,real"]);
    scratch.write("titled.csv", format!("text,title,label\n{full}"));
    scratch.write("usual.csv", format!("text,Context,label\n{full}"));
    scratch.write("bare.csv", format!("text,label\n{}", rows(["fake", "real"])));
    let options = ["--train", "titled.csv", "--context-column", "title", "--out", "run"];
    scratch.run(&toy_run("train", &options)).succeeded();
    scratch
}

#[test]
fn label_finds_the_context_or_refuses() {
    let scratch = trained_with_context();
    let label = |more: &[&str]| scratch.run(&[&["label", "-m", MODEL, "-f", "jsonl"], more].concat());
    let named = label(&["-i", "titled.csv", "--context-column", "title"]).json();
    assert_eq!([&named[0]["label"], &named[1]["label"]], ["fake", "real"]);
    assert_eq!(label(&["-i", "usual.csv"]).json(), named);
    assert_eq!(label(&[TEXT, "--context", "secret hoax"]).json()[0], named[0]);

    scratch.write("lines.txt", TEXT);
    for file in ["titled.csv", "bare.csv", "lines.txt"] {
        assert_eq!(label(&["-i", file]).failed(1, &[&[file], &REMEDIES[..]].concat()).stdout, "");
    }
    label(&["-i", "usual.csv", "--text-column", "context"]).failed(2, &REMEDIES);
    label(&[TEXT]).failed(2, &["--context,", "--no-context"]);

    let without = label(&[TEXT, "--no-context"]).json().remove(0);
    assert_ne!(without["score"], named[0]["score"]);
    for file in ["bare.csv", "usual.csv"] {
        assert_eq!(label(&["-i", file, "--no-context"]).json()[0], without);
    }
}

#[test]
fn eval_and_shortcut_find_the_context_or_refuse() {
    let scratch = trained_with_context();
    let eval = |more: &[&str]| scratch.run(&[&["eval", "-m", MODEL, "--json"], more].concat());
    let accuracy = |more: &[&str]| -> Value { eval(more).json()[0]["accuracy"].clone() };
    assert_eq!(accuracy(&["-i", "usual.csv"]), 1.0);
    eval(&["-i", "usual.csv", "-i", "bare.csv"]).failed(1, &[&["bare.csv"], &REMEDIES[..]].concat());
    assert_eq!(accuracy(&["-i", "bare.csv", "--no-context"]), 0.5);
    assert_eq!(
        accuracy(&["-i", "titled.csv", "-i", "bare.csv", "--context-column", "title", "--no-context"]),
        0.75
    );

    let fit =
        |file| scratch.run(&["shortcut", "-m", MODEL, "-i", file, "--validation", "usual.csv", "-o", "fast"]);
    fit("bare.csv").failed(1, &[&["bare.csv"], &REMEDIES[..]].concat());
    fit("usual.csv").failed(1, &["250 validation texts"]);
}

#[test]
fn a_teacher_is_given_the_context_or_refuses() {
    let scratch = trained_with_context();
    let distill = |out: &str, more: &[&str]| {
        let options =
            ["--teacher", MODEL, "--out", out, "--set", "schedule.epochs=1", "--set", "loss.teacher=1"];
        scratch.run(&toy_run("distill", &[&options[..], more].concat()))
    };
    scratch.write("posts.csv", scratch.read("usual.csv").replace("you should", "we must"));
    scratch.write("feed.txt", "you should see that other report");
    distill("a", &["--train", "titled.csv"]).failed(1, &[&["titled.csv"], &REMEDIES[..]].concat());
    let with_feed = ["--train", "posts.csv", "--unlabelled", "feed.txt"];
    distill("a", &with_feed).failed(1, &[&["feed.txt"], &REMEDIES[..]].concat());
    distill("a", &[&with_feed[..], &["--context-column", "context", "--no-context"]].concat()).succeeded();

    distill("b", &["--train", "posts.csv"]).succeeded();
    let data = Checkpoint::of(&scratch.path("b")).load_start().unwrap().0.data;
    assert!(data.train.iter().all(|example| example.shares(2)[example.label] > 0.5));
}
