//! Short hashes of a model's training texts, by which they are recognised without being held.

use xxhash_rust::xxh3::xxh3_64;

use crate::text::{Normalised, TextKey};

/// The version of the bundle format since which [`TextKey`]s are hashed.
const KEYED_VERSION: u32 = 2;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SeenTexts {
    /// Sorted.
    pub(super) hashes: Vec<u32>,
    /// The oldest bundle format that hashes as these were hashed.
    pub(super) format_version: u32,
}

impl SeenTexts {
    pub fn new(keys: impl IntoIterator<Item = TextKey>) -> Self {
        let mut hashes: Vec<u32> = keys.into_iter().map(|key| key.bits() as u32).collect();
        hashes.sort_unstable();
        hashes.dedup();
        Self { hashes, format_version: KEYED_VERSION }
    }

    pub(super) fn stored(hashes: Vec<u32>, file_version: u32) -> Self {
        Self { hashes, format_version: file_version.min(KEYED_VERSION) }
    }

    pub fn count(&self) -> usize {
        self.hashes.len()
    }

    /// About one in 100,000 other texts is mistaken for a seen one.
    pub fn contains(&self, text: &Normalised) -> bool {
        let hash = match self.format_version {
            // Without the texts, these hashes cannot be turned into keys.
            1 => xxh3_64(text.text.to_lowercase().as_bytes()),
            _ => text.key.bits(),
        };
        self.hashes.binary_search(&(hash as u32)).is_ok()
    }
}
