//! Turns normalised text into the sequences that the encoder reads.

use serde::{Deserialize, Serialize};
use tokenizers::EncodeOptions;

use super::subwords::Subwords;
use crate::model::Sequence;
use crate::{Error, Result};

/// The most that Unicode's compatibility forms lengthen a text by, and a word's marker.
const MAX_TOKENS_PER_BYTE: usize = 12;

/// The special tokens around a text, and between a text and its context.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Template {
    pub start: u32,
    pub end: u32,
    /// RoBERTa's style: the end token stands twice before the context.
    pub doubled_separator: bool,
    /// BERT's style: the context has a segment embedding of its own.
    pub second_segment: bool,
    /// The most tokens in one sequence, the special ones included.
    pub max_tokens: usize,
}

impl Template {
    /// Leaves room for the special tokens and some of both text and context.
    pub const MIN_TOKENS: usize = 16;
}

/// A stretch of a text that fits the encoder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Window<'a> {
    pub text: &'a str,
    pub sequence: Sequence,
}

enum Implementation {
    Own(Box<Subwords>),
    Crate(tokenizers::Tokenizer),
}

pub struct Tokeniser {
    inner: Implementation,
    template: Template,
}

impl Tokeniser {
    /// `json` is a `tokenizer.json` in the `tokenizers` crate's canonical form.
    pub fn new(json: &str, template: Template) -> Result<Self> {
        if let Some(own) = Subwords::read(json) {
            return Ok(Self { inner: Implementation::Own(own.into()), template });
        }
        super::vetting::check(json).map_err(|fault| Error::Bundle(format!("its tokeniser {fault}")))?;
        Ok(Self { inner: Implementation::Crate(tokenizers::from_json(json).map_err(failed)?), template })
    }

    pub fn template(&self) -> &Template {
        &self.template
    }

    /// The text's token ids, without special tokens and however many.
    pub fn ids(&self, text: &str) -> Result<Vec<u32>> {
        let ids = match &self.inner {
            Implementation::Own(tokeniser) => tokeniser.ids(text),
            Implementation::Crate(tokeniser) => ids_by_crate(tokeniser, text),
        }
        .map_err(failed)?;
        if ids.len() > MAX_TOKENS_PER_BYTE * text.len().max(1) {
            return Err(Error::Bundle("its tokeniser makes far too many tokens of a text".into()));
        }
        Ok(ids)
    }

    /// One sequence from as much of the text's start as fits. Training reads this.
    pub fn truncated(&self, text: &str, context: &str) -> Result<Sequence> {
        let (context, room) = self.context(context)?;
        let ids = self.ids(text)?;
        Ok(self.frame(&ids[..ids.len().min(room)], &context))
    }

    /// The whole text: one window if it fits, else overlapping ones from its start to its end.
    pub fn windows<'a>(&self, text: &'a str, context: &str) -> Result<Vec<Window<'a>>> {
        let (context, room) = self.context(context)?;
        let ids = self.ids(text)?;
        if ids.len() <= room {
            return Ok(vec![Window { text, sequence: self.frame(&ids, &context) }]);
        }
        let mut windows = Vec::new();
        // Half-size windows, since a short claim is lost in the mean of a full one.
        for text in self.stretches(text, room / 2)? {
            for part in self.ids(text)?.chunks(room) {
                windows.push(Window { text, sequence: self.frame(part, &context) });
            }
        }
        Ok(windows)
    }

    /// Runs of whole words of about `size` tokens, each overlapping the next by half.
    fn stretches<'a>(&self, text: &'a str, size: usize) -> Result<Vec<&'a str>> {
        // The byte offset at which each word starts, and the number of tokens before it.
        let mut marks = vec![(0, 0)];
        for word in text.split_inclusive(' ') {
            let (offset, tokens) = marks[marks.len() - 1];
            marks.push((offset + word.len(), tokens + self.ids(word.trim_end())?.len()));
        }
        let last = marks.len() - 1;
        let reach = |from: usize, tokens: usize| {
            (marks.partition_point(|mark| mark.1 <= marks[from].1 + tokens) - 1).max(from + 1)
        };
        let mut stretches = Vec::new();
        let mut from = 0;
        loop {
            let to = reach(from, size);
            stretches.push(text[marks[from].0..marks[to].0].trim_end());
            if to == last {
                return Ok(stretches);
            }
            from = reach(from, size / 2);
        }
    }

    /// The context's ids, cut to a third of the sequence, and the room that leaves for the text.
    fn context(&self, context: &str) -> Result<(Vec<u32>, usize)> {
        let room = self.template.max_tokens - 2;
        if context.is_empty() {
            return Ok((Vec::new(), room));
        }
        let mut ids = self.ids(context)?;
        ids.truncate(self.template.max_tokens / 3);
        let taken = ids.len() + 1 + usize::from(self.template.doubled_separator);
        Ok((ids, room - taken))
    }

    fn frame(&self, text: &[u32], context: &[u32]) -> Sequence {
        let Template { start, end, doubled_separator, second_segment, .. } = self.template;
        let mut ids = [&[start], text, &[end]].concat();
        let text_length = ids.len();
        if !context.is_empty() {
            ids.extend(doubled_separator.then_some(end));
            ids.extend(context);
            ids.push(end);
        }
        let segments = (0..ids.len()).map(|at| u8::from(second_segment && at >= text_length)).collect();
        Sequence { ids, segments }
    }
}

pub(super) fn ids_by_crate(tokeniser: &tokenizers::Tokenizer, text: &str) -> tokenizers::Result<Vec<u32>> {
    // A "[SEP]" that a user typed is text, and the file's own padding and truncation are not ours.
    let options =
        EncodeOptions::no_specials().with_encode_special_tokens(true).without_padding().without_truncation();
    Ok(tokeniser.encode(text, &options).wait()?.iter().flat_map(|encoding| encoding.ids()).copied().collect())
}

fn failed(error: tokenizers::Error) -> Error {
    Error::Tokeniser(error.to_string())
}
