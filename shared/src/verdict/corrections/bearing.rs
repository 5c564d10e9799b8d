//! What the corrections have to say about one post.

use std::collections::HashSet;

use super::overlap::RELATED;
use super::{Correction, Corrections, Example, Neighbour, Side, share_out};
use crate::text::ngrams::{bare_words, fold_case};
use crate::{Reading, Result};

/// The stance model is asked about so many of the benign corrections related to a post, and as many of the others.
const ASKED: usize = 2;
/// The least cosine at which a post that restates a rumour and disputes it is surely about that rumour.
const DENIED: f32 = 0.4;

pub(in crate::verdict) enum Bearing<'a> {
    /// The post is the corrected text, or nearly that and on its side.
    Copy(&'a Example),
    /// It restates a correction that is not benign, and disputes it.
    Denial {
        rumour: &'a Example,
        /// Whether it adds nothing but hashtags, one of them of several words.
        is_by_slogan: bool,
    },
    Similar(Influence<'a>),
}

pub(in crate::verdict) struct Influence<'a> {
    /// To add to the post's logits.
    pub shift: Vec<f32>,
    nearest: &'a Example,
    pub is_about_nearest: bool,
    /// Whether the nearest correction is not benign, and on the post's subject.
    pub is_beside_a_rumour: bool,
    /// Whether the post disputes the closest correction that is not benign.
    pub disputes_a_rumour: bool,
    /// The corrections that do most to raise the post's score, and to lower it.
    pub raised_by: Option<&'a Example>,
    pub lowered_by: Option<&'a Example>,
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

impl Corrections {
    /// False only where they would have no bearing, whatever the encoder made of the post.
    pub(crate) fn may_bear(&self, post: &Reading) -> bool {
        let is_felt =
            |found: &Neighbour| found.strength > 0.0 || found.is_opposed || found.overlap.is_related();
        !self.examples.is_empty()
            && (self.superseded.contains_key(&post.signature.key_as_written)
                || self.places.contains_key(&post.key())
                || self.neighbours(&post.signature).iter().any(is_felt))
    }

    pub(in crate::verdict) fn bearing(&self, post: &Reading) -> Result<Option<Bearing<'_>>> {
        if self.examples.is_empty() {
            return Ok(None);
        }
        if let Some(own) = self.superseded.get(&post.signature.key_as_written) {
            return Ok(Some(Bearing::Copy(own)));
        }
        if let Some(&place) = self.places.get(&post.key()) {
            return Ok(Some(Bearing::Copy(&self.examples[place])));
        }
        let mut neighbours = self.neighbours(&post.signature);
        // The answers so far: for corrections that are not benign, and for those that are.
        let mut sides: [Vec<Side>; 2] = Default::default();
        for found in neighbours.iter_mut().filter(|found| found.overlap.is_related() && !found.is_opposed) {
            let example = &self.examples[found.place];
            let sides = &mut sides[usize::from(example.is_benign)];
            if sides.len() < ASKED {
                sides.push(self.side(post, example)?);
                if found.may_be_copy && sides.last() == Some(&Side::Same) {
                    return Ok(Some(Bearing::Copy(example)));
                }
            }
            // One that was not asked about goes with the last of its kind that was.
            found.is_opposed = sides.last() == Some(&Side::Opposite);
        }
        let is_rumour = |found: &&Neighbour| !self.examples[found.place].is_benign;
        let disputed = neighbours.iter().find(is_rumour).filter(|found| found.is_opposed);
        if let Some(Neighbour { place, overlap, .. }) = disputed {
            let rumour = &self.examples[*place];
            // A post that adds no word is the plain statement which the rumour denies.
            if neighbours.iter().all(|other| other.is_opposed || other.overlap.cosine <= overlap.cosine)
                && overlap.restates()
                && overlap.cosine >= DENIED
                && adds_a_word(post, &rumour.reading)
            {
                let [own, other] = [&post.signature, &rumour.reading.signature];
                let is_by_slogan = own.key_without_hashtags == other.key_without_hashtags
                    && own.compound_hashtags > other.compound_hashtags;
                return Ok(Some(Bearing::Denial { rumour, is_by_slogan }));
            }
        }
        let disputed = disputed.map(|found| &self.examples[found.place]);
        Ok(self.influence(post, share_out(neighbours), disputed).map(Bearing::Similar))
    }

    fn influence<'a>(
        &'a self,
        post: &Reading,
        mut felt: Vec<Neighbour>,
        disputed: Option<&'a Example>,
    ) -> Option<Influence<'a>> {
        let mut shift = vec![0.0; post.most_suspect().logits.len()];
        self.add_boosts(&mut shift, &felt);
        felt.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        let strongest_first = || felt.iter().map(|found| &self.examples[found.place]);
        let nearest = strongest_first().next().or(disputed)?;
        Some(Influence {
            shift,
            nearest,
            is_about_nearest: felt.first().is_some_and(|found| found.is_about),
            is_beside_a_rumour: !nearest.is_benign
                && felt.first().is_some_and(|found| found.overlap.cosine >= RELATED),
            disputes_a_rumour: disputed.is_some(),
            raised_by: strongest_first().find(|example| !example.is_benign),
            lowered_by: strongest_first().find(|example| example.is_benign),
        })
    }
}

fn adds_a_word(post: &Reading, corrected: &Reading) -> bool {
    let [post, corrected] = [post, corrected].map(|text| fold_case(&text.query.wording.whole()));
    let known: HashSet<&str> = bare_words(&corrected).collect();
    bare_words(&post).any(|word| !known.contains(word))
}
