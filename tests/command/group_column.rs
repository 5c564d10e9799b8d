//! `--group-column` in `train`, `distill` and `ablate`.

use std::collections::BTreeSet;

use claimsift::data::{Dataset, Example};
use claimsift::train::checkpoint::Checkpoint;
use serde_json::Value;

use crate::harness::{Outcome, Scratch, fixture, tiny_model, toy_run};

const BY_EVENT: [&str; 2] = ["--group-column", "event"];

/// The toy posts in `posts.csv`, each with the event that its row's number gives.
fn with_events(event: impl Fn(usize) -> String) -> Scratch {
    let (scratch, posts) = (Scratch::new(), std::fs::read_to_string(fixture("toy_train.csv")).unwrap());
    let rows: String =
        posts.lines().skip(1).enumerate().map(|(at, row)| format!("{row},{}\n", event(at))).collect();
    scratch.write("posts.csv", format!("text,label,Event\n{rows}"));
    scratch
}

/// Eight events, each in two spellings.
fn with_eight_events() -> Scratch {
    with_events(|row| if row < 64 { format!("E{}", row % 8) } else { format!(" e {}", row % 8) })
}

fn run(scratch: &Scratch, command: &str, more: &[&[&str]]) -> Outcome {
    let always = ["--train", "posts.csv", "--out", "run", "--set", "schedule.epochs=1"];
    scratch.run(&toy_run(command, &[&always, &more.concat()[..]].concat()))
}

fn dataset(scratch: &Scratch) -> Dataset {
    Checkpoint::of(&scratch.path("run")).load_start().unwrap().0.data
}

fn events(side: &[Example]) -> BTreeSet<&str> {
    side.iter().filter_map(|example| Some(example.group.as_ref()?.key())).collect()
}

#[test]
fn a_run_validates_on_whole_events_says_so_and_resumes_only_with_that_column() {
    let scratch = with_eight_events();
    scratch.write("calm.csv", "text\nWe baked bread all afternoon\nThe bus was late again today\n");
    let background = ["--background", "calm.csv"];
    let told = run(&scratch, "train", &[&BY_EVENT, &background]).succeeded().stderr;
    let data = dataset(&scratch);
    assert!(events(&data.train).is_disjoint(&events(&data.validation)));
    assert_eq!((data.train.len(), data.validation.len()), (91, 31));
    let sentence = "chosen by \"Event\", and 2 of its 8 groups are held out";
    assert!(told.contains(sentence) && !told.contains("flatter"), "{told}");
    let page = scratch.read("run/report.html");
    assert!(page.contains(sentence) && page.contains("<h1>Training report: run (tiny)"));
    assert!(!page.contains(&fixture("")) && !scratch.read("run/metrics.json").contains(&fixture("")));

    run(&scratch, "train", &[&background, &["--resume"]]).failed(1, &["another --group-column"]);
    run(&scratch, "train", &[&background, &["--resume", "--group-column", "EVENT"]]).succeeded();
}

#[test]
fn an_unused_column_of_events_is_named_once() {
    let scratch = with_eight_events();
    let told = run(&scratch, "train", &[]).succeeded().stderr;
    assert!(told.matches("--group-column \"Event\"").count() == 1 && told.contains("at random"), "{told}");
    assert!(scratch.read("run/report.html").contains("will flatter"));
}

#[test]
fn a_column_that_cannot_split_the_rows_is_refused() {
    let scratch = with_events(|_| "flood".into());
    run(&scratch, "train", &[&BY_EVENT]).failed(1, &["too few groups", "--group-column"]);
    run(&scratch, "ablate", &[&BY_EVENT]).failed(1, &["too few groups", "cross-validate"]);
    run(&scratch, "train", &[&["--group-column", "thread"]])
        .failed(1, &["posts.csv", "\"thread\"", "\"Event\""]);
    run(&scratch, "ablate", &[&["--folds", "3"]]).failed(2, &["--group-column"]);
    run(&with_events(|_| " ".into()), "train", &[&BY_EVENT]).failed(1, &["no row has a value"]);
}

#[test]
fn a_student_learns_nothing_of_its_validation_files_events() {
    let scratch = with_eight_events();
    let held = "They hide the cure from us,misinfo,e3\nWe had lunch in the park,nonmisinfo,new\n";
    let feed = "They are lying about the fake cure again,E3\nThe market in the square opens at ten,other\n";
    scratch
        .write("held.csv", format!("text,label,event\n{held}"))
        .write("feed.csv", format!("text,event\n{feed}"));
    let files = ["--validation", "held.csv", "--unlabelled", "feed.csv", "--teacher", &tiny_model()];
    let told = run(&scratch, "distill", &[&BY_EVENT, &files]).succeeded().stderr;
    assert!(
        told.contains("a validation text's group: 15") && told.contains("trained on 1 of the validation"),
        "{told}"
    );
    let data = dataset(&scratch);
    assert!(events(&data.train).contains("other") && !events(&data.train).contains("e3"));
}

#[test]
fn a_recipe_with_a_group_column_is_cross_validated_with_each_event_held_out_once() {
    let scratch = with_eight_events();
    let recipe = std::fs::read_to_string(fixture("tiny.toml")).unwrap();
    scratch.write("mine.toml", recipe + "[files]\ntrain = ['posts.csv']\ngroup_column = 'event'\n");
    let options =
        "ablate --recipe mine.toml --folds 3 --set schedule.epochs=1 --test posts.csv --out run --encoder";
    let outcome = scratch
        .run(&[Vec::from_iter(options.split(' ')), vec![&fixture("encoders/bert")]].concat())
        .succeeded();
    assert!(outcome.stderr.contains("120 test texts share their group"), "{}", outcome.stderr);
    let table = outcome.stdout;
    assert!(
        table.lines().count() == 7 && table.contains("false alarms") && table.contains("pooled | 120 |"),
        "{table}"
    );

    let cases: Value = serde_json::from_str(&scratch.read("run/ablation.json")).unwrap();
    let folds = cases[0]["folds"].as_array().unwrap();
    assert_eq!(folds.iter().flat_map(|fold| fold["groups"].as_array().unwrap()).count(), 8);
    let accuracy = |of: &Value| of["scores"][0]["mean"].as_f64().unwrap();
    let right: f64 = folds.iter().map(|fold| accuracy(fold) * fold["texts"].as_f64().unwrap()).sum();
    assert!((right / 120.0 - accuracy(&cases[0])).abs() < 1e-12);
}
