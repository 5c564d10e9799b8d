//! The posts are model-written.

use claimsift_core::text::{LanguageGuess, detect_language, guess_language};

#[test]
fn short_posts_keep_their_language() {
    for (code, text) in [
        ("en", "Secret labs are spreading the virus on purpose"),
        ("tr", "Aşılar hakkında gerçeği bizden saklıyorlar"),
        ("de", "Die Regierung verschweigt uns die Wahrheit"),
        ("fr", "Le gouvernement nous cache la vérité"),
        ("es", "El gobierno nos oculta la verdad sobre las vacunas"),
        ("it", "Il governo ci nasconde la verità"),
        ("nl", "Het vaccin verandert je DNA"),
        ("pl", "Rząd ukrywa przed nami prawdę"),
        ("ru", "Правительство скрывает от нас правду об этих прививках"),
        ("uk", "Уряд приховує від нас правду про ці щеплення"),
        ("ar", "الحكومة تخفي عنا الحقيقة حول اللقاحات"),
    ] {
        assert_eq!(guess_language(text), LanguageGuess { code, is_confident: true }, "{text}");
    }
}

#[test]
fn names_and_latin_words_leave_a_post_english() {
    for text in [
        "Moderna vaccine contains luciferase",
        "Graphene oxide detected in Pfizer vials",
        "Erdoğan secretly sells drones to Russia",
        "Sunset tacos @ La Jolla, San Diego",
        "Soros funds migrant caravan",
    ] {
        assert_eq!(detect_language(text), "en", "{text}");
    }
}

#[test]
fn a_guess_without_evidence_is_not_confident() {
    assert!(!guess_language("Corona virus patent exposes elite agenda").is_confident);
    assert_eq!(guess_language("12 345 !"), LanguageGuess { code: "und", is_confident: false });
}

#[test]
fn an_unlisted_language_is_confidently_not_english() {
    for text in [
        "Serikali inaficha ukweli kuhusu chanjo hizi kwa sababu inataka kudhibiti watu wote",
        "Կառավարությունը մեզնից թաքցնում է ճշմարտությունը",
    ] {
        let guess = guess_language(text);
        assert!(guess.is_confident && guess.code != "en", "{text}: {guess:?}");
    }
}
