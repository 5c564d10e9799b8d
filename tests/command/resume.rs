use std::io::{BufRead, BufReader};

use claimsift::train::checkpoint::Checkpoint;

use crate::harness::{Scratch, fixture, tiny_model, toy_run};

fn long_run(out: &str, more: &[&str]) -> Vec<String> {
    toy_run("train", &[&["--out", out, "--set", "schedule.epochs=200"], more].concat())
}

#[cfg(unix)]
#[test]
fn a_run_resumed_after_ctrl_c_or_a_kill_ends_in_the_same_model() {
    let scratch = Scratch::new();
    scratch.run(&long_run("whole", &[])).succeeded();
    for signal in ["INT", "KILL"] {
        let mut child = scratch.command(&long_run(signal, &[])).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("epoch 2:")));
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(!child.wait().unwrap().success());
        let told = scratch.run(&long_run(signal, &["--resume"])).succeeded().stderr;
        assert!(told.contains("epoch 200:") && !told.contains("epoch 1:"), "{told}");
        assert!(
            scratch.bytes(&format!("{signal}/model.claimsift")) == scratch.bytes("whole/model.claimsift")
        );
        let history = |run: &str| {
            serde_json::from_str::<serde_json::Value>(&scratch.read(&format!("{run}/metrics.json"))).unwrap()
        };
        let steps = history(signal)["history"]["steps"].clone();
        assert!(steps.is_array() && steps == history("whole")["history"]["steps"]);
    }
}

#[test]
fn an_earlier_run_is_neither_overwritten_nor_resumed_with_other_settings() {
    let scratch = Scratch::new();
    let train = |more: &[&str]| scratch.run(&toy_run("train", &[&["--out", "run"], more].concat()));
    train(&[]).succeeded();
    let model = scratch.bytes("run/model.claimsift");
    train(&[]).failed(1, &["already holds a run", "--resume"]);
    train(&["--resume", "--seed", "1"]).failed(1, &["another seed"]);
    train(&["--resume", "--set", "optimiser.batch=4"]).failed(1, &["another recipe"]);
    train(&["--resume", "--label-map", "misinfo=fake"]).failed(1, &["another set of rows"]);
    assert!(scratch.bytes("run/model.claimsift") == model);
}

#[test]
fn a_stored_checkpoint_of_format_version_1_opens() {
    let scratch = Scratch::new();
    scratch.run(&["export", &fixture("run"), "--output", "old.claimsift"]).succeeded();
    let results = scratch
        .run(&[
            "label",
            "-m",
            "old.claimsift",
            "-f",
            "jsonl",
            "The government is lying about the vaccine, wake up and share this",
        ])
        .json();
    assert_eq!(results[0]["label"], "misinfo");
}

#[test]
fn a_stored_checkpoint_of_format_version_1_resumes_with_its_own_command() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("run/checkpoint")).unwrap();
    for name in ["run/checkpoint/start.safetensors", "run/checkpoint/state.safetensors"] {
        std::fs::copy(fixture(name), scratch.path(name)).unwrap();
    }
    let options = ["--out", "run", "--encoder", "tests/fixtures/encoders/bert", "--resume"];
    let told = scratch.run(&toy_run("train", &options)).succeeded().stderr;
    assert!(told.contains("90 training and 30 validation") && !told.contains("epoch 1:"), "{told}");
    assert!(scratch.path("run/model.claimsift").exists());
}

/// The digests are those that version 0.1.0 stored for these commands. They cover the teachers' manifests.
#[test]
fn a_distilling_run_of_format_version_1_would_recognise_its_files_and_teachers() {
    let (scratch, teacher) = (Scratch::new(), tiny_model());
    scratch.write(
        "feed.txt",
        "They are lying about the fake cure again\nThe market in the square opens at ten\n",
    );
    let mut options = vec!["--unlabelled", "feed.txt", "--set", "schedule.epochs=1"];
    for digest in ["5f5122fdfaa21b782587386e63511f49", "1491f05f7da14dd25704a46de03b21b5"] {
        options.extend(["--teacher", &teacher]);
        scratch.run(&toy_run("distill", &[&options[..], &["--out", digest]].concat())).succeeded();
        assert_eq!(Checkpoint::of(&scratch.path(digest)).load_start().unwrap().0.corpus_digest, digest);
    }
}
