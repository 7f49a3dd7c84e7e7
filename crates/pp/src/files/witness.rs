//! Notes all that a reading learns of the file system, so that a later one can tell whether it would learn the same.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use usn_toolchain::{Stamp, fingerprint};

use super::{Files, Source, locate};

/// What lay at a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sighting {
    Nothing(ErrorKind),
    Disk(Stamp),
    /// The hash of the text, and the file on disk that it stands in for.
    Memory(u64, Option<(u64, u64)>),
}

impl Sighting {
    fn of(found: &io::Result<Source>) -> Self {
        match found {
            Ok(Source::Disk(stamp)) => Self::Disk(*stamp),
            Ok(Source::Memory(file)) => Self::Memory(fingerprint(file.text), file.saved.and_then(|it| it.node)),
            Err(error) => Self::Nothing(error.kind()),
        }
    }
}

#[derive(Clone, Default)]
pub struct Witness {
    /// By absolute path.
    files: FxHashMap<PathBuf, Sighting>,
    /// The directories that have no entry for a name that was looked for. A new entry would change the stamp.
    listings: FxHashMap<PathBuf, Stamp>,
    /// Where they have none. Only a file in memory can come to lie there unnoticed.
    vacancies: Vec<PathBuf>,
    /// Whether a file may lie under each.
    directories: FxHashMap<PathBuf, bool>,
    /// Something was seen that could change unnoticed.
    pub is_unreliable: bool,
}

impl Witness {
    pub(super) fn note_file(&mut self, path: &Path, found: &io::Result<Source>) {
        let sighting = Sighting::of(found);
        if sighting == Sighting::Nothing(ErrorKind::NotFound) && self.note_vacancy(path).is_some() {
            return;
        }
        let earlier = self.files.insert(path.to_owned(), sighting);
        self.is_unreliable |= earlier.is_some_and(|earlier| earlier != sighting);
        self.is_unreliable |= matches!(sighting, Sighting::Disk(stamp) if stamp.is_recent());
    }

    /// Most headers are missed in many directories, and one look at a directory serves for all of those.
    fn note_vacancy(&mut self, path: &Path) -> Option<()> {
        let directory = path.parent().filter(|_| path.file_name().is_some())?;
        let stamp = Stamp::at(directory).filter(|stamp| !stamp.is_recent())?;
        // A link that leads nowhere is an entry.
        path.symlink_metadata().err()?;
        self.is_unreliable |= *self.listings.entry(directory.to_owned()).or_insert(stamp) != stamp;
        self.vacancies.push(path.to_owned());
        Some(())
    }

    pub(super) fn note_directory(&mut self, path: PathBuf, may_hold_files: bool) {
        self.directories.insert(path, may_hold_files);
    }

    /// Looks at each path again.
    pub fn still_holds(&self, files: &Files) -> bool {
        (self.files.iter()).all(|(path, &seen)| Sighting::of(&locate(&files.memory, path)) == seen)
            && (self.listings.iter()).all(|(path, &seen)| Stamp::at(path) == Some(seen))
            && self.vacancies.iter().all(|path| files.memory.at(path).is_none())
            && (self.directories.iter()).all(|(path, &seen)| files.may_hold_files(path) == seen)
    }
}
