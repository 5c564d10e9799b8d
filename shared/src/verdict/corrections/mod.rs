//! Learning from corrected texts at once, with no fine-tuning.
//!
//! A near copy of a corrected text takes its label. Other texts have their logits moved by the few corrections
//! that they resemble more than chance explains.

mod correction;
mod index;
mod overlap;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

pub use correction::Correction;
use index::Index;
use overlap::{Overlap, has_every_word, lack_of_key_word};

use crate::bundle::{LabelId, Manifest};
use crate::scoring::signature::Signature;
use crate::text::TextKey;
use crate::{Error, Reading, Result, parallel};

pub const MAX_CORRECTIONS: usize = 10_000;

/// The likeness below which a correction does not affect a text. The best chance likeness grows with the
/// number of corrections, so this rises by `REACH_GROWTH` for each tenfold beyond `FEW`.
const REACH: f32 = 0.1;
const REACH_GROWTH: f32 = 0.05;
const FEW: f32 = 100.0;
/// From this cosine two texts are on one subject, so if they differ in a denial they likely disagree.
const RELATED: f32 = 0.3;
/// The least cosine at which a restatement with a denial is surely of that rumour.
const DENIED: f32 = 0.4;
/// The most of its strength that a correction loses for a text that lacks one of its key words.
const KEY_WORD_LOSS: f32 = 0.75;
/// The lead, in logits, that a corrected text's label is fitted to have.
const LEAD: f32 = 8.5;
/// Bounds what two alike texts with different labels do to their neighbours.
const MAX_BOOST: f32 = 20.0;
const SWEEPS: usize = 12;

#[derive(Default)]
pub struct Corrections {
    /// The latest first.
    examples: Vec<Example>,
    places: HashMap<TextKey, usize>,
    index: Index,
    reach: f32,
}

pub(super) struct Example {
    correction: Correction,
    pub label: LabelId,
    is_benign: bool,
    reading: Reading,
    /// What it adds to the logit of its label, at full strength.
    boost: f32,
}

/// What the corrections have to say about a text.
pub(super) enum Bearing<'a> {
    Copy(&'a Example),
    /// It restates a correction that is not benign, and adds a denial. A bare one adds nothing else.
    Denial {
        rumour: &'a Example,
        is_bare: bool,
    },
    Similar(Influence<'a>),
}

pub(super) struct Influence<'a> {
    /// To add to the text's logits.
    pub shift: Vec<f32>,
    nearest: &'a Example,
    pub is_about_nearest: bool,
    /// Whether the nearest correction is not benign, and on the text's subject.
    pub is_beside_a_rumour: bool,
    /// Whether the text adds a word of denial to the nearest correction, which is not benign.
    pub may_be_disputed: bool,
}

impl Bearing<'_> {
    /// A note and a link speak of their own text, so a text that only resembles it does not get them.
    pub fn cited(&self) -> Correction {
        match self {
            Self::Similar(Influence { nearest, is_about_nearest: false, .. }) => {
                Correction { note: None, link: None, ..nearest.correction.clone() }
            }
            Self::Copy(example)
            | Self::Denial { rumour: example, .. }
            | Self::Similar(Influence { nearest: example, .. }) => example.correction.clone(),
        }
    }
}

/// A correction that shares some wording with a text.
struct Neighbour {
    place: usize,
    overlap: Overlap,
    /// The share of the correction's boost that the text gets. Those of one text add up to 1 at most.
    strength: f32,
    /// Whether the text is about the correction's.
    is_about: bool,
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

    /// Learns from corrections and their texts' readings. Of two for the same text, the later holds.
    pub fn fit(given: Vec<(Correction, Reading)>, model: &Manifest) -> Result<Self> {
        Self::check_count(given.len())?;
        let (mut examples, mut places) = (Vec::new(), HashMap::new());
        for (mut correction, reading) in given.into_iter().rev() {
            let label = correction.check(&model.labels)?;
            correction.label.clone_from(&model.labels[label].name);
            if let Entry::Vacant(place) = places.entry(reading.signature.key) {
                place.insert(examples.len());
                examples.push(Example {
                    correction,
                    label,
                    is_benign: label == model.benign,
                    reading,
                    boost: 0.0,
                });
            }
        }
        let index = Index::new(&Vec::from_iter(examples.iter().map(|example| &example.reading.signature)));
        let reach = REACH + REACH_GROWTH * libm::log10f(examples.len() as f32 / FEW).max(0.0);
        let mut corrections = Self { examples, places, index, reach };
        corrections.fit_boosts();
        Ok(corrections)
    }

