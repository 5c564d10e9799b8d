//! When an estimate answers for a post, and that the encoder does whenever it cannot.

use std::cell::Cell;

use claimsift_core::backend::Engine;
use claimsift_core::bundle::Dense;
use claimsift_core::model::Sequence;
use claimsift_core::scoring::Shortcut;
use claimsift_core::{Post, Reading};

use super::*;

const ESTIMATED_ODDS: f32 = -8.0;
const BIRTHDAY: &str = "Happy birthday to my lovely sister, have the best day";

/// The tiny model with a shortcut that finds every text ordinary, so that its answers are easy to tell apart.
fn trusting() -> Classifier {
    let bundle = Bundle::parse(TINY).unwrap();
    let inputs = bundle.manifest.encoder.embedding_width + 2;
    let logits = Dense { weights: vec![0.0; 2 * inputs], bias: vec![ESTIMATED_ODDS, 0.0] };
    let shortcut = Shortcut { logits, grams: vec![0; BUCKETS], gram_scale: 0.0, margin: 2.0, claims: None };
    Classifier::from_bytes(&Bundle { shortcut: Some(shortcut), ..bundle }.to_bytes().unwrap()).unwrap()
}

struct Counting<'a>(&'a Classifier, Cell<usize>);

impl Engine for Counting<'_> {
    async fn encode(&self, sequences: &[Sequence]) -> claimsift_core::Result<Vec<Vectors>> {
        self.1.set(self.1.get() + sequences.len());
        self.0.cpu().encode(sequences).await
    }
}

/// The readings, and how many sequences the encoder ran on.
fn read(model: &Classifier, rules: &Rules, texts: &[&str]) -> (Vec<Reading>, usize) {
    let (engine, posts) =
        (Counting(model, Cell::new(0)), texts.iter().map(|&text| (Post::from(text), rules)));
    (pollster::block_on(model.read_for(&engine, &Vec::from_iter(posts))).unwrap(), engine.1.get())
}

fn numbered(verdict: claimsift_core::Result<Verdict>) -> Verdict {
    Verdict { id: "1".into(), ..verdict.unwrap() }
}

#[test]
fn an_ordinary_post_skips_the_encoder_unless_the_shortcut_is_off() {
    let (model, off) = (trusting(), Rules::default().without_shortcut());
    assert_eq!([&Rules::default(), &off].map(|rules| read(&model, rules, &[CLAIM, WALK]).1), [0, 2]);
    assert!((judge(&model, CLAIM).score.ln() - ESTIMATED_ODDS).abs() < 0.01);
    assert_eq!(judge_by(&model, &off, CLAIM), judge(&tiny(), CLAIM));
}

#[test]
fn long_posts_and_untested_languages_take_no_shortcut() {
    for text in [&*[WALK; 20].join(" "), "Die Regierung verschweigt uns die Wahrheit"] {
        assert_eq!(judge(&trusting(), text), judge(&tiny(), text));
    }
}

#[test]
fn rules_that_an_estimate_cannot_answer_finish_a_kept_reading() {
    let model = trusting();
    let kept = read(&model, &Rules::default(), &[CLAIM]).0.remove(0).to_bytes();
    let near_copy = "They are hiding the secret cure from you, share this";
    let all = [
        with_threshold(&Rules::default(), 0.001),
        with_prevalence(0.999),
        corrected(&model, &[(CLAIM, "misinfo")]),
        corrected(&model, &[(near_copy, "misinfo")]),
        checked(&Rules::default(), CLAIM),
    ];
    for rules in all {
        let (mut reading, exact) =
            (Reading::from_bytes(&kept, model.manifest()).unwrap(), judge_by(&tiny(), &rules, CLAIM));
        assert!(model.needs_encoder(&reading, &rules).unwrap());
        assert_eq!(numbered(model.judge(&reading, &rules)), exact);
        model.check(&mut reading, &rules).unwrap();
        assert!(reading.is_finished());
        assert_eq!(numbered(model.judge(&reading, &rules)), exact);
        assert_eq!(numbered(model.judge(&reading, &Rules::default())), judge(&model, CLAIM));
    }
}

#[test]
fn unrelated_claims_and_corrections_and_a_higher_threshold_leave_an_estimate_alone() {
    let (model, own) = (trusting(), Rules::default());
    for rules in [corrected(&model, &[(RUMOUR, "misinfo")]), checked(&own, ORNA), with_threshold(&own, 0.9)] {
        assert_eq!(judge_by(&model, &rules, WALK), judge(&model, WALK));
    }
}

#[test]
fn tweets_skips_a_post_only_until_a_claim_is_near_it() {
    let [far, near] =
        [ORNA, "My sister has the best birthday"].map(|claim| checked(&Rules::default(), claim));
    let (mut readings, encoded) = read(&TWEETS, &far, &[BIRTHDAY, CHIPS]);
    assert_eq!((encoded, readings[0].is_finished()), (1, false));
    assert_eq!(numbered(TWEETS.judge(&readings[0], &far)), judge(&TWEETS, BIRTHDAY));
    let same = checked(&Rules::default(), BIRTHDAY);
    assert_eq!(TWEETS.judge(&readings[0], &same).unwrap().decision, Decision::Flag);
    TWEETS.check(&mut readings[0], &near).unwrap();
    assert!(readings[0].is_finished());
}

#[test]
fn candidates_change_no_verdict_where_the_shortcut_misses_a_claim() {
    let mut bundle = Bundle::parse(TWEETS_FILE).unwrap();
    bundle.shortcut.as_mut().unwrap().claims.as_mut().unwrap().near_from = f32::MAX;
    let (blind, rules) = (Classifier::new(bundle).unwrap(), checked(&Rules::default(), BIRTHDAY));
    let with_candidates = judge_by(&blind, &Rules { candidates: 1, ..rules.clone() }, BIRTHDAY);
    assert_eq!(with_candidates.candidates.len(), 1);
    assert_eq!(Verdict { candidates: Vec::new(), ..with_candidates }, judge_by(&blind, &rules, BIRTHDAY));
}

#[test]
fn retweets_are_encoded_once() {
    let (retweet, model) = (format!("RT @someone: {CLAIM}"), tiny());
    let texts = [CLAIM, WALK, &retweet, CLAIM];
    assert_eq!(read(&model, &Rules::default(), &texts).1, 2);
    let together = model.label(&texts.map(Post::from), &Rules::default()).unwrap();
    for ((text, verdict), number) in texts.into_iter().zip(together).zip(1..) {
        assert_eq!(verdict, Verdict { id: format!("{number}"), ..judge(&model, text) });
    }
}
