//! A teacher's answers, which `distill` trains towards.

use anyhow::{Result, ensure};
use claimsift_core::Classifier;
use claimsift_core::backend::reference::softmax;
use claimsift_core::text::{Normaliser, Substance};
use claimsift_core::verdict::choose_label;

use super::{Dataset, Example};
use crate::terminal;

pub struct Teacher {
    pub classifier: Classifier,
    /// Texts that only the teacher labels. Their own labels mean nothing.
    pub unlabelled: Vec<Example>,
}

impl Teacher {
    /// Adds the unlabelled texts, and gives every training text a target. `share` is the teacher's
    /// part in the target of a text that has a label.
    pub fn teach(&self, data: &mut Dataset, normaliser: &Normaliser, share: f32) -> Result<()> {
        let model = self.classifier.manifest();
        let places = data.labels.iter().map(|name| model.label_id(name)).collect::<Result<Vec<_>, _>>()?;
        ensure!(places.len() == model.labels.len(), "the teacher has labels that the training files lack");

        // The student would inherit these answers, so they cannot judge it.
        let (seen, unseen): (Vec<_>, Vec<_>) =
            data.validation.drain(..).partition(|e| self.classifier.has_seen(&e.text));
        if !seen.is_empty() {
            terminal::warn(format!(
                "validation texts left out for being the teacher's training texts: {}",
                seen.len()
            ));
        }
        data.validation = unseen;
        ensure!(
            (0..places.len()).all(|label| data.validation.iter().any(|example| example.label == label)),
            "the teacher was trained on all validation texts of a label; use the teacher's files and --seed, or give --validation"
        );

        let mut known: std::collections::HashSet<_> =
            data.train.iter().chain(&data.validation).map(Example::key).collect();
        let is_new = |e: &&Example| {
            normaliser.normalise(&e.text).substance == Substance::Enough && known.insert(e.key())
        };
        let labelled = data.train.len();
        data.train.extend(self.unlabelled.iter().filter(is_new).cloned());

        terminal::tell(format!("the teacher is reading {} texts", data.train.len()));
        let readings = self.classifier.read(&data.train.iter().map(Example::post).collect::<Vec<_>>())?;
        for (index, (example, reading)) in data.train.iter_mut().zip(readings).enumerate() {
            let mut target = softmax(&places.iter().map(|&place| reading.logits[place]).collect::<Vec<_>>());
            if index < labelled {
                target.iter_mut().for_each(|probability| *probability *= share);
                target[example.label] += 1.0 - share;
            } else {
                example.label = choose_label(&target, data.benign, None);
            }
            example.target = Some(target);
        }
        Ok(())
    }
}
