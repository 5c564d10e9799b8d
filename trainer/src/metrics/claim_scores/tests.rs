use claimsift_core::matching::{Claim, Finding, Stance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn ids(spaced: &str) -> Vec<String> {
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn found(id: &str, rating: &str, stance: Stance) -> Match {
    let claim = Claim { rating: Some(rating.into()), ..Claim::new(id, format!("the claim {id}")) };
    Match::new(&claim, &Finding { claim: 0, stance, confidence: 0.9 })
}

fn verdict(decision: Decision, matches: Vec<Match>, candidates: &str) -> Verdict {
    Verdict {
        id: String::new(),
        label: String::new(),
        score: 0.0,
        scores: Vec::new(),
        decision,
        reasons: Vec::new(),
        language: String::new(),
        correction: None,
        matches,
        candidates: ids(candidates).iter().map(|id| found(id, "False", Stance::Unclear)).collect(),
        spans: None,
    }
}

/// A verdict, whether its text is suspect, and the right ids.
type Text = (Verdict, Option<bool>, Option<Vec<String>>);

fn scores(texts: &[Text]) -> ClaimScores {
    let checked = Vec::from_iter(texts.iter().map(|(verdict, is_suspect, ids)| Checked {
        group: None,
        text: "",
        verdict,
        is_suspect: *is_suspect,
        right_ids: ids.as_deref(),
    }));
    ClaimScores::new(&Vec::from_iter(&checked), 0.01)
}

#[test]
fn average_precision_rewards_early_ranks_and_counts_an_id_once() {
    for (ranked, right, expected) in [
        ("a b c", "a", 1.0),
        ("x y a", "a", 1.0 / 3.0),
        ("a x b", "a b", (1.0 + 2.0 / 3.0) / 2.0),
        ("a x y", "a b", 0.5),
        ("a a a", "a", 1.0),
        ("v w x y z a", "a", 0.0),
        ("", "a", 0.0),
        ("a b c d e", "a b c d e f", 1.0),
    ] {
        assert_eq!(average_precision(ranked.split_whitespace(), &ids(right)), expected, "{ranked}");
    }
}

#[test]
fn each_share_counts_its_own_texts() {
    let repeats = |id| found(id, "False", Stance::Repeats);
    let scores = scores(&[
        (verdict(Decision::Flag, vec![repeats("a"), repeats("x")], "a x"), None, Some(ids("a"))),
        (verdict(Decision::Flag, vec![repeats("x"), repeats("b")], "x b"), None, Some(ids("b"))),
        (verdict(Decision::Pass, vec![], "c"), None, Some(ids("c"))),
        (verdict(Decision::Pass, vec![found("x", "False", Stance::Disputes)], ""), None, Some(ids(""))),
        (verdict(Decision::Flag, vec![], ""), None, Some(ids(""))),
        (verdict(Decision::Flag, vec![], ""), None, Some(ids(""))),
        (verdict(Decision::Flag, vec![repeats("x")], ""), None, None),
    ]);
    let by_id = scores.against_ids.unwrap();
    let shares = [
        scores.matched,
        scores.repeats_false_claim,
        scores.flagged,
        by_id.first_match_right,
        by_id.cited_right,
        by_id.no_claim_matched,
        by_id.no_claim_flagged,
    ];
    let counts = [(4, 7), (3, 7), (5, 7), (1, 3), (2, 5), (1, 3), (2, 3)];
    assert_eq!(shares.each_ref().map(|share| (share.count, share.of)), counts);
    assert_eq!(shares.map(|share| share.share), counts.map(|(count, of)| Some(count as f64 / of as f64)));
    assert_eq!((by_id.map_at_5, scores.against_labels), (Some(2.5 / 3.0), None));
}

#[test]
fn only_repeating_a_false_claim_counts_against_the_labels() {
    let text = |rating, stance, is_suspect| {
        (verdict(Decision::Flag, vec![found("a", rating, stance)], ""), Some(is_suspect), None)
    };
    let scores = scores(&[
        text("False", Stance::Repeats, true),
        text("False", Stance::Unclear, true),
        text("Mixture", Stance::Repeats, true),
        text("False", Stance::Repeats, false),
        text("True", Stance::Repeats, false),
    ]);
    let rates = scores.against_labels.unwrap().rates;
    assert_eq!((rates.recall, rates.false_alarms, scores.against_ids), (Some(1.0 / 3.0), Some(0.5), None));
}

#[test]
fn a_whole_number_is_the_same_id_with_a_decimal_point() {
    for (listed, right, expected) in
        [("12", "12.0", 1.0), ("12.0", "12", 1.0), ("12", "12.5", 0.0), ("v1", "v1.0", 0.0)]
    {
        let cited = verdict(Decision::Flag, vec![found(listed, "False", Stance::Repeats)], listed);
        let by_id = scores(&[(cited, None, Some(ids(right)))]).against_ids.unwrap();
        assert_eq!([by_id.map_at_5, by_id.cited_right.share], [Some(expected); 2], "{listed} {right}");
    }
}

#[test]
fn a_share_of_nothing_is_left_undefined() {
    let by_id = scores(&[(verdict(Decision::Pass, vec![], ""), None, Some(ids("")))]).against_ids.unwrap();
    let nothing = Share { count: 0, of: 0, share: None, interval: None };
    assert_eq!((by_id.map_at_5, &by_id.first_match_right, &by_id.cited_right), (None, &nothing, &nothing));
}

#[test]
fn a_shares_interval_is_near_the_normal_approximation() {
    let [low, high] = Share::of_parts((0..400).map(|at| ((at % 2, 1), None))).interval.unwrap();
    assert!((low - 0.451).abs() < 0.01 && (high - 0.549).abs() < 0.01, "{low} {high}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

    #[test]
    fn average_precision_is_a_share_that_right_ids_in_front_never_lower(
        mut ranked in prop::collection::vec("[a-h]", 0..8),
        right in prop::collection::btree_set("[a-h]", 1..8),
    ) {
        let right = Vec::from_iter(right);
        let of = |ranked: &[String]| average_precision(ranked.iter().map(String::as_str), &right);
        let before = of(&ranked);
        ranked.sort_by_key(|id| !right.contains(id));
        prop_assert!(0.0 <= before && before <= of(&ranked) && of(&ranked) <= 1.0);
        prop_assert_eq!(of(&right), 1.0);
    }
}
