//! Keeps two processes from writing into one run's folder.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::terminal;

/// Held until it is dropped or its process ends, however that ends. Its empty file stays and means nothing:
/// if it were removed, two processes could lock two files of one name.
pub struct FolderLock {
    _file: File,
}

impl FolderLock {
    /// For the whole of a run. It creates the folder, and fails at once if another run has it.
    pub fn for_training(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Self::take(&folder.join(".training.lock"), |_| {
            bail!("another run is using {}; wait for it to end, or choose another --out", folder.display())
        })
    }

    /// For writing the bundle and the reports, which `export` may do during a run. It is taken before the
    /// weights are read, so that an earlier epoch's results never replace a later one's.
    pub(super) fn for_results(folder: &Path) -> Result<Self> {
        Self::take(&folder.join(".results.lock"), |file| {
            terminal::tell(format!(
                "waiting for another process to write its results into {}",
                folder.display()
            ));
            file.lock().with_context(|| format!("cannot lock {}", folder.display()))
        })
    }

    fn take(path: &Path, when_taken: impl FnOnce(&File) -> Result<()>) -> Result<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => when_taken(&file)?,
            Err(TryLockError::Error(cause)) => bail!("cannot lock {}: {cause}", path.display()),
        }
        Ok(Self { _file: file })
    }
}
