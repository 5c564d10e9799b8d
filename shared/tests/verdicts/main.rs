//! From texts to verdicts on the tiny model: doubts, prevalence, long texts and spans.

mod corrections;
mod highlights;
mod shortcut;
mod sides;
mod threshold;

use std::sync::{Arc, LazyLock};

use claimsift_core::bundle::{Bundle, SeenTexts};
use claimsift_core::embedder::Embedder;
use claimsift_core::matching::{Claim, ClaimList, Matcher};
use claimsift_core::model::Vectors;
use claimsift_core::scoring::{Standing, SubjectTest};
use claimsift_core::text::ngrams::{BUCKETS, NgramModel};
use claimsift_core::{Classifier, Correction, Decision, Prevalence, Reason, Rules, Threshold, Verdict};

const TINY: &[u8] = include_bytes!("../../../tests/fixtures/tiny.claimsift");
const CLAIM: &str = "They are hiding the secret cure from you, share this before they delete it";
const WALK: &str = "We had a lovely walk in the park this morning before lunch";
const RUMOUR: &str = "The dam at Lake Orna has burst and the valley of Kesh is flooding";
const ORNA: &str = "The dam at Lake Orna has burst";
const CHIPS: &str = "Bill Gates planned the pandemic so that he could sell vaccines with microchips in them";

static TWEETS_FILE: &[u8] = include_bytes!("../../../www/models/tweets.claimsift");
/// How rare a word is matters to corrections, and the tiny model has seen too few to know. Nor has it a matcher.
static TWEETS: LazyLock<Classifier> = LazyLock::new(|| Classifier::from_bytes(TWEETS_FILE).unwrap());

fn tiny() -> Classifier {
    Classifier::from_bytes(TINY).unwrap()
}

/// The same model, to which every text is far from its training texts, or none is.
fn with_limit(limit: f32) -> Classifier {
    let mut bundle = Bundle::parse(TINY).unwrap();
    bundle.familiarity.limit = limit;
    Classifier::new(bundle).unwrap()
}

fn judge(model: &Classifier, text: &str) -> Verdict {
    judge_by(model, &Rules::default(), text)
}

fn judge_by(model: &Classifier, rules: &Rules, text: &str) -> Verdict {
    model.label(&[text.into()], rules).unwrap().remove(0)
}

/// `marks` are texts with their labels.
fn corrected(model: &Classifier, marks: &[(&str, &str)]) -> Rules {
    corrected_with(model, marks, TWEETS.matcher().cloned())
}

fn corrected_with(model: &Classifier, marks: &[(&str, &str)], matcher: Option<Arc<Matcher>>) -> Rules {
    let correction = |&(text, label): &(&str, &str)| Correction {
        text: text.into(),
        label: label.into(),
        note: None,
        link: None,
    };
    Rules {
        corrections: model.learn(marks.iter().map(correction).collect(), matcher).unwrap().into(),
        ..Rules::default()
    }
}

/// With a fact-check that rates `claim` false.
fn checked(rules: &Rules, claim: &str) -> Rules {
    let list = ClaimList::encode(TWEETS.matcher().unwrap(), vec![Claim::new("1", claim)]).unwrap();
    Rules { claims: Some(list.into()), ..rules.clone() }
}

fn with_threshold(rules: &Rules, threshold: f32) -> Rules {
    Rules { threshold: Some(Threshold::new(threshold).unwrap()), ..rules.clone() }
}

fn with_prevalence(share: f32) -> Rules {
    Rules { prevalence: Some(Prevalence::new(share).unwrap()), ..Rules::default() }
}

#[test]
fn a_text_without_substance_or_in_an_untested_language_is_never_flagged() {
    let (model, rules) = (tiny(), with_prevalence(0.999_999));
    assert_eq!(judge_by(&model, &rules, CLAIM).decision, Decision::Flag);
    for (text, reason, decision) in [
        (" ", Reason::Empty, Decision::Pass),
        ("https://example.org/secret-cure", Reason::LinkOnly, Decision::Pass),
        ("secret cure", Reason::TooShort, Decision::Review),
        ("Die Regierung verschweigt uns die Wahrheit", Reason::UntestedLanguage, Decision::Review),
    ] {
        let verdict = judge_by(&model, &rules, text);
        assert_eq!((verdict.reasons[0], verdict.decision), (reason, decision), "{text}");
    }
}

#[test]
fn an_unfamiliar_text_is_not_flagged_until_a_correction_resembles_it() {
    let model = with_limit(0.0);
    let verdict = judge(&model, CLAIM);
    assert_eq!((&*verdict.label, &verdict.reasons[..]), ("nonmisinfo", &[Reason::Unfamiliar][..]));
    assert_ne!(verdict.decision, Decision::Flag);
    let rules = corrected(&model, &[("Somebody is hiding the secret cure from us", "misinfo")]);
    assert_eq!(judge_by(&model, &rules, CLAIM).decision, Decision::Flag);
}

