//! Notes all that a reading learns of the file system, so that a later one can tell whether it would learn the same.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use usn_base::Side;
use usn_toolchain::{Shared, Stamp, fingerprint};

use super::{Files, Source, locate};

/// What lay at a path.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Occupant {
    /// The hash of the kind of error.
    Nothing(u64),
    Disk(Stamp),
    /// The hash of the text, and the file on disk that it stands in for.
    Memory(u64, Option<(u64, u64)>),
}

impl Occupant {
    fn of(found: &io::Result<Source>) -> Self {
        match found {
            Ok(Source::Disk(stamp)) => Self::Disk(*stamp),
            Ok(Source::Memory(file)) => Self::Memory(fingerprint(file.text), file.saved.and_then(|it| it.node)),
            Err(error) => Self::Nothing(fingerprint(error.kind())),
        }
    }
}

/// One thing that was learnt of an absolute path.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Fact {
    File(Occupant),
    /// Whether a file may lie under it.
    Directory(bool),
    /// It is a directory that has no entry for these paths. A new entry would change the stamp.
    Listing(Stamp, Vec<PathBuf>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Witness {
    facts: Vec<(PathBuf, Fact)>,
    /// Something was seen that could change unnoticed.
    pub is_unreliable: bool,
}

impl Witness {
    pub(super) fn note_file(&mut self, path: &Path, found: &io::Result<Source>) {
        let is_missing = found.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound);
        if is_missing && self.note_vacancy(path).is_some() {
            return;
        }
        self.is_unreliable |= matches!(found, Ok(Source::Disk(stamp)) if stamp.is_recent());
        self.facts.push((path.to_owned(), Fact::File(Occupant::of(found))));
    }

    /// Most headers are missed in many directories, and one look at a directory serves for all of those.
    fn note_vacancy(&mut self, path: &Path) -> Option<()> {
        let directory = path.parent().filter(|_| path.file_name().is_some())?;
        let stamp = Stamp::at(directory).filter(|stamp| !stamp.is_recent())?;
        // A link that leads nowhere is an entry.
        path.symlink_metadata().err()?;
        let known = self.facts.iter_mut().find_map(|(other, fact)| match fact {
            Fact::Listing(seen, vacancies) if *seen == stamp && other == directory => Some(vacancies),
            _ => None,
        });
        match known {
            Some(vacancies) => vacancies.push(path.to_owned()),
            None => (self.facts).push((directory.to_owned(), Fact::Listing(stamp, vec![path.to_owned()]))),
        }
        Some(())
    }

    pub(super) fn note_directory(&mut self, path: PathBuf, may_hold_files: bool) {
        self.facts.push((path, Fact::Directory(may_hold_files)));
    }

    /// A header that is reached again by another name or from another folder is looked at again.
    pub fn drop_repeats(&mut self) {
        self.facts
            .sort_by(|one, other| one.0.as_os_str().cmp(other.0.as_os_str()));
        self.facts.dedup();
    }

    /// Looks at each path again. The two sides of a command share that work, each from its own end.
    pub fn still_holds(&self, files: &Files, shared: &Shared, side: Side) -> bool {
        let is_vacant = |path: &PathBuf| locate(&files.memory, path).is_err_and(|it| it.kind() == ErrorKind::NotFound);
        let holds = |(path, fact): &(PathBuf, Fact)| match fact {
            Fact::File(Occupant::Disk(seen)) => {
                let is_hidden = files.memory.at(path).or(files.memory.in_place_of(*seen)).is_some();
                !is_hidden && shared.stamp_at(path) == Some(*seen)
            }
            Fact::File(seen) => Occupant::of(&locate(&files.memory, path)) == *seen,
            Fact::Directory(seen) => files.may_hold_files(path) == *seen,
            Fact::Listing(seen, vacancies) if Stamp::at(path) == Some(*seen) => {
                vacancies.iter().all(|path| files.memory.at(path).is_none())
            }
            // An editor that saves a file changes the stamp of its directory.
            Fact::Listing(_, vacancies) => vacancies.iter().all(is_vacant),
        };
        match side {
            Side::Device => self.facts.iter().all(holds),
            Side::Host => self.facts.iter().rev().all(holds),
        }
    }
}
