//! A bundle's tokeniser settings are untrusted.

use base64::prelude::*;
use claimsift_core::text::{Template, Tokeniser};
use serde_json::{Value, json};

fn settings(name: &str) -> Value {
    let path = format!("{}/../tests/fixtures/tokenisers/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn ids(json: &str, text: &str) -> claimsift_core::Result<Vec<u32>> {
    let template =
        Template { start: 0, end: 0, doubled_separator: false, second_segment: false, max_tokens: 16 };
    Tokeniser::new(json, template)?.ids(text)
}

#[track_caller]
fn assert_refused(name: &str, place: &str, value: Value, phrase: &str) {
    let mut settings = settings(name);
    *settings.pointer_mut(place).unwrap() = value;
    let message = ids(&settings.to_string(), "A the moon").unwrap_err().to_string();
    assert!(message.contains(phrase), "{message}");
}

#[test]
fn ordinary_settings_of_each_family_are_accepted() {
    let ids = |name, text| ids(&settings(name).to_string(), text).unwrap();
    assert_eq!(ids("wordpiece", "The moons"), [1, 2, 3]);
    assert_eq!(ids("bpe", "the m"), [257, 258]);
    assert_eq!(ids("bpe_characters", "the x"), [5, 0]);
    assert_eq!(ids("unigram", "the A"), [1, 2, 4]);
}

#[test]
fn an_id_that_would_reserve_gigabytes_is_refused() {
    assert_refused("wordpiece", "/model/vocab/moon", json!(2_000_000_000), "tokens");
    assert_refused("bpe", "/model/vocab/the", json!(u32::MAX), "tokens");
}

#[test]
fn a_token_as_long_as_modernberts_longest_is_accepted() {
    let mut settings = settings("unigram");
    settings["model"]["vocab"][3][0] = json!("Ġ".repeat(512));
    assert_eq!(ids(&settings.to_string(), "the A").unwrap(), [1, 2, 4]);
}

#[test]
fn a_token_that_would_overflow_the_stack_is_refused() {
    assert_refused("unigram", "/model/vocab/3/0", json!("o".repeat(1 << 20)), "bytes in one token");
}

#[test]
fn replacements_that_multiply_a_text_are_refused() {
    let tenfold = json!({"type": "Replace", "pattern": {"String": "o"}, "content": "oooooooooo"});
    let chain = |steps| json!({"type": "Sequence", "normalizers": vec![&tenfold; steps]});
    assert_refused("wordpiece", "/normalizer", chain(12), "bytes of output");
    assert_refused(
        "unigram",
        "/normalizer",
        json!({"type": "Replace", "pattern": {"String": "o"}, "content": "a".repeat(200)}),
        "too many tokens",
    );
}

#[test]
fn a_character_map_that_points_outside_itself_is_refused() {
    let place = "/normalizer/normalizers/0/precompiled_charsmap";
    let map = BASE64_STANDARD.decode(settings("unigram").pointer(place).unwrap().as_str().unwrap()).unwrap();
    // The trie's size, the root's offset, and a leaf's place among the replacements.
    for (at, value) in [(0, u32::MAX), (0, 0), (4, 0x7fff_fc00), (8, 0x8000_1000)] {
        let mut map = map.clone();
        map[at..at + 4].copy_from_slice(&value.to_le_bytes());
        assert_refused("unigram", place, json!(BASE64_STANDARD.encode(map)), "damaged character map");
    }
}

#[test]
fn random_tokenising_is_refused() {
    assert_refused("bpe", "/model/dropout", json!(0.5), "dropout");
}

#[test]
fn a_repeated_key_cannot_hide_a_setting() {
    let json = settings("wordpiece").to_string().replacen('{', r#"{"normalizer":{"type":"NFC"},"#, 1);
    assert!(ids(&json, "moon").unwrap_err().to_string().contains("duplicate field"));
}
