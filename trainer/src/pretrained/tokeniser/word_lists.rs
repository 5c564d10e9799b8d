//! Makes a `tokenizer.json` of the files that older checkpoints have in its place.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::TokeniserSettings;
use crate::hub::Source;

/// From BERT's `vocab.txt`.
pub fn word_piece(source: &Source) -> Result<Value> {
    let settings = plain_settings(source, "vocab.txt", &["Bert", "DistilBert", "Electra"])?;
    let list = source.text("vocab.txt")?;
    let vocabulary: Map<_, _> = list.lines().zip(0..).map(|(piece, id)| (piece.into(), json!(id))).collect();
    let specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
    let mut tokeniser = json!({
        "added_tokens": added_tokens(source, &settings, &vocabulary, &specials)?,
        "normalizer": {"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                       "strip_accents": null, "lowercase": true},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": true},
        "model": {"type": "WordPiece", "unk_token": spelling(&settings.0["unk_token"]).unwrap_or("[UNK]"),
                  "continuing_subword_prefix": "##", "max_input_chars_per_word": 100, "vocab": vocabulary},
    });
    settings.apply(&mut tokeniser);
    Ok(tokeniser)
}

/// From RoBERTa's `vocab.json` and `merges.txt`.
pub fn byte_pairs(source: &Source) -> Result<Value> {
    let settings = plain_settings(source, "vocab.json", &["Roberta"])?;
    let vocabulary: Map<_, _> = serde_json::from_value(source.json("vocab.json")?).context("vocab.json")?;
    let merges = source.text("merges.txt")?;
    let byte_level =
        json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true});
    let specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"];
    let mut tokeniser = json!({
        "added_tokens": added_tokens(source, &settings, &vocabulary, &specials)?,
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {"type": "BPE", "vocab": vocabulary,
                  "merges": Vec::from_iter(merges.lines().filter(|line| !line.is_empty()))},
    });
    settings.apply(&mut tokeniser);
    Ok(tokeniser)
}

/// Other classes, such as BERTweet's and Japanese BERT's, keep files of the same names and read them otherwise.
fn plain_settings(source: &Source, file: &str, families: &[&str]) -> Result<TokeniserSettings> {
    let settings = TokeniserSettings::read(source)?;
    if let Some(class) = settings.0["tokenizer_class"].as_str() {
        let family = class.trim_end_matches("Fast").trim_end_matches("Tokenizer");
        ensure!(families.contains(&family), "its {file} is for a {class}, which claimsift does not have");
    }
    Ok(settings)
}

/// In the order of their ids, by which the `tokenizers` crate numbers them.
fn added_tokens(
    source: &Source,
    settings: &TokeniserSettings,
    vocabulary: &Map<String, Value>,
    usual_specials: &[&str],
) -> Result<Vec<Value>> {
    let (special_map, added) =
        (source.optional_json("special_tokens_map.json")?, source.optional_json("added_tokens.json")?);
    let lists = [&settings.0["additional_special_tokens"], &special_map["additional_special_tokens"]];
    let named = lists.into_iter().filter_map(Value::as_array).flatten().filter_map(spelling);
    let specials = Vec::from_iter(named.chain(usual_specials.iter().copied()));

    let known = specials.iter().filter_map(|content| vocabulary.get_key_value(*content));
    let mut tokens = BTreeMap::new();
    for (content, id) in known.chain(added.as_object().into_iter().flatten()) {
        let id = id.as_u64().with_context(|| format!("the token {content:?} has no id"))?;
        tokens.insert(id, json!({"content": content, "special": specials.contains(&content.as_str())}));
    }
    for (id, token) in settings.0["added_tokens_decoder"].as_object().into_iter().flatten() {
        tokens.insert(id.parse().context("tokenizer_config.json: added_tokens_decoder")?, token.clone());
    }
    let complete = |(id, token): (u64, Value)| {
        let is_set = |flag: &str| token[flag] == true;
        json!({"id": id, "content": token["content"], "special": is_set("special"),
               "single_word": is_set("single_word"), "lstrip": is_set("lstrip"), "rstrip": is_set("rstrip"),
               "normalized": token["normalized"].as_bool().unwrap_or(!is_set("special"))})
    };
    Ok(tokens.into_iter().map(complete).collect())
}

/// A token is given as a string, or as an object with its flags.
fn spelling(token: &Value) -> Option<&str> {
    token.as_str().or(token["content"].as_str())
}
