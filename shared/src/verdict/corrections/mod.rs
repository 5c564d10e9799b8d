//! Learning from corrected texts at once, with no fine-tuning.
//!
//! A near copy of a corrected text takes its label. Other texts have their logits moved by the few corrections
//! that they resemble more than chance explains. The stance model keeps both from a text that says the opposite.

mod bearing;
mod correction;
mod index;
mod overlap;
mod side;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub(super) use bearing::{Bearing, Influence};
pub use correction::Correction;
use index::Index;
use overlap::{Overlap, has_every_word, lack_of_key_word};
pub(super) use side::Side;

use crate::bundle::{LabelId, Manifest};
use crate::matching::Matcher;
use crate::scoring::signature::Signature;
use crate::text::TextKey;
use crate::{Error, Reading, Result, parallel};

pub const MAX_CORRECTIONS: usize = 10_000;

/// The likeness below which a correction does not affect a text. The best chance likeness grows with the
/// number of corrections, so this rises by `REACH_GROWTH` for each tenfold beyond `FEW`.
const REACH: f32 = 0.1;
const REACH_GROWTH: f32 = 0.05;
const FEW: f32 = 100.0;
/// The most of its strength that a correction loses for a text that lacks one of its key words.
const KEY_WORD_LOSS: f32 = 0.75;
/// The lead, in logits, that a corrected text's label is fitted to have.
const LEAD: f32 = 8.5;
/// Bounds what two alike texts with different labels do to their neighbours.
const MAX_BOOST: f32 = 20.0;
const SWEEPS: usize = 12;
/// Of the corrections that differ from a text only in trailing hashtags, the latest so many are always found.
const MAX_TWINS: usize = 8;

#[derive(Default)]
pub struct Corrections {
    /// The latest first.
    examples: Vec<Example>,
    /// By the key with hashtags, and by the key without them.
    places: HashMap<TextKey, usize>,
    twins: HashMap<TextKey, Vec<usize>>,
    /// Those with a later correction of a copy, by their key as written. Each holds for its own text alone.
    superseded: HashMap<TextKey, Example>,
    index: Index,
    reach: f32,
    matcher: Option<Arc<Matcher>>,
}

pub(super) struct Example {
    correction: Correction,
    pub label: LabelId,
    is_benign: bool,
    reading: Reading,
    /// What it adds to the logit of its label, at full strength.
    boost: f32,
}

/// A correction that shares some wording with a text.
struct Neighbour {
    place: usize,
    overlap: Overlap,
    /// The share of the correction's boost that the text gets.
    strength: f32,
    /// Whether the text is about the correction's.
    is_about: bool,
    /// Whether the text is a near copy, if it takes the same side.
    may_be_copy: bool,
    /// Whether it may well say the opposite of the text.
    is_opposed: bool,
}

impl Corrections {
    pub fn check_count(count: usize) -> Result<()> {
        if count > MAX_CORRECTIONS {
            return Err(Error::Input(format!(
                "there are {count} corrections, and the limit is {MAX_CORRECTIONS}; train a model on them instead"
            )));
        }
        Ok(())
    }

    /// Learns from corrections and their texts' finished readings. Each holds for its text as written, unless that is
    /// corrected again. Of those for copies of one text, only the latest reaches any other post.
    /// Without a `matcher`, a correction flags or clears only its exact copies.
    pub fn fit(
        given: Vec<(Correction, Reading)>,
        model: &Manifest,
        matcher: Option<Arc<Matcher>>,
    ) -> Result<Self> {
        Self::check_count(given.len())?;
        let (mut examples, mut places) = (Vec::new(), HashMap::new());
        let mut twins: HashMap<TextKey, Vec<usize>> = HashMap::new();
        let (mut written, mut superseded) = (HashSet::new(), HashMap::new());
        for (mut correction, reading) in given.into_iter().rev() {
            let label = correction.check(&model.labels)?;
            correction.label.clone_from(&model.labels[label].name);
            let Signature { key, key_without_hashtags, key_as_written, .. } = reading.signature;
            if !written.insert(key_as_written) {
                continue;
            }
            let is_benign = label == model.benign;
            let example = Example { correction, label, is_benign, reading, boost: 0.0 };
            if let Entry::Vacant(place) = places.entry(key) {
                place.insert(examples.len());
                twins.entry(key_without_hashtags).or_default().push(examples.len());
                examples.push(example);
            } else {
                superseded.insert(key_as_written, example);
            }
        }
        let index = Index::new(&Vec::from_iter(examples.iter().map(|example| &example.reading.signature)));
        let reach = REACH + REACH_GROWTH * libm::log10f(examples.len() as f32 / FEW).max(0.0);
        let mut corrections = Self { examples, places, twins, superseded, index, reach, matcher };
        corrections.fit_boosts();
        Ok(corrections)
    }

