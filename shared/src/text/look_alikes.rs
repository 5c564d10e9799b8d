//! Puts a word that mixes alphabets back into one: "vассinе" with Cyrillic letters, or "прaвдa" with Latin ones.

use std::collections::BTreeSet;
use std::ops::Range;

use super::markup::SourceWord;

struct LookAlike {
    letter: char,
    latin: char,
    /// False for a letter that only resembles the Latin one, as `т` does `t`.
    is_exact: bool,
}

/// From Unicode's confusables, in the order of `letter`. `build.rs` writes it.
const LOOK_ALIKES: &[LookAlike] = include!(concat!(env!("OUT_DIR"), "/look_alikes.rs"));

/// What a run of letters is written in, judged by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Alphabet {
    Latin,
    /// Latin, with look-alikes among its letters.
    Disguised,
    /// Another alphabet, perhaps with Latin look-alikes.
    Other,
    /// Only look-alikes, such as "сор": the words around it decide.
    Either,
    /// As `Either`, with some of them Latin.
    EitherMixed,
}

struct Run {
    word: usize,
    bytes: Range<usize>,
    alphabet: Alphabet,
    /// Links, mentions and hashtags are Latin in any language's posts.
    is_prose: bool,
}

pub(super) fn fold(words: &mut [SourceWord]) {
    if !words.iter().any(|word| word.text.contains(is_other)) {
        return;
    }
    let runs = runs(words);
    let count = |alphabet| runs.iter().filter(|run| run.is_prose && run.alphabet == alphabet).count();
    let is_latin_post = count(Alphabet::Other) == 0
        && count(Alphabet::Latin) + count(Alphabet::Disguised) > count(Alphabet::Either);
    let disguised = runs.iter().filter(|run| {
        run.alphabet == Alphabet::Disguised || (is_latin_post && run.alphabet == Alphabet::EitherMixed)
    });
    let disguises: BTreeSet<char> = disguised
        .flat_map(|run| words[run.word].text[run.bytes.clone()].chars())
        .filter(|&c| is_other(c))
        .collect();
    let passes_for_latin =
        |letters: &str| letters.chars().all(|c| cannot_be_told_from_latin(c) || disguises.contains(&c));
    let may_hide_latin = is_latin_post || !disguises.is_empty();
    let other_before = follows_other_alphabet(runs.iter());
    let other_after = follows_other_alphabet(runs.iter().rev()).into_iter().rev();
    let is_beside_other: Vec<_> = other_before.into_iter().zip(other_after).map(|(a, b)| a || b).collect();

    let mut runs = runs.iter().zip(is_beside_other).peekable();
    for (index, word) in words.iter_mut().enumerate() {
        let (mut folded, mut copied) = (String::new(), 0);
        while let Some((run, is_beside_other)) = runs.next_if(|(run, _)| run.word == index) {
            let letters = &word.text[run.bytes.clone()];
            let into: fn(char) -> Option<char> = match run.alphabet {
                Alphabet::Disguised => to_latin,
                Alphabet::EitherMixed if !is_beside_other => to_latin,
                Alphabet::Either if may_hide_latin && !is_beside_other && passes_for_latin(letters) => {
                    to_latin
                }
                Alphabet::Other | Alphabet::EitherMixed if could_be_cyrillic(letters) => to_cyrillic,
                Alphabet::EitherMixed => to_latin,
                _ => continue,
            };
            folded.push_str(&word.text[copied..run.bytes.start]);
            folded.extend(letters.chars().map(|c| into(c).unwrap_or(c)));
            copied = run.bytes.end;
        }
        if copied > 0 {
            word.text = (folded + &word.text[copied..]).into();
        }
    }
}

fn runs(words: &[SourceWord]) -> Vec<Run> {
    let mut runs = Vec::new();
    for (word, SourceWord { text, .. }) in words.iter().enumerate() {
        let is_prose = !text.starts_with(['@', '#']) && !text.contains("://");
        for letters in text.split(|c| !is_latin(c) && !is_other(c)).filter(|letters| !letters.is_empty()) {
            let start = letters.as_ptr().addr() - text.as_ptr().addr();
            runs.push(Run {
                word,
                bytes: start..start + letters.len(),
                alphabet: alphabet(letters),
                is_prose,
            });
        }
    }
    runs
}

fn alphabet(letters: &str) -> Alphabet {
    let count = |holds: fn(char) -> bool| letters.chars().filter(|&c| holds(c)).count();
    let only_latin = count(|c| is_latin(c) && to_cyrillic(c).is_none());
    let only_other = count(|c| is_other(c) && to_latin(c).is_none());
    if !letters.contains(is_other) {
        Alphabet::Latin
    } else if only_latin > only_other {
        // "μg" has no look-alike, and so disguises nothing.
        if letters.contains(|c| to_latin(c).is_some()) { Alphabet::Disguised } else { Alphabet::Latin }
    } else if only_other > 0 {
        Alphabet::Other
    } else if letters.contains(is_latin) {
        Alphabet::EitherMixed
    } else {
        Alphabet::Either
    }
}

/// For each run, whether the last one before it whose alphabet is plain is not Latin.
fn follows_other_alphabet<'a>(runs: impl Iterator<Item = &'a Run>) -> Vec<bool> {
    let mut is_other = false;
    let step = |run: &Run| {
        let before = is_other;
        match run.alphabet {
            Alphabet::Other => is_other = true,
            Alphabet::Latin | Alphabet::Disguised => is_other = false,
            Alphabet::Either | Alphabet::EitherMixed => {}
        }
        before
    };
    runs.map(step).collect()
}

fn look_alike(c: char) -> Option<&'static LookAlike> {
    LOOK_ALIKES.binary_search_by_key(&c, |row| row.letter).ok().map(|at| &LOOK_ALIKES[at])
}

fn to_latin(c: char) -> Option<char> {
    look_alike(c).map(|row| row.latin)
}

/// The Russian or Ukrainian letter that cannot be told from this Latin one.
fn to_cyrillic(c: char) -> Option<char> {
    let place = "aceiopxyABCEHIKMOPTXY".find(c)?;
    "асеіорхуАВСЕНІКМОРТХУ".chars().nth(place)
}

fn could_be_cyrillic(letters: &str) -> bool {
    letters.contains(is_latin) && letters.chars().all(|c| is_cyrillic(c) || to_cyrillic(c).is_some())
}

/// Small Greek letters on their own are more likely symbols, as in "α particle".
fn cannot_be_told_from_latin(c: char) -> bool {
    let is_symbol = matches!(c, 'α'..='ω') && c != 'ο';
    !is_symbol && look_alike(c).is_some_and(|row| row.is_exact)
}

fn is_cyrillic(c: char) -> bool {
    matches!(c, '\u{400}'..='\u{52f}')
}

fn is_latin(c: char) -> bool {
    matches!(c, 'A'..='\u{2af}' | '\u{1e00}'..='\u{1eff}') && c.is_alphabetic()
}

/// A letter of an alphabet that has look-alikes.
fn is_other(c: char) -> bool {
    matches!(c, '\u{370}'..='\u{58f}' | '\u{13a0}'..='\u{13ff}' | '\u{1f00}'..='\u{1fff}' | '\u{2c80}'..='\u{2cff}' | '\u{a4d0}'..='\u{a4ff}')
        && c.is_alphabetic()
}
