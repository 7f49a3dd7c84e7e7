//! The header cache on disk.
//!
//! It holds segments of headers, each with the macros that it read. A segment is used again wherever its file is
//! unchanged and those macros are the same, whatever was included before it. Headers are looked for afresh in every
//! run, so a new one that shadows an old one needs no special care.

mod pack;
mod record;
mod recording;
mod replay;
mod save;
mod usage;

use std::path::{Path, PathBuf};

use usn_base::{Symbol, Symbols};
use usn_toolchain::store::HEADERS;
use usn_toolchain::{Configuration, fingerprint, program_identity};

pub(crate) use self::pack::Pack;
use self::recording::{Fresh, Recording};
pub use self::usage::{Usage, clear, usage};
use crate::macros::Definitions;

/// What one run takes from the cache and adds to it.
pub(crate) struct Cache {
    directory: PathBuf,
    key: u64,
    pack: Option<Pack>,
    tables: Option<(Symbols, Definitions)>,
    is_damaged: bool,
    recording: Option<Recording>,
    fresh: Vec<Fresh>,
    heads: Vec<u32>,
    /// How many symbols and definitions the records refer to. Those after them are the main file's.
    symbol_count: usize,
    definition_count: usize,
}

impl Cache {
    pub fn open(directory: &Path, configuration: &Configuration) -> Self {
        let usn_base::Dialect {
            language,
            side,
            standard,
            has_char8,
            target,
            ..
        } = configuration.dialect;
        let dialect = (language, side, standard, has_char8, target);
        let Configuration {
            has_gnu_keywords,
            has_operator_names,
            has_microsoft_keywords,
            ..
        } = configuration;
        let spellings = (
            has_gnu_keywords,
            has_operator_names,
            has_microsoft_keywords,
            &configuration.prefix_maps,
        );
        let key = fingerprint((
            program_identity(),
            dialect,
            spellings,
            configuration.features.identity(),
        ));
        let opened = Pack::open(&HEADERS.path(directory, key), key);
        let (pack, tables) = opened
            .map(|(pack, symbols, definitions)| (pack, (symbols, definitions)))
            .unzip();
        Self {
            directory: directory.to_owned(),
            key,
            pack,
            tables,
            is_damaged: false,
            recording: None,
            fresh: Vec::new(),
            heads: Vec::new(),
            symbol_count: 0,
            definition_count: 0,
        }
    }

    /// The symbols and definitions that a unit must start from to use the pack.
    pub fn take_tables(&mut self) -> Option<(Symbols, Definitions)> {
        self.tables.take()
    }

    pub fn into_pack(self) -> Option<Pack> {
        self.pack
    }

    pub fn guard_of(&self, file: u64) -> Option<Symbol> {
        let guards = &self.pack.as_ref()?.guards;
        guards
            .binary_search_by_key(&file, |guard| guard.file)
            .ok()
            .map(|index| guards[index].name)
    }
}
