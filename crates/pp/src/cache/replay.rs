//! Uses stored segments in place of reading, records those that had to be read, and writes the pack anew.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use bytemuck::cast_slice;
use rustc_hash::FxHashSet;
use usn_base::{Symbol, Symbols};
use usn_toolchain::store::HEADERS;
use usn_toolchain::{Configuration, fingerprint, program_identity};

use super::pack::{Entry, Guard, Pack, Tables, checksum};
use super::record::{Probe, Record};
use crate::engine::{Action, Preprocessor};
use crate::files::FileId;
use crate::macros::{Access, Definitions, UNDEFINED};
use crate::trail::Storage;

/// A pack that would outgrow this is removed, and the next run starts a new one.
const PACK_BYTES: usize = 96 << 20;
/// How many records are kept for one segment. The newest stay.
const VARIANTS: usize = 64;
/// Writing a pack takes as long as reading some of its headers, so it waits for this many new bytes,
const WORTH_WRITING_BYTES: usize = 256 << 10;
/// or for a growth by this fraction.
const WORTH_WRITING_DIVISOR: usize = 64;

/// The segment being read.
struct Recording {
    offset: usize,
    work: u64,
    created_bytes: u64,
    probes: Vec<Probe>,
}

/// A segment that was read in this run. The ranges lie in [`Cache::heads`] and in the preprocessor's arrays.
struct Fresh {
    file: u64,
    offset: usize,
    head: Range<usize>,
    first_token: usize,
    origins: Range<usize>,
    expansions: Range<usize>,
}

pub struct Cache {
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
        let usn_base::Dialect { language, side, standard, target, .. } = configuration.dialect;
        let dialect = (language, side, standard, target, configuration.has_gnu_keywords);
        let key = fingerprint((program_identity(), dialect, configuration.features.identity()));
        let opened = Pack::open(&HEADERS.path(directory, key), key);
        let (pack, tables) = opened.map(|(pack, symbols, definitions)| (pack, (symbols, definitions))).unzip();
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
        guards.binary_search_by_key(&file, |guard| guard.file).ok().map(|index| guards[index].name)
    }
}

impl Preprocessor<'_> {
    /// Whether the segment that comes next depends on nothing but its text and the macros.
    fn is_cacheable(&self) -> bool {
        let file = self.frame.found.file;
        file != FileId(0) && self.files[file].line_marks.is_empty()
    }

    /// Takes the next segment from the cache, if it has one that fits.
    pub fn replay_segment(&mut self) -> Option<Action> {
        let pack = self.cache.as_mut()?.pack.take()?;
        let action = if self.is_cacheable() { self.replay_from(&pack) } else { None };
        self.cache.as_mut()?.pack = Some(pack);
        action
    }

    fn replay_from(&mut self, pack: &Pack) -> Option<Action> {
        let segment = (self.files[self.frame.found.file].fingerprint, self.frame.reader.at as u64);
        for entry in pack.variants(segment) {
            let record = pack.record(entry);
            if record.is_some_and(|record| !self.macros_agree(&record)) {
                continue;
            }
            let Some(record) = record.filter(|_| pack.is_intact(entry)) else {
                self.cache.as_mut()?.is_damaged = true;
                return None;
            };
            if record.probes.iter().all(|&probe| self.probe_agrees(probe)) {
                self.apply(&record, entry);
                return Some(record.action);
            }
        }
        None
    }

    fn macros_agree(&self, record: &Record) -> bool {
        record.macros.iter().all(|&read| self.macros.agrees(read))
            && record.plain_names.iter().all(|&name| self.macros.agrees(Access { name, definition: UNDEFINED }))
    }

    fn probe_agrees(&mut self, probe: Probe) -> bool {
        let found =
            self.search.find(&mut self.files, &self.symbols, probe.header, probe.is_next != 0, &self.frame.found);
        found.is_ok_and(|found| found.is_some() == (probe.exists != 0))
    }

    fn apply(&mut self, record: &Record, entry: usize) {
        record.writes.iter().for_each(|write| self.macros.set(write.name, write.definition));
        let first = self.output.spellings.len();
        self.output.spellings.extend_from_slice(record.spellings);
        self.add_segment(first, Storage::Cached { entry });
        self.frame.groups.clear();
        self.frame.groups.extend_from_slice(record.groups);
        self.frame.reader.at = record.end as usize;
        self.expander.work += u64::from(record.cost[0]);
        self.expander.created_bytes += u64::from(record.cost[1]);
    }

    pub fn start_recording(&mut self) {
        if let (true, Some(cache)) = (self.is_cacheable(), &mut self.cache) {
            let (work, created_bytes) = (self.expander.work, self.expander.created_bytes);
            cache.recording = Some(Recording { offset: self.frame.reader.at, work, created_bytes, probes: Vec::new() });
            self.macros.start_noting();
        }
    }

    /// Gives up on the segment being read, which depends on more than the macros or has some other effect.
    pub fn stop_recording(&mut self) {
        self.take_recording();
    }

    fn take_recording(&mut self) -> Option<Recording> {
        self.macros.stop_noting();
        self.cache.as_mut()?.recording.take()
    }

    pub fn record_probe(&mut self, header: Symbol, is_next: bool, exists: bool) {
        if let Some(recording) = self.cache.as_mut().and_then(|cache| cache.recording.as_mut()) {
            recording.probes.push(Probe { header, is_next: is_next.into(), exists: exists.into() });
        }
    }

    pub fn finish_recording(
        &mut self,
        action: Action,
        first_token: usize,
        origins: Range<usize>,
        expansions: Range<usize>,
    ) {
        let (Some(recording), Some(cache)) = (self.take_recording(), &mut self.cache) else {
            return;
        };
        let reads = self.macros.reads.iter().filter(|read| read.name.is_identifier() || read.name.is_keyword());
        let (plain, macros): (Vec<Access>, Vec<Access>) = reads.partition(|read| read.definition == UNDEFINED);
        let cost = [self.expander.work - recording.work, self.expander.created_bytes - recording.created_bytes];
        let record = Record {
            macros: &macros,
            plain_names: &plain.iter().map(|read| read.name).collect::<Vec<_>>(),
            probes: &recording.probes,
            writes: &self.macros.writes,
            groups: &self.frame.groups,
            action,
            end: self.frame.reader.at as u32,
            cost: cost.map(|count| count as u32),
            spellings: &[],
            origins: &[],
            expansions: &[],
        };
        let start = cache.heads.len();
        record.write_head(&mut cache.heads);
        let (file, head) = (self.files[self.frame.found.file].fingerprint, start..cache.heads.len());
        cache.fresh.push(Fresh { file, offset: recording.offset, head, first_token, origins, expansions });
        (cache.symbol_count, cache.definition_count) = (self.symbols.count(), self.macros.definitions.list.len());
    }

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
        let entries: Vec<Entry> = variants.flat_map(|variants| variants.iter().take(VARIANTS)).copied().collect();

        let guards =
            self.files.list.iter().filter_map(|file| Some(Guard { file: file.fingerprint, name: file.guard? }));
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
            Record::write_tokens(spellings, origins, &self.expander.expansions[fresh.expansions.clone()], &mut words);
            let (file, offset, end) = (fresh.file, fresh.offset as u64, start + words.len() as u32);
            let checksum = checksum(&words);
            if seen.insert((file, offset, checksum)) {
                output.write_all(cast_slice(&words))?;
                entries.push(Entry { file, checksum, offset, start, end });
                start = end;
            }
        }
        Ok(entries)
    }
}
