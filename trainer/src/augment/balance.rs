use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};
use claimsift_core::bundle::LabelId;
use claimsift_core::text::TextKey;
use indicatif::{ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::journal::Journal;
use super::translator::BackTranslator;
use crate::terminal::tell;

/// Texts between two writes of the journal. Fewer would leave too few sentences of each length to batch.
const CHUNK: usize = 256;

/// A row of the balanced data: an original, or a rewording of one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Balanced {
    /// The index of the original.
    pub source: usize,
    pub translation: Option<String>,
}

/// A class below the target, and its texts that have not been tried yet.
struct Gap {
    missing: usize,
    untried: Vec<usize>,
}

/// Brings each class to twice the size of the smallest, in the order of the originals.
///
/// A translation that repeats any other text is dropped and another text is tried, so a class stays
/// short once all of its texts have been. Without a translator no class is filled.
pub fn balance(
    texts: &[&str],
    labels: &[LabelId],
    translator: Option<&BackTranslator>,
    seed: u64,
    journal: &Path,
) -> Result<Vec<Balanced>> {
    let mut classes = BTreeMap::<LabelId, Vec<usize>>::new();
    labels.iter().enumerate().for_each(|(row, &label)| classes.entry(label).or_default().push(row));
    let target = 2 * classes.values().map(Vec::len).min().unwrap_or(0);
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut rows, mut gaps) = (Vec::new(), Vec::new());
    for mut members in classes.into_values() {
        members.shuffle(&mut random);
        members.truncate(target);
        rows.extend(members.iter().map(|&source| Balanced { source, translation: None }));
        gaps.push(Gap { missing: target - members.len(), untried: members });
    }
    if let Some(translator) = translator {
        let mut journal = Journal::open(journal, translator.fingerprint())
            .with_context(|| format!("cannot use the journal {}", journal.display()))?;
        rows.extend(fill(texts, gaps, translator, &mut journal)?);
    }
    rows.sort();
    Ok(rows)
}

fn fill(
    texts: &[&str],
    mut gaps: Vec<Gap>,
    translator: &BackTranslator,
    journal: &mut Journal,
) -> Result<Vec<Balanced>> {
    let mut known: HashSet<TextKey> = texts.iter().map(|text| TextKey::of(text)).collect();
    let mut added = Vec::new();
    loop {
        let next = |gap: &mut Gap| gap.untried.split_off(gap.untried.len().saturating_sub(gap.missing));
        let tried: Vec<Vec<usize>> = gaps.iter_mut().map(next).collect();
        let wanted: Vec<&str> = tried.iter().flatten().map(|&source| texts[source]).collect();
        if wanted.is_empty() {
            return Ok(added);
        }
        translate(wanted, translator, journal)?;
        for (gap, sources) in gaps.iter_mut().zip(tried) {
            for source in sources {
                if let Some(new) =
                    journal.get(texts[source]).flatten().filter(|new| known.insert(TextKey::of(new)))
                {
                    added.push(Balanced { source, translation: Some(new.to_owned()) });
                    gap.missing -= 1;
                }
            }
        }
    }
}

/// Sees that the journal has every text.
fn translate(mut texts: Vec<&str>, translator: &BackTranslator, journal: &mut Journal) -> Result<()> {
    texts.retain(|text| journal.get(text).is_none());
    let style = ProgressStyle::with_template("translating {wide_bar} {pos}/{len} texts, {eta} left")?;
    let bar = ProgressBar::new(texts.len() as u64).with_style(style);
    let mut done = 0;
    for chunk in texts.chunks(CHUNK) {
        let show = |share: f64| bar.set_position(done + (share * chunk.len() as f64) as u64);
        let translations = translator.round_trip(chunk, show)?;
        journal.record(chunk, translations).context("cannot write the journal of translations")?;
        done += chunk.len() as u64;
        if bar.is_hidden() {
            tell(format_args!("translated {done} of {} texts", texts.len()));
        }
    }
    bar.finish_and_clear();
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Default::default() })]

        #[test]
        fn without_a_translator_classes_are_only_sampled_down(labels in prop::collection::vec(0..4usize, 0..40), seed: u64) {
            let rows = balance(&vec!["text"; labels.len()], &labels, None, seed, Path::new("unused")).unwrap();
            let size = |label| labels.iter().filter(|&&own| own == label).count();
            for &label in &labels {
                let smallest = labels.iter().map(|&label| size(label)).min().unwrap();
                let kept = rows.iter().filter(|row| labels[row.source] == label).count();
                prop_assert_eq!(kept, size(label).min(2 * smallest));
            }
            prop_assert!(rows.is_sorted_by(|a, b| a.source < b.source));
            prop_assert!(rows.iter().all(|row| row.translation.is_none()));
        }
    }
}
