//! Words that turn a claim round. A post that quotes a rumour to deny it shares nearly all its n-grams.

/// English and Turkish, then the commonest of German, French, Spanish, Russian and Ukrainian. `t` ends "isn't".
const DENIALS: [&str; 40] = [
    "not",
    "t",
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
    "yanlış",
    "asılsız",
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

/// A bit for each such word that the text has.
pub(crate) fn denials(text: &str) -> u64 {
    let text = text.to_lowercase();
    let places = text
        .split(|c: char| !c.is_alphanumeric())
        .filter_map(|word| DENIALS.iter().position(|known| *known == word));
    places.fold(0, |bits, place| bits | 1 << place)
}
