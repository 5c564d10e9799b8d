use std::sync::LazyLock;

use whatlang::{Detector, Lang, Script};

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

/// English is far the commonest, so another language must beat it with this much confidence.
const LEAD_OVER_ENGLISH: f64 = 0.6;

/// A text's likeliest language.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LanguageGuess {
    /// An ISO 639-1 code, or [`UNKNOWN_LANGUAGE`].
    pub code: &'static str,
    /// Whether the guess is sure enough to act on.
    pub is_confident: bool,
}

pub fn guess_language(text: &str) -> LanguageGuess {
    let code = detect_language(text);
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let is_sure = |found: whatlang::Info| found.script() != Script::Latin || found.is_reliable();
    LanguageGuess { code, is_confident: whatlang::detect(sample).is_some_and(is_sure) }
}

/// The ISO 639-1 code of the text's likeliest language, or [`UNKNOWN_LANGUAGE`].
pub fn detect_language(text: &str) -> &'static str {
    static DETECTOR: LazyLock<Detector> =
        LazyLock::new(|| Detector::with_allowlist(LANGUAGES.map(|(lang, _)| lang).to_vec()));
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let Some(found) = DETECTOR.detect(sample) else { return UNKNOWN_LANGUAGE };
    if found.lang() != Lang::Eng && found.script() == Script::Latin && found.confidence() < LEAD_OVER_ENGLISH
    {
        let duel = Detector::with_allowlist(vec![found.lang(), Lang::Eng]).detect(sample);
        if duel.is_some_and(|duel| duel.lang() == Lang::Eng || duel.confidence() < LEAD_OVER_ENGLISH) {
            return "en";
        }
    }
    LANGUAGES.iter().find(|(lang, _)| *lang == found.lang()).map_or(UNKNOWN_LANGUAGE, |(_, code)| code)
}

#[cfg(test)]
mod tests {
    #[test]
    fn short_posts_keep_their_language() {
        for (code, text) in [
            ("en", "Secret labs are spreading the virus on purpose"),
            ("tr", "Aşılar hakkında gerçeği bizden saklıyorlar"),
            ("de", "Die Regierung verschweigt uns die Wahrheit"),
            ("fr", "Le gouvernement nous cache la vérité"),
            ("es", "El gobierno nos oculta la verdad sobre las vacunas"),
            ("ru", "Правительство скрывает от нас правду об этих прививках"),
            ("uk", "Уряд приховує від нас правду про ці щеплення"),
            ("ar", "الحكومة تخفي عنا الحقيقة حول اللقاحات"),
            ("und", "12 345 !"),
        ] {
            assert_eq!(super::detect_language(text), code, "{text}");
        }
    }
}
