//! What `usn cache` shows and clears: the cached headers and preambles, and the compilers' answers beside them.

use std::path::Path;

use usn_toolchain::store::{COMPILERS, HEADERS, PREAMBLES};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Usage {
    pub header_entries: u64,
    pub compiler_entries: u64,
    pub bytes: u64,
    pub limit_bytes: u64,
}

pub fn usage(directory: &Path) -> Usage {
    let (headers, compilers) = (HEADERS.entries(directory), COMPILERS.entries(directory));
    let preambles = PREAMBLES.entries(directory);
    Usage {
        header_entries: headers.len() as u64,
        compiler_entries: compilers.len() as u64,
        bytes: [headers, preambles, compilers]
            .iter()
            .flatten()
            .map(|entry| entry.bytes)
            .sum(),
        limit_bytes: HEADERS.limit_bytes + PREAMBLES.limit_bytes + COMPILERS.limit_bytes,
    }
}

/// Removes every entry, and nothing else in the directory.
pub fn clear(directory: &Path) -> std::io::Result<()> {
    HEADERS.clear(directory)?;
    PREAMBLES.clear(directory)?;
    COMPILERS.clear(directory)
}
