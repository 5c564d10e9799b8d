//! What corrections reach, and what they must leave alone.

use super::*;

#[test]
fn of_two_corrections_of_one_text_the_later_holds() {
    let model = tiny();
    for labels in [["misinfo", "nonmisinfo"], ["nonmisinfo", "misinfo"]] {
        let rules = corrected(&model, &labels.map(|label| (RUMOUR, label)));
        assert_eq!(judge_by(&model, &rules, RUMOUR).label, labels[1]);
    }
}

#[test]
fn a_correction_takes_copies_moves_similar_texts_and_leaves_the_rest() {
    let model = with_limit(f32::MAX);
    let rules = corrected(&model, &[(RUMOUR, "misinfo")]);
    for copy in [RUMOUR.to_uppercase(), format!("RT @someone: {RUMOUR}!! https://example.org/b")] {
        let verdict = judge_by(&model, &rules, &copy);
        assert_eq!((verdict.decision, &*verdict.correction.unwrap().text), (Decision::Flag, RUMOUR));
    }
    let similar = "Lake Orna dam bursts, flooding the whole Kesh valley tonight";
    assert!(judge_by(&model, &rules, similar).score > judge(&model, similar).score + 0.02);
    assert_eq!(judge_by(&model, &rules, CLAIM), judge(&model, CLAIM));
}
