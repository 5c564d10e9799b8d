use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::Subwords;
use crate::bundle::Bundle;
use crate::text::tokenise::ids_by_crate;

/// Few letters, so that tokens overlap, repeat and tie.
const TOKEN: &str = "[ab▁éя😀\\x00\"]{0,4}";
const TEXT: &str = "([abAxé▁я😀\\x00\", \t\u{a0}]|<unk>|\\[UNK\\]|##){0,24}";

fn fixture(name: &str) -> Value {
    let path = format!("{}/../tests/fixtures/tokenisers/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[track_caller]
fn assert_same_ids(json: &str, texts: &[String]) {
    let (ours, theirs) = (Subwords::read(json).unwrap(), tokenizers::from_json(json).unwrap());
    for text in texts {
        assert_eq!(ours.ids(text).unwrap(), ids_by_crate(&theirs, text).unwrap(), "{text:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn unigram_gives_the_crates_ids(
        tokens in prop::collection::vec((TOKEN, prop_oneof![(-3..=0).prop_map(f64::from), -20.0..-0.1]), 1..40),
        unknown: prop::sample::Index,
        prepend in "always|first|never",
        spaces in "any_unicode|only_space",
        texts in prop::collection::vec(TEXT, 20),
    ) {
        let mut settings = fixture("unigram");
        settings["piece_normalizer"]["prepend"] = prepend.into();
        settings["piece_normalizer"]["whitespace_match"] = spaces.into();
        settings["model"]["unk_id"] = unknown.index(tokens.len()).into();
        settings["model"]["vocab"] = json!(tokens);
        assert_same_ids(&settings.to_string(), &texts);
    }

    #[test]
    fn wordpiece_gives_the_crates_ids(
        tokens in prop::collection::vec((any::<bool>(), TOKEN), 1..60),
        prefix in "##|a|",
        max_characters in 0..12usize,
        is_normalised: bool,
        texts in prop::collection::vec(TEXT, 20),
    ) {
        let mut settings = fixture("wordpiece");
        settings["added_tokens"][1]["special"] = true.into();
        if !is_normalised {
            settings["normalizer"].take();
        }
        let model = &mut settings["model"];
        for (id, (continues, token)) in (6u32..).zip(tokens) {
            model["vocab"][format!("{}{token}", if continues { &prefix } else { "" })] = id.into();
        }
        model["continuing_subword_prefix"] = prefix.into();
        model["max_input_chars_per_word"] = max_characters.into();
        assert_same_ids(&settings.to_string(), &texts);
    }

    #[test]
    fn a_score_has_the_same_bits_as_in_the_crate(score in "-?[1-9]?[0-9](\\.[0-9]{1,16})?") {
        let json = format!(r#"{{"version":"2.0","model":{{"type":"Unigram","vocab":[["a",{score}]]}}}}"#);
        let theirs = tokenizers::from_json(&json).unwrap();
        let tokenizers::pipeline::Model::Unigram(model) = theirs.get_model() else { unreachable!() };
        prop_assert_eq!(super::settings::plain_decimal(&score).map(f64::to_bits), Some(model.vocab()[0].1.to_bits()));
    }
}

#[test]
fn the_built_in_models_load_quickly_and_give_the_crates_ids_for_claims_and_every_kind_of_character() {
    let read = |name| std::fs::read(format!("{}/../www/models/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut texts =
        Vec::from_iter(String::from_utf8(read("builtin-claims.csv")).unwrap().lines().map(String::from));
    texts.extend(
        ('\0'..'\u{3100}').chain(('\u{3100}'..=char::MAX).step_by(997)).map(|c| format!("a{c}b {c}{c}")),
    );
    for model in ["tweets.claimsift", "climate.claimsift"] {
        assert_same_ids(Bundle::parse(&read(model)).unwrap().tokeniser, &texts);
    }
}

#[test]
fn every_kind_of_space_parts_words_as_in_the_crate() {
    let mut settings = fixture("unigram");
    settings["normalizer"].take();
    let texts = ('\0'..'\u{3100}').chain(['\u{feff}']).map(|c| format!("{c}the{c}the"));
    assert_same_ids(&settings.to_string(), &Vec::from_iter(texts));
}

#[test]
fn unusual_settings_are_left_to_the_crate() {
    let changes = [
        ("/model/byte_fallback", json!(true)),
        ("/model/unk_id", json!(null)),
        ("/model/unk_id", json!(5)),
        ("/model/vocab/1/1", json!(-1e-30)),
        ("/model/vocab", json!(vec![("in one bucket", -1.0); 100])),
        ("/piece_normalizer", json!({"type": "PrefixSpace"})),
    ];
    for (place, value) in changes {
        let mut settings = fixture("unigram");
        *settings.pointer_mut(place).unwrap() = value;
        assert!(Subwords::read(&settings.to_string()).is_none(), "{place}");
    }
    // This WordPiece has an added token that is not special.
    for name in ["wordpiece", "bpe"] {
        assert!(Subwords::read(&fixture(name).to_string()).is_none(), "{name}");
    }
}
