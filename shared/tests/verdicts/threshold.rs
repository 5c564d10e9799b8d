//! A caller's threshold replaces all of the model's cuts.

use claimsift_core::bundle::{Calibration, Dense, Label, Thresholds};
use claimsift_core::model::{Activation, HeadStep};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn label_and_decision_turn_exactly_at_the_threshold() {
    let model = with_limit(f32::MAX);
    for text in [CLAIM, WALK] {
        let score = judge(&model, text).score;
        for (threshold, expected) in
            [(score, ("misinfo", Decision::Flag)), (score.next_up(), ("nonmisinfo", Decision::Pass))]
        {
            let verdict = judge_by(&model, &with_threshold(&Rules::default(), threshold), text);
            assert_eq!(((&*verdict.label, verdict.decision), verdict.score), (expected, score), "{text}");
        }
    }
}

#[test]
fn no_threshold_flags_a_text_that_the_model_cannot_vouch_for() {
    let lowest = with_threshold(&Rules::default(), 0.0);
    for (text, decision) in
        [("", Decision::Pass), ("secret cure", Decision::Review), (CLAIM, Decision::Review)]
    {
        assert_eq!(judge_by(&with_limit(0.0), &lowest, text).decision, decision, "{text}");
    }
}

#[test]
fn among_many_labels_raising_the_models_own_cut_adds_no_flag() {
    let mut model = tiny().manifest().clone();
    model.labels.push(Label { name: "satire".into(), ..model.labels[0].clone() });
    model.thresholds = Thresholds { label: None, flag: 0.5, review: 0.3 };
    let mut bundle = Bundle::parse(TINY).unwrap();
    // Every text gets 0.3, 0.4 and 0.3, of which the second is benign.
    model.calibration = Calibration {
        network: 0.0,
        ngrams: 0.0,
        bias: [0.3f32, 0.4, 0.3].map(f32::ln).into(),
        prevalence: 0.5,
    };
    let widen = Dense { weights: vec![0.0; 6], bias: vec![0.0; 3] };
    bundle.head.steps.push(HeadStep::Linear(widen, Activation::None));
    let model = Classifier::new(Bundle { manifest: model, ..bundle }).unwrap();

    let decision = |cut| judge_by(&model, &with_threshold(&Rules::default(), cut), CLAIM).decision;
    assert_eq!(judge(&model, CLAIM).decision, Decision::Review);
    assert_eq!(
        [0.45, 0.5, 0.55, 0.65].map(decision),
        [Decision::Flag, Decision::Review, Decision::Review, Decision::Pass]
    );
}

#[test]
fn a_mark_holds_under_any_threshold() {
    let model = tiny();
    let marks = corrected(&model, &[(WALK, "misinfo"), (CLAIM, "nonmisinfo")]);
    for rules in [0.0, 0.5, 1.0].map(|threshold| with_threshold(&marks, threshold)) {
        assert_eq!(
            [WALK, CLAIM].map(|text| judge_by(&model, &rules, text).decision),
            [Decision::Flag, Decision::Pass]
        );
    }
}

#[test]
fn a_threshold_outside_0_to_1_is_refused() {
    assert!([-0.1, 1.1, f32::NAN].into_iter().all(|score| Threshold::new(score).is_err()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn raising_the_threshold_never_makes_a_decision_graver(
        text in "((secret|cure|hiding|walk|park|dam|Lake Orna|burst|Kesh valley|not|the|Wahrheit) ){0,90}",
        cuts in prop::array::uniform2(0f32..=1.0),
    ) {
        let model = tiny();
        let rules = corrected(&model, &[(RUMOUR, "misinfo"), (CLAIM, "nonmisinfo")]);
        let [low, high] = [cuts[0].min(cuts[1]), cuts[0].max(cuts[1])]
            .map(|cut| judge_by(&model, &with_threshold(&rules, cut), &text));
        prop_assert!(high.decision <= low.decision);
        prop_assert!(high.decision != Decision::Flag || high.label == "misinfo");
    }
}