    /// Gives each correction in turn the least boost that, with its neighbours', makes its label lead.
    fn fit_boosts(&mut self) {
        let neighbours = parallel::map(&self.examples, |example| {
            let mut neighbours = self.neighbours(&example.reading.signature);
            // The stance model is too slow for so many pairs, and here the labels tell which close texts disagree.
            neighbours.retain(|found| {
                self.examples[found.place].is_benign == example.is_benign || !found.overlap.restates()
            });
            share_out(neighbours)
        });
        for _ in 0..SWEEPS {
            for (place, neighbours) in neighbours.iter().enumerate() {
                let Example { label, reading, .. } = &self.examples[place];
                let mut logits = reading.most_suspect().logits.clone();
                self.add_boosts(&mut logits, neighbours);
                let own = logits.swap_remove(*label);
                let lead = own - logits.into_iter().fold(f32::MIN, f32::max);
                self.examples[place].boost = (LEAD - lead).clamp(0.0, MAX_BOOST);
            }
        }
    }

    fn add_boosts(&self, logits: &mut [f32], neighbours: &[Neighbour]) {
        for Neighbour { place, strength, .. } in neighbours {
            let Example { label, boost, .. } = self.examples[*place];
            logits[label] += strength * boost;
        }
    }

    /// The closest in wording first, and of equals the latest. A correction is not its own neighbour.
    fn neighbours(&self, text: &Signature) -> Vec<Neighbour> {
        let mut places = self.index.candidates(text);
        places.extend(self.twins.get(&text.key_without_hashtags).into_iter().flatten().take(MAX_TWINS));
        places.sort_unstable();
        places.dedup();
        places.retain(|&place| self.examples[place].reading.key() != text.key);
        let mut neighbours = Vec::from_iter(places.into_iter().map(|place| self.neighbour(text, place)));
        neighbours.sort_by(|a, b| b.overlap.cosine.total_cmp(&a.overlap.cosine));
        neighbours
    }

    fn neighbour(&self, text: &Signature, place: usize) -> Neighbour {
        let Example { is_benign, reading: Reading { signature: corrected, .. }, .. } = &self.examples[place];
        if corrected.key_without_hashtags == text.key_without_hashtags {
            let overlap = Overlap::WHOLE;
            return Neighbour {
                place,
                overlap,
                strength: 1.0,
                is_about: true,
                may_be_copy: true,
                is_opposed: false,
            };
        }
        let overlap = Overlap::new(text, corrected, &self.index);
        let beyond_reach = |likeness: f32| ((likeness.min(1.0) - self.reach) / (1.0 - self.reach)).max(0.0);
        let (strength, is_about) = match beyond_reach(overlap.discounted) {
            0.0 if !overlap.is_close() => (0.0, false),
            strength => match lack_of_key_word(text, corrected) {
                0.0 if overlap.is_close() => (strength.max(beyond_reach(overlap.cosine)), true),
                lack => (strength * (1.0 - KEY_WORD_LOSS * lack), false),
            },
        };
        // One word in place of another can turn a harmless text into a rumour.
        let may_be_copy = overlap.is_near_copy() && (!is_benign || has_every_word(text, corrected));
        // A harmless text that quotes another may be its debunk, in words that the stance model misses.
        let is_opposed = *is_benign && overlap.is_quoted_by_correction();
        Neighbour { place, overlap, strength, is_about, may_be_copy, is_opposed }
    }
}

/// The neighbours that move a text's score, with strengths that add up to 1 at most.
fn share_out(mut neighbours: Vec<Neighbour>) -> Vec<Neighbour> {
    neighbours.retain(|found| found.strength > 0.0 && !found.is_opposed);
    let total = neighbours.iter().map(|found| found.strength).sum::<f32>().max(1.0);
    neighbours.iter_mut().for_each(|found| found.strength /= total);
    neighbours
}
