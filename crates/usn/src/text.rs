//! The bytes of a source file, with lines counted as a [`Location`] counts them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;

use crate::options::reported_path;
use crate::{Location, Options};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub(crate) struct Text {
    pub bytes: Arc<[u8]>,
    line_starts: Vec<usize>,
}

impl Text {
    /// A file as results name it, from memory if the options have it there.
    pub fn read(file: &str, options: &Options) -> Option<Self> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| absolute(path));
        let path = real(Path::new(file));
        let is_meant = |own: &Path| real(&reported_path(options.directory.as_deref(), own)) == path;
        let in_memory = options
            .memory
            .iter()
            .find(|(own, _)| is_meant(own))
            .map(|(_, bytes)| bytes.clone());
        let bytes = in_memory.or_else(|| Some(std::fs::read(file).ok()?.into()))?;
        let first = if bytes.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK.len()
        } else {
            0
        };
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let line_starts = [first]
            .into_iter()
            .chain((0..bytes.len()).filter(ends_line).map(|at| at + 1))
            .collect();
        Some(Self { bytes, line_starts })
    }

    /// With its ending. Lines count from 1.
    pub fn line(&self, number: u32) -> Option<&[u8]> {
        let start = *self.line_starts.get((number as usize).checked_sub(1)?)?;
        Some(
            &self.bytes[start
                ..self
                    .line_starts
                    .get(number as usize)
                    .copied()
                    .unwrap_or(self.bytes.len())],
        )
    }

    pub fn offset(&self, at: &Location) -> Option<usize> {
        let within = (at.column as usize).checked_sub(1)?;
        (within <= self.line(at.line)?.len()).then(|| self.line_starts[at.line as usize - 1] + within)
    }
}

pub(crate) fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).as_deref().unwrap_or(path).clean()
}
