//! Finds the corrections that share most with a text, in a time that hardly depends on how many there are.

use crate::scoring::signature::{Gram, Signature};
use crate::text::ngrams::BUCKETS;

/// Of the texts that have a 4-gram, only the first so many are found by it.
const MAX_POSTINGS: usize = 64;
const CANDIDATES: usize = 24;

/// For each 4-gram, the texts that have it.
#[derive(Default)]
pub(super) struct Index {
    /// Where each bucket's texts start in `postings`, and where the last one's end.
    starts: Vec<u32>,
    postings: Vec<u32>,
    /// What each text's shared weight is multiplied by, so that long texts do not crowd out the rest.
    scales: Vec<f32>,
}

impl Index {
    pub fn new(texts: &[&Signature]) -> Self {
        let mut starts = vec![0u32; BUCKETS + 1];
        // A reading from a caller may hold any number.
        let buckets = |text: usize| texts[text].grams.iter().map(|gram| gram.bucket as usize % BUCKETS);
        (0..texts.len()).flat_map(buckets).for_each(|bucket| starts[bucket] += 1);
        (1..=BUCKETS).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut postings = vec![0; starts[BUCKETS] as usize];
        for text in (0..texts.len()).rev() {
            for bucket in buckets(text) {
                starts[bucket] -= 1;
                postings[starts[bucket] as usize] = text as u32;
            }
        }
        Self {
            starts,
            postings,
            scales: texts.iter().map(|text| (text.weight + 1.0).sqrt().recip()).collect(),
        }
    }

    pub fn texts_with(&self, gram: Gram) -> &[u32] {
        let bucket = gram.bucket as usize % BUCKETS;
        &self.postings[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    /// The places of the texts most like `text`, in rising order.
    pub fn candidates(&self, text: &Signature) -> Vec<usize> {
        let (mut shared, mut found) = (vec![0.0f32; self.scales.len()], Vec::new());
        for &gram in text.grams.iter().filter(|gram| gram.weight() > 0.0) {
            for &other in self.texts_with(gram).iter().take(MAX_POSTINGS) {
                if shared[other as usize] == 0.0 {
                    found.push(other as usize);
                }
                shared[other as usize] += gram.weight();
            }
        }
        if found.len() > CANDIDATES {
            let score = |at: usize| shared[at] * self.scales[at];
            found.select_nth_unstable_by(CANDIDATES, |&a, &b| score(b).total_cmp(&score(a)).then(a.cmp(&b)));
            found.truncate(CANDIDATES);
        }
        found.sort_unstable();
        found
    }
}
