//! The files of a unit: on disk, in memory or embedded. A file is read only once its text is needed.

mod memory;
mod search;
mod witness;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use memchr::memchr_iter;
use path_clean::PathClean;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use usn_base::{Code, Diagnostic, Symbol};
use usn_toolchain::{Stamp, embedded, fingerprint};

use self::memory::{MemoryFile, MemoryFiles};
pub use self::search::{FoundFile, HeaderSearch};
pub use self::witness::Witness;
use crate::limits;

/// A file of a [`SourceMap`](crate::SourceMap). It is the `file` of a [`usn_base::FileRun`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl FileId {
    pub(crate) const MAIN: Self = Self(0);
}

/// From the line after `offset` on, `#line` has renumbered the file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LineMark {
    pub offset: u32,
    pub line: u32,
    /// A string literal.
    pub name: Option<Symbol>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct File {
    /// As it was first spelled.
    pub path: PathBuf,
    /// Where to read it, if it is on disk.
    pub disk_path: Option<PathBuf>,
    /// For a file in memory, the one on disk that it hides.
    pub stands_in_for: Option<PathBuf>,
    /// Differs whenever the path or the text does.
    pub fingerprint: u64,
    pub length: u64,
    #[serde(skip)]
    text: OnceLock<Arc<Vec<u8>>>,
    pub line_marks: Vec<LineMark>,
    /// The macro whose being defined makes the file empty.
    pub guard: Option<Symbol>,
    /// Whether `#pragma once` was met.
    pub is_once: bool,
    pub was_entered: bool,
}

impl File {
    pub fn in_memory(path: &Path, bytes: &[u8]) -> Self {
        let (fingerprint, length) = (fingerprint((path.as_os_str(), bytes)), bytes.len() as u64);
        let text = OnceLock::from(Arc::new(normalize(bytes.to_vec())));
        Self {
            path: path.to_owned(),
            fingerprint,
            length,
            text,
            ..Self::default()
        }
    }

    fn on_disk(path: &Path, disk_path: PathBuf, stamp: Stamp) -> io::Result<Self> {
        let mut file = Self::default();
        if stamp.is_recent() && stamp.length <= limits::FILE_BYTES {
            // A second change within the clock's grain would leave the stamp as it is.
            file = Self::in_memory(path, &std::fs::read(&disk_path)?);
        } else {
            file.path = path.to_owned();
            file.fingerprint = fingerprint((path.as_os_str(), stamp));
            file.length = stamp.length;
        }
        file.disk_path = Some(disk_path);
        Ok(file)
    }

    /// The text, which stays in memory from here on.
    pub fn load(&self) -> io::Result<&Arc<Vec<u8>>> {
        if let Some(text) = self.text.get() {
            return Ok(text);
        }
        let bytes = std::fs::read(self.disk_path.as_ref().ok_or(ErrorKind::NotFound)?)?;
        Ok(self.text.get_or_init(|| Arc::new(normalize(bytes))))
    }

    /// Takes a text that was loaded elsewhere, unless it has one. Says whether that is now its text.
    pub fn adopt(&self, text: &Arc<Vec<u8>>) -> bool {
        Arc::ptr_eq(self.text.get_or_init(|| text.clone()), text)
    }

    /// The text, if it is within the limit and in an encoding that a compiler reads.
    pub fn source(&self) -> Result<Arc<Vec<u8>>, Diagnostic> {
        let name = self.path.display();
        if self.length > limits::FILE_BYTES {
            let limit = limits::FILE_BYTES >> 20;
            let message = format!("`{name}` is larger than the file size limit of {limit} MiB");
            return Err(Diagnostic::error(Code::Limit, None, message));
        }
        let text = self.load().map_err(|error| unreadable(&self.path, &error))?;
        let encoding = match text[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32",
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..] => {
                "UTF-16"
            }
            _ => return Ok(text.clone()),
        };
        let message = format!("`{name}` is saved as {encoding}");
        Err(Diagnostic::error(Code::Encoding, None, message).with_help("save it as UTF-8"))
    }

    /// Frees the text of a system header that will not be entered again. It is read anew if a diagnostic needs it.
    pub fn release_text(&mut self) {
        if self.disk_path.is_some() && (self.is_once || self.guard.is_some()) {
            self.text.take();
        }
    }

    /// The last `#line` before an offset.
    pub fn line_mark(&self, offset: usize) -> Option<&LineMark> {
        self.line_marks[..self.line_marks.partition_point(|mark| (mark.offset as usize) < offset)].last()
    }
}

pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let message = format!("cannot read `{}`: {error}", path.display());
    Diagnostic::error(Code::UnreadableFile, None, message)
}

/// Drops a byte-order mark, and makes a newline of each carriage return that stands alone.
fn normalize(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.starts_with(b"\xef\xbb\xbf") {
        bytes.drain(..3);
    }
    let lone: Vec<usize> = memchr_iter(b'\r', &bytes)
        .filter(|at| bytes.get(at + 1) != Some(&b'\n'))
        .collect();
    for at in lone {
        bytes[at] = b'\n';
    }
    bytes
}

/// What makes two paths one file.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Identity {
    Node(u64, u64),
    Path(PathBuf),
}

impl Identity {
    fn of(stamp: Option<Stamp>, path: &Path) -> Self {
        match stamp.and_then(|stamp| stamp.node) {
            Some((device, node)) => Self::Node(device, node),
            None => Self::Path(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
        }
    }
}

pub struct Files<'a> {
    list: Vec<File>,
    directory: &'a Path,
    memory: MemoryFiles<'a>,
    known: FxHashMap<Identity, FileId>,
    /// Notes each look at the file system, while a preamble is to be kept.
    pub witness: Option<Witness>,
}

