//! The special tokens that a published tokeniser puts around a text.

use anyhow::{Context, Result, bail};
use claimsift_core::model::EncoderConfig;
use claimsift_core::text::Template;
use serde_json::Value;

/// `processor` is a canonical `post_processor`. Lists of words have none, and go by the usual spellings.
pub fn template(
    processor: &Value,
    tokeniser: &tokenizers::Tokenizer,
    config: &EncoderConfig,
) -> Result<Template> {
    let pieces = |form: &str| processor[form].as_array().into_iter().flatten();
    let ids = |form: &str| -> Vec<u32> {
        let all = pieces(form).filter_map(|piece| piece["ids"].as_array()).flatten();
        all.filter_map(|id| id.as_u64()?.try_into().ok()).collect()
    };
    let ((start, end), doubled_separator, second_segment) = match ids("single")[..] {
        [start, end] if processor["single"][1]["seq"] == "A" => {
            ((start, end), ids("pair").len() == 4, pieces("pair").any(|piece| piece["type_id"] == 1))
        }
        [] if processor.is_null() => {
            let pair = |start, end| tokeniser.token_to_id(start).zip(tokeniser.token_to_id(end));
            let bert = pair("[CLS]", "[SEP]");
            let ends =
                bert.or_else(|| pair("<s>", "</s>")).context("its tokeniser has neither [CLS] nor <s>")?;
            (ends, bert.is_none(), bert.is_some())
        }
        _ => bail!("its tokeniser's post_processor does not put one special token on each side of a text"),
    };
    Ok(Template {
        start,
        end,
        doubled_separator,
        second_segment: second_segment && config.segments > 1,
        max_tokens: config.positions,
    })
}
