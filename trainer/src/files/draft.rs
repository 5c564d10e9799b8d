//! Unfinished files. A writer holds a lock on its draft, which ends with its process however that ends,
//! so a draft that nobody has locked is stale.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use tempfile::TempPath;

const PREFIX: &str = ".claimsift-";
const RANDOM_LETTERS: usize = 6;
/// Without it, a user's `.claimsift-backup` would look like a draft.
const SUFFIX: &str = ".draft";

/// A new, locked draft in `folder`, which is first cleared of stale ones.
pub(super) fn create(folder: &Path) -> io::Result<(File, TempPath)> {
    remove_unlocked(folder, SUFFIX);
    let create_locked = |path: &Path| {
        let file = File::create_new(path)?;
        // Where files cannot be locked, nobody can take this one for stale either.
        _ = file.lock();
        // Another process may have cleared it just before the lock. This error asks for another name.
        if path.exists() { Ok(file) } else { Err(ErrorKind::AlreadyExists.into()) }
    };
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
    Ok(builder.make_in(folder, create_locked)?.into_parts())
}

/// Clears a folder that holds only claimsift's files, of version 0.1's drafts too: they have no suffix.
pub fn clear_stale_drafts(own_folder: &Path) {
    remove_unlocked(own_folder, SUFFIX);
    remove_unlocked(own_folder, "");
}

/// A draft that cannot be removed, such as another user's, is no reason to fail.
fn remove_unlocked(folder: &Path, suffix: &str) {
    let is_draft = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.strip_suffix(suffix));
        random.is_some_and(|random| random.len() == RANDOM_LETTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if let Ok(file) = File::open(entry.path())
            && file.try_lock_shared().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_that_clear_one_folder_at_once_lose_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let (folder, target) = (folder.path(), folder.path().join(writer.to_string()));
                scope.spawn(move || {
                    for _ in 0..200 {
                        let (_locked, draft) = create(folder).unwrap();
                        draft.persist(&target).unwrap();
                    }
                });
            }
        });
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    }
}
