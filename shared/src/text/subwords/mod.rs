//! Unigram and WordPiece tokenisers that load in a few milliseconds.
//!
//! The `tokenizers` crate parses a vocabulary into a tree and builds a trie of it, which would be most of the time
//! that a model takes to open. Here that crate only normalises a text and splits it into words, and the words are
//! looked up in one flat table. The ids are the same. Settings that are at all unusual are left to the crate whole.

mod settings;
mod unigram;
mod vocabulary;
mod wordpiece;

use tokenizers::piece_normalizers::{Metaspace, PrependScheme, WhitespaceMatch};
use tokenizers::pipeline::{PieceNormalizer, PreTokenize, PreTokenizerScratch, normalize_all};

use unigram::Unigram;
use wordpiece::WordPiece;

enum Model {
    Unigram(Unigram),
    WordPiece(WordPiece),
}

pub(super) struct Subwords {
    /// Has every setting but the vocabulary.
    splitter: tokenizers::Tokenizer,
    metaspace: Option<Metaspace>,
    model: Model,
}

impl Subwords {
    /// `None` for a tokeniser that is of another kind, faulty or past a limit.
    pub fn read(json: &str) -> Option<Self> {
        let (model, other_settings) = settings::read(json)?;
        super::vetting::check(&other_settings).ok()?;
        let splitter = tokenizers::from_json(&other_settings).ok()?;
        // Special tokens are never looked for in a text, but other added ones would have to be.
        if !splitter.get_added_vocabulary().get_added_tokens_decoder().all(|(_, token)| token.special) {
            return None;
        }
        let metaspace = match splitter.get_piece_normalizer() {
            None => None,
            Some(PieceNormalizer::Metaspace(metaspace)) => Some(metaspace.clone()),
            Some(_) => return None,
        };
        Some(Self { splitter, metaspace, model })
    }

    pub fn ids(&self, text: &str) -> tokenizers::Result<Vec<u32>> {
        let mut ids = Vec::new();
        if text.is_empty() {
            return Ok(ids);
        }
        let mut text = normalize_all(self.splitter.get_normalizers(), text)?;
        if text.is_empty() {
            return Ok(ids);
        }
        if let Some(metaspace) = &self.metaspace {
            text = mark_words(&text, metaspace).into();
        }
        let mut words = Vec::new();
        self.splitter.get_pre_tokenizer().pre_tokenize(
            &text,
            &mut PreTokenizerScratch::default(),
            &mut words,
        )?;
        for word in words.iter().map(|span| &text[span.range()]) {
            match &self.model {
                Model::Unigram(model) => model.add_ids(word, &mut ids),
                Model::WordPiece(model) => model.add_ids(word, &mut ids),
            }
        }
        Ok(ids)
    }
}

/// Writes SentencePiece's mark where each word starts, which the crate does only within its own pipeline.
fn mark_words(text: &str, metaspace: &Metaspace) -> String {
    let (mark, marks_first) = (metaspace.delimiter(), metaspace.prepend() != PrependScheme::Never);
    let mut marked = String::with_capacity(2 * text.len());
    if metaspace.whitespace_match() == WhitespaceMatch::OnlySpace {
        marked.extend((marks_first && !text.starts_with([' ', mark])).then_some(mark));
        marked.extend(text.chars().map(|c| if c == ' ' { mark } else { c }));
        return marked;
    }
    for (index, word) in text.split_whitespace().enumerate() {
        marked.extend(((marks_first || index > 0) && !word.starts_with(mark)).then_some(mark));
        marked.push_str(word);
    }
    marked
}

#[cfg(test)]
mod tests;
