use serde_json::{Value, json};

use crate::harness::{Outcome, Scratch, fixture, tiny_model};

const POSTS: &str = "\
text,label,topic
Secret labs are spreading the virus on purpose and nobody tells you,misinfo,health
They hide the cure because the vaccine has a tracking chip in it,misinfo,health
The moon landing was staged in a studio and they admit it,misinfo,space
Lovely walk by the river with the dog this morning,nonmisinfo,life
The library opens an hour later than usual on Friday,nonmisinfo,life
Сегодня утром мы долго гуляли по набережной и пили чай,nonmisinfo,life
,nonmisinfo,
";

fn with_posts() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("posts.csv", POSTS);
    scratch
}

fn eval(scratch: &Scratch, args: &[&str]) -> Outcome {
    scratch.run(&[&["eval", "--model", &tiny_model()], args].concat())
}

fn scores(scratch: &Scratch, args: &[&str]) -> Value {
    eval(scratch, &[args, &["--json"]].concat()).json().remove(0)
}

#[test]
fn scores_are_those_of_the_label_commands_results() {
    let scratch = with_posts();
    for extra in [&[][..], &["--prevalence", "0.002"]] {
        let args = [&["--input", "posts.csv"], extra].concat();
        let results =
            scratch.run(&[&["label", "--model", &tiny_model(), "-f", "jsonl"], &args[..]].concat()).json();
        let truths = POSTS.lines().skip(1).map(|line| line.split(',').nth(1).unwrap());
        let right = results.iter().zip(truths).filter(|(result, truth)| result["label"] == *truth).count();
        let scores = scores(&scratch, &args);
        assert_eq!(scores["accuracy"], right as f64 / 7.0);
        assert_eq!(
            scores["flag"]["texts"],
            results.iter().filter(|result| result["decision"] == "flag").count()
        );
        assert_eq!(scores["reasons"]["empty"], 1.0 / 7.0);
        assert_eq!(scores["prevalence"], if extra.is_empty() { 0.01 } else { 0.002 });
    }
}

#[test]
fn the_summary_shows_the_same_scores_as_the_json() {
    let scratch = with_posts();
    let accuracy = scores(&scratch, &["--input", "posts.csv"])["accuracy"].as_f64().unwrap();
    let summary = eval(&scratch, &["--input", "posts.csv"]).succeeded().stdout;
    let line = summary.lines().find(|line| line.starts_with("accuracy")).unwrap();
    assert!(line.contains(&format!(" {accuracy:.3} [")), "{line}");
    for phrase in ["misinfo F1", "weighted mean", "precision at 1%", "gCO2eq for each 1,000 texts"] {
        assert!(summary.contains(phrase), "{phrase} is not in {summary}");
    }
}

#[test]
fn whole_files_can_be_given_a_label_and_one_class_is_enough() {
    let scratch = with_posts();
    scratch.write("plain.csv", "text\nWe baked bread all afternoon\nThe bus was late again today\n");
    let benign = scores(&scratch, &["--input", "nonmisinfo=plain.csv"]);
    assert_eq!((&benign["roc_auc"], &benign["flag"]["recall"]), (&Value::Null, &Value::Null));
    assert!(benign["not_benign"]["false_alarms"].is_f64());
    let summary =
        eval(&scratch, &["--input", "misinfo=plain.csv", "--report", "one.html"]).succeeded().stdout;
    assert!(summary.contains("labelled misinfo") && !summary.contains("NaN"), "{summary}");

    let both = scores(&scratch, &["--input", "nonmisinfo=plain.csv", "--input", "misinfo=posts.csv"]);
    let misinfo = both["classes"].as_array().unwrap().iter().find(|class| class["label"] == "misinfo");
    assert_eq!((&both["texts"], &misinfo.unwrap()["support"]), (&json!(9), &json!(7)));
}

#[test]
fn scores_break_down_by_a_column_or_the_detected_language() {
    let scratch = with_posts();
    let sizes = |file: &str, column: &str| {
        let groups = scores(&scratch, &["--input", file, "--by", column])["by"]["groups"].take();
        Value::from_iter(
            groups.as_object().unwrap().iter().map(|(name, group)| (name, group["texts"].clone())),
        )
    };
    assert_eq!(sizes("posts.csv", "Topic"), json!({"": 1, "health": 2, "life": 3, "space": 1}));
    assert_eq!(sizes("posts.csv", "language")["ru"], 1);
    scratch.write("stated.csv", POSTS.replace("topic", "language"));
    assert_eq!(sizes("stated.csv", "language")["life"], 3);
    eval(&scratch, &["--input", "posts.csv", "--by", "event"]).failed(1, &["posts.csv", "\"topic\""]);
}

#[test]
fn a_column_of_ids_is_refused_as_a_breakdown() {
    let rows: String = (0..1001).map(|id| format!("{id},a text,misinfo\n")).collect();
    let scratch = Scratch::new();
    scratch.write("many.csv", format!("id,text,label\n{rows}"));
    eval(&scratch, &["--input", "many.csv", "--by", "id"]).failed(1, &["1001 values"]);
}

