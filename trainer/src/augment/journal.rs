//! Finished translations on disk, so that an interrupted run loses only its last few.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::files::write_whole;

const HEADER: &str = "{\"claimsift_translations\":1}\n";

/// After the header, each line is `[key, translation]`. The key is a digest of the text and the models,
/// so a changed file, seed or model reuses just what still holds.
pub struct Journal {
    file: File,
    models: u64,
    entries: HashMap<u64, Option<String>>,
}

impl Journal {
    pub fn open(path: &Path, models: u64) -> Result<Self> {
        if !path.exists() {
            write_whole(path, HEADER.as_bytes())?;
        }
        let mut file = File::options().read(true).write(true).open(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        ensure!(
            bytes.starts_with(HEADER.as_bytes()),
            "it is not a journal that this version wrote; move it away"
        );
        // A kill may have cut the last line short.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let entries =
            serde_json::Deserializer::from_slice(&bytes[HEADER.len()..whole]).into_iter::<(u64, _)>();
        let entries =
            entries.collect::<Result<_, _>>().context("it is damaged; delete it to translate afresh")?;
        file.set_len(whole as u64)?;
        Ok(Self { file: File::options().append(true).open(path)?, models, entries })
    }

    /// The inner `None` is a text that was tried and has no translation.
    pub fn get(&self, text: &str) -> Option<Option<&str>> {
        self.entries.get(&self.key(text)).map(Option::as_deref)
    }

    pub fn record(&mut self, texts: &[&str], translations: Vec<Option<String>>) -> Result<()> {
        let mut lines = String::new();
        for (text, translation) in texts.iter().zip(translations) {
            let key = self.key(text);
            lines += &(serde_json::to_string(&(key, &translation))? + "\n");
            self.entries.insert(key, translation);
        }
        self.file.write_all(lines.as_bytes())?;
        Ok(self.file.sync_data()?)
    }

    fn key(&self, text: &str) -> u64 {
        xxh3_64_with_seed(text.as_bytes(), self.models)
    }
}
