//! How well texts are matched with checked claims.

use claimsift_core::{Decision, Match, Verdict};
use serde::Serialize;

use super::bootstrap::{Grouped, Resamples};
use super::{Alarm, Interval};
use crate::files::Group;

/// How many of the best claims mean average precision looks at.
pub const RANKS: usize = 5;

/// A text's verdict, with what its file knows about the text.
#[derive(Debug, Clone)]
pub struct Checked<'a> {
    pub text: &'a str,
    pub verdict: &'a Verdict,
    /// Whether its true label is other than the benign one, where it has one.
    pub is_suspect: Option<bool>,
    /// The distinct ids of the claims that it is about, where its file tells. Empty means that none is right.
    pub right_ids: Option<&'a [String]>,
    pub group: Option<&'a Group>,
}

impl Checked<'_> {
    pub fn is_right(&self, found: &Match) -> bool {
        self.right_ids.is_some_and(|ids| ids.iter().any(|id| id_key(id) == id_key(&found.id)))
    }
}

/// What ids are compared by. A data frame writes the id 12 as `12.0` once its column has an empty cell.
pub fn id_key(id: &str) -> &str {
    id.strip_suffix(".0").filter(|whole| whole.parse::<u64>().is_ok()).unwrap_or(id)
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
    /// `None` for a share of nothing.
    pub share: Option<f64>,
    pub interval: Option<Interval>,
}

impl Share {
    /// Each text gives its part of `count` and of `of`.
    fn of_parts<'a>(parts: impl Iterator<Item = Grouped<'a, (usize, usize)>>) -> Self {
        let parts = Vec::from_iter(parts);
        let (count, of) = parts.iter().fold((0, 0), |(count, of), (part, _)| (count + part.0, of + part.1));
        let (share, interval) = ratio(parts.iter().map(|&((a, b), group)| ((a as f64, b as f64), group)));
        Self { count, of, share, interval }
    }

    fn of_texts(texts: &[&Checked], holds: impl Fn(&Checked) -> bool) -> Self {
        Self::of_parts(texts.iter().map(|text| ((holds(text).into(), 1), text.group)))
    }
}

/// The sum of the first numbers over that of the second, and its interval.
fn ratio<'a>(parts: impl Iterator<Item = Grouped<'a, (f64, f64)>>) -> (Option<f64>, Option<Interval>) {
    let of_sums = |parts: &[(f64, f64)]| {
        let (above, below) = parts.iter().fold((0.0, 0.0), |sums, part| (sums.0 + part.0, sums.1 + part.1));
        (below > 0.0).then(|| above / below)
    };
    let parts = Vec::from_iter(parts);
    let whole = of_sums(&Vec::from_iter(parts.iter().map(|(part, _)| *part)));
    (whole, Resamples::draw(&parts, of_sums).interval_where_defined(|ratio| *ratio))
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ClaimScores {
    pub texts: usize,
    /// Those that got a claim.
    pub matched: Share,
    /// Those that a fact-check alone would flag.
    pub repeats_false_claim: Share,
    /// For any reason.
    pub flagged: Share,
    /// How well repeating a false claim finds the texts that are not benign, where they have labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_labels: Option<Alarm>,
    /// Where any text's right claims are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_ids: Option<IdScores>,
}

/// Matches and candidates against the ids that are known to be right.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct IdScores {
    /// Of the candidates, over the texts that have a right claim.
    pub map_at_5: Option<f64>,
    pub map_at_5_interval: Option<Interval>,
    /// Among the texts that have a right claim.
    pub first_match_right: Share,
    /// Among all matches, those of texts that should have none too.
    pub cited_right: Share,
    /// Among the texts that have no right claim.
    pub no_claim_matched: Share,
    pub no_claim_flagged: Share,
}

impl ClaimScores {
    pub fn new(texts: &[&Checked], prevalence: f64) -> Self {
        let answers = texts
            .iter()
            .map(|text| Some(((text.is_suspect?, text.verdict.repeats_false_claim()), text.group)));
        let with_ids = Vec::from_iter(texts.iter().copied().filter(|text| text.right_ids.is_some()));
        Self {
            texts: texts.len(),
            matched: Share::of_texts(texts, is_matched),
            repeats_false_claim: Share::of_texts(texts, |text| text.verdict.repeats_false_claim()),
            flagged: Share::of_texts(texts, is_flagged),
            against_labels: answers
                .collect::<Option<Vec<_>>>()
                .map(|all| Alarm::new(all.into_iter(), prevalence)),
            against_ids: (!with_ids.is_empty()).then(|| IdScores::new(&with_ids)),
        }
    }
}

impl IdScores {
    fn new(texts: &[&Checked]) -> Self {
        let (without_claim, with_claim): (Vec<&Checked>, Vec<&Checked>) =
            texts.iter().partition(|text| text.right_ids.unwrap_or_default().is_empty());
        let precisions = with_claim.iter().map(|text| {
            let ranked = text.verdict.candidates.iter().map(|found| found.id.as_str());
            ((average_precision(ranked, text.right_ids.unwrap_or_default()), 1.0), text.group)
        });
        let (map_at_5, map_at_5_interval) = ratio(precisions);
        let cited = texts.iter().map(|text| {
            let matches = &text.verdict.matches;
            ((matches.iter().filter(|found| text.is_right(found)).count(), matches.len()), text.group)
        });
        Self {
            map_at_5,
            map_at_5_interval,
            first_match_right: Share::of_texts(&with_claim, |text| {
                text.verdict.matches.first().is_some_and(|first| text.is_right(first))
            }),
            cited_right: Share::of_parts(cited),
            no_claim_matched: Share::of_texts(&without_claim, is_matched),
            no_claim_flagged: Share::of_texts(&without_claim, is_flagged),
        }
    }
}

fn is_matched(text: &Checked) -> bool {
    !text.verdict.matches.is_empty()
}

fn is_flagged(text: &Checked) -> bool {
    text.verdict.decision == Decision::Flag
}

/// The precision at each rank that brings a new right id, summed, over the most hits that there could be.
fn average_precision<'a>(ranked: impl Iterator<Item = &'a str>, right: &[String]) -> f64 {
    let (mut hits, mut sum) = (Vec::new(), 0.0);
    for (id, rank) in ranked.map(id_key).zip(1..=RANKS) {
        if right.iter().any(|right| id_key(right) == id) && !hits.contains(&id) {
            hits.push(id);
            sum += hits.len() as f64 / rank as f64;
        }
    }
    sum / right.len().min(RANKS) as f64
}

#[cfg(test)]
mod tests;
