//! BERT's model: a word is cut from its start, each time after the longest token that fits.

use super::vocabulary::Vocabulary;
use crate::text::vetting::MAX_TOKEN_BYTES;

pub(super) struct WordPiece {
    vocabulary: Vocabulary,
    unknown_id: u32,
    /// What a token within a word is spelt with in front.
    prefix: String,
    max_characters: usize,
}

impl WordPiece {
    pub fn new(vocabulary: Vocabulary, unknown: &str, prefix: String, max_characters: usize) -> Option<Self> {
        let unknown_id = vocabulary.id(unknown)?;
        (prefix.len() <= MAX_TOKEN_BYTES).then_some(Self { vocabulary, unknown_id, prefix, max_characters })
    }

    pub fn add_ids(&self, word: &str, ids: &mut Vec<u32>) {
        let first = ids.len();
        if word.chars().count() > self.max_characters || self.add_known(word, ids).is_none() {
            ids.truncate(first);
            ids.push(self.unknown_id);
        }
    }

    /// `None` where no token fits.
    fn add_known(&self, mut rest: &str, ids: &mut Vec<u32>) -> Option<()> {
        let mut prefix = "";
        while !rest.is_empty() {
            let spelt = [prefix, &rest[..rest.floor_char_boundary(self.vocabulary.longest())]].concat();
            let (length, id) =
                self.vocabulary.starts_of(&spelt).last().filter(|found| found.0 > prefix.len())?;
            ids.push(id);
            (rest, prefix) = (&rest[length - prefix.len()..], &self.prefix);
        }
        Some(())
    }
}
