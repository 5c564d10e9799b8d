//! Rewrites a post in capitals as ordinary sentences.
//!
//! A cased tokeniser cuts capitals into pieces that the model has hardly seen, so that it reads the shouting
//! and misses the words. A few words in capitals are emphasis or abbreviations, and stay.

mod turkish;

use super::language::detect_language;
use super::pieces::{Kind, Piece};

/// A post is shouted if it has this many capitals, and they are this share of its letters.
const MIN_CAPITALS: usize = 10;
const MIN_SHARE: f32 = 0.7;

/// What a capital `I` was made from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CapitalI {
    /// `i`, as in most languages.
    Dotted,
    /// `ı`, by Turkish rules, which make `İ` of `i`.
    Dotless,
    /// Either, where Turkish was put in capitals by the rules of English.
    Ambiguous,
}

pub(super) fn to_sentence_case(pieces: &mut [Piece]) {
    let plain = || pieces.iter().filter(|piece| piece.kind == Kind::Plain).map(|piece| piece.text.as_str());
    let count = |holds: fn(char) -> bool| plain().flat_map(str::chars).filter(|&c| holds(c)).count();
    let capitals = count(char::is_uppercase);
    if capitals < MIN_CAPITALS
        || (capitals as f32) < MIN_SHARE * (capitals + count(char::is_lowercase)) as f32
    {
        return;
    }
    let capital_i = capital_i(&plain().collect::<Vec<_>>().join(" "));
    let mut starts_sentence = true;
    let mut word_before = "";
    for piece in pieces.iter_mut().filter(|piece| matches!(piece.kind, Kind::Plain | Kind::Hashtag)) {
        starts_sentence |= piece.starts_line;
        // A word that starts with a digit is a name or a unit, such as 5G.
        let is_unit = piece.text.starts_with(char::is_numeric) && !piece.text.contains('\'');
        if !piece.text.contains(char::is_lowercase) && !is_unit {
            let at_least = usize::from(starts_sentence || piece.kind == Kind::Hashtag);
            let kept = capitals_of_its_own(&piece.text, capital_i).max(at_least);
            let marked = match capital_i {
                CapitalI::Dotted => piece.text.clone(),
                CapitalI::Dotless => piece.text.replace('I', "ı"),
                CapitalI::Ambiguous => turkish::restore_dots(&piece.text, word_before),
            };
            piece.text = lower_after(&marked, kept);
        }
        let has_letters = piece.text.contains(char::is_alphanumeric);
        starts_sentence = piece.text.ends_with(['.', '!', '?', '…']) || (starts_sentence && !has_letters);
        word_before = &piece.text;
    }
}

fn capital_i(prose: &str) -> CapitalI {
    if detect_language(&prose.replace('İ', "i").to_lowercase()) != "tr" {
        CapitalI::Dotted
    } else if turkish::has_turkish_capitals(prose) {
        CapitalI::Dotless
    } else {
        CapitalI::Ambiguous
    }
}

/// How many of a word's first letters are capitals wherever it stands.
fn capitals_of_its_own(word: &str, capital_i: CapitalI) -> usize {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let stem = word.split('\'').next().unwrap_or(word);
    let is_consonant = |c: char| c.is_ascii_uppercase() && c != 'Y' && !turkish::is_vowel(&c);
    if stem.chars().all(is_consonant) {
        // An abbreviation, such as BBC.
        stem.len()
    } else if capital_i == CapitalI::Dotted {
        usize::from(stem == "I")
    } else {
        turkish::capitals_of_its_own(word)
    }
}

/// Puts all but the first `kept` letters in lower case.
fn lower_after(word: &str, kept: usize) -> String {
    let first_lowered = word.char_indices().filter(|(_, c)| c.is_alphabetic()).nth(kept);
    let (capitals, rest) = word.split_at(first_lowered.map_or(word.len(), |(at, _)| at));
    capitals.replace('ı', "I") + &rest.replace('İ', "i").to_lowercase()
}
