//! The header cache on disk.
//!
//! It holds segments of headers, each with the macros that it read. A segment is used again wherever its file is
//! unchanged and those macros are the same, whatever was included before it. Headers are looked for afresh in every
//! run, so a new one that shadows an old one needs no special care.

mod file;
mod record;
mod save;
mod segment;
mod usage;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use usn_base::{Symbol, Symbols};
use usn_image::{Column, ImageFile};
use usn_toolchain::store::HEADERS;
use usn_toolchain::{Configuration, fingerprint, program_identity};

pub(crate) use self::file::CacheFile;
use self::file::Tables;
pub(crate) use self::save::Reading;
use self::segment::NewRecord;
pub(crate) use self::segment::SegmentStart;
pub use self::usage::{Usage, clear, usage};
use crate::macros::Definitions;

/// What one run takes from the cache and adds to it.
#[derive(Default)]
pub(crate) struct Cache {
    directory: PathBuf,
    key: u64,
    file: Option<Arc<CacheFile>>,
    /// Its tables are those of an earlier run, so the file on disk may be newer.
    is_read_only: bool,
    is_damaged: bool,
    new_records: Vec<NewRecord>,
    /// The words of the new records, less their tokens.
    heads: Vec<u32>,
    /// How many symbols and definitions the records refer to. Those after them are the main file's.
    symbol_count: usize,
    definition_count: usize,
}

impl Cache {
    /// The cache, and the symbols and definitions that a unit must start from to use its records.
    pub fn open(directory: &Path, configuration: &Configuration) -> (Self, Option<(Symbols, Definitions)>) {
        let key = key_of(configuration);
        let read = read_within_limit(&HEADERS.path(directory, key), key);
        let with_records = |(words, (file, symbols, macros))| (CacheFile { words, ..file }, (symbols, macros));
        let (file, tables) = read.map(with_records).unzip();
        let cache = Self {
            directory: directory.to_owned(),
            key,
            file: file.map(Arc::new),
            ..Self::default()
        };
        (cache, tables)
    }

    /// The records that an earlier run knew, for one that goes on from its symbols and definitions. Their checksums
    /// tell whether the file still has them.
    pub fn reopen(directory: &Path, configuration: &Configuration, known: CacheFile) -> Self {
        let file = ImageFile::open(&HEADERS.path(directory, key_of(configuration)));
        let words = file.map(|file| file.front).unwrap_or_default();
        Self {
            file: Some(Arc::new(CacheFile { words, ..known })),
            is_read_only: true,
            ..Self::default()
        }
    }

    /// For [`Self::reopen`].
    pub fn known_records(&self) -> CacheFile {
        let tables = |file: &CacheFile| CacheFile {
            entries: file.entries.clone(),
            guards: file.guards.clone(),
            ..CacheFile::default()
        };
        self.file.as_deref().map(tables).unwrap_or_default()
    }

    pub fn file(&self) -> Option<Arc<CacheFile>> {
        self.file.clone()
    }

    /// The include guard of the file with this fingerprint.
    pub fn guard_of(&self, file: u64) -> Option<Symbol> {
        let guards = &self.file.as_ref()?.guards;
        let index = guards.binary_search_by_key(&file, |guard| guard.file).ok()?;
        Some(guards[index].name)
    }
}

/// A file larger than the whole store may be counts as damaged, and is not read.
fn read_within_limit(path: &Path, key: u64) -> Option<(Column<u32>, Tables)> {
    if path.metadata().ok()?.len() > HEADERS.limit_bytes {
        return None;
    }
    ImageFile::open(path)?.read(key)
}

fn key_of(configuration: &Configuration) -> u64 {
    let dialect = &configuration.dialect;
    fingerprint((
        program_identity(),
        (dialect.language, dialect.side, dialect.standard, dialect.target),
        (dialect.has_char8, dialect.is_nvcc),
        configuration.has_gnu_keywords,
        configuration.has_operator_names,
        configuration.has_microsoft_keywords,
        &configuration.prefix_maps,
        configuration.features.identity(),
    ))
}
