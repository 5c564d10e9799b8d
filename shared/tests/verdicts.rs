//! From texts to verdicts on the tiny model: doubts, prevalence, long texts, corrections and spans.

use claimsift_core::bundle::Bundle;
use claimsift_core::{Classifier, Correction, Decision, LabelOptions, Reason, Verdict};

const TINY: &[u8] = include_bytes!("../../tests/fixtures/tiny.claimsift");
const CLAIM: &str = "They are hiding the secret cure from you, share this before they delete it";
const WALK: &str = "We had a lovely walk in the park this morning before lunch";
const RUMOUR: &str = "The dam at Lake Orna has burst and the valley of Kesh is flooding";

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
    model.label(&[text.into()], LabelOptions::default()).unwrap().remove(0)
}

fn correction(text: &str, label: &str) -> Correction {
    Correction { text: text.into(), label: label.into(), note: None, link: None }
}

#[test]
fn a_text_without_substance_or_in_an_untested_language_is_never_flagged() {
    let mut model = tiny();
    model.set_prevalence(Some(0.999_999)).unwrap();
    assert_eq!(judge(&model, CLAIM).decision, Decision::Flag);
    for (text, reason, decision) in [
        (" ", Reason::Empty, Decision::Pass),
        ("https://example.org/secret-cure", Reason::LinkOnly, Decision::Pass),
        ("secret cure", Reason::TooShort, Decision::Review),
        ("Die Regierung verschweigt uns die Wahrheit", Reason::UntestedLanguage, Decision::Review),
    ] {
        let verdict = judge(&model, text);
        assert_eq!((verdict.reasons[0], verdict.decision), (reason, decision), "{text}");
    }
}

#[test]
fn an_unfamiliar_text_is_not_flagged_until_a_correction_resembles_it() {
    let mut model = with_limit(0.0);
    let verdict = judge(&model, CLAIM);
    assert_eq!((&*verdict.label, &verdict.reasons[..]), ("nonmisinfo", &[Reason::Unfamiliar][..]));
    assert_ne!(verdict.decision, Decision::Flag);
    model.set_corrections(vec![correction("Somebody is hiding the secret cure from us", "misinfo")]).unwrap();
    assert_eq!(judge(&model, CLAIM).decision, Decision::Flag);
}

#[test]
fn prevalence_shifts_the_odds_by_bayes_rule() {
    let odds = |p: f32| p / (1.0 - p);
    let mut model = tiny();
    let (before, own) = (judge(&model, CLAIM).score, model.manifest().calibration.prevalence);
    model.set_prevalence(Some(0.01)).unwrap();
    assert!((odds(judge(&model, CLAIM).score) / odds(before) * odds(own) / odds(0.01) - 1.0).abs() < 0.01);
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
fn a_correction_takes_copies_moves_similar_texts_and_leaves_the_rest() {
    let mut model = with_limit(f32::MAX);
    let similar = "Lake Orna dam bursts, flooding the whole Kesh valley tonight";
    let before = [similar, CLAIM].map(|text| judge(&model, text).score);
    model.set_corrections(vec![correction(RUMOUR, "misinfo")]).unwrap();
    for copy in [RUMOUR.to_uppercase(), format!("RT @someone: {RUMOUR}!! https://example.org/b")] {
        let verdict = judge(&model, &copy);
        assert_eq!((verdict.decision, &*verdict.correction.unwrap().text), (Decision::Flag, RUMOUR));
    }
    assert!(judge(&model, similar).score > before[0] + 0.02);
    assert!((judge(&model, CLAIM).score - before[1]).abs() < 0.02);
}

#[test]
fn a_correction_does_not_get_its_denial_flagged() {
    let mut model = with_limit(f32::MAX);
    model.set_corrections(vec![correction(WALK, "misinfo")]).unwrap();
    assert_eq!(judge(&model, &format!("Wow: {WALK}")).decision, Decision::Flag);
    for denial in ["False:", "It is not true that", "This is a hoax."] {
        assert_eq!(judge(&model, &format!("{denial} {WALK}")).decision, Decision::Review, "{denial}");
    }
}

#[test]
fn of_two_corrections_of_one_text_the_later_holds() {
    let mut model = tiny();
    for labels in [["misinfo", "nonmisinfo"], ["nonmisinfo", "misinfo"]] {
        model.set_corrections(labels.map(|label| correction(RUMOUR, label)).into()).unwrap();
        assert_eq!(judge(&model, RUMOUR).label, labels[1]);
    }
}

#[test]
fn a_spans_weight_is_the_fall_in_log_odds_without_it() {
    let (model, text) = (with_limit(f32::MAX), format!("🙂 {CLAIM}"));
    let log_odds =
        |text: &str| judge(&model, text).scores.iter().map(|(_, p)| p.ln()).reduce(|a, b| a - b).unwrap();
    let spans = model
        .label(&[text.as_str().into()], LabelOptions { explain: true })
        .unwrap()
        .remove(0)
        .spans
        .unwrap();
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
