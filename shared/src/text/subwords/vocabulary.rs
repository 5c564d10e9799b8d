//! A hash table of tokens, which finds all that a text starts with in one walk along it.

use crate::text::vetting::{MAX_TOKEN_BYTES, MAX_TOKENS, MAX_VOCABULARY_BYTES};

/// Chance puts about ten tokens in the fullest bucket. Only a file that was made to slow lookups puts in more than this.
const MAX_IN_BUCKET: u8 = 24;
const NO_ENTRY: u32 = u32::MAX;

/// FNV-1a, since the hash of a longer text goes on from that of its start.
#[derive(Clone, Copy, PartialEq)]
struct Hash(u32);

impl Hash {
    const EMPTY: Self = Self(0x811c_9dc5);

    fn and(self, byte: u8) -> Self {
        Self((self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }

    fn of(token: &str) -> Self {
        token.bytes().fold(Self::EMPTY, Self::and)
    }

    /// `buckets` is a power of two.
    fn bucket(self, buckets: usize) -> usize {
        (self.0 ^ self.0 >> 15) as usize & (buckets - 1)
    }
}

struct Entry {
    hash: Hash,
    /// The entry that came into the same bucket before it.
    earlier: u32,
    spelling: std::ops::Range<u32>,
    id: u32,
}

#[derive(Default)]
pub(super) struct Tokens {
    spellings: Vec<u8>,
    entries: Vec<Entry>,
    longest: usize,
}

impl Tokens {
    /// `None` past a limit.
    pub fn add(&mut self, token: &str, id: u32) -> Option<()> {
        let (start, end) = (self.spellings.len(), self.spellings.len() + token.len());
        let count = self.entries.len().max(id as usize);
        if count >= MAX_TOKENS || token.len() > MAX_TOKEN_BYTES || end > MAX_VOCABULARY_BYTES {
            return None;
        }
        self.spellings.extend_from_slice(token.as_bytes());
        self.entries.push(Entry {
            hash: Hash::of(token),
            earlier: NO_ENTRY,
            spelling: start as u32..end as u32,
            id,
        });
        self.longest = self.longest.max(token.len());
        Some(())
    }
}

/// Of two tokens with one spelling, the later counts.
pub(super) struct Vocabulary {
    tokens: Tokens,
    /// The last entry of each bucket.
    latest: Vec<u32>,
}

impl Vocabulary {
    /// `None` if a bucket is too full.
    pub fn new(mut tokens: Tokens) -> Option<Self> {
        let buckets = (2 * tokens.entries.len()).next_power_of_two();
        let (mut latest, mut counts) = (vec![NO_ENTRY; buckets], vec![0u8; buckets]);
        for (place, entry) in tokens.entries.iter_mut().enumerate() {
            let bucket = entry.hash.bucket(buckets);
            entry.earlier = std::mem::replace(&mut latest[bucket], place as u32);
            counts[bucket] += 1;
            if counts[bucket] > MAX_IN_BUCKET {
                return None;
            }
        }
        Some(Self { tokens, latest })
    }

    /// In bytes.
    pub fn longest(&self) -> usize {
        self.tokens.longest
    }

    pub fn id(&self, token: &str) -> Option<u32> {
        self.find(token.as_bytes(), Hash::of(token))
    }

    /// The length and the id of each token that `text` starts with, shortest first.
    pub fn starts_of(&self, text: &str) -> impl Iterator<Item = (usize, u32)> {
        let mut hash = Hash::EMPTY;
        (1..).zip(text.bytes().take(self.longest())).filter_map(move |(length, byte)| {
            hash = hash.and(byte);
            Some((length, self.find(text.get(..length)?.as_bytes(), hash)?))
        })
    }

    fn find(&self, token: &[u8], hash: Hash) -> Option<u32> {
        let Tokens { spellings, entries, .. } = &self.tokens;
        let mut place = self.latest[hash.bucket(self.latest.len())];
        loop {
            let entry = entries.get(place as usize)?;
            if entry.hash == hash
                && &spellings[entry.spelling.start as usize..entry.spelling.end as usize] == token
            {
                return Some(entry.id);
            }
            place = entry.earlier;
        }
    }
}
