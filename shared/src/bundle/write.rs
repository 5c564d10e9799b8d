use std::cell::RefCell;
use std::convert::Infallible;

use super::{BUNDLE, Bundle, Dense, Layout, Linear, Norm, StepLayout, Weights, WordTable, invalid};
use crate::Result;
use crate::container::Writer;
use crate::model::{HeadStep, PYTORCH_NORM_EPSILON};
use crate::text::ngrams::{BUCKETS, NgramModel};

impl Bundle<'_> {
    /// The file's bytes. The same bundle always gives the same ones.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let shared = RefCell::new(Writer::default());
        let Ok(_) = self.encoder.convert::<_, _, _, Infallible>(
            (),
            |name, layer| {
                linear(&mut shared.borrow_mut(), name, layer);
                Ok(())
            },
            |name, layer| {
                norm(&mut shared.borrow_mut(), name, layer);
                Ok(())
            },
        );
        let mut file = shared.into_inner();
        self.write_embeddings(&mut file);
        let layout =
            Layout { word_bits: self.encoder.embeddings.words.bits, head: self.write_head(&mut file) };
        ngrams(&mut file, "ngrams", &self.ngrams);
        if let Some(subject) = &self.subject {
            ngrams(&mut file, "subject", &subject.ngrams);
            file.list("subject.numbers", &[subject.intercept, subject.off_below, subject.sure_from]);
        }
        file.list("familiarity.probe_mean", &self.familiarity.probe_mean);
        file.list("familiarity.mean", &self.familiarity.mean);
        file.list("familiarity.whitening", &self.familiarity.whitening);
        file.list("familiarity.limit", &[self.familiarity.limit]);
        file.list("seen", &self.seen.hashes);
        file.list("tokeniser", self.tokeniser.as_bytes());
        let unwritable = |error: serde_json::Error| invalid(error.to_string());
        file.list("manifest", &serde_json::to_vec(&self.manifest).map_err(unwritable)?);
        file.list("layout", &serde_json::to_vec(&layout).map_err(unwritable)?);
        if let Some(matcher) = &self.matcher {
            dense(&mut file, "matcher.embedding", &matcher.embedding);
            dense(&mut file, "matcher.pair", &matcher.pair);
            file.list("matcher.rarity", &matcher.rarity);
            file.list("matcher.tone", &matcher.tone);
            file.list("matcher.verifier", &serde_json::to_vec(&matcher.verifier).map_err(unwritable)?);
        }
        self.shortcut.iter().for_each(|shortcut| super::shortcut::write(&mut file, shortcut));
        file.finish(&BUNDLE, self.format_version())
    }

    fn write_embeddings(&self, file: &mut Writer) {
        let (config, tables) = (&self.encoder.config, &self.encoder.embeddings);
        let WordTable { width, bits, ref values, ref scales } = tables.words;
        file.add("words.values", &[config.vocabulary, WordTable::row_bytes(width, bits)], values);
        file.add("words.scales", &[config.vocabulary, width.div_ceil(WordTable::GROUP)], scales);
        if config.design.rotary.is_none() {
            file.add("positions", &[config.positions, width], &tables.positions);
        }
        file.add("segments", &[config.segments, width], &tables.segments);
    }

    fn write_head(&self, file: &mut Writer) -> Vec<StepLayout> {
        let mut layout = Vec::new();
        for step in &self.head.steps {
            let name = format!("head.{}", layout.len());
            layout.push(match step {
                HeadStep::Linear(layer, activation) => {
                    dense(file, &name, layer);
                    StepLayout::Linear { outputs: layer.bias.len(), activation: *activation }
                }
                HeadStep::Tanh => StepLayout::Tanh,
                HeadStep::Relu => StepLayout::Relu,
                &HeadStep::Norm(ref layer, epsilon) => {
                    norm(file, &name, layer);
                    if epsilon == PYTORCH_NORM_EPSILON {
                        StepLayout::Norm
                    } else {
                        StepLayout::NormWith { epsilon }
                    }
                }
                HeadStep::UnitLength => StepLayout::UnitLength,
                HeadStep::Dropout(_) => continue,
            });
        }
        layout
    }
}

fn linear(file: &mut Writer, name: &str, layer: &Linear) {
    let part = |part| format!("{name}.{part}");
    let shape = [layer.shape.outputs, layer.shape.inputs];
    match &layer.weights {
        Weights::Wide(values) => file.add(part("wide"), &shape, values),
        Weights::Narrow(narrow) => {
            file.add(part("values"), &shape, &narrow.values);
            file.list(part("scales"), &narrow.scales);
            file.list(part("input_shift"), &narrow.input_shift);
            file.list(part("input_gain"), &narrow.input_gain);
        }
    }
    file.list(part("bias"), &layer.bias);
}

fn dense(file: &mut Writer, name: &str, Dense { weights, bias }: &Dense) {
    file.add(format!("{name}.weights"), &[bias.len(), weights.len() / bias.len()], weights);
    file.list(format!("{name}.bias"), bias);
}

fn ngrams(file: &mut Writer, name: &str, model: &NgramModel) {
    file.list(format!("{name}.rarity"), &model.rarity);
    if model.has_weights() {
        file.add(format!("{name}.weights"), &[BUCKETS, model.scales.len()], &model.weights);
        file.list(format!("{name}.scales"), &model.scales);
    }
}

fn norm(file: &mut Writer, name: &str, layer: &Norm) {
    file.list(format!("{name}.gain"), &layer.gain);
    file.list(format!("{name}.bias"), &layer.bias);
}
