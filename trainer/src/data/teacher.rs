//! Teachers' answers, which `distill` trains towards.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use claimsift_core::Classifier;
use claimsift_core::bundle::LabelId;
use claimsift_core::maths::softmax;
use claimsift_core::text::{Substance, TextKey};
use claimsift_core::verdict::choose_label;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::example::{Dataset, Example};
use super::splice::splices;
use crate::recipe::Recipe;
use crate::terminal;

/// The teachers whose answers for a text are averaged, by their places in [`Teachers::models`].
type Panel = BTreeSet<usize>;

pub struct Teachers {
    /// At least one, each with the name that the user gave it by.
    pub models: Vec<(String, Classifier)>,
    pub unlabelled: Vec<Unlabelled>,
}

/// A file of texts that only teachers label. Their own labels mean nothing.
pub struct Unlabelled {
    /// Without one, every teacher labels them.
    pub teacher: Option<usize>,
    pub examples: Vec<Example>,
}

impl Teachers {
    /// Adds the unlabelled and the spliced texts, and gives every training text a target.
    pub fn teach(&self, data: &mut Dataset, recipe: &Recipe, seed: u64) -> Result<()> {
        let places = self.models.iter().map(|(name, model)| {
            label_places(model, &data.labels).with_context(|| format!("cannot learn from {name}"))
        });
        let places = places.collect::<Result<Vec<_>>>()?;
        self.drop_taught_validation_texts(data)?;
        let (labelled, panels) = (data.train.len(), self.add_texts(data, recipe, seed));
        data.added = data.train.len() - labelled;

        let mut targets = vec![vec![0.0; data.labels.len()]; data.train.len()];
        for (teacher, ((name, model), places)) in self.models.iter().zip(places).enumerate() {
            let rows: Vec<_> = (0..panels.len()).filter(|&row| panels[row].contains(&teacher)).collect();
            terminal::tell(format!("{name} is reading {} texts", rows.len()));
            // A reading is far larger than its logits, so few are kept at a time.
            for rows in rows.chunks(4096) {
                let posts: Vec<_> = rows.iter().map(|&row| data.train[row].post()).collect();
                for (&row, reading) in rows.iter().zip(model.read(&posts)?) {
                    let answer =
                        softmax(&Vec::from_iter(places.iter().map(|&at| reading.most_suspect().logits[at])));
                    let size = panels[row].len() as f32;
                    targets[row].iter_mut().zip(answer).for_each(|(total, share)| *total += share / size);
                }
            }
        }
        let share = recipe.loss.teacher as f32;
        for (row, (example, mut target)) in data.train.iter_mut().zip(targets).enumerate() {
            if row < labelled {
                target.iter_mut().for_each(|probability| *probability *= share);
                target[example.label] += 1.0 - share;
            } else {
                example.label = choose_label(&target, data.benign, None);
            }
            example.target = Some(target);
        }
        Ok(())
    }

    /// The teachers that were trained on a text.
    pub(super) fn trained_on(&self, example: &Example) -> Panel {
        (0..self.models.len()).filter(|&at| self.models[at].1.has_seen(&example.text)).collect()
    }

    /// The student would inherit what a teacher was trained on, so those texts cannot judge it.
    fn drop_taught_validation_texts(&self, data: &mut Dataset) -> Result<()> {
        let count = data.validation.len();
        data.validation.retain(|example| self.trained_on(example).is_empty());
        if let seen @ 1.. = count - data.validation.len() {
            terminal::warn(format!("validation texts left out for being a teacher's training texts: {seen}"));
        }
        ensure!(
            (0..data.labels.len()).all(|label| data.validation.iter().any(|example| example.label == label)),
            "a teacher was trained on all validation texts of a label; use the teacher's files and --seed, or give --validation"
        );
        Ok(())
    }

    /// Appends to the training texts, and returns the panel of each, old and new.
    fn add_texts(&self, data: &mut Dataset, recipe: &Recipe, seed: u64) -> Vec<Panel> {
        let (random, all) = (&mut ChaCha8Rng::seed_from_u64(seed), Panel::from_iter(0..self.models.len()));
        let panel =
            |example| Some(self.trained_on(example)).filter(|own| !own.is_empty()).unwrap_or(all.clone());
        let mut panels: Vec<Panel> = data.train.iter().map(panel).collect();

        let mut known: HashSet<_> = data.train.iter().chain(&data.validation).map(Example::key).collect();
        // A feed may hold a validation text without its context.
        known.extend(data.validation.iter().map(|example| TextKey::of(&example.text)));
        let mut is_new = |example: &Example, key: TextKey| {
            recipe.text.normalise(&example.text).substance == Substance::Enough && known.insert(key)
        };
        let (mut added, mut places) = (Vec::<(Example, Panel)>::new(), HashMap::<_, usize>::new());
        for Unlabelled { teacher, examples } in &self.unlabelled {
            let mut examples =
                Vec::from_iter(examples.iter().filter(|text| !data.is_in_validation_group(text)));
            examples.shuffle(random);
            let (panel, before) =
                (teacher.map_or(all.clone(), |teacher| Panel::from([teacher])), added.len());
            for example in examples {
                let has_room = recipe.data.unlabelled == 0 || added.len() - before < recipe.data.unlabelled;
                let key = example.key();
                if let Some(&place) = places.get(&key) {
                    added[place].1.extend(&panel);
                } else if has_room && is_new(example, key) {
                    places.insert(key, added.len());
                    added.push((example.clone(), panel.clone()));
                }
            }
        }
        // Both halves of a splice come from one panel's texts, so that it stays within what they know.
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        panels
            .iter()
            .zip(&data.train)
            .for_each(|(panel, example)| groups.entry(panel).or_default().push(example));
        for (panel, examples) in groups {
            let texts: Vec<_> = examples.iter().map(|example| example.text.as_str()).collect();
            for (first, text) in splices(&texts, recipe.data.splices, random) {
                let example = Example { text, extra: None, ..examples[first].clone() };
                if example.post().check_length(0).is_ok() && is_new(&example, example.key()) {
                    added.push((example, panel.clone()));
                }
            }
        }
        for (example, panel) in added {
            data.train.push(example);
            panels.push(panel);
        }
        panels
    }
}

/// Where a teacher has each of the student's labels.
fn label_places(teacher: &Classifier, labels: &[String]) -> Result<Vec<LabelId>> {
    let model = teacher.manifest();
    let places = labels.iter().map(|name| model.label_id(name)).collect::<Result<Vec<_>, _>>()?;
    ensure!(places.len() == model.labels.len(), "the teacher has labels that the training files lack");
    Ok(places)
}
