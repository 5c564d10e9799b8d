//! Tells posts on the subjects that a model was trained on from all others, by their words.

use crate::text::ngrams::{NgramModel, buckets};

/// A linear model of the training texts against ordinary posts, with two cuts on its margin.
#[derive(Debug, Clone, PartialEq)]
pub struct SubjectTest {
    /// Of two labels, the training texts' being the second.
    pub ngrams: NgramModel,
    pub intercept: f32,
    /// A text with a smaller margin is on another subject.
    pub off_below: f32,
    /// A text with a smaller margin is not surely enough on a known subject to be flagged.
    pub sure_from: f32,
}

impl SubjectTest {
    /// Of a normalised text and its context, since either can name the subject.
    pub fn buckets(text: &str, context: &str) -> Vec<u32> {
        buckets(&format!("{text} {context}"))
    }

    /// The log-odds that a text is one of the training texts, and no ordinary post.
    pub fn margin(&self, buckets: &[u32]) -> f32 {
        self.ngrams.logits(buckets)[1] + self.intercept
    }
}
