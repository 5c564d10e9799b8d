//! A pretrained model's files, from a folder or from the Hugging Face Hub.

mod download;
mod legacy;

use std::collections::HashMap;
use std::env;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use candle_core::{Device, Tensor};
use hf_hub::Cache;

pub enum Source {
    Folder(PathBuf),
    Hub(String),
}

impl Source {
    pub fn new(name: &str) -> Result<Self> {
        let is_word = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if Path::new(name).is_dir() {
            Ok(Self::Folder(name.into()))
        } else if name.split('/').count() <= 2 && name.split('/').all(is_word) {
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

    /// Every tensor of the checkpoint, on the CPU.
    pub fn tensors(&self) -> Result<HashMap<String, Tensor>> {
        let path = self.first_of(&["model.safetensors", "pytorch_model.bin"])?;
        let tensors = match path.extension().is_some_and(|extension| extension == "bin") {
            true => pytorch_tensors(&path),
            false => candle_core::safetensors::load(&path, &Device::Cpu).map_err(Into::into),
        };
        tensors.with_context(|| format!("cannot read the weights in {}", path.display()))
    }

    fn first_of(&self, names: &[&str]) -> Result<PathBuf> {
        let wanted = names.join(" or ");
        let id = match self {
            Self::Folder(folder) => {
                let found = names.iter().map(|name| folder.join(name)).find(|path| path.is_file());
                return found.with_context(|| format!("{} has no {wanted}", folder.display()));
            }
            Self::Hub(id) => id,
        };
        let cache = env::var_os("HF_HUB_CACHE").map_or_else(Cache::from_env, |path| Cache::new(path.into()));
        if let Some(path) = names.iter().find_map(|name| cache.model(id.clone()).get(name)) {
            return Ok(path);
        }
        let offline = env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        if ["1", "true", "yes", "on"].contains(&offline.as_str()) {
            bail!("{wanted} of {id} is not in the cache, and HF_HUB_OFFLINE is set");
        }
        let mut causes = Vec::new();
        for name in names {
            match download::download(&cache, id, name) {
                Ok(()) => return cache.model(id.clone()).get(name).context("the cache lost a file"),
                Err(error) => causes.push(error.to_string()),
            }
        }
        Err(anyhow!(
            "cannot fetch {wanted} of {id} from the Hugging Face Hub ({}); check the name and the \
             connection, or give a folder that holds the model",
            causes.join("; ")
        ))
    }
}

fn pytorch_tensors(path: &Path) -> Result<HashMap<String, Tensor>> {
    let mut start = [0; legacy::MAGIC.len()];
    std::fs::File::open(path)?.read_exact(&mut start)?;
    if start == legacy::MAGIC {
        return legacy::read(&std::fs::read(path)?);
    }
    Ok(HashMap::from_iter(candle_core::pickle::read_all(path)?))
}
