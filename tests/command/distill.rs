use claimsift::data::Dataset;
use claimsift::train::checkpoint::Checkpoint;

use crate::harness::{Scratch, fixture, tiny_model, toy_run};

const SWAPPED: [&str; 4] = ["--label-map", "misinfo=nonmisinfo", "--label-map", "nonmisinfo=misinfo"];

fn taught(scratch: &Scratch) -> Dataset {
    Checkpoint::of(&scratch.path("run")).load_start().unwrap().0.data
}

#[test]
fn a_student_follows_its_teacher_rather_than_the_labels_when_told_to() {
    let scratch = Scratch::new();
    scratch.write(
        "feed.txt",
        "They are lying about the fake cure again\nThe market in the square opens at ten\n",
    );
    // With the labels swapped, only the teacher can lead to its own answers.
    scratch.write("held.csv", "text,label\nThey are hiding the fake cure from everyone,nonmisinfo\nOur team had lunch in the park on Saturday,misinfo\n");
    let options = [
        "--teacher",
        &tiny_model(),
        "--unlabelled",
        "feed.txt",
        "--validation",
        "held.csv",
        "--set",
        "loss.teacher=1",
        "--out",
        "run",
    ];
    let told = scratch.run(&toy_run("distill", &[&options[..], &SWAPPED].concat())).succeeded().stderr;
    assert!(told.contains("122 training"), "{told}");
    let scores = |model: &str| {
        scratch.run(&["label", "-m", model, "-i", &fixture("toy_train.csv"), "-f", "jsonl"]).json()
    };
    let agreeing = scores("run/model.claimsift")
        .iter()
        .zip(scores(&tiny_model()))
        .filter(|(a, b)| a["label"] == b["label"])
        .count();
    assert!(agreeing > 100, "{agreeing}");
}

#[test]
fn a_text_is_taught_by_its_own_teacher_and_else_by_the_mean_of_all() {
    let (right, wrong, scratch) = ("right/model.claimsift", "wrong/model.claimsift", Scratch::new());
    let [first, second, both, known] =
        ["now", "again", "today", "still"].map(|word| format!("They are lying about the fake cure {word}"));
    scratch.write("first.txt", &first).write("second.txt", &second).write("both.txt", &both);
    scratch.write("known.txt", &known);
    let own = ["--train", &fixture("toy_train.csv"), "--train", "misinfo=known.txt"];
    scratch.run(&toy_run("train", &[&own[..], &["--out", "right"]].concat())).succeeded();
    scratch.run(&toy_run("train", &[&SWAPPED[..], &["--out", "wrong"]].concat())).succeeded();

    let files = [
        format!("{right}=first.txt"),
        format!("{wrong}=second.txt"),
        format!("{right}=both.txt"),
        "both.txt".into(),
    ];
    let mut options = vec!["--teacher", right, "--teacher", wrong, "--set", "loss.teacher=1", "--out", "run"];
    options.extend(files.iter().flat_map(|file| ["--unlabelled", file]).chain(own));
    scratch.run(&toy_run("distill", &options)).succeeded();

    let data = taught(&scratch);
    assert_eq!(data.added, 3);
    let score = |model: &str, text: &str| {
        scratch.run(&["label", "-m", model, "-f", "jsonl", text]).json()[0]["scores"]["misinfo"]
            .as_f64()
            .unwrap()
    };
    let expected = [
        (&first, score(right, &first)),
        (&second, score(wrong, &second)),
        (&both, (score(right, &both) + score(wrong, &both)) / 2.0),
        (&known, score(right, &known)),
    ];
    assert!(expected[0].1 > expected[1].1 + 0.2, "the teachers must disagree: {expected:?}");
    for (text, score) in expected {
        let example = data.train.iter().find(|example| example.text == *text).unwrap();
        assert!((f64::from(example.shares(2)[0]) - score).abs() < 1e-3, "{example:?} {score}");
    }

    options.push("--resume");
    scratch.run(&toy_run("distill", &options)).succeeded();
    let other_teacher = format!("{wrong}=first.txt");
    *options.iter_mut().find(|option| **option == files[0]).unwrap() = &other_teacher;
    scratch.run(&toy_run("distill", &options)).failed(1, &["another set of rows"]);
}

#[test]
fn splices_are_new_texts_and_unlabelled_files_are_capped() {
    let scratch = Scratch::new();
    scratch.write(
        "feed.txt",
        (0..9).map(|hour| format!("The market opens at {hour} today\n")).collect::<String>(),
    );
    scratch.run(&toy_run("train", &["--out", "teacher"])).succeeded();
    let teacher = ["--teacher", "teacher/model.claimsift", "--out", "run"];
    let more = ["--unlabelled", "feed.txt", "--set", "data.unlabelled=4", "--set", "data.splices=2"];
    scratch.run(&toy_run("distill", &[&teacher[..], &more].concat())).succeeded();

    let data = taught(&scratch);
    let (labelled, added) = data.train.split_at(data.labelled().len());
    assert_eq!(added.iter().filter(|example| example.text.starts_with("The market opens at")).count(), 4);
    assert!((10..=4 + 2 * labelled.len()).contains(&added.len()), "{}", added.len());
    let given: Vec<_> = labelled.iter().chain(&data.validation).map(|example| example.key()).collect();
    assert!(added.iter().all(|example| !given.contains(&example.key()) && example.target.is_some()));
}

#[test]
fn an_unlabelled_file_cannot_go_to_a_model_that_is_no_teacher() {
    let options = ["--teacher", &tiny_model(), "--unlabelled", "other=feed.txt", "--out", "run"];
    Scratch::new().run(&toy_run("distill", &options)).failed(2, &["does not start with a --teacher"]);
}

#[test]
fn a_teacher_with_another_split_leaves_the_student_its_validation_texts() {
    let scratch = Scratch::new();
    scratch
        .run(&toy_run("distill", &["--teacher", &tiny_model(), "--seed", "7", "--out", "run"]))
        .succeeded();
    let teacher = claimsift::models::load(&tiny_model()).unwrap();
    let validation = taught(&scratch).validation;
    assert_eq!(validation.len(), 30);
    assert!(validation.iter().all(|example| !teacher.has_seen(&example.text)));
}

#[test]
fn a_feed_does_not_bring_back_validation_texts_without_their_context() {
    let (scratch, plain) = (Scratch::new(), fixture("toy_train.csv"));
    let rows = std::fs::read_to_string(&plain).unwrap();
    scratch.write("replies.csv", rows.lines().map(|line| format!("{line},parent\n")).collect::<String>());
    let files = ["--train", "replies.csv", "--context-column", "parent", "--unlabelled", &plain];
    scratch
        .run(&toy_run("distill", &[&files[..], &["--teacher", &tiny_model(), "--out", "run"]].concat()))
        .succeeded();
    let data = taught(&scratch);
    assert!(data.added > 0);
    assert!(data.validation.iter().all(|held| data.train.iter().all(|example| example.text != held.text)));
}
