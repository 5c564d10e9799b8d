//! A recipe's sampling, balancing and splitting.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use candle_core::Device;
use claimsift_core::text::Substance;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::split::hold_out;
use super::{Corpus, Dataset, Example, Sourced};
use crate::augment::{BackTranslator, Balanced, balance};
use crate::recipe::{Balance, Recipe};
use crate::terminal;

impl Corpus {
    /// `journal` is where back-translation keeps its progress.
    pub fn dataset(&self, recipe: &Recipe, seed: u64, device: &Device, journal: &Path) -> Result<Dataset> {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let settings = &recipe.data;
        let cleaned = |example: &Example| recipe.text.normalise(&example.text);
        let usable = |row: &&Sourced| match cleaned(&row.example).substance {
            Substance::Empty | Substance::LinkOnly => false,
            Substance::TooShort => !settings.drop_short,
            Substance::Enough => true,
        };
        let mut rows: Vec<&Sourced> = self.rows.par_iter().filter(usable).collect();
        if rows.len() < self.rows.len() {
            terminal::warn(format!(
                "rows left out for having too little text: {}",
                self.rows.len() - rows.len()
            ));
        }
        rows.shuffle(random);
        keep_first(&mut rows, settings.cap, |row| (row.file, row.example.label));
        if settings.balance == Balance::Downsample {
            let size = |label| rows.iter().filter(|row| row.example.label == label).count();
            let smallest = (0..self.labels.len()).map(size).min().unwrap_or(0);
            keep_first(&mut rows, smallest, |row| (0, row.example.label));
        }
        let mut chosen: Vec<(Example, &Sourced)> =
            rows.iter().map(|&row| (row.example.clone(), row)).collect();
        if settings.balance == Balance::TwiceSmallest {
            let translator = match &settings.translators[..] {
                [there, back] => Some(BackTranslator::load(there, back, device)?),
                _ => None,
            };
            let (texts, labels): (Vec<_>, Vec<_>) =
                rows.iter().map(|row| (&*row.example.text, row.example.label)).unzip();
            let example = |Balanced { source, translation }| {
                let (original, row): &(Example, &Sourced) = &chosen[source];
                (
                    Example {
                        text: translation.unwrap_or_else(|| original.text.clone()),
                        ..original.clone()
                    },
                    *row,
                )
            };
            chosen = balance(&texts, &labels, translator.as_ref(), seed, journal)?
                .into_iter()
                .map(example)
                .collect();
        }
        let mut background: Vec<&Sourced> = self.background.iter().filter(usable).collect();
        background.shuffle(random);
        keep_first(&mut background, settings.background, |_| (0, 0));
        chosen.extend(background.into_iter().map(|row| (row.example.clone(), row)));

        let text_key = |example: &Example| format!("text {}", cleaned(example).text.to_lowercase());
        let mut validation: Vec<Example> = self.validation.iter().map(|row| row.example.clone()).collect();
        let mut train = Vec::new();
        if validation.is_empty() {
            let strata: Vec<_> =
                chosen.iter().map(|(example, row)| row.file * self.labels.len() + example.label).collect();
            let keys: Vec<_> =
                chosen.iter().map(|(example, row)| vec![text_key(example), row.source.clone()]).collect();
            for ((example, _), held) in
                chosen.into_iter().zip(hold_out(&strata, &keys, settings.validation_share, random))
            {
                if held { &mut validation } else { &mut train }.push(example);
            }
        } else {
            let (held, count): (HashSet<_>, _) = (validation.iter().map(text_key).collect(), chosen.len());
            train.extend(
                chosen
                    .into_iter()
                    .map(|(example, _)| example)
                    .filter(|example| !held.contains(&text_key(example))),
            );
            if train.len() < count {
                terminal::warn(format!(
                    "training rows left out for being validation texts too: {}",
                    count - train.len()
                ));
            }
        }
        for (label, name) in self.labels.iter().enumerate() {
            let [learned, checked] =
                [&train, &validation].map(|side| side.iter().filter(|e| e.label == label).count());
            ensure!(
                learned > 0 && checked > 0,
                "the label {name:?} has too few distinct texts to split ({learned} for training, {checked} for \
                 validation); add texts, or merge it into another label with --label-map"
            );
        }
        Ok(Dataset {
            labels: self.labels.clone(),
            benign: self.benign,
            extra_classes: self.extras.len(),
            train,
            validation,
        })
    }
}

/// Keeps the first `limit` rows of each kind; a limit of 0 keeps all.
fn keep_first(rows: &mut Vec<&Sourced>, limit: usize, kind: impl Fn(&Sourced) -> (usize, usize)) {
    let mut counts = HashMap::new();
    rows.retain(|row| {
        limit == 0 || *counts.entry(kind(row)).and_modify(|count| *count += 1).or_insert(1) <= limit
    });
}