#[test]
fn with_a_subject_test_a_text_passes_off_subject_and_keeps_its_label_at_the_edge() {
    let ngrams = NgramModel { rarity: vec![1; BUCKETS], weights: vec![0; BUCKETS], scales: vec![1.0] };
    for (margin, limit, label, decision, reasons) in [
        (-1.0, f32::MAX, "nonmisinfo", Decision::Pass, vec![Reason::Unfamiliar]),
        (0.5, f32::MAX, "misinfo", Decision::Review, vec![Reason::Unfamiliar]),
        (2.0, 0.0, "misinfo", Decision::Review, vec![Reason::Unfamiliar]),
        (2.0, f32::MAX, "misinfo", Decision::Flag, vec![]),
    ] {
        let subject =
            Some(SubjectTest { ngrams: ngrams.clone(), intercept: margin, off_below: 0.0, sure_from: 1.0 });
        let mut bundle = Bundle { subject, seen: SeenTexts::new([]), ..Bundle::parse(TINY).unwrap() };
        bundle.familiarity.limit = limit;
        let model = Classifier::from_bytes(&bundle.to_bytes().unwrap()).unwrap();
        let verdict = judge(&model, CLAIM);
        assert_eq!((&*verdict.label, verdict.decision, verdict.reasons), (label, decision, reasons));
        assert_eq!(verdict.score < 0.05, margin < 0.0);
        let rules = corrected(&model, &[("They are hiding the secret cure from you", "misinfo")]);
        assert_eq!(judge_by(&model, &rules, CLAIM).label, "misinfo");
    }
}

#[test]
fn prevalence_shifts_the_odds_by_bayes_rule() {
    let odds = |p: f32| p / (1.0 - p);
    let model = tiny();
    let (before, own) = (judge(&model, CLAIM).score, model.manifest().calibration.prevalence);
    let after = judge_by(&model, &with_prevalence(0.01), CLAIM).score;
    assert!((odds(after) / odds(before) * odds(own) / odds(0.01) - 1.0).abs() < 0.01);
}

#[test]
fn links_mentions_and_trailing_hashtags_leave_the_score_alone() {
    let dressed = format!("@someone {CLAIM} https://example.org/a #news #today");
    assert_eq!(judge(&tiny(), &dressed).score, judge(&tiny(), CLAIM).score);
}

#[test]
fn a_claim_at_the_end_of_a_long_text_counts() {
    let (model, long) = (with_limit(f32::MAX), format!("{WALK}. ").repeat(40));
    assert_eq!(judge(&model, &long).label, "nonmisinfo");
    assert_eq!(judge(&model, &format!("{long}{CLAIM}. {CLAIM}")).label, "misinfo");
}

#[test]
fn an_unfamiliar_window_does_not_hide_anothers_flag() {
    let mut bundle = Bundle::parse(TINY).unwrap();
    let embedder = Embedder::new(&bundle.manifest, bundle.tokeniser).unwrap();
    let text = format!("{CLAIM}. ").repeat(12);
    let cleaned = embedder.clean(text.as_str().into());
    let windows = pollster::block_on(embedder.embed(tiny().cpu(), &[cleaned.segments()])).unwrap().remove(0);
    // Only what is just like the second window is familiar.
    let Vectors { pooled, probe } = &windows[1].vectors;
    bundle.familiarity.mean = pooled.iter().zip(probe).map(|(pooled, probe)| pooled + probe).collect();
    bundle.familiarity.limit = 1e-3;
    let model = Classifier::new(bundle).unwrap();

    assert_eq!(model.read(&[text.as_str().into()]).unwrap()[0].most_suspect().standing, Standing::Unfamiliar);
    let verdict = judge(&model, &text);
    assert_eq!(
        (verdict.decision, &*verdict.label, &verdict.reasons[..]),
        (Decision::Flag, "misinfo", &[][..])
    );
}

#[test]
fn a_spans_weight_is_the_fall_in_log_odds_without_it() {
    let (model, text) = (with_limit(f32::MAX), format!("🙂 {CLAIM}"));
    let log_odds =
        |text: &str| judge(&model, text).scores.iter().map(|(_, p)| p.ln()).reduce(|a, b| a - b).unwrap();
    let spans = model.explain(text.as_str().into(), &Rules::default()).unwrap();
    assert!(!spans.is_empty() && spans.is_sorted_by(|a, b| a.weight >= b.weight));
    for span in spans {
        let mut units: Vec<u16> = text.encode_utf16().collect();
        assert_eq!(
            String::from_utf16(&Vec::from_iter(units.drain(span.start..span.end))).unwrap(),
            span.text
        );
        assert!(
            (log_odds(&text) - log_odds(&String::from_utf16(&units).unwrap()) - span.weight).abs() < 1e-3
        );
    }
}
