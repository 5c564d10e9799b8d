//! Rewrites a post in capitals as ordinary sentences.
//!
//! A cased tokeniser cuts capitals into pieces that the model has hardly seen, so that it reads the shouting
//! and misses the words. A few words in capitals are emphasis or abbreviations, and stay.

use super::language::detect_language;
use super::pieces::{Kind, Piece};

/// A post is shouted if it has this many capitals, and they are this share of its letters.
const MIN_CAPITALS: usize = 10;
const MIN_SHARE: f32 = 0.7;

const FRONT_VOWELS: [char; 4] = ['E', 'İ', 'Ö', 'Ü'];
const BACK_VOWELS: [char; 4] = ['A', 'O', 'U', 'ı'];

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
    let is_said = |piece: &Piece| matches!(piece.kind, Kind::Plain | Kind::Hashtag);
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
    for piece in pieces.iter_mut().filter(|piece| is_said(piece)) {
        let has_letters = piece.text.contains(char::is_alphanumeric);
        // A word that starts with a digit is a name or a unit, such as 5G.
        if !piece.text.contains(char::is_lowercase) && !piece.text.starts_with(char::is_numeric) {
            // Turkish puts an apostrophe between a name and its ending.
            let is_name = match capital_i {
                CapitalI::Dotted => piece.text == "I" || piece.text.starts_with("I'"),
                CapitalI::Dotless | CapitalI::Ambiguous => piece.text.trim_matches('\'').contains('\''),
            };
            piece.text =
                lower(&piece.text, capital_i, starts_sentence || is_name || piece.kind == Kind::Hashtag);
        }
        starts_sentence = piece.text.ends_with(['.', '!', '?']) || (starts_sentence && !has_letters);
    }
}

fn capital_i(prose: &str) -> CapitalI {
    if detect_language(&prose.replace('İ', "i").to_lowercase()) != "tr" {
        return CapitalI::Dotted;
    }
    // By Turkish rules `İ` is common inside a word, and vowel harmony keeps `I` from following a front vowel.
    let (mut for_turkish, mut against) = (0, 0);
    for word in prose.split(' ') {
        for_turkish += word.chars().skip(1).filter(|&c| c == 'İ').count();
        let vowels: Vec<_> = word.chars().filter(is_vowel).collect();
        against += vowels.windows(2).filter(|pair| FRONT_VOWELS.contains(&pair[0]) && pair[1] == 'I').count();
    }
    if for_turkish > against { CapitalI::Dotless } else { CapitalI::Ambiguous }
}

fn lower(word: &str, capital_i: CapitalI, keeps_initial: bool) -> String {
    let marked = match capital_i {
        CapitalI::Dotted => word.to_owned(),
        CapitalI::Dotless => word.replace('I', "ı"),
        CapitalI::Ambiguous => {
            word.split_inclusive(|c: char| !c.is_alphabetic() && c != '\'').map(by_harmony).collect()
        }
    };
    let initial = marked.char_indices().find(|(_, c)| keeps_initial && c.is_alphabetic());
    let (kept, rest) = marked.split_at(initial.map_or(0, |(at, c)| at + c.len_utf8()));
    kept.replace('ı', "I") + &rest.replace('İ', "i").to_lowercase()
}

/// Replaces each `I` by `İ` or `ı`. A Turkish word's vowels are mostly all front or all back.
fn by_harmony(word: &str) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    // For each letter, the next vowel after it that is not an `I`.
    let mut next_vowels = vec![None; letters.len()];
    for at in (1..letters.len()).rev() {
        next_vowels[at - 1] = Some(letters[at]).filter(|c| *c != 'I' && is_vowel(c)).or(next_vowels[at]);
    }
    let mut previous_vowel = None;
    for (at, next_vowel) in next_vowels.into_iter().enumerate() {
        if letters[at] == 'I' {
            let (before, after) = (&letters[..at], &letters[at + 1..]);
            // Two vowels meet only in loan words, and the ending "-daki" keeps its vowel.
            let is_exception = before.last().is_some_and(is_vowel)
                || after.first().is_some_and(is_vowel)
                || matches!(before, [.., 'D' | 'T', 'A', 'K']);
            let is_dotless = match (previous_vowel, next_vowel) {
                _ if is_exception => false,
                (_, Some('E' | 'İ' | 'Ö' | 'Ü')) => false,
                // After `o` or `u`, a native word would have `u`.
                (Some(previous), _) => matches!(previous, 'A' | 'ı'),
                // Few words start with `ı`, and most of those with only `I` are like "bir" and "için".
                (None, Some('A')) => {
                    at > 0 && !matches!(before, ['B' | 'D' | 'M' | 'N' | 'L' | 'R' | 'V' | 'Z'])
                }
                (None, _) => matches!(
                    (before, after),
                    (['Y'], ['L', ..]) | (['K'], ['Z' | 'S' | 'R', ..]) | (['Ç'], ['K', ..])
                ),
            };
            letters[at] = if is_dotless { 'ı' } else { 'İ' };
        }
        if is_vowel(&letters[at]) {
            previous_vowel = Some(letters[at]);
        }
    }
    letters.into_iter().collect()
}

fn is_vowel(c: &char) -> bool {
    *c == 'I' || FRONT_VOWELS.contains(c) || BACK_VOWELS.contains(c)
}
