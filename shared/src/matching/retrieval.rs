//! Finds the claims of a list that are most like a post.

use std::collections::HashSet;

use super::list::terms_of;
use super::terms::similarity;
use super::{ClaimList, Evidence, Query};
use crate::Result;
use crate::maths::largest;

/// These ranks give [`Evidence::crowd`]. The first few are left out, since lists often hold one claim several times.
const CROWD: std::ops::Range<usize> = 3..10;
/// The least similarity that a rank counts for, and what it counts for where the list is too short to fill it.
const CROWD_FLOOR: f32 = 0.15;

/// A claim that retrieval offers for a post.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// Its place in the list.
    pub claim: usize,
    /// The stretch of the post that is most like it, normalised.
    pub passage: String,
    pub evidence: Evidence,
}

/// The candidates of all a post's passages, in the gate's order.
pub(super) struct Retrieved {
    /// Each with its rank for its passage.
    ranked: Vec<(usize, Candidate)>,
    pub passages: usize,
}

impl Retrieved {
    /// Those among the first `count` of their passage, each claim once.
    pub fn best(&self, count: usize) -> impl Iterator<Item = &Candidate> {
        let mut seen = HashSet::new();
        let best = self.ranked.iter().filter(move |(rank, found)| *rank < count && seen.insert(found.claim));
        best.map(|(_, candidate)| candidate)
    }
}

impl ClaimList {
    /// The `count` claims most like each passage, each claim once, in the gate's order. Also the number of passages.
    pub fn retrieve(&self, query: &Query, count: usize) -> Result<(Vec<Candidate>, usize)> {
        let retrieved = self.rank(query, count)?;
        Ok((retrieved.best(count).cloned().collect(), retrieved.passages))
    }

    /// Of a normalised text with this unit vector, to any claim.
    pub(crate) fn highest_similarity(&self, vector: Vec<f32>, text: &str) -> f32 {
        let (meanings, wordings) =
            (self.vectors.cosines(&[vector]).remove(0), self.terms.cosines(&self.matcher.terms(text)));
        meanings
            .into_iter()
            .zip(wordings)
            .map(|(meaning, wording)| similarity(meaning, wording))
            .fold(f32::MIN, f32::max)
    }

    pub(super) fn rank(&self, query: &Query, count: usize) -> Result<Retrieved> {
        let (passages, mut ranked) = (self.matcher.passages_of(query)?, Vec::new());
        for passage in passages.iter() {
            let text = query.text_of(passage);
            let terms = self.matcher.terms(&text);
            let (meanings, wordings) =
                (self.vectors.cosines(&[passage.vector()]).remove(0), self.terms.cosines(&terms));
            let similarities =
                meanings.iter().zip(&wordings).map(|(&meaning, &wording)| similarity(meaning, wording));
            let best = largest(similarities, count.max(CROWD.end));
            let at_rank = |rank: usize| {
                best.get(rank).map_or(CROWD_FLOOR, |(_, similarity)| similarity.max(CROWD_FLOOR))
            };
            let crowd = CROWD.map(at_rank).sum::<f32>() / CROWD.len() as f32;
            ranked.extend(best.iter().take(count).enumerate().map(|(rank, &(claim, similarity))| {
                let claim_terms = terms_of(&self.matcher, &self.claims[claim]);
                let evidence = Evidence {
                    meaning: meanings[claim],
                    wording: wordings[claim],
                    of_claim: claim_terms.share_in(&terms),
                    of_post: terms.share_in(&claim_terms),
                    behind: best[0].1 - similarity,
                    crowd,
                    post_length: terms.length,
                    claim_length: claim_terms.length,
                };
                (rank, Candidate { claim, passage: text.clone(), evidence })
            }));
        }
        let odds = |candidate: &Candidate| self.matcher.verifier().gate_odds(&candidate.evidence);
        ranked.sort_by(|(_, a), (_, b)| odds(b).total_cmp(&odds(a)));
        Ok(Retrieved { ranked, passages: passages.len().max(1) })
    }
}
