//! Writes the cache file anew: its old records as they are, then the new ones, then the tables.

use std::io::{self, Write};

use bytemuck::cast_slice;
use rustc_hash::FxHashSet;
use usn_base::Tokens;
use usn_image::ImageFile;
use usn_toolchain::store::HEADERS;

use super::Cache;
use super::file::{CacheFile, Entry, IncludeGuard, Tables, checksum};
use super::record::Record;
use super::segment::NewRecord;
use crate::files::File;
use crate::locations::{Expansion, Origin};
use crate::macros::Definitions;

/// A file that would outgrow this is removed, and the next run starts a new one.
const FILE_BYTES: usize = 96 << 20;
/// How many records are kept for one segment. The newest stay.
const VARIANTS: usize = 64;
/// Writing the file takes as long as reading some of its headers, so it waits for this many new bytes,
const WORTH_WRITING_BYTES: usize = 256 << 10;
/// or for a growth by this fraction.
const WORTH_WRITING_DIVISOR: usize = 64;

/// What a reading has left, to which its new records refer.
pub struct Reading<'a> {
    pub tokens: &'a Tokens,
    pub origins: &'a [Origin],
    pub expansions: &'a [Expansion],
    pub files: &'a [File],
    pub definitions: &'a Definitions,
}

impl Cache {
    pub fn has_changed(&self) -> bool {
        !self.is_read_only && (self.is_damaged || !self.new_records.is_empty())
    }

    /// Whether it is damaged, or lacks enough of what was read to be written again whatever its size.
    pub fn is_outgrown(&self) -> bool {
        self.is_damaged || self.new_bytes() > WORTH_WRITING_BYTES
    }

    fn new_bytes(&self) -> usize {
        let words = |new: &NewRecord| new.head.len() + 2 * new.extent.origins.len() + 3 * new.extent.expansions.len();
        4 * self.new_records.iter().map(words).sum::<usize>()
    }

    /// Stores what was read, if that is worth the time. A cache that cannot be written is no error.
    pub fn save(&self, reading: &Reading) {
        let new_bytes = self.new_bytes();
        let old_bytes = self.file.as_ref().map_or(0, |file| size_of_val(&*file.words));
        if self.is_damaged || old_bytes + new_bytes > FILE_BYTES {
            let _ = std::fs::remove_file(HEADERS.path(&self.directory, self.key));
        } else if new_bytes > WORTH_WRITING_BYTES.min(old_bytes / WORTH_WRITING_DIVISOR) {
            let _ = HEADERS.write(&self.directory, self.key, |output| self.write(reading, output));
        }
    }

    fn write(&self, reading: &Reading, output: &mut dyn Write) -> io::Result<()> {
        let old_words = self.file.as_deref().map_or(&[][..], |file| &file.words);
        output.write_all(cast_slice(old_words))?;
        let mut entries = self.write_records(reading, old_words.len() as u32, output)?;
        let word_count = entries.last().map_or(old_words.len(), |last| last.end as usize);
        entries.extend(self.file.iter().flat_map(|file| &*file.entries));
        entries.sort_by_key(Entry::segment);
        let variants = entries.chunk_by(|one, next| one.segment() == next.segment());
        let entries: Vec<Entry> = variants.flat_map(|all| all.iter().take(VARIANTS)).copied().collect();

        let mut guards = Vec::new();
        for file in reading.files {
            let (guard, file) = (file.guard, file.fingerprint);
            let stored = guard.filter(|name| name.index() < self.symbol_count);
            guards.extend(stored.map(|name| IncludeGuard { file, name }));
        }
        guards.extend(self.file.iter().flat_map(|file| &*file.guards));
        guards.sort_by_key(|guard| guard.file);
        guards.dedup_by_key(|guard| guard.file);

        let file = CacheFile {
            entries: entries.into(),
            guards: guards.into(),
            ..CacheFile::default()
        };
        let symbols = reading.tokens.symbols.first(self.symbol_count);
        let tables: Tables = (file, symbols, reading.definitions.first(self.definition_count));
        ImageFile::write(&tables, self.key, word_count, output)
    }

    fn write_records(&self, reading: &Reading, mut start: u32, output: &mut dyn Write) -> io::Result<Vec<Entry>> {
        let (mut entries, mut words, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for new in &self.new_records {
            self.heads[new.head.clone()].clone_into(&mut words);
            let origins = &reading.origins[new.extent.origins.clone()];
            let spellings = &reading.tokens.spellings[new.first_token..][..origins.len()];
            let expansions = &reading.expansions[new.extent.expansions.clone()];
            Record::write_tokens(spellings, origins, expansions, &mut words);
            let ((file, offset), end) = (new.segment, start + words.len() as u32);
            let checksum = checksum(&words);
            if seen.insert((file, offset, checksum)) {
                output.write_all(cast_slice(&words))?;
                entries.push(Entry {
                    file,
                    checksum,
                    offset,
                    start,
                    end,
                });
                start = end;
            }
        }
        Ok(entries)
    }
}
