use std::sync::LazyLock;

use whatlang::{Detector, Lang};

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

/// The ISO 639-1 code of the text's likeliest language, or [`UNKNOWN_LANGUAGE`].
pub fn detect_language(text: &str) -> &'static str {
    static DETECTOR: LazyLock<Detector> =
        LazyLock::new(|| Detector::with_allowlist(LANGUAGES.map(|(lang, _)| lang).to_vec()));
    DETECTOR
        .detect_lang(&text[..text.floor_char_boundary(SAMPLE_BYTES)])
        .and_then(|found| LANGUAGES.iter().find(|(lang, _)| *lang == found))
        .map_or(UNKNOWN_LANGUAGE, |(_, code)| code)
}
