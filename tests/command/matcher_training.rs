//! `train --pairs`, and recipes that name their files and their earlier stages.

use claimsift::data::matching::MatchingData;
use claimsift::train::checkpoint::Checkpoint;

use crate::harness::{Scratch, fixture, tiny_model, toy_run};

const THINGS: [&str; 6] = ["water", "vaccine", "school", "park", "report", "city"];
const FAULTS: [&str; 5] =
    ["causes cancer", "is a secret cure", "has a microchip", "is closed today", "is for sale"];

fn claims() -> impl Iterator<Item = String> {
    THINGS.into_iter().flat_map(|thing| FAULTS.map(|fault| format!("the {thing} {fault}")))
}

fn pairs() -> String {
    let rows = claims().map(|claim| {
        format!(
            "share this: {claim},{claim},repeats\nwe know that {claim},{claim},Repeats\n\
             it is not true that {claim},{claim},disputes\nthey say {claim} but it is not so,{claim},disputes\n"
        )
    });
    format!("text,claim,stance\n{}", String::from_iter(rows))
}

fn matcher_run(more: &[&str]) -> Vec<String> {
    let (recipe, encoder) = (fixture("tiny.toml"), fixture("encoders/bert"));
    let usual = ["train", "--pairs", "pairs.csv", "--recipe", &recipe, "--encoder", &encoder];
    usual.iter().chain(more).map(|&word| word.to_owned()).collect()
}

fn lessons(scratch: &Scratch, run: &str) -> MatchingData {
    Checkpoint::of(&scratch.path(run)).load_start().unwrap().0.data.matching.unwrap()
}

#[test]
fn a_matcher_from_pairs_alone_serves_another_model_on_a_new_claim() {
    let scratch = Scratch::new();
    scratch
        .write("pairs.csv", pairs())
        .write("claims.csv", "id,claim\nnew,the town causes cancer\nother,the choir is for sale\n");
    scratch.run(&matcher_run(&["--out", "run"])).succeeded();
    let posts = [
        "share this: the town causes cancer",
        "it is not true that the town causes cancer",
        "We had a lovely walk before lunch",
    ];
    let options = [
        "label",
        "-m",
        &tiny_model(),
        "--matcher",
        "run/model.claimsift",
        "--claims",
        "claims.csv",
        "-f",
        "jsonl",
    ];
    let results = scratch.run(&[&options[..], &posts].concat()).json();
    for (result, stance, decision) in [(&results[0], "repeats", "flag"), (&results[1], "disputes", "pass")] {
        let best = &result["matches"][0];
        assert_eq!(
            [&best["id"], &best["stance"], &result["decision"]],
            ["new", stance, decision],
            "{result}"
        );
    }
    assert!(results[2].get("matches").is_none());

    // No pair has a held-out claim, as the right one or as a wrong one.
    let data = lessons(&scratch, "run");
    let list = &data.held_out[0];
    assert_eq!(list.posts.len(), 16);
    for held in list.posts.iter().map(|post| &list.claims[post.claims[0]].claim) {
        assert!(data.texts.iter().all(|text| !text.contains(held.as_str())), "{held}");
    }
}

#[test]
fn bad_pairs_are_refused_with_their_cause() {
    let scratch = Scratch::new();
    let cases = [
        (
            "text,claim,stance\na post,a claim,agrees\n",
            &["pairs.csv", "line 2", "\"agrees\"", "repeats, disputes"][..],
        ),
        ("text,rumour\na post,a claim\n", &["no column \"claim\""]),
        ("text,claim\na post,a claim\nanother post,\n", &["line 3 names no claim"]),
        (
            "text,claim\nthe first post is here,a claim\nthe second post is here,a claim\n",
            &["at least three claims"],
        ),
    ];
    for (table, phrases) in cases {
        scratch.write("pairs.csv", table).run(&matcher_run(&["--out", "run"])).failed(1, phrases);
    }
    scratch.run(&["train", "--out", "run"]).failed(2, &["nothing to train on"]);
}

#[test]
fn one_recipe_trains_its_teacher_and_its_start_and_resumes_without_doing_them_again() {
    let scratch = Scratch::new();
    let settings = format!(
        "[encoder]\nmodel = {:?}\n[schedule]\nepochs = 1\n[verdict]\nsubject_test = false\n[export]\nmax_changed = 0.9\n[files]\n",
        fixture("encoders/bert")
    );
    let labelled = format!("{settings}train = [\"{{data}}/toy_train.csv\"]\n");
    std::fs::create_dir(scratch.path("recipes")).unwrap();
    scratch
        .write("recipes/pairs.csv", pairs())
        .write("recipes/first.toml", format!("{settings}pairs = [{{ posts = [\"pairs.csv\"] }}]\n"))
        .write("recipes/teacher.toml", &labelled)
        .write(
            "recipes/all.toml",
            format!("{labelled}start = \"first.toml\"\nteachers = [{{ recipe = \"teacher.toml\" }}]\n"),
        );
    let train = ["train", "--recipe", "recipes/all.toml", "--out", "run", "--data", &fixture("")];
    scratch.run(&train[..5]).failed(2, &["{data}/toy_train.csv", "--data"]);
    let told = scratch.run(&train).succeeded().stderr;
    assert_eq!(told.matches("epoch 1:").count(), 3, "{told}");
    assert_eq!(lessons(&scratch, "run").pairs, lessons(&scratch, "run/first").pairs);
    assert!(!scratch.read("run/recipe.toml").contains("toy_train"));

    let model = scratch.bytes("run/model.claimsift");
    let told = scratch.run(&[&train[..], &["--resume"]].concat()).succeeded().stderr;
    assert!(!told.contains("epoch 1:") && told.matches("quantising").count() == 1, "{told}");
    assert!(scratch.bytes("run/model.claimsift") == model);

    // The user's own files replace all of the recipe's.
    scratch.run(&toy_run("train", &["--recipe", "recipes/all.toml", "--out", "own"])).succeeded();
    assert!(!scratch.path("own/first").exists());
    scratch.write("recipes/first.toml", format!("{labelled}start = \"first.toml\"\n"));
    scratch
        .run(&["train", "--recipe", "recipes/first.toml", "--out", "circle", "--data", &fixture("")])
        .failed(1, &["in a circle"]);
}

#[test]
fn an_encoder_without_segment_embeddings_gains_those_of_a_matcher() {
    let (scratch, recipe, encoder) = (Scratch::new(), fixture("tiny.toml"), fixture("encoders/modernbert"));
    let options = ["--recipe", &recipe, "--encoder", &encoder, "--out", "run", "--set", "schedule.epochs=1"];
    scratch.write("pairs.csv", pairs());
    scratch.run(&[&["train", "--pairs", "pairs.csv"], &options[..]].concat()).succeeded();
    let bytes = scratch.bytes("run/model.claimsift");
    let bundle = claimsift_core::bundle::Bundle::parse(&bytes).unwrap();
    let rows: Vec<_> = bundle.encoder.embeddings.segments.chunks(bundle.encoder.config.width).collect();
    assert!(bundle.matcher.is_some() && rows.len() == 5 && rows[1] != rows[2]);
}