    /// Gives each correction in turn the least boost that, with its neighbours', makes its label lead.
    fn fit_boosts(&mut self) {
        let neighbours = parallel::map(&self.examples, |example| {
            let found = self.neighbours(&example.reading.signature);
            Vec::from_iter(found.into_iter().filter(|neighbour| neighbour.strength > 0.0))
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
        let neighbour = |place: usize| {
            let example = &self.examples[place];
            let overlap = Overlap::new(text, &example.reading.signature, &self.index);
            let differs_in_denial = overlap.adds_denial || overlap.drops_denial;
            // A harmless text that quotes another may be its debunk, in words that no list of denials has.
            let is_opposed = (differs_in_denial && (overlap.cosine >= RELATED || overlap.restates()))
                || (example.is_benign && overlap.is_quoted_by_correction());
            let beyond_reach =
                |likeness: f32| ((likeness.min(1.0) - self.reach) / (1.0 - self.reach)).max(0.0);
            let (strength, is_about) = match beyond_reach(overlap.discounted) {
                _ if is_opposed => (0.0, false),
                0.0 if !overlap.is_close() => (0.0, false),
                strength => match lack_of_key_word(text, &example.reading.signature) {
                    0.0 if overlap.is_close() => (strength.max(beyond_reach(overlap.cosine)), true),
                    lack => (strength * (1.0 - KEY_WORD_LOSS * lack), false),
                },
            };
            Neighbour { place, overlap, strength, is_about, is_opposed }
        };
        let is_other = |place: &usize| self.examples[*place].reading.signature.key != text.key;
        let mut neighbours: Vec<_> =
            self.index.candidates(text).into_iter().filter(is_other).map(neighbour).collect();
        let total = neighbours.iter().map(|neighbour| neighbour.strength).sum::<f32>().max(1.0);
        neighbours.iter_mut().for_each(|neighbour| neighbour.strength /= total);
        neighbours.sort_by(|a, b| b.overlap.cosine.total_cmp(&a.overlap.cosine));
        neighbours
    }

    pub(super) fn bearing(&self, reading: &Reading) -> Option<Bearing<'_>> {
        if self.examples.is_empty() {
            return None;
        }
        if let Some(&place) = self.places.get(&reading.signature.key) {
            return Some(Bearing::Copy(&self.examples[place]));
        }
        let neighbours = self.neighbours(&reading.signature);
        let is_copy = |found: &&Neighbour| {
            let Example { is_benign, reading: corrected, .. } = &self.examples[found.place];
            // One word in place of another can turn a harmless text into a rumour.
            !found.is_opposed
                && found.overlap.is_near_copy()
                && (!is_benign || has_every_word(&reading.signature, &corrected.signature))
        };
        if let Some(copy) = neighbours.iter().find(is_copy) {
            return Some(Bearing::Copy(&self.examples[copy.place]));
        }
        let may_be_disputed =
            |found: &Neighbour| found.overlap.adds_denial && !self.examples[found.place].is_benign;
        let closest = neighbours.first()?;
        if may_be_disputed(closest) && closest.overlap.restates() && closest.overlap.cosine >= DENIED {
            let rumour = &self.examples[closest.place];
            let is_bare =
                rumour.reading.signature.key_without_denials == reading.signature.key_without_denials;
            return Some(Bearing::Denial { rumour, is_bare });
        }
        let felt = neighbours.iter().filter(|found| found.strength > 0.0);
        let nearest = felt.rev().max_by(|a, b| a.strength.total_cmp(&b.strength))?;
        let mut shift = vec![0.0; reading.most_suspect().logits.len()];
        self.add_boosts(&mut shift, &neighbours);
        Some(Bearing::Similar(Influence {
            shift,
            nearest: &self.examples[nearest.place],
            is_about_nearest: nearest.is_about,
            is_beside_a_rumour: nearest.overlap.cosine >= RELATED && !self.examples[nearest.place].is_benign,
            may_be_disputed: may_be_disputed(nearest),
        }))
    }
}
