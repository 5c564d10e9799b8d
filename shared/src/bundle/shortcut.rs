//! The tensors of a [`Shortcut`]. Without them a model gives the answers that they estimate, so a release that does not
//! know their version may leave them unread, and they need no newer format of the bundle.

use half::f16;

use super::{Dense, Manifest};
use crate::Result;
use crate::container::{Reader, Writer};
use crate::scoring::{ClaimScreen, Shortcut};
use crate::text::ngrams::BUCKETS;

const VERSION: u32 = 1;

pub(super) fn read(file: &Reader, model: &Manifest) -> Result<Option<Shortcut>> {
    if !file.has("shortcut.version") || file.list::<u32>("shortcut.version")? != [VERSION] {
        return Ok(None);
    }
    let dense = |name: &str, outputs: usize, inputs: usize| -> Result<Dense> {
        let weights = file.values::<f16>(&format!("shortcut.{name}.weights"), &[outputs, inputs])?;
        Ok(Dense {
            weights: weights.into_iter().map(f16::to_f32).collect(),
            bias: file.values(&format!("shortcut.{name}.bias"), &[outputs])?,
        })
    };
    let number = |name: &str| file.values::<f32>(&format!("shortcut.{name}"), &[1]).map(|values| values[0]);
    let (width, labels) = (model.encoder.embedding_width, model.labels.len());
    let screen = || -> Result<ClaimScreen> {
        let outputs = file.list::<f32>("matcher.embedding.bias")?.len();
        Ok(ClaimScreen { vector: dense("vector", outputs, width)?, near_from: number("near_from")? })
    };
    Ok(Some(Shortcut {
        logits: dense("logits", labels, width + labels)?,
        grams: file.values("shortcut.grams", &[BUCKETS])?,
        gram_scale: number("gram_scale")?,
        margin: number("margin")?,
        claims: file.has("shortcut.near_from").then(screen).transpose()?,
    }))
}

pub(super) fn write(file: &mut Writer, shortcut: &Shortcut) {
    let dense = |file: &mut Writer, name: &str, Dense { weights, bias }: &Dense| {
        let halves = Vec::from_iter(weights.iter().copied().map(f16::from_f32));
        file.add(format!("shortcut.{name}.weights"), &[bias.len(), weights.len() / bias.len()], &halves);
        file.list(format!("shortcut.{name}.bias"), bias);
    };
    file.list("shortcut.version", &[VERSION]);
    dense(file, "logits", &shortcut.logits);
    file.list("shortcut.grams", &shortcut.grams);
    file.list("shortcut.gram_scale", &[shortcut.gram_scale]);
    file.list("shortcut.margin", &[shortcut.margin]);
    if let Some(screen) = &shortcut.claims {
        dense(file, "vector", &screen.vector);
        file.list("shortcut.near_from", &[screen.near_from]);
    }
}
