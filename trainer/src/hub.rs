//! A pretrained model's files, from a folder or from the Hugging Face Hub.

mod download;
mod legacy;
mod request;
mod settings;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use candle_core::{Device, Tensor};
use serde_json::Value;

use self::settings::Settings;

/// In the order in which transformers looks for them. An index lists a checkpoint's shards.
const WEIGHTS: [&str; 4] = [
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
];

pub enum Source {
    Folder(PathBuf),
    Hub(String),
}

impl Source {
    pub fn new(name: &str) -> Result<Self> {
        if Path::new(name).is_dir() {
            Ok(Self::Folder(name.into()))
        } else if name.split('/').count() <= 2 && name.split('/').all(is_plain_name) {
            Ok(Self::Hub(name.into()))
        } else {
            bail!("{name:?} is neither a folder nor a Hugging Face id such as FacebookAI/roberta-base")
        }
    }

    pub fn file(&self, name: &str) -> Result<PathBuf> {
        self.first_of(&[name])
    }

    pub fn text(&self, name: &str) -> Result<String> {
        let path = self.file(name)?;
        std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn json(&self, name: &str) -> Result<Value> {
        serde_json::from_str(&self.text(name)?).with_context(|| name.to_owned())
    }

    /// Null if the model has no such file.
    pub fn optional_json(&self, name: &str) -> Result<Value> {
        match self.json(name) {
            Err(error) if error.is::<Absent>() => Ok(Value::Null),
            outcome => outcome,
        }
    }

    /// Every tensor of the checkpoint, on the CPU.
    pub fn tensors(&self) -> Result<HashMap<String, Tensor>> {
        let path = self.first_of(&WEIGHTS)?;
        let Some(index) = WEIGHTS.iter().find(|name| name.ends_with(".json") && path.ends_with(name)) else {
            return read_tensors(&path);
        };
        let places: HashMap<String, String> =
            serde_json::from_value(self.json(index)?["weight_map"].clone()).context(*index)?;
        let mut tensors = HashMap::new();
        for shard in BTreeSet::from_iter(places.values()) {
            ensure!(is_plain_name(shard), "{index} names {shard:?}, which is not a file beside it");
            tensors.extend(read_tensors(&self.file(shard)?)?);
        }
        Ok(tensors)
    }

    pub fn first_of(&self, names: &[&str]) -> Result<PathBuf> {
        match self {
            Self::Folder(folder) => {
                let found = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
                found.with_context(|| Absent(format!("{} has no {}", folder.display(), names.join(" or "))))
            }
            Self::Hub(id) => fetch(&Settings::from_environment()?, id, names),
        }
    }
}

/// Says that a model lacks a file, as opposed to a failure to fetch or read it.
#[derive(Debug)]
struct Absent(String);

impl fmt::Display for Absent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// The first of `names` that the cache holds, or else that the Hub does.
fn fetch(settings: &Settings, id: &str, names: &[&str]) -> Result<PathBuf> {
    if let Some(path) = names.iter().find_map(|name| settings.cache.model(id.into()).get(name)) {
        return Ok(path);
    }
    let wanted = names.join(" or ");
    ensure!(
        !settings.offline,
        Absent(format!("{wanted} of {id} is not in the cache, and HF_HUB_OFFLINE is set"))
    );
    for name in names {
        let found = download::download(settings, id, name);
        if let Some(path) = found.with_context(|| format!("cannot fetch {name} from the Hugging Face Hub"))? {
            return Ok(path);
        }
    }
    bail!(Absent(format!("{id} on the Hugging Face Hub has no {wanted}")))
}

fn read_tensors(path: &Path) -> Result<HashMap<String, Tensor>> {
    let tensors = match path.extension().is_some_and(|extension| extension == "bin") {
        true => pytorch_tensors(path),
        false => candle_core::safetensors::load(path, &Device::Cpu).map_err(Into::into),
    };
    tensors.with_context(|| format!("cannot read the weights in {}", path.display()))
}

fn pytorch_tensors(path: &Path) -> Result<HashMap<String, Tensor>> {
    let mut start = [0; legacy::MAGIC.len()];
    std::fs::File::open(path)?.read_exact(&mut start)?;
    if start == legacy::MAGIC {
        return legacy::read(&std::fs::read(path)?);
    }
    Ok(HashMap::from_iter(candle_core::pickle::read_all(path)?))
}
