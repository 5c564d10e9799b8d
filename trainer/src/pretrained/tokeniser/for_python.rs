//! Turns our canonical tokeniser back into the two files that Python's libraries read.

use anyhow::{Context, Result, ensure};
use claimsift_core::text::Template;
use serde_json::{Value, json};

use super::{canonical, parse};
use crate::pretrained::Description;

pub struct PythonTokeniser {
    /// `tokenizer.json`, in its version 1.0.
    pub definition: Value,
    /// `tokenizer_config.json`.
    pub settings: Value,
    pub padding_id: u32,
}

pub fn for_python(Description { tokeniser, template, .. }: &Description) -> Result<PythonTokeniser> {
    let (ours, parsed): (Value, _) = (serde_json::from_str(tokeniser)?, parse(tokeniser)?);
    let spelling = |id| parsed.id_to_token(id).context("the tokeniser lacks a special token");
    let (start, end) = (spelling(template.start)?, spelling(template.end)?);
    // Padding is masked, so any token can stand for it.
    let padding_id =
        ["[PAD]", "<pad>"].iter().find_map(|token| parsed.token_to_id(token)).unwrap_or(template.end);

    let mut added_tokens = ours["added_tokens"].as_array().cloned().unwrap_or_default();
    for token in added_tokens.iter_mut().filter_map(Value::as_object_mut) {
        token.remove("control");
        token["id"] = json!(token["content"].as_str().and_then(|content| parsed.token_to_id(content)));
    }
    let mut model = ours["model"].clone();
    model.as_object_mut().and_then(|fields| fields.remove("byte_level"));
    let definition = json!({
        "version": "1.0", "truncation": null, "padding": null,
        "added_tokens": added_tokens,
        "normalizer": ours["normalizer"],
        "pre_tokenizer": pre_tokeniser(&ours),
        "post_processor": post_processor(template, &start, &end),
        "decoder": ours["decoder"],
        "model": model,
    });
    let read_back = canonical(definition.clone())?;
    ensure!(
        ["pre_tokenizer", "piece_normalizer"].iter().all(|part| read_back[part] == ours[part]),
        "its tokeniser splits words in a way that claimsift cannot write for transformers"
    );

    let segments = template.second_segment.then_some("token_type_ids");
    let settings = json!({
        // A family's own class would rebuild the tokeniser from its defaults.
        "tokenizer_class": "PreTrainedTokenizerFast",
        "model_max_length": template.max_tokens,
        "model_input_names": Vec::from_iter(["input_ids", "attention_mask"].into_iter().chain(segments)),
        "cls_token": start, "sep_token": end, "pad_token": spelling(padding_id)?,
        "split_special_tokens": true,
    });
    Ok(PythonTokeniser { definition, settings, padding_id })
}

/// The canonical form takes `ByteLevel` and `Metaspace` apart.
fn pre_tokeniser(ours: &Value) -> Value {
    let (pieces, splits) = (&ours["piece_normalizer"], !ours["pre_tokenizer"].is_null());
    if ours["model"]["byte_level"] == true {
        return json!({"type": "ByteLevel", "add_prefix_space": pieces["type"] == "PrefixSpace",
                      "trim_offsets": true, "use_regex": splits});
    }
    if pieces["type"] != "Metaspace" {
        return ours["pre_tokenizer"].clone();
    }
    let metaspace = json!({"type": "Metaspace", "replacement": pieces["replacement"],
                           "prepend_scheme": pieces["prepend"], "split": splits});
    match pieces["whitespace_match"] == "any_unicode" {
        true => json!({"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, metaspace]}),
        false => metaspace,
    }
}

fn post_processor(template: &Template, start: &str, end: &str) -> Value {
    let special = |token: &str, segment: u8| json!({"SpecialToken": {"id": token, "type_id": segment}});
    let text = |name: &str, segment: u8| json!({"Sequence": {"id": name, "type_id": segment}});
    let entry = |token: &str, id: u32| json!({"id": token, "ids": [id], "tokens": [token]});
    let (single, second) =
        ([special(start, 0), text("A", 0), special(end, 0)], template.second_segment.into());
    let mut pair = single.to_vec();
    pair.extend(template.doubled_separator.then(|| special(end, second)));
    pair.extend([text("B", second), special(end, second)]);
    json!({"type": "TemplateProcessing", "single": single, "pair": pair,
           "special_tokens": {start: entry(start, template.start), end: entry(end, template.end)}})
}
