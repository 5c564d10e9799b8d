//! Tells which small letter a Turkish capital `I` stands for, and which words keep a capital.
//!
//! Turkish rules make `İ` of `i` and `I` of `ı`. Most software makes `I` of both, and then vowel harmony
//! tells them apart: a native word's vowels are all front, as `i` is, or all back, as `ı` is.

const FRONT_VOWELS: [char; 4] = ['E', 'İ', 'Ö', 'Ü'];
const BACK_VOWELS: [char; 4] = ['A', 'O', 'U', 'ı'];

/// How the common words start whose first vowel is `ı`. They are far fewer than those with `i`.
const DOTLESS_STARTS: &str = "BIRAK BIÇAK BIKT ÇIK ÇIL ÇIĞ ÇIPL DIŞ FIRS FIRT FIRL FIRI GIDA HIZL HIZI HIRS HIRV \
    IŞIK IŞIĞ IRK IRAK IRM ISIT ISRA KIS KIZ KIR KIŞK KIŞL KILA KILI KILM KIY KIBRIS KITL KINA MIS MIKN SIR SIK SINI \
    SINA SIĞ SIC SIF SIZD SIZM ŞIR TIPK TIPT TIBB TIK TIR YIL YIK YIĞ ZIRH";
/// Parts of common loan words and endings whose last `I` is `i` though it follows an `a`.
const DOTTED_AFTER_A: &str = "ABIL DAKI NRAKI DAHI CAHI SAHI ŞAHI LAHIY RAHI HANGI SANKI DAVI HAFI TAKIP TAKIB \
    TALIM TALIB GALIB TATI FATI TARIH HAZIRAN VAZI YASI TAHMI TAKDI RAFIK MALIY HALI HAKI ADIL PARTI ABRI TAMIN \
    AKTI ANTIK LAKI BASIT SAMI";
/// Whole words of that kind.
const DOTTED_WORDS: [&str; 8] = ["YANI", "HANI", "HADI", "BARI", "ALI", "ANI", "ABI", "ACIL"];
const QUESTION_PARTICLES: [&str; 4] = ["MI", "MIDIR", "MIYDI", "MIYIZ"];
/// Countries, peoples and faiths, which Turkish capitalises with any ending. They are spelt with `I` for `İ`.
const NAME_STARTS: &str = "AFGAN AFRIKA ALMAN AMERIKA ANKARA ARAP ATATÜRK AVRUPA AZERBAYCAN ERMENI FILISTIN FRANS \
    INGIL ISLAM ISRAIL ISTANBUL ITALYA JAPON KÜRT MÜSLÜMAN OSMANLI PAKISTAN RUS SURIYE TÜRK UKRAYNA YAHUDI YUNAN";
const ABBREVIATIONS: [&str; 9] = ["AB", "ABD", "AKP", "BAE", "DNA", "DSÖ", "NASA", "NATO", "THY"];
/// The next syllable's vowel is within this many letters.
const SYLLABLE_REACH: usize = 4;

/// Whether a text was put in capitals by Turkish rules. By them `İ` is common inside a word, and harmony keeps
/// `I` from following a front vowel.
pub(super) fn has_turkish_capitals(prose: &str) -> bool {
    let (mut for_turkish, mut against) = (0, 0);
    for word in prose.split(' ') {
        for_turkish += word.chars().skip(1).filter(|&c| c == 'İ').count();
        let vowels: Vec<_> = word.chars().filter(is_vowel).collect();
        against += vowels.windows(2).filter(|pair| FRONT_VOWELS.contains(&pair[0]) && pair[1] == 'I').count();
    }
    for_turkish > against
}

/// Replaces each `I` of a word in capitals by `İ` or `ı`. `word_before` is the previous word, in either case.
pub(super) fn restore_dots(word: &str, word_before: &str) -> String {
    // The question particle is written apart, but follows the word before it.
    let is_particle = QUESTION_PARTICLES.contains(&word.trim_end_matches(|c: char| !c.is_alphabetic()));
    let follows_back_vowel = || {
        word_before
            .to_lowercase()
            .chars()
            .rfind(|&c| "aeıioöuü".contains(c))
            .is_some_and(|c| "aı".contains(c))
    };
    let mut previous_vowel = (is_particle && follows_back_vowel()).then_some('A');
    let mut restored = String::with_capacity(word.len());
    for part in word.split_inclusive(|c: char| !c.is_alphabetic() && c != '\'') {
        let is_listed = DOTTED_WORDS.contains(&part.trim_end_matches(|c: char| !c.is_alphabetic()));
        for (at, mut letter) in part.char_indices() {
            if letter == 'I' {
                letter = if !is_listed && is_dotless(part, at, previous_vowel) { 'ı' } else { 'İ' };
            }
            previous_vowel = Some(letter).filter(is_vowel).or(previous_vowel);
            restored.push(letter);
        }
        previous_vowel = None;
    }
    restored
}

fn is_dotless(word: &str, at: usize, previous_vowel: Option<char>) -> bool {
    let (before, after) = (&word[..at], &word[at + 1..]);
    // Two vowels meet only in loan words.
    if before.ends_with(|c| is_vowel(&c)) || after.starts_with(|c| is_vowel(&c)) {
        return false;
    }
    let next_vowel = after.chars().take(SYLLABLE_REACH).find(is_vowel);
    if next_vowel.is_some_and(|vowel| FRONT_VOWELS.contains(&vowel)) {
        return false;
    }
    let ends_here = |part: &str| {
        part.rfind('I')
            .is_some_and(|last| before.ends_with(&part[..last]) && after.starts_with(&part[last + 1..]))
    };
    match previous_vowel {
        None => DOTLESS_STARTS.split(' ').any(|start| word.starts_with(start)),
        Some('A') => !after.starts_with("STAN") && !DOTTED_AFTER_A.split(' ').any(ends_here),
        // After `o` or `u`, a native word would have `u`.
        Some(vowel) => vowel == 'ı',
    }
}

pub(super) fn is_vowel(c: &char) -> bool {
    *c == 'I' || FRONT_VOWELS.contains(c) || BACK_VOWELS.contains(c)
}

/// How many of the first letters of a word in capitals are capitals wherever it stands.
pub(super) fn capitals_of_its_own(word: &str) -> usize {
    // An apostrophe stands between a name and its ending.
    let (stem, has_ending) = word.split_once('\'').map_or((word, false), |(stem, _)| (stem, true));
    if ABBREVIATIONS.contains(&stem) {
        return stem.chars().count();
    }
    let stem = stem.replace('İ', "I");
    let is_name = has_ending || NAME_STARTS.split(' ').any(|start| stem.starts_with(start));
    usize::from(is_name && !stem.starts_with(char::is_numeric))
}
