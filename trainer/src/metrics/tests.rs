use claimsift_core::{Decision, Reason, Verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Deserialize;
use serde_json::{Value, json};

use super::*;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];

/// From `tests/fixtures/make_metrics.py`.
#[derive(Deserialize)]
struct Case {
    benign: usize,
    truth: Vec<usize>,
    predicted: Vec<usize>,
    flagged: Vec<u8>,
    sixty_fourths: Vec<Vec<f32>>,
    evaluation: Value,
    intervals: Value,
    curve: Value,
    best_threshold: f32,
}

fn cases() -> [Case; 3] {
    serde_json::from_str(include_str!("../../../tests/fixtures/metrics.json")).unwrap()
}

impl Case {
    fn judged(&self) -> Vec<Judged> {
        let text = |at: usize| {
            let probabilities = self.sixty_fourths[at].iter().map(|count| count / 64.0);
            let verdict = Verdict {
                id: String::new(),
                label: NAMES[self.predicted[at]].into(),
                score: 1.0 - self.sixty_fourths[at][self.benign] / 64.0,
                scores: NAMES.map(String::from).into_iter().zip(probabilities).collect(),
                decision: if self.flagged[at] == 1 { Decision::Flag } else { Decision::Pass },
                reasons: Vec::new(),
                language: "en".into(),
                correction: None,
                matches: Vec::new(),
                candidates: Vec::new(),
                spans: None,
            };
            Judged { text: String::new(), truth: self.truth[at], verdict, group: None }
        };
        (0..self.truth.len()).map(text).collect()
    }

    fn evaluate(&self, judged: &[Judged]) -> Evaluation {
        let names = &NAMES[..self.sixty_fourths[0].len()];
        Evaluation::new(names, self.benign, &Vec::from_iter(judged), FEED_PREVALENCE).unwrap()
    }
}

/// `actual` may have more fields.
fn assert_close(actual: &Value, expected: &Value, tolerance: f64, path: &str) {
    match expected {
        Value::Object(fields) => {
            for (name, expected) in fields {
                assert_close(&actual[name], expected, tolerance, &format!("{path}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(actual.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (at, expected) in items.iter().enumerate() {
                assert_close(&actual[at], expected, tolerance, &format!("{path}[{at}]"));
            }
        }
        number => {
            let gap = actual.as_f64().map(|actual| (actual - number.as_f64().unwrap()).abs());
            assert!(gap.is_some_and(|gap| gap <= tolerance), "{path} is {actual}, not {number}");
        }
    }
}

#[test]
fn scores_equal_scikit_learns() {
    for case in cases() {
        assert_close(&json!(case.evaluate(&case.judged())), &case.evaluation, 1e-12, "");
    }
}

#[test]
fn the_curve_and_its_best_threshold_equal_scikit_learns() {
    for case in cases() {
        let scored = case.judged().into_iter().map(|text| (text.verdict.score, text.truth != case.benign));
        let curve = precision_recall_curve(&scored.collect::<Vec<_>>());
        assert_close(&json!(curve), &case.curve, 1e-12, "");
        assert_eq!(curve[best_f1(&curve).unwrap()].threshold, case.best_threshold);
    }
}

#[test]
fn intervals_agree_with_scipys_and_do_not_depend_on_the_order_of_texts() {
    for case in cases() {
        let mut judged = case.judged();
        let evaluation = case.evaluate(&judged);
        // An end from 1,000 resamples has a standard error of up to 0.005 here.
        assert_close(&json!(evaluation), &case.intervals, 0.012, "");
        judged.reverse();
        assert_eq!(case.evaluate(&judged).labelling, evaluation.labelling);
    }
}

#[test]
fn with_two_labels_a_recall_has_one_interval_whichever_is_benign() {
    let case = cases().into_iter().find(|case| case.sixty_fourths[0].len() == 2).unwrap();
    let judged = case.judged();
    for benign in [0, 1] {
        let found = Evaluation::new(&NAMES[..2], benign, &Vec::from_iter(&judged), FEED_PREVALENCE).unwrap();
        assert_eq!(
            found.not_benign.intervals.recall,
            Some(found.labelling.classes[1 - benign].intervals.recall)
        );
    }
}

#[test]
fn what_one_class_cannot_tell_is_left_undefined() {
    let [case, ..] = cases();
    let mut judged = case.judged();
    judged.retain(|text| text.truth == case.benign);
    let Evaluation { roc_auc, not_benign: Alarm { texts, rates, .. }, .. } = case.evaluate(&judged);
    assert_eq!([roc_auc, rates.precision, rates.recall, rates.precision_at_prevalence], [None; 4]);
    assert_eq!(rates.false_alarms, Some(texts as f64 / judged.len() as f64));
}

#[test]
fn a_text_counts_towards_each_of_its_reasons() {
    let [case, ..] = cases();
    let mut judged = case.judged()[..4].to_vec();
    judged[0].verdict.reasons = vec![Reason::UntestedLanguage, Reason::Uncertain];
    judged[1].verdict.reasons = vec![Reason::Uncertain];
    assert_eq!(json!(case.evaluate(&judged).reasons), json!({"uncertain": 0.5, "untested_language": 0.25}));
}

#[test]
fn a_paired_interval_is_near_the_normal_approximation_and_measures_equal_the_evaluations() {
    for case in cases() {
        let (first, labels) = (case.judged(), NAMES[..case.sixty_fourths[0].len()].to_vec());
        let mut second = first.clone();
        second.iter_mut().step_by(2).for_each(|text| text.verdict.label = NAMES[text.truth].into());
        let answers =
            [&first, &second].map(|judged| Answers { labels: labels.clone(), benign: case.benign, judged });
        let pair = compare(&answers).unwrap().remove(0);

        let (texts, accuracy) = (first.len() as f64, pair.accuracy.unwrap());
        let gain = pair.only_second_right as f64 / texts;
        let half_width = 1.96 * (gain * (1.0 - gain) / texts).sqrt();
        assert_close(&json!(accuracy.interval), &json!([gain - half_width, gain + half_width]), 0.01, "");
        let Evaluation { not_benign, roc_auc, .. } = case.evaluate(&first);
        let own = [pair.recall, pair.false_alarms, pair.roc_auc].map(|score| score.map(|score| score.first));
        assert_eq!(own, [not_benign.rates.recall, not_benign.rates.false_alarms, roc_auc]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn roc_auc_is_the_share_of_pairs_in_the_right_order(scored in prop::collection::vec((0..6u8, any::<bool>()), 0..30)) {
        let of = |kind| scored.iter().filter(move |(_, positive)| *positive == kind).map(|(score, _)| *score);
        let wins: Vec<f64> =
            of(true).flat_map(|high| of(false).map(move |low| (high.cmp(&low) as i8 as f64 + 1.0) / 2.0)).collect();
        let expected = (!wins.is_empty()).then(|| wins.iter().sum::<f64>() / wins.len() as f64);
        let scored: Vec<_> = scored.iter().map(|&(score, positive)| (f32::from(score), positive)).collect();
        prop_assert_eq!(roc_auc(&scored), expected);
    }
}
