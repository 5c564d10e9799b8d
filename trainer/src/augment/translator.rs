use std::cell::Cell;

use anyhow::{Context, Result};
use candle_core::Device;
use unicode_segmentation::UnicodeSegmentation;

use super::marian::Marian;

/// Rewords texts by translating them into another language and back.
pub struct BackTranslator {
    models: [Marian; 2],
}

impl BackTranslator {
    /// Each model is a Hugging Face id or a folder.
    pub fn load(forward: &str, backward: &str, device: &Device) -> Result<Self> {
        let load = |name| {
            Marian::load(name, device).with_context(|| format!("cannot load the translation model {name}"))
        };
        Ok(Self { models: [load(forward)?, load(backward)?] })
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.models[0].fingerprint ^ self.models[1].fingerprint.rotate_left(1)
    }

    /// Goes sentence by sentence, since Marian drops parts of longer texts. A text has no result
    /// unless all of it came back, as the lost part may have held the claim. `report` is told the
    /// share of the work that is done.
    pub(super) fn round_trip(&self, texts: &[&str], report: impl Fn(f64)) -> Result<Vec<Option<String>>> {
        let split: Vec<Vec<&str>> = texts.iter().map(|text| text.unicode_sentences().collect()).collect();
        let mut sentences: Vec<Option<String>> =
            split.concat().into_iter().map(|text| Some(text.into())).collect();
        let (done, work) = (Cell::new(0), 2 * sentences.len());
        for model in &self.models {
            let sources: Vec<&str> = sentences.iter().flatten().map(String::as_str).collect();
            let translations = model.translate(&sources, |count| {
                done.update(|done| done + count);
                report(done.get() as f64 / work as f64);
            })?;
            for (sentence, translation) in
                sentences.iter_mut().filter(|slot| slot.is_some()).zip(translations)
            {
                *sentence = translation.filter(|text| !text.is_empty());
            }
        }
        let mut rest = sentences.into_iter();
        let join = |own: &Vec<&str>| {
            let parts: Vec<_> = rest.by_ref().take(own.len()).collect();
            Some(parts.into_iter().collect::<Option<Vec<_>>>()?.join(" ")).filter(|text| !text.is_empty())
        };
        Ok(split.iter().map(join).collect())
    }
}
