//! The headers that are part of the program, as a directory that is on no disk.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static HEADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/include");

/// The first component of every embedded header's path.
pub const ROOT: &str = "/<usn>";

/// The headers that a compiler brings itself, such as `<stddef.h>`.
pub(crate) const FREESTANDING: &str = "freestanding";

pub(crate) fn directory(name: &str) -> PathBuf {
    Path::new(ROOT).join(name)
}

pub fn file(path: &Path) -> Option<&'static [u8]> {
    let relative = path.strip_prefix(ROOT).ok()?;
    let folder = HEADERS.get_dir(relative.components().next()?)?;
    Some(folder.get_file(relative)?.contents())
}

/// Whether a header is one of those that stand in for a SYCL, CUDA or HIP library.
pub fn is_library(path: &Path) -> bool {
    path.strip_prefix(ROOT)
        .is_ok_and(|relative| !relative.starts_with(FREESTANDING))
}
