//! Several processes in one folder, what a killed one leaves there, and `-` as an output.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use crate::harness::{Scratch, fixture, tiny_model, toy_run};

/// A process that is killed with the test, even a failed one.
struct Running(Child);

impl Running {
    /// Returns once the command has told a line that starts with `line`.
    fn until(scratch: &Scratch, args: &[String], line: &str) -> Self {
        let mut running = Self(scratch.command(args).spawn().unwrap());
        let mut lines = BufReader::new(running.0.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|told| told.unwrap().starts_with(line)), "it ended without {line:?}");
        running
    }

    /// A `label` that has made its draft, and waits for more posts.
    fn labelling(scratch: &Scratch, output: &str) -> Self {
        let before = drafts(scratch, ".");
        let args = ["label", "-m", &tiny_model(), "-i", "-", "-o", output];
        let mut running = Self(scratch.command(&args).spawn().unwrap());
        running.0.stdin.as_mut().unwrap().write_all(b"{\"text\": \"We had lunch in the park\"}\n").unwrap();
        let is_new_and_written =
            |name: &String| !before.contains(name) && !std::fs::read(scratch.path(name)).unwrap().is_empty();
        while !drafts(scratch, ".").iter().any(is_new_and_written) {
            assert!(running.0.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        running
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn drafts(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(scratch.path(folder)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with(".claimsift-")).collect()
}

#[test]
fn a_run_keeps_other_runs_out_of_its_folder_but_can_be_exported() {
    let scratch = Scratch::new();
    let endless = toy_run("train", &["--out", "run", "--set", "schedule.epochs=1000000"]);
    let running = Running::until(&scratch, &endless, "epoch 2:");
    let start = scratch.bytes("run/checkpoint/start.safetensors");
    for second in [
        toy_run("train", &["--out", "run", "--label-map", "misinfo=fake"]),
        [&endless[..], &["--resume".into()]].concat(),
        toy_run("distill", &["--out", "./run", "--teacher", &tiny_model()]),
        toy_run("ablate", &["--out", "run"]),
    ] {
        scratch.run(&second).failed(1, &["another run is using", "--out"]);
    }
    assert!(scratch.bytes("run/checkpoint/start.safetensors") == start);
    scratch.run(&["export", "run"]).succeeded();
    assert!(scratch.run(&["inspect", "run/model.claimsift"]).succeeded().stdout.contains("misinfo"));

    drop(running);
    scratch
        .run(&toy_run("ablate", &["--out", "run", "--seeds", "1", "--set", "schedule.epochs=1"]))
        .succeeded();
}

#[test]
fn a_run_and_an_export_write_their_results_in_turn() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("run")).unwrap();
    for args in [
        toy_run("train", &["--out", "run", "--set", "schedule.epochs=1"]),
        vec!["export".into(), "run".into()],
    ] {
        let other = File::create(scratch.path("run/.results.lock")).unwrap();
        other.lock().unwrap();
        let mut running = Running::until(&scratch, &args, "waiting for another process");
        assert!(!scratch.path("run/model.claimsift").exists());
        other.unlock().unwrap();
        assert!(running.0.wait().unwrap().success());
        std::fs::remove_file(scratch.path("run/model.claimsift")).unwrap();
    }
}

#[test]
fn the_next_writer_clears_a_killed_draft_and_leaves_a_live_one() {
    let scratch = Scratch::new();
    let mut live = Running::labelling(&scratch, "live.csv");
    drop(Running::labelling(&scratch, "killed.csv"));
    scratch.write(".claimsift-backup", "the user's own");
    assert_eq!(drafts(&scratch, ".").len(), 3);

    scratch.run(&["label", "-m", &tiny_model(), "a text", "-o", "next.csv"]).succeeded();
    assert_eq!(drafts(&scratch, ".").len(), 2);
    assert!(live.0.wait().unwrap().success());
    assert!(scratch.read("live.csv").contains("We had lunch in the park"));
    assert_eq!(drafts(&scratch, "."), [".claimsift-backup"]);
}

#[test]
fn a_run_clears_the_stale_drafts_in_its_folder() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path("run/checkpoint")).unwrap();
    for name in
        [".claimsift-a1B2c3.draft", "checkpoint/.claimsift-a1B2c3.draft", "checkpoint/.claimsift-a1B2c3"]
    {
        scratch.write(&format!("run/{name}"), "half a file");
    }
    scratch.run(&toy_run("train", &["--out", "run", "--set", "schedule.epochs=1"])).succeeded();
    assert_eq!([drafts(&scratch, "run"), drafts(&scratch, "run/checkpoint")].concat(), [""; 0]);
}

#[test]
fn a_dash_is_standard_output_and_never_a_name() {
    let (scratch, run) = (Scratch::new(), fixture("run"));
    let piped = scratch.command(&["export", &run, "--output", "-"]).output().unwrap();
    scratch.run(&["export", &run, "--output", "file.claimsift"]).succeeded();
    assert!(piped.status.success() && piped.stdout == scratch.bytes("file.claimsift"));

    for command in ["train", "ablate"] {
        scratch.run(&toy_run(command, &["--out", "-"])).failed(2, &["standard output"]);
    }
    scratch.run(&["augment", "-i", &fixture("toy_train.csv"), "-o", "-"]).failed(2, &[".csv"]);
    assert!(!scratch.path("-").exists());
}
