//! How the bare network does beside its bundle.

use anyhow::Result;
use claimsift_core::bundle::LabelId;
use claimsift_core::maths::softmax;
use claimsift_core::text::{Normaliser, Tokeniser};
use claimsift_core::verdict::choose_label;
use claimsift_core::{Classifier, Rules};

use crate::data::{Example, OrdinaryPosts, sequences};
use crate::metrics::Confusion;
use crate::train::checkpoint::Plan;
use crate::train::network::Network;

pub struct Cost {
    pub validation_texts: usize,
    pub harmless_posts: usize,
    pub bundle: Outcome,
    /// The network on texts that our normaliser has cleaned, and on texts as they were written.
    pub on_cleaned: Outcome,
    pub on_raw: Outcome,
}

pub struct Outcome {
    pub accuracy: f64,
    pub f1: f64,
    /// The share of validation texts that get the bundle's label.
    pub agreement: f64,
    /// The share of built-in harmless posts that get a label other than the benign one.
    pub false_alarms: f64,
}

impl Cost {
    pub fn measure(
        plan: &Plan,
        tokeniser: &Tokeniser,
        network: &Network,
        bundle: &Classifier,
    ) -> Result<Self> {
        let Plan { recipe, data, .. } = plan;
        let (count, harmless) = (data.validation.len(), OrdinaryPosts::for_run(data).held_out);
        let texts = [&data.validation[..], &harmless].concat();
        let posts = Vec::from_iter(texts.iter().map(Example::post));
        let verdicts = bundle.label(&posts, &Rules::default().without_shortcut())?;
        let of_bundle = verdicts.iter().map(|verdict| bundle.manifest().label_id(&verdict.label));
        let of_bundle = of_bundle.collect::<Result<Vec<_>, _>>()?;

        let outcome = |labels: &[LabelId]| {
            let (labels, of_harmless) = labels.split_at(count);
            let truth = data.validation.iter().map(|text| text.label);
            let confusion = Confusion::new(data.labels.len(), truth.zip(labels.iter().copied()));
            let alarms = of_harmless.iter().filter(|&&label| label != data.benign).count();
            Outcome {
                accuracy: confusion.accuracy(),
                f1: confusion.headline(data.benign).f1,
                agreement: labels.iter().zip(&of_bundle).filter(|(a, b)| a == b).count() as f64
                    / count as f64,
                false_alarms: alarms as f64 / harmless.len() as f64,
            }
        };
        let of_network = |normaliser: &Normaliser| -> Result<Outcome> {
            let logits = network.logits(&sequences(&texts, normaliser, tokeniser)?.into())?;
            let labels = logits.iter().map(|logits| choose_label(&softmax(logits), data.benign, None));
            Ok(outcome(&Vec::from_iter(labels)))
        };
        Ok(Self {
            validation_texts: count,
            harmless_posts: harmless.len(),
            bundle: outcome(&of_bundle),
            on_cleaned: of_network(&recipe.text)?,
            on_raw: of_network(&Normaliser::AS_WRITTEN)?,
        })
    }
}
