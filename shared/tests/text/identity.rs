use claimsift_core::Post;
use claimsift_core::text::{Hashtags, Normaliser, Replace, TextKey, denials};

const RUMOUR: &str = "The dam has burst";

/// The values are XXH3 of each word and a space, from Python's `xxhash`.
#[test]
fn keys_keep_the_values_that_bundles_store() {
    assert_eq!(TextKey::of(RUMOUR).bits(), 0x621e_7f4a_c728_8fd9);
    assert_eq!(TextKey::of("AŞI YANLIŞ 🙂 #FakeNews").bits(), 0x60dd_51ec_d9a4_7622);
    assert_eq!(TextKey::of(" https://t.co/a ").bits(), 0xd65_1b3f_3686_5384);
    assert_eq!(
        TextKey::of_post(Post { text: RUMOUR, context: Some("Lake Orna") }).bits(),
        0x89ce_764d_0a5f_388f
    );
}

#[test]
fn copies_share_a_key() {
    for (text, copy) in [
        (RUMOUR, "RT @ana: the DAM has burst!!! https://t.co/abc #news #Orna"),
        (RUMOUR, "@ana “The #dam… has&nbsp;burst.”"),
        ("It isn't so", "it isn’t so"),
        ("#dam #burst", "RT @ana: #dam #burst"),
        ("Aşı içinde çip", "AŞI İÇİNDE ÇİP"),
        ("Aşı içinde çip", "AŞI IÇINDE ÇIP"),
        ("İzmir", "i\u{307}zmir"),
        ("Die Straße ist zu", "DIE STRASSE IST ZU"),
        ("The dam has burst #FakeNews", "the dam has burst #fakenews"),
    ] {
        assert_eq!(TextKey::of(text), TextKey::of(copy), "{copy}");
    }
}

#[test]
fn other_words_or_a_denial_make_another_text() {
    for (text, other) in [
        (RUMOUR, "The dam has not burst"),
        (RUMOUR, "FALSE: The dam has burst"),
        (RUMOUR, "The dam has burst #news #fake"),
        (RUMOUR, "The dam has burst #FakeNews"),
        (RUMOUR, "The dam has burst #YANLIŞ"),
        (RUMOUR, "The dam has burst ❌"),
        ("1.5 million", "15 million"),
        ("https://t.co/a", "https://t.co/b"),
        ("RT @ana: 🙂 https://t.co/a", "RT @ana: 🙂 https://t.co/b"),
    ] {
        assert_ne!(TextKey::of(text), TextKey::of(other), "{other}");
    }
}

#[test]
fn a_context_is_part_of_a_post() {
    let key = |text, context| TextKey::of_post(Post { text, context });
    assert_eq!(key(RUMOUR, None), TextKey::of(RUMOUR));
    assert_eq!(key(RUMOUR, Some(" ")), TextKey::of(RUMOUR));
    assert_eq!(key(RUMOUR, Some("Lake Orna")), key(RUMOUR, Some("lake orna!")));
    assert_ne!(key(RUMOUR, Some("Lake Orna")), key("Lake Orna", Some(RUMOUR)));
}

#[test]
fn a_denial_is_found_however_it_is_written() {
    for (word, texts) in [
        ("not", &["It isn't so", "It ISN’T so", "It isnʼt so", "It burst #NotTrue"][..]),
        ("fake", &["It burst #fake", "It burst #FakeNews", "It burst #FAKENEWS", "#fake_news it burst"]),
        ("yanlış", &["YANLIŞ: baraj patladı", "Baraj patladı #Yanlış"]),
        ("değil", &["DEĞİL", "DEĞIL"]),
    ] {
        assert_eq!(denials(word).count_ones(), 1, "{word}");
        texts.iter().for_each(|text| assert_eq!(denials(text), denials(word), "{text}"));
    }
}

#[test]
fn links_mentions_and_parts_of_words_deny_nothing() {
    for text in ["See https://t.co/no/fake", "@fake says so", "A T-shirt", "A notable knot #nothing #pasta"] {
        assert_eq!(denials(text), 0, "{text}");
    }
}

#[test]
fn settings_change_neither_key_nor_denials() {
    let text = "It isn&#39;t so &amp; @ana knows https://t.co/a #news";
    let keeping = Normaliser {
        links: Replace::Keep,
        hashtags: Hashtags::Keep,
        decode_entities: false,
        ..Normaliser::default()
    };
    for normalised in [keeping.normalise(text), Normaliser::default().normalise(text)] {
        assert_eq!((normalised.key, normalised.denials), (TextKey::of("It isn't so, knows"), denials("not")));
    }
}
