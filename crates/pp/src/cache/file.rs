//! The file that holds the segments of one compiler and dialect: records, and then an image of the tables.
//!
//! The tables have one checksum, tested when the file is opened. Each record has its own, tested before it is used.
//! The file is only ever replaced whole, by one that starts with the same records.

use std::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;
use usn_base::{Symbol, Symbols};
use usn_image::Column;

use super::record::Record;
use crate::macros::Definitions;

/// Where a record lies, and for which segment.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// The fingerprint of the file.
    pub file: u64,
    pub checksum: u64,
    /// The offset in the file at which the segment starts.
    pub offset: u64,
    /// In words.
    pub start: u32,
    pub end: u32,
}

impl Entry {
    pub fn segment(&self) -> (u64, u64) {
        (self.file, self.offset)
    }
}

/// A file's include guard.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed(4))]
pub struct IncludeGuard {
    pub file: u64,
    pub name: Symbol,
}

/// What follows the records, with the symbols and definitions that they refer to.
pub type Tables = (CacheFile, Symbols, Definitions);

#[derive(Default, Serialize, Deserialize)]
pub struct CacheFile {
    /// All the records.
    #[serde(skip)]
    pub words: Column<u32>,
    /// Sorted by segment.
    pub entries: Column<Entry>,
    /// Sorted by file.
    pub guards: Column<IncludeGuard>,
}

impl CacheFile {
    /// The entries that are stored for one segment.
    pub fn variants(&self, segment: (u64, u64)) -> Range<usize> {
        let first = self.entries.partition_point(|entry| entry.segment() < segment);
        let variants = self.entries[first..].iter().take_while(|it| it.segment() == segment);
        first..first + variants.count()
    }

    fn words_of(&self, entry: usize) -> Option<&[u32]> {
        self.words
            .get(self.entries[entry].start as usize..self.entries[entry].end as usize)
    }

    pub fn record(&self, entry: usize) -> Option<Record<'_>> {
        Record::read(self.words_of(entry)?)
    }

    pub fn is_intact(&self, entry: usize) -> bool {
        self.words_of(entry)
            .is_some_and(|words| checksum(words) == self.entries[entry].checksum)
    }
}

pub fn checksum(words: &[u32]) -> u64 {
    XxHash3_64::oneshot(cast_slice(words))
}
