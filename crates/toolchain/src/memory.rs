//! A compiler's answers on disk, each with the files that it rests on. A change to any of those forgets it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::store::COMPILERS;
use crate::{Stamp, fingerprint};

/// Files and directories, present or not, with the fingerprints of their stamps.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Grounds {
    stamps: Vec<(PathBuf, u64)>,
    /// Whether all of them are old enough that a change will show.
    is_settled: bool,
}

impl Grounds {
    pub fn of(mut paths: Vec<PathBuf>) -> Self {
        paths.sort();
        paths.dedup();
        let stamps: Vec<_> = paths.iter().map(|path| Stamp::at(path)).collect();
        let is_settled = !stamps.iter().flatten().any(Stamp::is_recent);
        Self {
            stamps: paths.into_iter().zip(stamps.into_iter().map(fingerprint)).collect(),
            is_settled,
        }
    }

    fn hold(&self) -> bool {
        self.stamps
            .iter()
            .all(|(path, stamp)| fingerprint(Stamp::at(path)) == *stamp)
    }
}

/// An entry is a checksum, a newline and JSON.
pub fn recall<T: DeserializeOwned>(cache: Option<&Path>, key: u64) -> Option<(T, Grounds)> {
    let text = std::fs::read_to_string(COMPILERS.path(cache?, key)).ok()?;
    let (_, json) = text
        .split_once('\n')
        .filter(|(checksum, json)| checksum.parse() == Ok(fingerprint(json)))?;
    serde_json::from_str(json)
        .ok()
        .filter(|(_, grounds): &(T, Grounds)| grounds.hold())
}

/// A cache that cannot be written is no error.
pub fn remember(cache: Option<&Path>, key: u64, answer: &impl Serialize, grounds: &Grounds) {
    if let (Some(cache), true, Ok(json)) = (cache, grounds.is_settled, serde_json::to_string(&(answer, grounds))) {
        let _ = COMPILERS.write(cache, key, |output| write!(output, "{}\n{json}", fingerprint(&json)));
    }
}

/// A script may run another program tomorrow, with no change to itself.
pub fn is_script(program: &Path) -> bool {
    let mut start = [0; 2];
    File::open(program)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_err()
        || start == *b"#!"
}
