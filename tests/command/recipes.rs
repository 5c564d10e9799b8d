use serde_json::Value;

use crate::harness::{Scratch, fixture, toy_run};

fn metrics(scratch: &Scratch) -> Value {
    serde_json::from_str(&scratch.read("run/metrics.json")).unwrap()
}

#[test]
fn each_recipe_and_each_encoder_family_ends_in_a_bundle() {
    for (recipe, family) in [
        ("default", "bert"),
        ("default", "xlm-roberta"),
        ("contrastive", "roberta"),
        ("contrastive", "camembert"),
        ("weighted", "distilbert"),
        ("weighted", "modernbert"),
        ("climate-electra", "electra"),
    ] {
        let (scratch, encoder) = (Scratch::new(), fixture(&format!("encoders/{family}")));
        let mut options = vec!["--out", "run", "--recipe", recipe, "--encoder", &encoder];
        // The subject test would take thirty times as long as the rest, and has tests of its own.
        let quick = [
            "schedule.epochs=1",
            "data.translators=[]",
            "export.max_changed=0.5",
            "verdict.subject_test=false",
        ];
        options.extend(quick.into_iter().flat_map(|setting| ["--set", setting]));
        scratch.run(&toy_run("train", &options)).succeeded();
        let results = scratch
            .run(&["label", "-m", "run/model.claimsift", "-f", "jsonl", "see https://example.org #now @you"])
            .json();
        assert!((0.0..=1.0).contains(&results[0]["score"].as_f64().unwrap()), "{recipe} {family}");
        let has_contrastive_loss =
            metrics(&scratch)["history"]["steps"][0]["losses"]["contrastive"].is_number();
        assert_eq!(has_contrastive_loss, recipe == "contrastive");
    }
}

#[test]
fn a_translator_that_cannot_be_had_stops_the_recipe() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&toy_run("train", &["--out", "run", "--recipe", "climate-electra"]));
    let output =
        command.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", scratch.path("cache")).output().unwrap();
    crate::harness::Outcome::from(output).failed(1, &["opus-mt-en-es"]);
}

#[test]
fn a_shrunken_encoder_tokenises_its_training_texts_as_before() {
    let (scratch, encoder) = (Scratch::new(), fixture("encoders/xlm-roberta"));
    let ids = |run: &str, more: &[&str]| {
        scratch.run(&toy_run("train", &[&["--out", run, "--encoder", &encoder], more].concat())).succeeded();
        let model = claimsift_core::Classifier::from_bytes(&scratch.bytes(&format!("{run}/model.claimsift")))
            .unwrap();
        (
            model.manifest().encoder,
            model.token_ids("They are hiding the secret cure".into()).unwrap().concat(),
        )
    };
    let (whole, before) = ids("whole", &[]);
    let (small, after) = ids(
        "small",
        &["--set", "encoder.layers=[1]", "--set", "encoder.vocabulary=1", "--set", "export.word_bits=4"],
    );
    assert!(small.layers == 1 && small.vocabulary < whole.vocabulary);
    assert!(before.len() == after.len() && before != after, "{before:?} {after:?}");
}

#[test]
fn an_ablation_tabulates_each_case_and_repeats_a_plain_run() {
    let scratch = Scratch::new();
    let vary = [
        "--vary",
        "loss.contrastive:loss.classification=0:1,1:0",
        "--vary",
        "head.reads_projection=false,true",
    ];
    let options =
        ["--recipe", "contrastive", "--seeds", "2", "--test", &fixture("toy_train.csv"), "--out", "grid"];
    let table = scratch.run(&toy_run("ablate", &[&vary[..], &options].concat())).succeeded().stdout;
    assert!(
        table.lines().count() == 6 && table.contains("test weighted F1") && table.contains('±'),
        "{table}"
    );
    scratch
        .run(&toy_run(
            "train",
            &["--recipe", "contrastive", "--set", "loss.contrastive=0", "--seed", "1", "--out", "run"],
        ))
        .succeeded();
    let history = &metrics(&scratch)["history"];
    let best = &history["epochs"][history["best_epoch"].as_u64().unwrap() as usize - 1];
    let cases: Value = serde_json::from_str(&scratch.read("grid/ablation.json")).unwrap();
    assert!(
        (cases[0]["scores"][0]["by_seed"][1].as_f64().unwrap() - best["accuracy"].as_f64().unwrap()).abs()
            < 1e-6
    );
    scratch
        .run(&toy_run("ablate", &["--vary", "loss.contrastiv=0,1"]))
        .failed(2, &["did you mean loss.contrastive"]);
}
