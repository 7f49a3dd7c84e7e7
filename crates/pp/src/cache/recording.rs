//! Notes what a segment reads and does while it is being read, so that it can be stored at the end.

use std::ops::Range;

use usn_base::{Symbol, SymbolClass};

use super::record::{Probe, Record};
use crate::engine::{Action, Preprocessor};
use crate::macros::{Access, UNDEFINED};

/// The segment being read.
pub struct Recording {
    offset: usize,
    work: u64,
    created_bytes: u64,
    probes: Vec<Probe>,
    questions: Vec<Symbol>,
}

/// A segment that was read in this run. The ranges lie in [`Cache::heads`](super::Cache::heads) and in the preprocessor's arrays.
pub struct Fresh {
    pub file: u64,
    pub offset: usize,
    pub head: Range<usize>,
    pub first_token: usize,
    pub origins: Range<usize>,
    pub expansions: Range<usize>,
}

impl Preprocessor<'_> {
    pub fn start_recording(&mut self) {
        if let (true, Some(cache)) = (self.is_cacheable(), &mut self.cache) {
            let (work, created_bytes) = (self.expander.work, self.expander.created_bytes);
            cache.recording = Some(Recording {
                offset: self.frame.reader.at,
                work,
                created_bytes,
                probes: Vec::new(),
                questions: Vec::new(),
            });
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
            recording.probes.push(Probe {
                header,
                is_next: is_next.into(),
                exists: exists.into(),
            });
        }
    }

    pub fn record_question(&mut self, question: &str) {
        let question = self.symbols.intern(question.as_bytes(), SymbolClass::String);
        self.variants.questions.push(question);
        if let Some(recording) = self.cache.as_mut().and_then(|cache| cache.recording.as_mut()) {
            recording.questions.push(question);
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
        let reads = self
            .macros
            .reads
            .iter()
            .filter(|read| read.name.is_identifier_or_keyword());
        let (plain, macros): (Vec<Access>, Vec<Access>) = reads.partition(|read| read.definition == UNDEFINED);
        let cost = [
            self.expander.work - recording.work,
            self.expander.created_bytes - recording.created_bytes,
        ];
        let record = Record {
            macros: &macros,
            plain_names: &plain.iter().map(|read| read.name).collect::<Vec<_>>(),
            probes: &recording.probes,
            questions: &recording.questions,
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
        cache.fresh.push(Fresh {
            file,
            offset: recording.offset,
            head,
            first_token,
            origins,
            expansions,
        });
        (cache.symbol_count, cache.definition_count) = (self.symbols.count(), self.macros.definitions.list.len());
    }
}