/// The files of a preamble.
#[derive(Serialize, Deserialize)]
pub struct SavedFiles {
    list: Vec<File>,
    /// Of the headers that are not on disk.
    texts: Vec<(FileId, Arc<Vec<u8>>)>,
    known: FxHashMap<Identity, FileId>,
}

enum Source<'m, 'a> {
    Memory(&'m MemoryFile<'a>),
    Disk(Stamp),
}

impl<'a> Files<'a> {
    pub fn new(directory: &'a Path, memory: &'a [(PathBuf, Vec<u8>)]) -> Self {
        Self {
            list: Vec::new(),
            directory,
            memory: MemoryFiles::new(directory, memory),
            known: FxHashMap::default(),
            witness: None,
        }
    }

    pub fn into_list(self) -> Vec<File> {
        self.list
    }

    pub fn add(&mut self, file: File) -> FileId {
        self.list.push(file);
        FileId(self.list.len() as u32 - 1)
    }

    pub fn open(&mut self, path: &Path) -> io::Result<FileId> {
        if path.starts_with(embedded::ROOT) {
            let path = path.clean();
            let text = embedded::file(&path).ok_or(ErrorKind::NotFound)?;
            return self.remember(Identity::Path(path.clone()), || Ok(File::in_memory(&path, text)));
        }
        let whole = self.directory.join(path);
        let found = locate(&self.memory, &whole);
        if let Some(witness) = &mut self.witness {
            witness.note_file(&whole, &found);
        }
        let file = match found? {
            Source::Memory(&MemoryFile {
                path: ref clean,
                text,
                saved,
            }) => self.remember(Identity::of(saved, clean), || {
                let mut file = File::in_memory(path, text);
                file.stands_in_for = saved.map(|_| whole);
                Ok(file)
            }),
            Source::Disk(stamp) => {
                self.remember(Identity::of(Some(stamp), &whole), || File::on_disk(path, whole, stamp))
            }
        }?;
        if let Some(witness) = &mut self.witness {
            // The main file's text is the one thing that may differ in the next reading.
            witness.is_unreliable |= file == FileId::MAIN;
        }
        Ok(file)
    }

    fn remember(&mut self, identity: Identity, make: impl FnOnce() -> io::Result<File>) -> io::Result<FileId> {
        if let Some(&file) = self.known.get(&identity) {
            return Ok(file);
        }
        let file = self.add(make()?);
        self.known.insert(identity, file);
        Ok(file)
    }

    /// False only if no file can lie under the path.
    pub fn may_be_directory(&mut self, path: &Path) -> bool {
        let whole = self.directory.join(path);
        let may_hold_files = self.may_hold_files(&whole);
        if let Some(witness) = &mut self.witness {
            witness.note_directory(whole, may_hold_files);
        }
        may_hold_files
    }

    fn may_hold_files(&self, whole: &Path) -> bool {
        whole.starts_with(embedded::ROOT) || whole.is_dir() || self.memory.any_lies_under(whole)
    }

    /// Whether a header's text in memory is not that on disk, as while it is edited.
    pub fn has_unsaved_header(&self) -> bool {
        let is_unsaved = |file: &File| {
            let saved = file
                .stands_in_for
                .as_ref()
                .map(|path| std::fs::read(path).map(normalize));
            saved.is_some_and(|saved| !saved.is_ok_and(|saved| file.text.get().is_some_and(|text| **text == saved)))
        };
        self.list.iter().skip(1).any(is_unsaved)
    }

    pub fn save(&self) -> SavedFiles {
        let mut known = self.known.clone();
        known.retain(|_, file| *file != FileId::MAIN);
        let headers = (0..).map(FileId).zip(&self.list).skip(1);
        let in_memory = headers.filter(|(_, file)| file.disk_path.is_none());
        SavedFiles {
            list: self.list.clone(),
            texts: Vec::from_iter(in_memory.filter_map(|(id, file)| Some((id, file.text.get()?.clone())))),
            known,
        }
    }

    /// Takes over the saved files, but for the text of the main file, which is open. Gives that one's old fingerprint.
    pub fn restore(&mut self, saved: SavedFiles) -> u64 {
        let mut main = std::mem::replace(&mut self.list, saved.list).swap_remove(0);
        let old = std::mem::take(&mut self.list[0]);
        (main.is_once, main.was_entered, main.line_marks) = (old.is_once, old.was_entered, old.line_marks);
        self.list[0] = main;
        for (file, text) in saved.texts {
            self[file].text = text.into();
        }
        let main_identity = std::mem::replace(&mut self.known, saved.known);
        self.known.extend(main_identity);
        old.fingerprint
    }
}

/// What an absolute path leads to.
fn locate<'m, 'a>(memory: &'m MemoryFiles<'a>, path: &Path) -> io::Result<Source<'m, 'a>> {
    if let Some(file) = memory.at(path) {
        return Ok(Source::Memory(file));
    }
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "it is not a regular file"));
    }
    let stamp = Stamp::of(&metadata);
    Ok(memory.in_place_of(stamp).map_or(Source::Disk(stamp), Source::Memory))
}

impl std::ops::Index<FileId> for Files<'_> {
    type Output = File;

    fn index(&self, file: FileId) -> &File {
        &self.list[file.0 as usize]
    }
}

impl std::ops::IndexMut<FileId> for Files<'_> {
    fn index_mut(&mut self, file: FileId) -> &mut File {
        &mut self.list[file.0 as usize]
    }
}
