//! Writes a command's files together: none is half written, and none is replaced unless all could be written.
//! On Linux a file has no name until it is whole, so a command that is killed leaves nothing behind.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use atomic_write_file::AtomicWriteFile;

use crate::paths::identity;

pub struct Output<'a> {
    path: &'a Path,
    text: Vec<u8>,
    keeps_time_stamp: bool,
}

impl<'a> Output<'a> {
    /// A file that is written every time.
    pub fn fresh(path: &'a Path, text: impl Into<Vec<u8>>) -> Self {
        Self {
            path,
            text: text.into(),
            keeps_time_stamp: false,
        }
    }

    /// A file that keeps its time stamp if it has this text already.
    pub fn if_changed(path: &'a Path, text: impl Into<Vec<u8>>) -> Self {
        Self {
            path,
            text: text.into(),
            keeps_time_stamp: true,
        }
    }

    fn is_up_to_date(&self) -> bool {
        self.keeps_time_stamp && self.path.is_file() && fs::read(self.path).is_ok_and(|old| old == self.text)
    }

    /// Writes beside the file, or beside what it links to. None for a device or a pipe, which is written in place.
    fn stage(&self) -> io::Result<Option<AtomicWriteFile>> {
        if self.path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        } else if self.path.exists() && !self.path.is_file() {
            return Ok(None);
        }
        let mut file = AtomicWriteFile::open(self.path.canonicalize().as_deref().unwrap_or(self.path))?;
        file.write_all(&self.text)?;
        Ok(Some(file))
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// Replaces the files in order. Fails first if one of them is an input, or is given twice.
pub fn write(outputs: &[Output], inputs: &[PathBuf]) -> anyhow::Result<()> {
    for (index, Output { path, .. }) in outputs.iter().enumerate() {
        let is_repeated = outputs[..index]
            .iter()
            .any(|earlier| identity(earlier.path) == identity(path));
        ensure!(!is_repeated, "{} is given for two outputs", path.display());
        ensure!(
            !is_among(path, inputs),
            "{} is an input, and would be overwritten",
            path.display()
        );
    }
    let mut staged = Vec::new();
    for output in outputs.iter().filter(|output| !output.is_up_to_date()) {
        staged.push((output, output.stage().with_context(|| output.failure())?));
    }
    staged.into_iter().try_for_each(|(output, file)| {
        file.map_or_else(|| fs::write(output.path, &output.text), AtomicWriteFile::commit)
            .with_context(|| output.failure())
    })
}

/// Sizes come first, since resolving the paths of a thousand headers is slow.
pub fn is_among(file: &Path, others: &[PathBuf]) -> bool {
    let size = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
    size(file).is_some_and(|own| {
        others
            .iter()
            .any(|other| size(other) == Some(own) && identity(other) == identity(file))
    })
}
