//! Tells a text's language from its script, its trigrams and its commonest words.

mod clues;

use std::sync::LazyLock;

use whatlang::{Detector, Lang, Script};

use clues::Clues;

/// The BCP 47 tag for a text whose language cannot be told.
pub const UNKNOWN_LANGUAGE: &str = "und";

/// Rare languages are left out: on a text as short as a tweet they mostly win by accident.
#[rustfmt::skip]
const LANGUAGES: [(Lang, &str); 36] = [
    (Lang::Eng, "en"), (Lang::Tur, "tr"), (Lang::Rus, "ru"), (Lang::Ukr, "uk"), (Lang::Deu, "de"),
    (Lang::Fra, "fr"), (Lang::Spa, "es"), (Lang::Ara, "ar"), (Lang::Por, "pt"), (Lang::Ita, "it"),
    (Lang::Nld, "nl"), (Lang::Pol, "pl"), (Lang::Ces, "cs"), (Lang::Ron, "ro"), (Lang::Hun, "hu"),
    (Lang::Swe, "sv"), (Lang::Fin, "fi"), (Lang::Ell, "el"), (Lang::Bul, "bg"), (Lang::Srp, "sr"),
    (Lang::Hrv, "hr"), (Lang::Heb, "he"), (Lang::Pes, "fa"), (Lang::Urd, "ur"), (Lang::Hin, "hi"),
    (Lang::Ben, "bn"), (Lang::Tam, "ta"), (Lang::Tel, "te"), (Lang::Tha, "th"), (Lang::Vie, "vi"),
    (Lang::Ind, "id"), (Lang::Tgl, "tl"), (Lang::Cmn, "zh"), (Lang::Jpn, "ja"), (Lang::Kor, "ko"),
    (Lang::Kat, "ka"),
];

/// The start of a text tells its language as well as the whole does.
const SAMPLE_BYTES: usize = 600;

/// The log-odds for or against English at which a guess is confident: about seven to one.
const CONFIDENT_LOG_ODDS: f64 = 2.0;
/// The log-odds that the trigrams add or take away when they are sure.
const TRIGRAMS_WEIGHT: f64 = 3.2;

/// A post of this many words with no sign of English is not English, even if no list has its language.
const LONG_POST_WORDS: usize = 8;

/// A text's likeliest language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LanguageGuess {
    /// An ISO 639-1 code, or [`UNKNOWN_LANGUAGE`].
    pub code: &'static str,
    /// Whether the guess is sure enough to act on. It always is for a script other than Latin.
    pub is_confident: bool,
}

/// The ISO 639-1 code of the text's likeliest language, or [`UNKNOWN_LANGUAGE`].
pub fn detect_language(text: &str) -> &'static str {
    guess_language(text).code
}

pub fn guess_language(text: &str) -> LanguageGuess {
    static DETECTOR: LazyLock<Detector> =
        LazyLock::new(|| Detector::with_allowlist(LANGUAGES.map(|(lang, _)| lang).to_vec()));
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let (lang, is_confident) = match DETECTOR.detect(sample) {
        Some(found) if found.script() == Script::Latin => among_latin_languages(sample, found.lang()),
        Some(found) => (found.lang(), true),
        // It has no letters, or only those of a script that whatlang lacks.
        None => {
            return LanguageGuess {
                code: UNKNOWN_LANGUAGE,
                is_confident: sample.contains(char::is_alphabetic),
            };
        }
    };
    let code =
        LANGUAGES.iter().find(|(listed, _)| *listed == lang).map_or(UNKNOWN_LANGUAGE, |(_, code)| code);
    LanguageGuess { code, is_confident }
}

/// Weighs English against its best rival, and says whether the outcome is clear.
fn among_latin_languages(sample: &str, by_trigrams: Lang) -> (Lang, bool) {
    let clues = Clues::of(sample);
    // The trigrams' choice is worth a word and a half. Of equals, the first in the list wins.
    let support = |&(lang, votes): &(Lang, usize)| 2 * votes + 3 * usize::from(lang == by_trigrams);
    let (rival, votes) = clues.votes().rev().max_by_key(support).unwrap_or((by_trigrams, 0));
    // A logistic regression's weights, rounded. docs/text.md says what it was fitted on.
    let mut log_odds =
        -3.0 + 2.4 * votes as f64 + 0.2 * clues.other_words as f64 + 0.45 * clues.open_endings as f64
            - 1.6 * (clues.english_words + clues.english_spellings) as f64;
    if votes == 0 {
        // Only the trigrams are left to go by, and names mislead them.
        log_odds -= 2.1 * clues.share_of_names();
    }
    // Most posts are past what the trigrams could change, which saves counting them again.
    if log_odds.abs() < CONFIDENT_LOG_ODDS + TRIGRAMS_WEIGHT
        && let Some(duel) = Detector::with_allowlist(vec![rival, Lang::Eng]).detect(sample)
    {
        let lead = if duel.lang() == rival { duel.confidence() } else { -duel.confidence() };
        log_odds += TRIGRAMS_WEIGHT * lead;
    }
    if log_odds <= 0.0 {
        return (Lang::Eng, log_odds <= -CONFIDENT_LOG_ODDS);
    }
    // Trigrams alone mistake one language for another in a short post, as does a single word.
    let is_backed = votes + usize::from(rival == by_trigrams) >= 2 || clues.other_words >= LONG_POST_WORDS;
    (rival, is_backed && log_odds >= CONFIDENT_LOG_ODDS)
}
