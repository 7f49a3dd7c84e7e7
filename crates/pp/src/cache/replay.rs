//! Uses a stored segment in place of reading. It fits if the macros that it read, and the headers that it asked
//! about, are as they were.

use super::pack::Pack;
use super::record::{Probe, Record};
use crate::engine::{Action, Preprocessor};
use crate::files::FileId;
use crate::macros::{ANY, Access, TouchKind, UNDEFINED};
use crate::trail::Storage;

impl Preprocessor<'_> {
    /// Whether the segment that comes next depends on nothing but its text and the macros.
    pub(super) fn is_cacheable(&self) -> bool {
        let file = self.frame.found.file;
        file != FileId(0) && self.files[file].line_marks.is_empty() && !self.keeps_only_macros
    }

    /// Takes the next segment from the cache, if it has one that fits.
    pub fn replay_segment(&mut self) -> Option<Action> {
        let pack = self.cache.as_mut()?.pack.take()?;
        let action = if self.is_cacheable() {
            self.replay_from(&pack)
        } else {
            None
        };
        self.cache.as_mut()?.pack = Some(pack);
        action
    }

    fn replay_from(&mut self, pack: &Pack) -> Option<Action> {
        let segment = (
            self.files[self.frame.found.file].fingerprint,
            self.frame.reader.at as u64,
        );
        for entry in pack.variants(segment) {
            let record = pack.record(entry);
            if record.is_some_and(|record| !self.macros_agree(&record)) {
                continue;
            }
            let Some(record) = record.filter(|_| pack.is_intact(entry)) else {
                self.cache.as_mut()?.is_damaged = true;
                return None;
            };
            if self.variants.any_is_alike() && self.could_tell_variants_apart(&record) {
                return None;
            }
            if record.probes.iter().all(|&probe| self.probe_agrees(probe)) {
                self.apply(&record, entry);
                return Some(record.action);
            }
        }
        None
    }

    fn macros_agree(&self, record: &Record) -> bool {
        record.macros.iter().all(|&read| self.macros.agrees(read))
            && record.plain_names.iter().all(|&name| {
                self.macros.agrees(Access {
                    name,
                    definition: UNDEFINED,
                })
            })
    }

    fn could_tell_variants_apart(&self, record: &Record) -> bool {
        let kind = |read: &Access| {
            if read.definition == ANY {
                TouchKind::Existence
            } else {
                TouchKind::Value
            }
        };
        let reads = record.macros.iter().map(|read| (read.name, kind(read)));
        let misses = record.plain_names.iter().map(|&name| (name, TouchKind::Existence));
        let writes = record.writes.iter().map(|write| (write.name, TouchKind::Change));
        let mut uses = reads.chain(misses).chain(writes);
        uses.any(|(name, kind)| self.macros.is_watched(name) && self.variants.is_telling(name, kind))
    }

    fn probe_agrees(&mut self, probe: Probe) -> bool {
        let found = self.search.find(
            &mut self.files,
            &self.symbols,
            probe.header,
            probe.is_next != 0,
            &self.frame.found,
        );
        found.is_ok_and(|found| found.is_some() == (probe.exists != 0))
    }

    fn apply(&mut self, record: &Record, entry: usize) {
        record
            .writes
            .iter()
            .for_each(|write| self.macros.set(write.name, write.definition));
        self.variants.questions.extend_from_slice(record.questions);
        let first = self.output.spellings.len();
        self.output.spellings.extend_from_slice(record.spellings);
        self.add_segment(first, Storage::Cached { entry });
        self.frame.groups.clear();
        self.frame.groups.extend_from_slice(record.groups);
        self.frame.reader.at = record.end as usize;
        self.expander.work += u64::from(record.cost[0]);
        self.expander.created_bytes += u64::from(record.cost[1]);
    }
}
