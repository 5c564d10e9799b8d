//! How the bundle itself does, which is what a run says last.

use anyhow::Result;
use claimsift_core::bundle::Manifest;
use claimsift_core::{Classifier, Decision, Rules, Verdict};

use crate::data::Example;
use crate::metrics::{Confusion, Judged};
use crate::terminal;

/// A model that flags, or sends to review, more of the ordinary posts than this is unfit for a general feed.
const SAFE_FLAGGED: f64 = 0.01;
const SAFE_REVIEWED: f64 = 0.05;

pub(super) struct BundleScores<'a> {
    model: &'a Manifest,
    pub validation: Vec<Judged>,
    confusion: Confusion,
    /// For the built-in posts that were kept back.
    ordinary: Vec<Verdict>,
}

impl<'a> BundleScores<'a> {
    pub fn measure(classifier: &'a Classifier, validation: &[Example], ordinary: &[Example]) -> Result<Self> {
        let label = |examples: &[Example]| {
            classifier.label(
                &Vec::from_iter(examples.iter().map(Example::post)),
                &Rules::default().without_shortcut(),
            )
        };
        let judged = |(example, verdict): (&Example, _)| Judged {
            text: example.text.clone(),
            truth: example.label,
            verdict,
            group: example.group.clone(),
        };
        let validation: Vec<_> = validation.iter().zip(label(validation)?).map(judged).collect();
        let model = classifier.manifest();
        let pairs = validation.iter().map(|text| Ok((text.truth, model.label_id(&text.verdict.label)?)));
        let confusion = Confusion::new(model.labels.len(), pairs.collect::<Result<Vec<_>>>()?);
        Ok(Self { model, validation, confusion, ordinary: label(ordinary)? })
    }

    pub fn tell(&self) {
        let Self { confusion, ordinary, .. } = self;
        terminal::tell(format!(
            "the bundle on {} validation texts: accuracy {:.3}, F1 {:.3}, weighted F1 {:.3}",
            confusion.total(),
            confusion.accuracy(),
            confusion.headline(self.model.benign).f1,
            confusion.weighted().f1
        ));
        let [flagged, reviewed] = [Decision::Flag, Decision::Review].map(|decision| {
            ordinary.iter().filter(|verdict| verdict.decision == decision).count() as f64
                / ordinary.len() as f64
        });
        terminal::tell(format!(
            "the bundle on {} built-in harmless posts: {:.1}% flagged, {:.1}% sent to review",
            ordinary.len(),
            100.0 * flagged,
            100.0 * reviewed
        ));
        if flagged > SAFE_FLAGGED || reviewed > SAFE_REVIEWED {
            terminal::warn(
                "this model is unfit for posts on other subjects; see verdict.subject_test and --background in the manual",
            );
        }
    }
}
