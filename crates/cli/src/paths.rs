//! Paths as they are compared, and as they are shown.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use path_clean::PathClean;

/// The same for every spelling of one file's path.
pub fn identity(file: &Path) -> PathBuf {
    file.canonicalize()
        .or_else(|_| std::path::absolute(file))
        .as_deref()
        .unwrap_or(file)
        .clean()
}

/// A path, or a place that starts with one, without the current directory before it.
pub fn nearby(text: &dyn Display) -> String {
    let (text, current) = (text.to_string(), std::env::current_dir().unwrap_or_default());
    Path::new(&text)
        .strip_prefix(current)
        .map_or_else(|_| text.clone(), |rest| rest.display().to_string())
}

/// A place in a library, whose folders are long and the same on every line.
pub fn without_folders(place: &dyn Display) -> String {
    let text = place.to_string();
    text.rsplit(['/', '\\']).next().unwrap_or(&text).to_owned()
}
