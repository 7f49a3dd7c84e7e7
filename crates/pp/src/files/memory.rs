//! The files whose text the caller supplies, such as an editor's buffers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use path_clean::PathClean;
use rustc_hash::FxHashMap;
use usn_toolchain::Stamp;

pub struct MemoryFile<'a> {
    /// Absolute and clean.
    pub path: PathBuf,
    pub text: &'a [u8],
    /// Of the file on disk that it stands in for.
    pub saved: Option<Stamp>,
}

#[derive(Default)]
pub struct MemoryFiles<'a> {
    list: Vec<MemoryFile<'a>>,
    /// By the last part of the path, which spares most look-ups the cleaning of theirs.
    by_name: FxHashMap<&'a OsStr, Vec<usize>>,
    by_node: FxHashMap<(u64, u64), usize>,
}

impl<'a> MemoryFiles<'a> {
    pub fn new(directory: &Path, files: &'a [(PathBuf, Vec<u8>)]) -> Self {
        let mut memory = Self::default();
        for (index, (given, text)) in files.iter().enumerate() {
            let path = directory.join(given);
            let (saved, path) = (Stamp::at(&path), path.clean());
            let name = given.file_name().unwrap_or_default();
            memory.by_name.entry(name).or_default().push(index);
            memory
                .by_node
                .extend(saved.and_then(|it| it.node).map(|node| (node, index)));
            memory.list.push(MemoryFile { path, text, saved });
        }
        memory
    }

    /// The one with this absolute path, in which `..` is taken literally.
    pub fn at(&self, path: &Path) -> Option<&MemoryFile<'a>> {
        let (namesakes, path) = (self.by_name.get(path.file_name()?)?, path.clean());
        let mut files = namesakes.iter().rev().map(|&index| &self.list[index]);
        files.find(|file| file.path == path)
    }

    /// The one that stands in for a file on disk, by whichever links that was reached.
    pub fn in_place_of(&self, stamp: Stamp) -> Option<&MemoryFile<'a>> {
        self.by_node.get(&stamp.node?).map(|&index| &self.list[index])
    }

    pub fn any_lies_under(&self, directory: &Path) -> bool {
        !self.list.is_empty() && {
            let directory = directory.clean();
            self.list.iter().any(|file| file.path.starts_with(&directory))
        }
    }
}
