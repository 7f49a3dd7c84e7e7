//! Finds the file that an `#include` names, \[cpp.include\], as Clang does.
//!
//! A file remembers the search directory that held it, because \[GNU\] `#include_next` goes on from there:
//!
//! ```cpp
//! // in c++/12/cstdlib
//! #include_next <stdlib.h> // skips c++/12/stdlib.h
//! ```

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use usn_base::{Symbol, Symbols};
use usn_toolchain::{DirectoryKind, SearchDirectory, fingerprint};

use super::{FileId, Files};

/// A file, and how it was reached.
#[derive(Clone)]
pub struct FoundFile {
    pub file: FileId,
    /// Where its own `#include "…"` look first.
    folder: Rc<Path>,
    /// The index of the search directory that held it.
    directory: Option<usize>,
    pub is_system: bool,
}

impl FoundFile {
    pub fn at(file: FileId, path: &Path) -> Self {
        Self {
            file,
            folder: path.parent().unwrap_or(path).into(),
            directory: None,
            is_system: false,
        }
    }
}

pub struct HeaderSearch<'a> {
    directories: &'a [SearchDirectory],
    first_angled: usize,
    /// By header name and first directory.
    results: FxHashMap<(Symbol, usize), Option<FoundFile>>,
    /// By the includer's folder and the header name.
    neighbours: FxHashMap<(u64, Symbol), Option<FoundFile>>,
    /// By a name's first component, such as `bits`: whether each directory has such a folder.
    folders: FxHashMap<Box<[u8]>, Vec<Option<bool>>>,
}

impl<'a> HeaderSearch<'a> {
    pub fn new(directories: &'a [SearchDirectory]) -> Self {
        let first_angled = directories
            .iter()
            .take_while(|directory| directory.kind == DirectoryKind::Quote)
            .count();
        Self {
            directories,
            first_angled,
            results: FxHashMap::default(),
            neighbours: FxHashMap::default(),
            folders: FxHashMap::default(),
        }
    }

    /// Looks for a header name, which has its delimiters. An error is a file that is there but cannot be read.
    pub fn find(
        &mut self,
        files: &mut Files,
        symbols: &Symbols,
        header: Symbol,
        is_next: bool,
        includer: &FoundFile,
    ) -> io::Result<Option<FoundFile>> {
        let spelling = symbols.bytes(header);
        let name = &spelling[1..spelling.len() - 1];
        let relative = name.to_path_lossy();
        if relative.is_absolute() {
            return open(files, relative.into_owned());
        }
        let first = match includer.directory {
            Some(directory) if is_next => directory + 1,
            _ if spelling[0] == b'<' => self.first_angled,
            _ => match self.beside(files, includer, header, &relative)? {
                Some(mut found) => {
                    found.directory = includer.directory;
                    return Ok(Some(found));
                }
                None => 0,
            },
        };
        if let Some(result) = self.results.get(&(header, first)) {
            return Ok(result.clone());
        }
        let result = self.walk(files, name, first)?;
        self.results.insert((header, first), result.clone());
        Ok(result)
    }

    /// In the folder of the file that includes it.
    fn beside(
        &mut self,
        files: &mut Files,
        includer: &FoundFile,
        header: Symbol,
        name: &Path,
    ) -> io::Result<Option<FoundFile>> {
        // Paths that compare equal may be spelled differently, which `__FILE__` shows.
        let key = (fingerprint(includer.folder.as_os_str()), header);
        if let Some(result) = self.neighbours.get(&key) {
            return Ok(result.clone());
        }
        let result = open(files, includer.folder.join(name))?;
        self.neighbours.insert(key, result.clone());
        Ok(result)
    }

    fn walk(&mut self, files: &mut Files, name: &[u8], first: usize) -> io::Result<Option<FoundFile>> {
        let folder = name.split_once_str("/").map(|(folder, _)| folder);
        let count = self.directories.len();
        let mut known = folder.map(|folder| self.folders.entry(folder.into()).or_insert_with(|| vec![None; count]));
        for (index, directory) in self.directories.iter().enumerate().skip(first) {
            if let (Some(folder), Some(known)) = (folder, &mut known) {
                let is_there = || files.may_be_directory(&directory.path.join(folder.to_path_lossy()));
                if !*known[index].get_or_insert_with(is_there) {
                    continue;
                }
            }
            if let Some(mut found) = open(files, directory.path.join(name.to_path_lossy()))? {
                found.directory = Some(index);
                found.is_system = directory.kind == DirectoryKind::System;
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

fn open(files: &mut Files, path: PathBuf) -> io::Result<Option<FoundFile>> {
    match files.open(&path) {
        Ok(file) => Ok(Some(FoundFile::at(file, &path))),
        Err(error) => match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory => Ok(None),
            _ => Err(error),
        },
    }
}
