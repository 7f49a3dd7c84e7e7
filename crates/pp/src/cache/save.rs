//! Writes the pack anew: its old records as they are, then the fresh ones, then the tables.

use std::io::{self, Write};

use bytemuck::cast_slice;
use rustc_hash::FxHashSet;
use usn_toolchain::store::HEADERS;

use super::Cache;
use super::pack::{Entry, Guard, Pack, Tables, checksum};
use super::record::Record;
use super::recording::Fresh;
use crate::engine::Preprocessor;

/// A pack that would outgrow this is removed, and the next run starts a new one.
const PACK_BYTES: usize = 96 << 20;
/// How many records are kept for one segment. The newest stay.
const VARIANTS: usize = 64;
/// Writing a pack takes as long as reading some of its headers, so it waits for this many new bytes,
const WORTH_WRITING_BYTES: usize = 256 << 10;
/// or for a growth by this fraction.
const WORTH_WRITING_DIVISOR: usize = 64;

impl Preprocessor<'_> {
    /// Stores what was read, if that is worth the time. A cache that cannot be written is no error.
    pub fn save_cache(&self) {
        let Some(cache) = &self.cache else {
            return;
        };
        let words = |fresh: &Fresh| fresh.head.len() + 2 * fresh.origins.len() + 3 * fresh.expansions.len();
        let new_bytes = 4 * cache.fresh.iter().map(words).sum::<usize>();
        let old_bytes = cache.pack.as_ref().map_or(0, |pack| size_of_val(pack.words()));
        if cache.is_damaged || old_bytes + new_bytes > PACK_BYTES {
            let _ = std::fs::remove_file(HEADERS.path(&cache.directory, cache.key));
        } else if new_bytes > WORTH_WRITING_BYTES.min(old_bytes / WORTH_WRITING_DIVISOR) {
            let _ = HEADERS.write(&cache.directory, cache.key, |output| self.write_pack(cache, output));
        }
    }

    fn write_pack(&self, cache: &Cache, output: &mut dyn Write) -> io::Result<()> {
        let old_words = cache.pack.as_ref().map_or(&[][..], Pack::words);
        output.write_all(cast_slice(old_words))?;
        let mut entries = self.write_records(cache, old_words.len() as u32, output)?;
        entries.extend(cache.pack.iter().flat_map(|pack| &pack.entries));
        entries.sort_by_key(Entry::segment);
        let variants = entries.chunk_by(|one, next| one.segment() == next.segment());
        let entries: Vec<Entry> = variants
            .flat_map(|variants| variants.iter().take(VARIANTS))
            .copied()
            .collect();

        let guards = self.files.list.iter().filter_map(|file| {
            Some(Guard {
                file: file.fingerprint,
                name: file.guard?,
            })
        });
        let mut guards: Vec<Guard> = guards.filter(|guard| guard.name.index() < cache.symbol_count).collect();
        guards.extend(cache.pack.iter().flat_map(|pack| &pack.guards));
        guards.sort_by_key(|guard| guard.file);
        guards.dedup_by_key(|guard| guard.file);

        let tables = Tables {
            entries: &entries,
            guards: &guards,
            symbols: &self.symbols,
            symbol_count: cache.symbol_count,
            definitions: &self.macros.definitions,
            definition_count: cache.definition_count,
        };
        tables.write(cache.key, output)
    }

    fn write_records(&self, cache: &Cache, mut start: u32, output: &mut dyn Write) -> io::Result<Vec<Entry>> {
        let (mut entries, mut words, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for fresh in &cache.fresh {
            words.clear();
            words.extend_from_slice(&cache.heads[fresh.head.clone()]);
            let origins = &self.output.origins[fresh.origins.clone()];
            let spellings = &self.output.spellings[fresh.first_token..][..origins.len()];
            Record::write_tokens(
                spellings,
                origins,
                &self.expander.expansions[fresh.expansions.clone()],
                &mut words,
            );
            let (file, offset, end) = (fresh.file, fresh.offset as u64, start + words.len() as u32);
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
