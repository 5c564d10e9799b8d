//! Takes over a published tokeniser, and hands one back.

mod for_python;
mod settings;
mod spaces;
mod template;
mod word_lists;

use anyhow::{Context, Result, anyhow, bail};
use claimsift_core::text::Template;
use serde_json::Value;

use crate::hub::Source;
pub use for_python::for_python;
pub use settings::TokeniserSettings;
pub use template::template;

/// A checkpoint's `tokenizer.json`, or the one that transformers would make of its lists of words.
pub fn read(source: &Source) -> Result<Value> {
    let path = source.first_of(&["tokenizer.json", "vocab.txt", "vocab.json"]).context(
        "it has no tokeniser that claimsift reads; AutoTokenizer's save_pretrained writes a tokenizer.json",
    )?;
    if path.ends_with("vocab.txt") {
        word_lists::word_piece(source)
    } else if path.ends_with("vocab.json") {
        word_lists::byte_pairs(source)
    } else {
        source.json("tokenizer.json")
    }
}

pub fn canonical(mut published: Value) -> Result<Value> {
    if let Some(normaliser) = published.get_mut("normalizer") {
        spaces::without_regex(normaliser);
    }
    tokenizers::canonicalize_value(&mut published).context("its tokeniser")?;
    Ok(published)
}

pub fn parse(canonical: &str) -> Result<tokenizers::Tokenizer> {
    tokenizers::from_json(canonical).map_err(|error| anyhow!("its tokeniser: {error}"))
}

/// Every id that some text could give must have an embedding, whether or not a training text gives it.
pub fn check_token_ids(
    tokeniser: &tokenizers::Tokenizer,
    template: &Template,
    embeddings: usize,
) -> Result<()> {
    // A special token that a user types is read as plain text, so only the template's are ever given.
    let added = tokeniser.get_added_vocabulary().get_added_tokens_decoder();
    let added = added.filter(|(id, token)| !token.special || [template.start, template.end].contains(id));
    let ids = tokeniser.get_vocab(false).chain(added.map(|(id, token)| (token.content, id)));
    if let Some((token, id)) = ids.max_by_key(|(_, id)| *id).filter(|(_, id)| *id as usize >= embeddings) {
        bail!(
            "its tokeniser gives {token:?} the id {id}, but the model has embeddings for only {embeddings} \
             tokens; use the model's own tokenizer.json, or call resize_token_embeddings in transformers and \
             save the model again"
        );
    }
    Ok(())
}
