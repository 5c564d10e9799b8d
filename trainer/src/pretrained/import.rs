//! Reads tensors from a checkpoint in the layout of Python's transformers.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Tensor};
use claimsift_core::model::Encoder;

use super::Family;
use super::config::PublishedConfig;
use crate::hub::Source;

/// A checkpoint's tensors, by today's names and without the family's prefix.
pub struct Weights(HashMap<String, Tensor>);

impl Weights {
    pub fn read(source: &Source, family: &Family) -> Result<Self> {
        let plain = |name: String| {
            let name = name.strip_prefix(family.prefix).unwrap_or(&name);
            name.replace(".gamma", ".weight").replace(".beta", ".bias")
        };
        Ok(Self(source.tensors()?.into_iter().map(|(name, tensor)| (plain(name), tensor)).collect()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// In f32.
    pub fn get(&self, name: &str) -> Result<Tensor> {
        Ok(self.0.get(name).with_context(|| format!("its weights lack {name}"))?.to_dtype(DType::F32)?)
    }

    /// The encoder's tensors that the family has, under our names, with their shapes checked.
    pub fn encoder(&self, from: &PublishedConfig) -> Result<BTreeMap<String, Tensor>> {
        let PublishedConfig { family, encoder: config, .. } = *from;
        let mut tensors = BTreeMap::new();
        for (ours, shape) in shapes(from)?.into_iter().filter(|(ours, _)| family.has_tensor(ours)) {
            let names = family.tensor_names(&ours);
            let mut tensor =
                Tensor::cat(&names.iter().map(|name| self.get(name)).collect::<Result<Vec<_>>>()?, 0)?;
            ensure!(tensor.dims() == shape, "{} does not have the shape that config.json gives", names[0]);
            if ours == "positions" {
                tensor = tensor.narrow(0, from.skipped_positions, config.positions)?.force_contiguous()?;
            }
            tensors.insert(ours, tensor.contiguous()?);
        }
        Ok(tensors)
    }
}

/// Each of our tensors, with its published shape.
fn shapes(from: &PublishedConfig) -> Result<Vec<(String, Vec<usize>)>> {
    let config = from.encoder;
    let affine = |name: &str, shape: &[usize]| {
        anyhow::Ok([(format!("{name}.weight"), shape.to_vec()), (format!("{name}.bias"), vec![shape[0]])])
    };
    let parts = Encoder::build(
        config,
        (),
        |name, shape| affine(name, &[shape.outputs, shape.inputs]),
        |name, width| affine(name, &[width]),
    )?;
    let tables =
        [("words", config.vocabulary), ("positions", from.position_rows), ("segments", config.segments)]
            .map(|(name, rows)| (name.to_owned(), vec![rows, config.embedding_width]));
    Ok(parts.linears().chain(parts.norms()).flatten().cloned().chain(tables).collect())
}
