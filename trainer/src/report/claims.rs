//! The part of a report that is about checked claims, and the report on texts that have no labels.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use claimsift_core::bundle::About;
use claimsift_core::matching::Claim;
use serde::Serialize;

use super::contents::{Breakdown, FORMAT_VERSION};
use super::facts::{Fact, as_map};
use super::tables::{Cell, Grid, group_name, percent};
use crate::energy::Energy;
use crate::metrics::{Checked, ClaimScores, Grouping, Share, id_key};

/// How many unlisted ids a warning names.
const IDS_SHOWN: usize = 5;

#[derive(Serialize)]
pub struct ClaimSection<'a> {
    /// How many claims were in force.
    pub(super) listed: usize,
    /// The right ids that no claim has.
    unlisted_ids: BTreeSet<&'a str>,
    #[serde(flatten)]
    pub(super) scores: ClaimScores,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) by: Option<Breakdown<'a, ClaimScores>>,
    #[serde(skip)]
    prevalence: f64,
    #[serde(skip)]
    pub(super) checked: &'a [Checked<'a>],
}

impl<'a> ClaimSection<'a> {
    pub fn new(list: &[Claim], checked: &'a [Checked<'a>], prevalence: f64) -> Self {
        let listed: HashSet<&str> = list.iter().map(|claim| id_key(&claim.id)).collect();
        let right_ids = checked.iter().filter_map(|text| text.right_ids).flatten().map(String::as_str);
        Self {
            listed: list.len(),
            unlisted_ids: right_ids.filter(|id| !listed.contains(id_key(id))).collect(),
            scores: ClaimScores::new(&Vec::from_iter(checked), prevalence),
            by: None,
            prevalence,
            checked,
        }
    }

    /// Also scores each group of texts that share a value. `values` has one for each text.
    pub fn break_down(&mut self, column: &'a str, values: impl Iterator<Item = &'a str>) {
        let mut members = BTreeMap::<&str, Vec<&Checked>>::new();
        values.zip(self.checked).for_each(|(value, text)| members.entry(value).or_default().push(text));
        let groups =
            members.into_iter().map(|(value, texts)| (value, ClaimScores::new(&texts, self.prevalence)));
        self.by = Some(Breakdown { column, groups: groups.collect() });
    }

    pub fn warning(&self) -> Option<String> {
        let shown = Vec::from_iter(self.unlisted_ids.iter().take(IDS_SHOWN).map(|id| format!("{id:?}")));
        (!shown.is_empty()).then(|| {
            format!(
                "{} of the right ids cannot be found in the list of claims, such as {}; they count as missed",
                self.unlisted_ids.len(),
                shown.join(", ")
            )
        })
    }

    /// The few figures that a reader looks for first.
    pub fn headlines(&self) -> Vec<(String, Cell)> {
        let mut figures = vec![("texts", self.scores.texts.into()), ("claims", self.listed.into())];
        match self.scores.against_ids.as_ref().filter(|by_id| by_id.map_at_5.is_some()) {
            Some(by_id) => figures.extend([
                ("MAP@5", Cell::score(by_id.map_at_5, by_id.map_at_5_interval)),
                (FIRST_RIGHT, share(&by_id.first_match_right)),
                (CITED_RIGHT, share(&by_id.cited_right)),
            ]),
            None => figures
                .extend([(MATCHED, share(&self.scores.matched)), (FLAGGED, share(&self.scores.flagged))]),
        }
        figures.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect()
    }

    pub fn table(&self) -> Grid {
        let ClaimScores { matched, repeats_false_claim, flagged, against_ids, .. } = &self.scores;
        let row =
            |(name, part): (&str, &Share)| vec![name.into(), part.count.into(), part.of.into(), share(part)];
        let mut rows =
            Vec::from([(MATCHED, matched), (REPEATS, repeats_false_claim), (FLAGGED, flagged)].map(row));
        if let Some(by_id) = against_ids {
            let map = Cell::score(by_id.map_at_5, by_id.map_at_5_interval);
            let ranked = by_id.first_match_right.of;
            rows.extend((ranked > 0).then(|| vec!["MAP@5".into(), "".into(), ranked.into(), map]));
            let shares = [
                (FIRST_RIGHT, &by_id.first_match_right),
                (CITED_RIGHT, &by_id.cited_right),
                ("no claim is right, yet got one", &by_id.no_claim_matched),
                ("no claim is right, yet flagged", &by_id.no_claim_flagged),
            ];
            rows.extend(shares.into_iter().filter(|(_, part)| part.of > 0).map(row));
        }
        Grid::new(&["fact-checks", "count", "of", "score"], rows)
    }

    pub fn group_table(&self) -> Option<Grid> {
        let (by, has_ids) = (self.by.as_ref()?, self.scores.against_ids.is_some());
        let mut header = vec![by.column, "texts", MATCHED, REPEATS, FLAGGED];
        header.extend(["MAP@5", FIRST_RIGHT].into_iter().filter(|_| has_ids));
        let rows = by.groups.iter().map(|(value, scores)| {
            let by_id = scores.against_ids.as_ref();
            let mut row = vec![
                group_name(value),
                scores.texts.into(),
                bare_share(scores.matched.share),
                share(&scores.repeats_false_claim),
                bare_share(scores.flagged.share),
                Cell::score(by_id.and_then(|by_id| by_id.map_at_5), None),
                bare_share(by_id.and_then(|by_id| by_id.first_match_right.share)),
            ];
            row.truncate(header.len());
            row
        });
        Some(Grid::new(&header, rows))
    }
}

const MATCHED: &str = "got a claim";
pub(super) const REPEATS: &str = "repeats a false claim";
const FLAGGED: &str = "flagged";
const FIRST_RIGHT: &str = "first match is right";
const CITED_RIGHT: &str = "cited claim is right";

fn share(part: &Share) -> Cell {
    let interval = part.interval.map(|[low, high]| format!("{:.1}–{}", low * 100.0, percent(high)));
    Cell { interval, ..bare_share(part.share) }
}

fn bare_share(share: Option<f64>) -> Cell {
    share.map_or("–".to_owned(), percent).into()
}

/// What can be said of texts without labels. Its JSON has those fields of a [`Report`](super::Report) that need none.
#[derive(Serialize)]
pub struct UnlabelledReport<'a> {
    format_version: u32,
    #[serde(skip)]
    pub(super) name: String,
    pub(super) model: &'a About,
    texts: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resampled: Option<Grouping>,
    pub claims: ClaimSection<'a>,
    pub energy: &'a Energy,
    #[serde(serialize_with = "as_map")]
    pub(super) facts: &'a [Fact],
}

impl<'a> UnlabelledReport<'a> {
    pub fn new(
        name: String,
        model: &'a About,
        claims: ClaimSection<'a>,
        energy: &'a Energy,
        facts: &'a [Fact],
    ) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            name,
            model,
            texts: claims.scores.texts,
            resampled: None,
            claims,
            energy,
            facts,
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        self.claims.warning().into_iter().chain(self.resampled.as_ref().and_then(Grouping::warning)).collect()
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }
}
