use serde_json::Value;

use crate::harness::{Outcome, Scratch, fixture, tiny_model, toy_run};

const CLAIM: &str = "They are hiding the secret cure from you, share this before they delete it";
const ORDINARY: &str = "We had a lovely walk in the park this morning before lunch";
const MODEL: &str = "run/model.claimsift";

fn train(scratch: &Scratch, more: &[&str]) -> Outcome {
    scratch.run(&toy_run("train", &[&["--out", "run"], more].concat()))
}

fn toy_posts() -> String {
    std::fs::read_to_string(fixture("toy_train.csv")).unwrap()
}

fn labels(scratch: &Scratch, model: &str) -> Vec<Value> {
    let results = scratch.run(&["label", "-m", model, "-f", "jsonl", CLAIM, ORDINARY]).json();
    results.iter().map(|result| result["label"].clone()).collect()
}

#[test]
fn a_run_ends_in_a_model_that_has_learned_and_in_its_reports() {
    let scratch = Scratch::new();
    let told = train(&scratch, &[]).succeeded().stderr;
    assert!(told.contains("the benign label is \"nonmisinfo\"") && told.contains("Wh"), "{told}");
    assert_eq!(labels(&scratch, MODEL), ["misinfo", "nonmisinfo"]);
    assert!(scratch.read("run/report.html").contains("word n-grams"));
    assert!(scratch.read("run/metrics.json").contains("labels_changed_by_quantising"));
    assert!(scratch.run(&["inspect", MODEL]).succeeded().stdout.contains("2 layers × 32"));
    scratch
        .run(&["export", "run", "--output", "run/checkpoint/state.safetensors"])
        .failed(2, &["state.safetensors"]);
    scratch.run(&["export", "run", "--output", "again.claimsift"]).succeeded();
    assert!(scratch.bytes("again.claimsift") == scratch.bytes(MODEL));
}

#[test]
fn a_stored_bundle_of_format_version_1_opens() {
    assert_eq!(labels(&Scratch::new(), &tiny_model()), ["misinfo", "nonmisinfo"]);
}

#[test]
fn the_seed_and_the_saved_recipe_decide_the_model() {
    let scratch = Scratch::new();
    train(&scratch, &["--set", "schedule.epochs=2", "--seed", "3"]).succeeded();
    for (seed, is_same) in [("3", true), ("4", false)] {
        scratch
            .run(&toy_run("train", &["--out", seed, "--seed", seed, "--recipe", "run/recipe.toml"]))
            .succeeded();
        assert_eq!(scratch.bytes(&format!("{seed}/model.claimsift")) == scratch.bytes(MODEL), is_same);
    }
}

#[test]
fn an_untidy_file_trains_the_same_model() {
    let (clean, untidy) = (Scratch::new(), Scratch::new());
    let row =
        |line: &str| line.rsplit_once(',').map(|(text, label)| format!("{text}; {label} \r\n\r\n")).unwrap();
    let rows: String = toy_posts().lines().skip(1).map(row).collect();
    untidy.write("posts.csv", format!("\u{feff}Our export\r\nText;LABEL\r\n{rows}"));
    train(&clean, &[]).succeeded();
    train(&untidy, &["--train", "posts.csv"]).succeeded();
    assert!(clean.bytes(MODEL) == untidy.bytes(MODEL));
}

#[test]
fn files_with_one_label_each_lead_to_a_promid_submission() {
    let (scratch, posts) = (Scratch::new(), toy_posts());
    for label in ["misinfo", "nonmisinfo"] {
        let texts: Vec<_> =
            posts.lines().filter_map(|line| line.strip_suffix(&format!(",{label}"))).collect();
        scratch.write(&format!("{label}_train.csv"), format!("text\n{}", texts.join("\n")));
    }
    train(&scratch, &["--train", "misinfo=misinfo_train.csv", "--train", "nonmisinfo=nonmisinfo_train.csv"])
        .succeeded();
    scratch.write("test.csv", format!("id,text\n1498000000000000001,\"{CLAIM}\"\n1498000000000000002,\n"));
    let submission =
        scratch.run(&["label", "-m", MODEL, "-i", "test.csv", "-f", "promid"]).succeeded().stdout;
    assert_eq!(
        Vec::from_iter(submission.lines()),
        ["id,label", "1498000000000000001,misinfo", "1498000000000000002,nonmisinfo"]
    );
}

#[test]
fn unusual_labels_need_the_benign_one_named() {
    let scratch = Scratch::new();
    let renamed = ["--label-map", "misinfo=red", "--label-map", "nonmisinfo=green"];
    train(&scratch, &renamed).failed(2, &["green", "red", "--benign"]);
    train(&scratch, &[&renamed[..], &["--benign", "Green"]].concat()).succeeded();
    assert_eq!(labels(&scratch, MODEL), ["red", "green"]);
}

#[test]
fn what_cannot_be_trained_is_refused_before_a_run_begins() {
    let scratch = Scratch::new();
    scratch.write("rare.csv", toy_posts() + "this post is the only one of its kind,satire\n");
    scratch.write("gap.csv", toy_posts() + "this post was never given a label,\n");
    train(&scratch, &["--label-map", "misinfo=nonmisinfo"]).failed(1, &["at least two labels"]);
    train(&scratch, &["--train", "rare.csv"]).failed(1, &["satire", "too few"]);
    train(&scratch, &["--train", "gap.csv"]).failed(1, &["gap.csv", "122"]);
    train(&scratch, &["--set", "optimizer.learnig_rate=1"])
        .failed(2, &["did you mean optimiser.learning_rate"]);
    train(&scratch, &["--set", "schedule.epochs=many"]).failed(2, &["schedule.epochs"]);
    train(scratch.write("none.csv", "text\n"), &["--background", "none.csv"]).failed(1, &["none.csv"]);
    train(&scratch, &["--context-column", "title"]).failed(1, &["title"]);
    train(&scratch, &["--extra-column", "verdict"]).failed(1, &["verdict"]);
    train(&scratch, &["--encoder", "./no/such/folder"]).failed(1, &["no/such/folder"]);
    #[cfg(not(feature = "cuda"))]
    train(&scratch, &["--device", "cuda"]).failed(1, &["without CUDA"]);
    train(&scratch, &[]).succeeded();
}

#[test]
fn a_later_file_overrules_an_earlier_one_and_retweets_stay_with_their_source() {
    let (scratch, posts) = (Scratch::new(), toy_posts());
    scratch.write("ours.csv", format!("text,label,note,link\n\"{CLAIM}\",nonmisinfo,A film's title,\n"));
    let retweets: String = posts
        .lines()
        .skip(1)
        .map(|line| match line.strip_prefix('"') {
            Some(rest) => format!("\"RT @someone: {rest}\n"),
            None => format!("RT @someone: {line}\n"),
        })
        .collect();
    scratch.write("posts.csv", posts + &retweets);
    let told = train(&scratch, &["--train", "posts.csv", "--train", "ours.csv", "--background", "posts.csv"])
        .succeeded()
        .stderr;
    assert!(told.contains("another label: 2") && told.contains("179 training and 30 validation"), "{told}");
    let seen = &scratch.run(&["eval", "-m", MODEL, "-i", &fixture("toy_train.csv"), "--json"]).json()[0];
    assert_eq!(seen["seen_in_training"], 90);
}

#[test]
fn divergence_is_an_error_and_leaves_no_model() {
    let scratch = Scratch::new();
    train(&scratch, &["--set", "optimiser.learning_rate=1e30"]).failed(1, &["diverged"]);
    assert!(!scratch.path(MODEL).exists());
    train(&scratch, &[]).succeeded();
}
