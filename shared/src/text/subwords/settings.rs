//! Takes the model out of a `tokenizer.json`, in one pass over it.

use std::fmt;

use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::vocabulary::{Tokens, Vocabulary};
use super::{Model, Unigram, WordPiece};
use crate::text::vetting::Token;

const EMPTY_MODEL: &str = r#"{"type":"Unigram","vocab":[]}"#;
/// Any number of this many digits fits 64 bits.
const MAX_DIGITS: usize = 19;

/// The parts that decide a text's ids.
#[derive(Deserialize, Serialize)]
struct Settings<'a, M> {
    version: &'a str,
    added_tokens: Option<&'a RawValue>,
    normalizer: Option<&'a RawValue>,
    piece_normalizer: Option<&'a RawValue>,
    pre_tokenizer: Option<&'a RawValue>,
    model: M,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredModel<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    vocab: StoredVocabulary,
    unk_id: Option<u32>,
    byte_fallback: Option<bool>,
    unk_token: Option<String>,
    continuing_subword_prefix: Option<String>,
    max_input_chars_per_word: Option<usize>,
}

/// The model, and the other settings as the JSON of a tokeniser without tokens.
pub(super) fn read(json: &str) -> Option<(Model, String)> {
    let Settings::<StoredModel> { version, added_tokens, normalizer, piece_normalizer, pre_tokenizer, model } =
        serde_json::from_str(json).ok()?;
    let empty: &RawValue = serde_json::from_str(EMPTY_MODEL).ok()?;
    let others =
        Settings { version, added_tokens, normalizer, piece_normalizer, pre_tokenizer, model: empty };
    Some((model.build()?, serde_json::to_string(&others).ok()?))
}

impl StoredModel<'_> {
    fn build(self) -> Option<Model> {
        match (self.kind, self.vocab) {
            ("Unigram", StoredVocabulary::Scored(tokens, scores)) if self.byte_fallback != Some(true) => {
                Unigram::new(Vocabulary::new(tokens)?, scores, self.unk_id?).map(Model::Unigram)
            }
            ("WordPiece", StoredVocabulary::Numbered(tokens)) => WordPiece::new(
                Vocabulary::new(tokens)?,
                &self.unk_token?,
                self.continuing_subword_prefix?,
                self.max_input_chars_per_word?,
            )
            .map(Model::WordPiece),
            _ => None,
        }
    }
}

pub(super) enum StoredVocabulary {
    /// A list, in which a token's place is its id.
    Scored(Tokens, Vec<f64>),
    Numbered(Tokens),
}

impl<'de> Deserialize<'de> for StoredVocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Tokens::default())
    }
}

impl<'de> Visitor<'de> for Tokens {
    type Value = StoredVocabulary;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("tokens with ids or scores")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
        while let Some((Token(token), id)) = entries.next_entry()? {
            self.add(&token, id).ok_or_else(unusual)?;
        }
        Ok(StoredVocabulary::Numbered(self))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut scores = Vec::new();
        while let Some((Token(token), score)) = entries.next_element::<(Token, &RawValue)>()? {
            self.add(&token, scores.len() as u32).ok_or_else(unusual)?;
            scores.push(plain_decimal(score.get()).ok_or_else(unusual)?);
        }
        Ok(StoredVocabulary::Scored(self, scores))
    }
}

fn unusual<E: Error>() -> E {
    E::custom("an unusual vocabulary")
}

/// Rounds twice, as the `tokenizers` crate does in Rust and in Python: a score's last bit can decide between two paths.
pub(super) fn plain_decimal(number: &str) -> Option<f64> {
    let (sign, digits) = number.strip_prefix('-').map_or((1.0, number), |digits| (-1.0, digits));
    if digits.len() > MAX_DIGITS {
        return None;
    }
    let (mut whole, mut divisor, mut step) = (0u64, 1u64, 1);
    for digit in digits.bytes() {
        match digit {
            b'0'..=b'9' => (whole, divisor) = (10 * whole + u64::from(digit - b'0'), divisor * step),
            b'.' => step = 10,
            _ => return None,
        }
    }
    Some(sign * (whole as f64 / divisor as f64))
}