#[test]
fn corrections_count() {
    let scratch = Scratch::new();
    scratch.write("odd.csv", "text,label\nLovely walk by the river with the dog this morning,misinfo\n");
    let scores = scores(&scratch, &["--input", "odd.csv", "--corrections", "odd.csv"]);
    assert_eq!((&scores["accuracy"], &scores["reasons"]["correction"]), (&json!(1.0), &json!(1.0)));
}

#[test]
fn texts_from_training_get_a_warning() {
    let scratch = Scratch::new();
    let seen = eval(&scratch, &["--input", &fixture("toy_train.csv"), "--report", "seen.html"]).succeeded();
    assert!(seen.stderr.contains("training data"), "{}", seen.stderr);
    assert!(scratch.read("seen.html").contains("training data"));
    scratch.write("new.csv", "text,label\nA heron stood on the frozen canal until dusk,nonmisinfo\n");
    assert_eq!(eval(&scratch, &["--input", "new.csv"]).succeeded().stderr, "");
}

#[test]
fn an_unknown_label_names_its_line_and_the_remedy() {
    let scratch = Scratch::new();
    scratch.write("fake.csv", "text,label\nfirst text,misinfo\nsecond text,fake\n");
    eval(&scratch, &["--input", "fake.csv"]).failed(1, &["fake.csv, line 3", "\"fake\"", "--label-map"]);
    eval(&scratch, &["--input", "true=fake.csv"]).failed(1, &["true=fake.csv", "\"nonmisinfo\""]);
    assert_eq!(scores(&scratch, &["--input", "fake.csv", "--label-map", "fake=misinfo"])["texts"], 2);
}

#[test]
fn a_file_without_rows_is_refused() {
    let scratch = Scratch::new();
    scratch.write("empty.csv", "text,label\n");
    eval(&scratch, &["--input", "empty.csv"]).failed(1, &["empty.csv"]);
}

#[test]
fn a_files_text_stays_text_in_the_page_and_the_terminal() {
    let scratch = Scratch::new();
    let row = "<script>alert(1)</script> is all that it says,<img src=x>\u{1b}[2J\u{9b}";
    scratch.write("odd.csv", format!("text,<i>,label\n{row},misinfo\n{row},nonmisinfo\n"));
    for extra in [&["--report", "odd.html"][..], &["--json"]] {
        let printed =
            eval(&scratch, &[&["--input", "odd.csv", "--by", "<i>"], extra].concat()).succeeded().stdout;
        assert!(printed.contains("<img src=x>") && !printed.contains(['\u{1b}', '\u{9b}']));
    }
    let page = scratch.read("odd.html");
    assert!(page.contains("&lt;script&gt;alert(1)"));
    assert!(["<script", "<img", "<i>"].iter().all(|tag| !page.contains(tag)));
}

#[test]
fn the_report_never_replaces_an_input_and_its_failure_keeps_the_scores() {
    let scratch = with_posts();
    eval(&scratch, &["--input", "misinfo=posts.csv", "--report", "./posts.csv"]).failed(2, &["own input"]);
    assert_eq!(scratch.read("posts.csv"), POSTS);
    let outcome = eval(&scratch, &["--input", "posts.csv", "--report", "absent/page.html"]);
    assert!(outcome.failed(1, &["absent/page.html"]).stdout.contains("accuracy"));
}

#[test]
fn emissions_follow_the_carbon_intensity() {
    let scratch = with_posts();
    let energy = scores(&scratch, &["--input", "posts.csv", "--carbon-intensity", "50"])["energy"].take();
    let [wh, grams, per_1000] =
        ["wh", "g_co2eq", "wh_per_1000_texts"].map(|name| energy[name].as_f64().unwrap());
    assert!((grams - wh * 0.05).abs() < 1e-12 && (per_1000 - wh * 1000.0 / 7.0).abs() < 1e-12, "{energy}");
    eval(&scratch, &["--input", "posts.csv", "--carbon-intensity=-1"]).failed(2, &["0 or more"]);
}

#[test]
fn label_and_eval_follow_the_threshold() {
    let (scratch, model, posts) = (Scratch::new(), tiny_model(), fixture("toy_train.csv"));
    let run = |command, more: &[&str]| scratch.run(&[&[command, "-m", &model, "-i", &posts], more].concat());
    for (threshold, label, decision, confusion) in
        [("0", "misinfo", "flag", [[60, 0], [60, 0]]), ("1", "nonmisinfo", "pass", [[0, 60], [0, 60]])]
    {
        let first = &run("label", &["--threshold", threshold, "-f", "jsonl"]).json()[0];
        assert_eq!((first["label"].as_str(), first["decision"].as_str()), (Some(label), Some(decision)));
        let scores = &run("eval", &["--threshold", threshold, "--json"]).json()[0];
        assert_eq!(scores["confusion"], serde_json::json!(confusion));
        assert_eq!(scores["thresholds"]["flag"].as_f64(), threshold.parse().ok());
    }
    run("label", &["--threshold", "80"]).failed(2, &["from 0 to 1"]);
}
