//! The files that results rest on, and whether they have changed on disk.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;

/// The same for every spelling of one file's path.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct FileId(u32);

/// A file's length and time of modification, or `None` if it is not there.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Stamp(Option<(u64, SystemTime)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        let stamp = |metadata: std::fs::Metadata| Some((metadata.len(), metadata.modified().ok()?));
        Self(path.metadata().ok().and_then(stamp))
    }
}

#[derive(Default)]
pub struct Files {
    by_spelling: FxHashMap<OsString, FileId>,
    /// Each file's canonical path, and its stamp when it was last looked at.
    list: Vec<(PathBuf, Stamp)>,
}

impl Files {
    pub fn add(&mut self, path: &Path) -> FileId {
        if let Some(&file) = self.by_spelling.get(path.as_os_str()) {
            return file;
        }
        let canonical = canonical(path);
        let file = *(self.by_spelling.entry(canonical.clone().into())).or_insert_with(|| {
            let stamp = Stamp::of(&canonical);
            self.list.push((canonical, stamp));
            FileId(self.list.len() as u32 - 1)
        });
        self.by_spelling.insert(path.into(), file);
        file
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        let by_spelling = |path: &Path| self.by_spelling.get(path.as_os_str()).copied();
        by_spelling(path).or_else(|| by_spelling(&canonical(path)))
    }

    pub fn is_on_disk(&self, file: FileId) -> bool {
        self.list[file.0 as usize].1.0.is_some()
    }

    /// Whether the file was written between that time and the last look at it.
    pub fn was_written_since(&self, file: FileId, time: SystemTime) -> bool {
        let (_, Stamp(stamp)) = self.list[file.0 as usize];
        stamp.is_some_and(|(_, written)| time <= written && written <= SystemTime::now())
    }

    /// Whether the file differs from the last look at it.
    pub fn look_again(&mut self, file: FileId) -> bool {
        let (path, stamp) = &mut self.list[file.0 as usize];
        let old = std::mem::replace(stamp, Stamp::of(path));
        old != *stamp
    }
}

/// Also for a file that has never been saved.
fn canonical(path: &Path) -> PathBuf {
    let in_its_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let found = path.canonicalize().ok().or_else(in_its_folder);
    found.unwrap_or_else(|| path.to_owned())
}
