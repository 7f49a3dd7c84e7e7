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
use usn_toolchain::store::HEADERS;
use usn_toolchain::{Configuration, fingerprint, program_identity};

pub(crate) use self::file::CacheFile;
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
    /// It was opened by an earlier run, so the file on disk may be newer.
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
        let dialect = &configuration.dialect;
        let key = fingerprint((
            program_identity(),
            (dialect.language, dialect.side, dialect.standard, dialect.target),
            (dialect.has_char8, dialect.is_nvcc),
            configuration.has_gnu_keywords,
            configuration.has_operator_names,
            configuration.has_microsoft_keywords,
            &configuration.prefix_maps,
            configuration.features.identity(),
        ));
        let (file, tables) = CacheFile::open(&HEADERS.path(directory, key), key).unzip();
        let cache = Self {
            directory: directory.to_owned(),
            key,
            file: file.map(Arc::new),
            ..Self::default()
        };
        (cache, tables)
    }

    /// The same stored records, for a run that starts from this one's symbols and definitions.
    pub fn for_reading(&self) -> Self {
        Self {
            file: self.file.clone(),
            is_read_only: true,
            ..Self::default()
        }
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
