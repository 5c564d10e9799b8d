//! Makes an encoder smaller: fewer layers, and fewer pieces in its vocabulary.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Device, Tensor};
use claimsift_core::model::Rotary;
use serde_json::Value;

use super::Pretrained;

impl Pretrained {
    /// Keeps these layers, counted from 0, in this order. Each attends as it did.
    pub fn keep_layers(&mut self, kept: &[usize]) -> Result<()> {
        let config = &mut self.description.config;
        ensure!(
            kept.iter().all(|&layer| layer < config.layers),
            "encoder.layers must be under {}, the encoder's number of layers",
            config.layers
        );
        config.layers = kept.len();
        if let Some(rotary) = &mut config.design.rotary {
            rotary.local_layers = Rotary::layer_bits(kept.iter().map(|&layer| rotary.is_local(layer)));
        }
        config.check().map_err(|cause| anyhow::anyhow!("encoder.layers: {cause}"))?;
        let old = self.tensors.clone();
        self.tensors.retain(|name, _| !name.starts_with("layers."));
        for (to, from) in kept.iter().enumerate() {
            let prefix = format!("layers.{from}.");
            let parts = old.iter().filter_map(|(name, tensor)| Some((name.strip_prefix(&prefix)?, tensor)));
            self.tensors.extend(parts.map(|(part, tensor)| (format!("layers.{to}.{part}"), tensor.clone())));
        }
        if self.description.config.design.pre_norm {
            self.refit_attention_norms()?;
        }
        Ok(())
    }

    /// Of pre-norm layers, only the first has no attention norm, since it reads the embeddings' norm. So a layer that
    /// has become the first folds its norm's gain into its weights, and one that was the first gets a plain norm.
    fn refit_attention_norms(&mut self) -> Result<()> {
        let config = self.description.config;
        let (gain_of, first_qkv) =
            (|layer| format!("layers.{layer}.attention_norm.weight"), "layers.0.qkv.weight");
        if let Some(gain) = self.tensors.remove(&gain_of(0)) {
            self.tensors.insert(first_qkv.into(), self.tensors[first_qkv].broadcast_mul(&gain)?);
        }
        for layer in 1..config.layers {
            self.tensors.entry(gain_of(layer)).or_insert(Tensor::ones(
                config.width,
                DType::F32,
                &Device::Cpu,
            )?);
        }
        Ok(())
    }

    /// Keeps the `needed` pieces, and fills up to `size` with the likeliest of each alphabet in turn.
    pub fn trim_vocabulary(
        &mut self,
        mut needed: BTreeSet<u32>,
        size: usize,
        alphabets: &[String],
    ) -> Result<()> {
        let mut json: Value = serde_json::from_str(&self.description.tokeniser)?;
        ensure!(
            json["model"]["type"] == "Unigram",
            "encoder.vocabulary needs a Unigram tokeniser, as multilingual encoders have; set it to 0"
        );
        let pieces: Vec<(String, f64)> = serde_json::from_value(json["model"]["vocab"].take())?;
        let unknown = json["model"]["unk_id"].as_u64().context("the tokeniser has no unknown token")? as u32;
        let template = &mut self.description.template;
        needed.extend([template.start, template.end, unknown]);
        let kept = Vec::from_iter(choose(&pieces, needed, size, alphabets));
        let renumbered = |id: u32| kept.partition_point(|&other| other < id) as u32;
        (template.start, template.end) = (renumbered(template.start), renumbered(template.end));
        // Six digits tell any two segmentations apart, and the rest would only lengthen the download.
        let entry = |&id: &u32| (&pieces[id as usize].0, (pieces[id as usize].1 * 1e4).round() / 1e4);
        json["model"]["vocab"] = serde_json::to_value(kept.iter().map(entry).collect::<Vec<_>>())?;
        json["model"]["unk_id"] = renumbered(unknown).into();
        // These name tokens by their old ids, and the template does their work.
        for key in ["added_tokens", "post_processor", "padding", "role_to_token"] {
            json.as_object_mut().and_then(|fields| fields.remove(key));
        }
        self.description.tokeniser = json.to_string();
        self.description.config.vocabulary = kept.len();
        let words = self.tensors["words"].index_select(&Tensor::new(kept, &Device::Cpu)?, 0)?;
        self.tensors.insert("words".into(), words);
        Ok(())
    }
}

/// One turn is open to any script, so that punctuation, digits and other languages keep their commonest pieces.
fn choose(
    pieces: &[(String, f64)],
    mut kept: BTreeSet<u32>,
    size: usize,
    alphabets: &[String],
) -> BTreeSet<u32> {
    let piece = |id: u32| &pieces[id as usize];
    let mut ranked: Vec<u32> = (0..pieces.len() as u32).collect();
    ranked.sort_by(|&a, &b| piece(b).1.total_cmp(&piece(a).1));
    let mut queues = vec![ranked.clone().into_iter()];
    for alphabet in alphabets {
        let letters = alphabet.to_lowercase();
        let fits = |&id: &u32| piece(id).0.to_lowercase().chars().all(|c| c == '▁' || letters.contains(c));
        let spelt: Vec<u32> = ranked.iter().copied().filter(fits).collect();
        // With every letter kept, no word in this alphabet is unknown.
        kept.extend(spelt.iter().filter(|&&id| piece(id).0.chars().count() == 1));
        queues.push(spelt.into_iter());
    }
    for turn in (0..queues.len()).cycle() {
        if kept.len() >= size.min(pieces.len()) {
            break;
        }
        kept.extend(queues[turn].find(|id| !kept.contains(id)));
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_named_alphabet_keeps_its_letters_and_its_turn_among_likelier_pieces() {
        let names = ["▁the", "▁and", "▁of", "ing", "▁Да", "нет", "д", "rare"];
        let pieces: Vec<_> =
            (0..).zip(names).map(|(rank, name)| (name.to_owned(), -f64::from(rank))).collect();
        let kept = choose(&pieces, [7].into(), 5, &["ДАНЕТ".into()]);
        assert_eq!(
            kept.iter().map(|&id| names[id as usize]).collect::<Vec<_>>(),
            ["▁the", "▁and", "▁Да", "д", "rare"]
        );
        assert_eq!(choose(&pieces, [].into(), 100, &[]).len(), names.len());
    }
}
