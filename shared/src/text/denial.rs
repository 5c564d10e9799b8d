//! Words that turn a claim round. A post that quotes a rumour to deny it shares nearly all its n-grams.

use super::case::fold_case;

/// English and Turkish, then the commonest of German, French, Spanish, Russian and Ukrainian.
/// They are spelt as [`fold_case`] leaves them, so with no dotless i.
const DENIALS: [&str; 39] = [
    "not",
    "no",
    "never",
    "false",
    "falsely",
    "fake",
    "hoax",
    "myth",
    "untrue",
    "debunk",
    "debunked",
    "debunks",
    "misleading",
    "baseless",
    "misinformation",
    "disinformation",
    "rumor",
    "rumour",
    "denies",
    "denied",
    "factcheck",
    "değil",
    "yalan",
    "yanliş",
    "asilsiz",
    "sahte",
    "nicht",
    "kein",
    "keine",
    "falsch",
    "pas",
    "faux",
    "falso",
    "bulo",
    "не",
    "фейк",
    "ложь",
    "неправда",
    "брехня",
];

/// The bit of "not", which also stands for "n't".
const NOT: u64 = 1;
/// A shorter word starts or ends too many hashtags by accident: #nothing, #pasta.
const MIN_LETTERS_IN_HASHTAG: usize = 4;

/// A bit for each such word in a text whose case is folded and whose apostrophes are straight.
pub(super) fn in_words(folded: &str) -> u64 {
    let ends_word = |at: usize| !folded[at..].starts_with(char::is_alphanumeric);
    let contracted = folded.match_indices("n't").any(|(at, found)| ends_word(at + found.len()));
    let words = folded.split(|c: char| !c.is_alphanumeric());
    let places = words.filter_map(|word| DENIALS.iter().position(|known| *known == word));
    places.fold(if contracted { NOT } else { 0 }, |bits, place| bits | 1 << place)
}

pub(super) fn is_denial(folded_word: &str) -> bool {
    DENIALS.contains(&folded_word)
}

/// As [`in_words`], for a hashtag's name, where words are run together: `NotTrue`, `fakenews`.
pub(super) fn in_hashtag(name: &str) -> u64 {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in name.chars() {
        if (c.is_uppercase() && previous.is_lowercase()) || c.is_numeric() != previous.is_numeric() {
            spaced.push(' ');
        }
        spaced.push(c);
        previous = c;
    }
    let folded = fold_case(name);
    let longest = |fits: &dyn Fn(&str) -> bool| {
        let fitting = DENIALS.iter().enumerate().filter(|(_, word)| fits(word));
        let long = fitting.filter(|(_, word)| word.chars().count() >= MIN_LETTERS_IN_HASHTAG);
        long.max_by_key(|(_, word)| word.len()).map_or(0, |(place, _)| 1 << place)
    };
    in_words(&fold_case(&spaced))
        | longest(&|word| folded.starts_with(word))
        | longest(&|word| folded.ends_with(word))
}

/// The words that these bits stand for.
pub(super) fn words(bits: u64) -> impl Iterator<Item = &'static str> {
    DENIALS.into_iter().enumerate().filter_map(move |(place, word)| (bits >> place & 1 == 1).then_some(word))
}
