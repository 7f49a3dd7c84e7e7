//! The file that holds the segments of one compiler and dialect: records, then tables, then a footer.
//!
//! The tables have one checksum, tested when the file is opened. Each record has its own, tested before it is used.
//! The file is only ever replaced whole, by renaming.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned, try_cast_slice};
use memmap2::Mmap;
use usn_base::{Symbol, Symbols};
use usn_toolchain::store::HEADERS;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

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

const TABLE_COUNT: usize = 7;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Footer {
    table_bytes: [u64; TABLE_COUNT],
    /// Of the tables and their lengths, seeded with the cache's key.
    checksum: u64,
}

pub struct CacheFile {
    map: Mmap,
    record_bytes: usize,
    /// Sorted by segment.
    pub entries: Vec<Entry>,
    /// Sorted by file.
    pub guards: Vec<IncludeGuard>,
}

impl CacheFile {
    /// The file, with the symbols and definitions that its records refer to; none if it is absent or damaged.
    pub fn open(path: &Path, key: u64) -> Option<(Self, (Symbols, Definitions))> {
        let file = std::fs::File::open(path).ok()?;
        if file.metadata().ok()?.len() > HEADERS.limit_bytes {
            return None;
        }
        // SAFETY: no writer changes the file in place, so the mapped bytes stay as they are.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }.ok()?;
        let (mut rest, footer) = map.split_at(map.len().checked_sub(size_of::<Footer>())?);
        let footer: Footer = pod_read_unaligned(footer);
        let mut tables: [&[u8]; TABLE_COUNT] = Default::default();
        for (table, length) in tables.iter_mut().zip(footer.table_bytes).rev() {
            (rest, *table) = rest.split_at(rest.len().checked_sub(length.try_into().ok()?)?);
        }
        if footer.checksum != footer_of(&tables, key).checksum {
            return None;
        }
        let [entries, guards, list, tokens, slots, starts, bytes] = tables;
        let symbols = Symbols::from_arrays(with_room(bytes), with_room(starts), pod_collect_to_vec(slots));
        let definitions = Definitions {
            list: with_room(list),
            tokens: with_room(tokens),
        };
        let file = Self {
            record_bytes: rest.len(),
            entries: pod_collect_to_vec(entries),
            guards: pod_collect_to_vec(guards),
            map,
        };
        Some((file, (symbols, definitions)))
    }

    /// All the records.
    pub fn words(&self) -> &[u32] {
        try_cast_slice(&self.map[..self.record_bytes]).unwrap_or_default()
    }

    /// The entries that are stored for one segment.
    pub fn variants(&self, segment: (u64, u64)) -> Range<usize> {
        let first = self.entries.partition_point(|entry| entry.segment() < segment);
        let variants = self.entries[first..].iter().take_while(|it| it.segment() == segment);
        first..first + variants.count()
    }

    fn words_of(&self, entry: usize) -> Option<&[u32]> {
        self.words()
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
    xxh3_64(cast_slice(words))
}

/// A copy of a table, to which a unit can add without its being moved.
fn with_room<T: Pod>(bytes: &[u8]) -> Vec<T> {
    let count = bytes.len() / size_of::<T>();
    let mut items = Vec::with_capacity(2 * count);
    items.extend(bytes.chunks_exact(size_of::<T>()).map(pod_read_unaligned::<T>));
    items
}

fn footer_of(tables: &[&[u8]; TABLE_COUNT], key: u64) -> Footer {
    let table_bytes = tables.map(|table| table.len() as u64);
    let mut hasher = Xxh3::with_seed(key);
    hasher.update(bytes_of(&table_bytes));
    tables.iter().for_each(|table| hasher.update(table));
    Footer {
        table_bytes,
        checksum: hasher.digest(),
    }
}

/// Writes what follows the records. Of the symbols and definitions, only so many are kept.
pub fn write_tables(
    (entries, guards): (&[Entry], &[IncludeGuard]),
    (symbols, symbol_count): (&Symbols, usize),
    (definitions, definition_count): (&Definitions, usize),
    key: u64,
    output: &mut dyn Write,
) -> io::Result<()> {
    let (bytes, starts, slots) = symbols.to_arrays(symbol_count);
    let list = &definitions.list[..definition_count];
    let tokens = &definitions.tokens[..list.last().map_or(0, |last| last.end as usize)];
    let tables = [
        cast_slice(entries),
        cast_slice(guards),
        cast_slice(list),
        cast_slice(tokens),
        cast_slice(&slots),
        cast_slice(starts),
        bytes,
    ];
    tables.iter().try_for_each(|table| output.write_all(table))?;
    output.write_all(bytes_of(&footer_of(&tables, key)))
}
