//! What a run's bundle says about itself.

use claimsift_core::bundle::{About, Calibration, Label, Manifest, Thresholds, label_key};

use crate::pretrained::Pretrained;
use crate::train::checkpoint::Plan;

/// With neutral values for all that is fitted on the validation texts.
pub fn untuned(Plan { recipe, data, .. }: &Plan, trained: &Pretrained) -> Manifest {
    let label = |name: &String| {
        let wording = recipe.labels.iter().find(|(key, _)| label_key(key) == label_key(name));
        let wording = wording.map(|(_, wording)| wording.clone()).unwrap_or_default();
        let display = if wording.display.is_empty() { name.clone() } else { wording.display };
        Label { name: name.clone(), display, description: wording.description }
    };
    // A folder's full path would give away the trainer's user name with every copy of the bundle.
    let folder =
        Some(std::path::Path::new(&recipe.encoder.model)).filter(|path| path.is_absolute() || path.is_dir());
    let base_model =
        folder.and_then(|path| path.file_name()?.to_str()).unwrap_or(&recipe.encoder.model).to_owned();
    Manifest {
        about: if recipe.about.base_model.is_empty() {
            About { base_model, ..recipe.about.clone() }
        } else {
            recipe.about.clone()
        },
        labels: data.labels.iter().map(label).collect(),
        benign: data.benign,
        normaliser: recipe.text,
        template: trained.description.template.clone(),
        encoder: trained.description.config,
        calibration: Calibration {
            network: 1.0,
            ngrams: 0.0,
            bias: vec![0.0; data.labels.len()],
            prevalence: 0.5,
        },
        thresholds: Thresholds { label: None, flag: 0.5, review: 0.5 },
        tested_languages: Vec::new(),
        reads_context: data.train.iter().any(|example| example.context.is_some()),
    }
}
