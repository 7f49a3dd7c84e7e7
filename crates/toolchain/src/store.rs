//! The cache directory: folders of files that are written atomically and bounded in size.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// `USN_CACHE_DIR`, or `usn` in the user's cache directory.
pub fn cache_directory() -> Option<PathBuf> {
    let chosen = std::env::var_os("USN_CACHE_DIR").filter(|path| !path.is_empty());
    chosen
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("usn")))
}

/// One folder of the cache directory.
pub struct Shelf {
    folder: &'static str,
    pub limit_bytes: u64,
    limit_entries: usize,
}

pub const HEADERS: Shelf = Shelf {
    folder: "headers",
    limit_bytes: 304 << 20,
    limit_entries: usize::MAX,
};
/// A preamble is stored when its file is read for the second time. In a run over many files, the note of the first
/// time is gone by then. So such a run does not write what it would only push out again.
pub const PREAMBLES: Shelf = Shelf {
    folder: "preambles",
    limit_bytes: 192 << 20,
    limit_entries: 16,
};
pub const COMPILERS: Shelf = Shelf {
    folder: "compilers",
    limit_bytes: 16 << 20,
    limit_entries: usize::MAX,
};

/// Every file of ours has it, also one that a killed writer left. No other file is counted or removed.
const SUFFIX: &str = ".usn-cache";

pub struct Entry {
    pub path: PathBuf,
    pub bytes: u64,
    written: SystemTime,
}

impl Shelf {
    pub fn path(&self, cache: &Path, key: u64) -> PathBuf {
        cache.join(self.folder).join(format!("{key:016x}{SUFFIX}"))
    }

    /// Replaces an entry at once or not at all, then removes the oldest ones that exceed a limit. The file has no
    /// name while it is filled, so a run that is killed leaves nothing behind.
    pub fn write(&self, cache: &Path, key: u64, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let folder = cache.join(self.folder);
        std::fs::create_dir_all(&folder)?;
        let mut output = BufWriter::with_capacity(1 << 18, tempfile::tempfile_in(&folder)?);
        fill(&mut output)?;
        publish(output.into_inner()?, &folder, &self.path(cache, key))?;
        let mut total = 0;
        for (rank, entry) in self.entries(cache).iter().enumerate() {
            total += entry.bytes;
            if total > self.limit_bytes || rank >= self.limit_entries {
                remove(&entry.path)?;
            }
        }
        Ok(())
    }

    /// The newest first.
    pub fn entries(&self, cache: &Path) -> Vec<Entry> {
        let listing = std::fs::read_dir(cache.join(self.folder))
            .into_iter()
            .flatten()
            .flatten();
        let ours = listing.filter(|item| item.file_name().as_encoded_bytes().ends_with(SUFFIX.as_bytes()));
        let describe = |item: std::fs::DirEntry| {
            let metadata = item.metadata().ok()?;
            Some(Entry {
                path: item.path(),
                bytes: metadata.len(),
                written: metadata.modified().ok()?,
            })
        };
        let mut entries: Vec<Entry> = ours.filter_map(describe).collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.written));
        entries
    }

    pub fn clear(&self, cache: &Path) -> io::Result<()> {
        self.entries(cache).iter().try_for_each(|entry| remove(&entry.path))
    }
}

/// Gives a whole file its name. The crates that do this wait for the disk first, which an entry with checksums need not.
fn publish(mut file: File, folder: &Path, path: &Path) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};
        remove(path)?;
        let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
        if linkat(CWD, unnamed, CWD, path, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    // Other systems, and some file systems, cannot name a file that has no name.
    let mut named = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(folder)?;
    file.rewind()?;
    io::copy(&mut file, named.as_file_mut())?;
    named.persist(path)?;
    Ok(())
}

/// Another run may have removed it first.
fn remove(path: &Path) -> io::Result<()> {
    std::fs::remove_file(path).or_else(|error| {
        if error.kind() == ErrorKind::NotFound {
            Ok(())
        } else {
            Err(error)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shelf_stays_within_its_limits_and_spares_other_files() {
        let (cache, shelf) = (
            tempfile::tempdir().unwrap(),
            Shelf {
                folder: "shelf",
                limit_bytes: 250,
                limit_entries: 3,
            },
        );
        for key in 0..5 {
            shelf
                .write(cache.path(), key, |output| output.write_all(&[0; 100]))
                .unwrap();
        }
        assert_eq!(shelf.entries(cache.path()).len(), 2);
        for key in 0..5 {
            shelf.write(cache.path(), key, |_| Ok(())).unwrap();
        }
        assert_eq!(shelf.entries(cache.path()).len(), 3);
        let other = cache.path().join("shelf/notes.txt");
        std::fs::write(&other, "mine").unwrap();
        shelf.clear(cache.path()).unwrap();
        assert!(shelf.entries(cache.path()).is_empty() && other.exists());
    }

    #[test]
    #[cfg(unix)]
    fn an_entry_has_no_name_until_it_is_whole() {
        let cache = tempfile::tempdir().unwrap();
        let files = || std::fs::read_dir(cache.path().join(HEADERS.folder)).unwrap().count();
        let fill = |output: &mut dyn Write| output.write_all(&vec![7; 1 << 20]).inspect(|()| assert_eq!(files(), 0));
        HEADERS.write(cache.path(), 1, fill).unwrap();
        assert_eq!(files(), 1);
        assert_eq!(std::fs::read(HEADERS.path(cache.path(), 1)).unwrap(), vec![7; 1 << 20]);
    }

    #[test]
    fn a_failed_write_leaves_the_old_entry() {
        let cache = tempfile::tempdir().unwrap();
        HEADERS
            .write(cache.path(), 1, |output| output.write_all(b"old"))
            .unwrap();
        let full = |output: &mut dyn Write| output.write_all(b"ne").and(Err(ErrorKind::StorageFull.into()));
        assert!(HEADERS.write(cache.path(), 1, full).is_err());
        assert_eq!(std::fs::read(HEADERS.path(cache.path(), 1)).unwrap(), b"old");
        assert_eq!(HEADERS.entries(cache.path()).len(), 1);
    }
}
