//! What a page that may be shared calls a file. A path's folders give away its owner's name.

use std::path::Path;

use super::Input;

/// The last part of a path, which for `.` is the current folder's name.
pub fn public_name(path: &Path) -> String {
    let whole = if path.file_name().is_some() { Ok(path.to_owned()) } else { path.canonicalize() };
    Input::name(Path::new(whole.unwrap_or_default().file_name().unwrap_or_default()))
}
