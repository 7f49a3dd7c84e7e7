//! Tells whether a file has changed without reading it.

use std::fs::Metadata;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

/// The coarsest clock of any file system in use.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub struct Stamp {
    pub length: u64,
    /// The device and inode, where there are such.
    pub node: Option<(u64, u64)>,
    modified: SystemTime,
    /// Unlike the time of modification, no program can set this back.
    changed: SystemTime,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        let modified = metadata.modified().unwrap_or(UNIX_EPOCH);
        #[cfg(unix)]
        let (node, changed) = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
            (Some((metadata.dev(), metadata.ino())), UNIX_EPOCH + since_epoch)
        };
        #[cfg(not(unix))]
        let (node, changed) = (None, modified);
        Self {
            length: metadata.len(),
            node,
            modified,
            changed,
        }
    }

    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().map(|metadata| Self::of(&metadata))
    }

    /// Whether the file could change again and keep this stamp.
    pub fn is_recent(&self) -> bool {
        !self.changed.elapsed().is_ok_and(|age| age > CLOCK_GRAIN)
    }
}

/// The same for every path of one directory.
pub(crate) fn directory_identity(path: &Path) -> Result<(u64, u64), PathBuf> {
    Stamp::at(path)
        .and_then(|stamp| stamp.node)
        .ok_or_else(|| path.to_owned())
}

/// A hash that is the same in every run of one program.
pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = XxHash3_64::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Differs between any two builds of the running program.
pub fn program_identity() -> u64 {
    static IDENTITY: LazyLock<u64> = LazyLock::new(|| {
        let stamp = std::env::current_exe().ok().and_then(|path| Stamp::at(&path));
        fingerprint((
            env!("CARGO_PKG_VERSION"),
            stamp.map(|stamp| (stamp.length, stamp.modified)),
        ))
    });
    *IDENTITY
}
