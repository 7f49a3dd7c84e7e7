//! The project's own sources, as raw material for seeds.

use std::path::{Path, PathBuf};
use std::{fs, io};

use bstr::ByteSlice;
use usn_differential::Profile;

/// How many generated programs of a profile are taken.
const GENERATED: u64 = 8;

pub fn folder(suite: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../tests/cases")
        .join(suite)
}

/// The sources and headers of a conformance suite, then a profile's generated programs.
pub fn sources(suite: &str, profile: Profile) -> io::Result<Vec<Vec<u8>>> {
    let mut paths = fs::read_dir(folder(suite))?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.is_file() && path.extension().is_some_and(|extension| extension != "jsonl"));
    paths.sort();
    let generated = (0..GENERATED).map(|seed| Ok(usn_differential::generate(profile, seed).into_bytes()));
    paths.iter().map(fs::read).chain(generated).collect()
}

pub fn without_includes(source: &[u8]) -> Vec<u8> {
    source
        .lines_with_terminator()
        .filter(|line| !line.starts_with(b"#include"))
        .flatten()
        .copied()
        .collect()
}
