//! Checks a bundle's tokeniser settings before the `tokenizers` crate, which trusts them, sees them.
//!
//! Unchecked, one large id reserves gigabytes, chained replacements grow a text without bound, and
//! a damaged character map indexes past its end.

use std::borrow::Cow;
use std::fmt;

use base64::Engine;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

pub(super) const MAX_TOKENS: usize = 1 << 20;
/// ModernBERT's longest is 512 spaces, each spelt in two bytes.
pub(super) const MAX_TOKEN_BYTES: usize = 1024;
/// Unigram's trie takes hundreds of bytes for each of these.
pub(super) const MAX_VOCABULARY_BYTES: usize = 4 << 20;
const MAX_ADDED_TOKENS: usize = 4096;
const MAX_NORMALISERS: usize = 16;
/// How many times longer the normalisers together could make a text.
const MAX_GROWTH: usize = 256;
/// For each part that holds no vocabulary.
const MAX_SETTING_BYTES: usize = 4096;

/// Derived readers refuse a repeated key, so the tokeniser's parser cannot pick another value.
#[derive(Deserialize)]
struct Settings<'a> {
    #[serde(borrow)]
    model: Model<'a>,
    added_tokens: Option<Vec<AddedToken>>,
    normalizer: Option<Step>,
    pre_tokenizer: Option<&'a RawValue>,
    post_processor: Option<&'a RawValue>,
    decoder: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Model<'a> {
    vocab: Vocabulary,
    dropout: Option<f32>,
    #[serde(borrow)]
    continuing_subword_prefix: Option<Token<'a>>,
    #[serde(borrow)]
    end_of_word_suffix: Option<Token<'a>>,
}

#[derive(Deserialize)]
struct AddedToken {
    content: String,
}

#[derive(Deserialize)]
pub(super) struct Token<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// One normaliser, or a sequence of them.
#[derive(Deserialize)]
struct Step {
    #[serde(rename = "type")]
    kind: String,
    normalizers: Option<Vec<Step>>,
    pattern: Option<Pattern>,
    content: Option<String>,
    prepend: Option<String>,
    precompiled_charsmap: Option<String>,
}

#[derive(Deserialize)]
struct Pattern {
    #[serde(rename = "String")]
    literal: Option<String>,
}

pub(super) fn check(json: &str) -> Result<(), String> {
    let settings: Settings =
        serde_json::from_str(json).map_err(|error| format!("is unreadable ({error})"))?;
    let Model { vocab, dropout, continuing_subword_prefix, end_of_word_suffix } = settings.model;
    let added = settings.added_tokens.unwrap_or_default();
    let affixes = continuing_subword_prefix.iter().chain(&end_of_word_suffix).map(|affix| affix.0.len());
    let longest =
        affixes.chain(added.iter().map(|token| token.content.len())).fold(vocab.longest, usize::max);
    let parts = [settings.pre_tokenizer, settings.post_processor, settings.decoder];
    let (steps, growth) = settings.normalizer.map_or(Ok((0, 1)), |step| step.cost())?;
    let limits = [
        ("tokens", vocab.count.max(vocab.highest_id.saturating_add(1)), MAX_TOKENS),
        ("bytes in one token", longest, MAX_TOKEN_BYTES),
        ("bytes of vocabulary", vocab.bytes, MAX_VOCABULARY_BYTES),
        ("added tokens", added.len(), MAX_ADDED_TOKENS),
        (
            "bytes in one setting",
            parts.iter().flatten().map(|part| part.get().len()).max().unwrap_or(0),
            MAX_SETTING_BYTES,
        ),
        ("normalisers", steps, MAX_NORMALISERS),
        ("bytes of output for one of input", growth, MAX_GROWTH),
    ];
    if let Some((what, _, most)) = limits.iter().find(|(_, found, most)| found > most) {
        return Err(format!("has more than {most} {what}"));
    }
    if dropout.is_some_and(|dropout| dropout != 0.0) {
        return Err("has dropout, so its results would be random".into());
    }
    Ok(())
}

impl Step {
    /// The number of steps, and the most that they can multiply a text's length by.
    fn cost(&self) -> Result<(usize, usize), String> {
        let length = |text: &Option<String>| text.as_ref().map_or(0, String::len);
        let growth = match &*self.kind {
            "Sequence" => {
                return self.normalizers.iter().flatten().try_fold((0, 1usize), |(steps, growth), step| {
                    step.cost().map(|cost| (steps + cost.0, growth.saturating_mul(cost.1)))
                });
            }
            "Strip" | "StripAccents" | "Nmt" => 1,
            "Lowercase" | "ByteLevel" => 2,
            "BertNormalizer" | "NFC" | "NFD" => 3,
            "NFKC" | "NFKD" => 11,
            "Replace" => match self.pattern.as_ref().map_or(0, |pattern| length(&pattern.literal)) {
                0 => 1 + length(&self.content),
                replaced => length(&self.content).div_ceil(replaced),
            },
            "Prepend" => 1 + length(&self.prepend),
            "Precompiled" => (self.precompiled_charsmap.as_deref().and_then(longest_replacement))
                .ok_or("has a damaged character map")?,
            other => return Err(format!("has the unknown normaliser {other:?}")),
        };
        Ok((1, growth.max(1)))
    }
}

/// SentencePiece's character map is a double-array trie whose leaves point into a list of
/// NUL-separated replacements. `None` if any lookup could land outside either.
fn longest_replacement(encoded: &str) -> Option<usize> {
    let bytes = base64::prelude::BASE64_STANDARD.decode(encoded).ok()?;
    let (size, rest) = bytes.split_first_chunk()?;
    let (trie, replacements) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
    let (units, replacements) = (trie.as_chunks().0, str::from_utf8(replacements).ok()?);
    // A child's place is its parent's offset XOR a byte, which stays within a block of 256 units.
    if trie.is_empty() || !trie.len().is_multiple_of(4 * 256) {
        return None;
    }
    const IS_VALUE: usize = 1 << 31;
    const HAS_LEAF: usize = 1 << 8;
    let unit = |at: usize| units.get(at).map(|unit| u32::from_le_bytes(*unit) as usize);
    for at in 0..units.len() {
        let node = unit(at)?;
        if at == 0 || node & IS_VALUE == 0 {
            let leaf = unit(at ^ ((node >> 10) << ((node & (1 << 9)) >> 6)))?;
            if node & HAS_LEAF != 0 && !replacements.is_char_boundary(leaf & !IS_VALUE) {
                return None;
            }
        }
    }
    replacements.split('\0').map(str::len).max()
}

/// Measured as it is parsed: a map from token to id, or Unigram's list of tokens with scores.
#[derive(Default)]
struct Vocabulary {
    count: usize,
    bytes: usize,
    longest: usize,
    highest_id: usize,
}

impl Vocabulary {
    fn add(&mut self, Token(token): Token, id: usize) {
        self.count += 1;
        self.bytes += token.len();
        self.longest = self.longest.max(token.len());
        self.highest_id = self.highest_id.max(id);
    }
}

impl<'de> Deserialize<'de> for Vocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Vocabulary {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a vocabulary")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut tokens: A) -> Result<Self, A::Error> {
        while let Some((token, id)) = tokens.next_entry()? {
            self.add(token, id);
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut tokens: A) -> Result<Self, A::Error> {
        while let Some((token, IgnoredAny)) = tokens.next_element()? {
            self.add(token, self.count);
        }
        Ok(self)
    }
}
