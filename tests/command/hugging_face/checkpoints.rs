//! The forms in which checkpoints keep their tokenisers and weights.

use claimsift::pretrained::Pretrained;
use claimsift_core::model::Pooling;
use claimsift_core::text::Tokeniser;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::json;

use super::{EXPECTED, change_json, classifier, encoder_file, folder};
use crate::harness::Scratch;

fn load(scratch: &Scratch) -> Result<Tokeniser, String> {
    let model =
        Pretrained::load(&folder(scratch), Pooling::Mean, 64).map_err(|error| format!("{error:#}"))?;
    Ok(model.description.tokeniser().unwrap())
}

fn with_word_lists(family: &str) -> Scratch {
    let scratch = classifier(family);
    std::fs::remove_file(scratch.path("tokenizer.json")).unwrap();
    for name in if family == "bert" { &["vocab.txt"][..] } else { &["vocab.json", "merges.txt"] } {
        scratch.write(name, encoder_file(&format!("{family}/{name}")));
    }
    scratch
}

#[test]
fn lists_of_words_give_pythons_ids_under_their_settings() {
    for case in EXPECTED["word_lists"].as_array().unwrap() {
        let scratch = with_word_lists(case["family"].as_str().unwrap());
        for (name, contents) in case["files"].as_object().unwrap() {
            scratch.write(name, contents.as_str().unwrap());
        }
        let ids = load(&scratch).unwrap().ids(case["text"].as_str().unwrap()).unwrap();
        assert_eq!(json!(ids), case["ids"], "{}", case["files"]);
    }
}

#[test]
fn a_list_of_words_for_another_kind_of_tokeniser_is_refused() {
    let scratch = with_word_lists("bert");
    change_json(&scratch, "tokenizer_config.json", &json!({"tokenizer_class": "BertJapaneseTokenizer"}));
    assert!(load(&scratch).err().unwrap().contains("vocab.txt is for a BertJapaneseTokenizer"));
}

#[test]
fn the_special_tokens_are_those_of_the_post_processor() {
    let scratch = classifier("bert");
    let template = |processor| {
        change_json(&scratch, "tokenizer.json", &json!({"post_processor": processor}));
        Pretrained::load(&folder(&scratch), Pooling::Mean, 64).map(|model| model.description.template)
    };
    let swapped = json!({"type": "RobertaProcessing", "cls": ["[SEP]", 3], "sep": ["[CLS]", 2]});
    let found = template(swapped).unwrap();
    assert_eq!((found.start, found.end, found.doubled_separator, found.second_segment), (3, 2, true, false));

    let text = |name| json!({"Sequence": {"id": name, "type_id": 0}});
    let bare = json!({"type": "TemplateProcessing", "single": [text("A")], "pair": [text("A"), text("B")],
                      "special_tokens": {}});
    assert!(format!("{:#}", template(bare).unwrap_err()).contains("one special token on each side"));
}

#[test]
fn the_regex_for_runs_of_spaces_replaces_each_run_and_nothing_else() {
    let (plain, scratch) = (load(&classifier("xlm-roberta")).unwrap(), classifier("xlm-roberta"));
    let step = json!({"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "x"});
    let normaliser = json!({"type": "Sequence", "normalizers": [{"type": "NFKC"}, step]});
    change_json(&scratch, "tokenizer.json", &json!({"normalizer": normaliser}));
    let (tokeniser, random) = (load(&scratch).unwrap(), &mut rand_chacha::ChaCha8Rng::seed_from_u64(0));
    for _ in 0..100 {
        let (mut text, mut replaced) = (String::new(), String::new());
        for _ in 0..4 {
            let (spaces, word) = (random.random_range(0..8), ["the", "é", "\n"].choose(random).unwrap());
            text += &format!("{word}{}", " ".repeat(spaces));
            replaced += &format!("{word}{}", ["", " ", "x"][spaces.min(2)]);
        }
        assert_eq!(tokeniser.ids(&text).unwrap(), plain.ids(&replaced).unwrap(), "{text:?}");
    }
}

#[test]
fn a_shard_that_is_missing_or_lies_elsewhere_is_named() {
    for (shard, cause) in [("lost.safetensors", "has no lost.safetensors"), ("../a", "not a file beside it")]
    {
        let scratch = classifier("bert");
        change_json(&scratch, "model.safetensors.index.json", &json!({"weight_map": {"a": shard}}));
        assert!(load(&scratch).err().unwrap().contains(cause));
    }
}
