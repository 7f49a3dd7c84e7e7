//! Records a segment while it is read, and replays a stored one in place of reading.
//!
//! A record fits if the macros that it read, and the headers that it asked about, are as they were.

use std::ops::Range;

use bytemuck::cast;

use super::Cache;
use super::record::{Head, Record};
use crate::directive::Action;
use crate::expand::{Cost, Expander};
use crate::input::{Dependencies, HasInclude, Input};
use crate::locations::{Extent, Origin};
use crate::macros::{Access, MacroTable, UNDEFINED};

/// The state before a segment that is being recorded.
pub struct SegmentStart {
    offset: usize,
    first_token: usize,
    first_feature_test: usize,
    cost: Cost,
    variants: Option<u64>,
}

impl SegmentStart {
    pub fn note(expander: &mut Expander) -> Self {
        expander.macros.start_noting();
        expander.input.dependencies = Dependencies::default();
        Self {
            offset: expander.input.current.reader.at,
            first_token: expander.output.spellings().len(),
            first_feature_test: expander.input.feature_tests.len(),
            cost: expander.cost,
            variants: expander.macros.variants_state(),
        }
    }
}

/// A segment that was read in this run. Its tokens stay in the output until the cache is saved.
pub struct NewRecord {
    /// The file's fingerprint, and the offset in it.
    pub segment: (u64, u64),
    /// In [`Cache::heads`].
    pub head: Range<usize>,
    pub first_token: usize,
    pub extent: Extent,
}

impl Cache {
    pub fn record(&mut self, expander: &mut Expander, start: SegmentStart, action: Action, extent: Extent) {
        let (input, cost) = (&mut expander.input, expander.cost);
        expander.macros.stop_noting();
        if input.dependencies.is_uncacheable {
            return;
        }
        let (reads, writes) = expander.macros.noted();
        let tested = start.variants.zip(expander.macros.tested_variants());
        let variants = tested.map(|(state, left)| [&cast::<u64, [u32; 2]>(state)[..], &left].concat());
        let reads = reads.iter().filter(|read| read.name.is_identifier_or_keyword());
        let (plain, macros): (Vec<Access>, Vec<Access>) = reads.partition(|read| read.definition == UNDEFINED);
        let head = Head {
            action,
            end: input.current.reader.at as u32,
            cost: [cost.tokens - start.cost.tokens, cost.bytes - start.cost.bytes].map(|count| count as u32),
            macros: &macros,
            plain_names: &plain.iter().map(|read| read.name).collect::<Vec<_>>(),
            headers: &input.dependencies.headers,
            feature_tests: &input.feature_tests[start.first_feature_test..],
            writes,
            if_sections: &input.current.if_sections,
            variants: &variants.unwrap_or_default(),
        };
        let first_word = self.heads.len();
        head.write(&mut self.heads);
        self.new_records.push(NewRecord {
            segment: (input.file().fingerprint, start.offset as u64),
            head: first_word..self.heads.len(),
            first_token: start.first_token,
            extent,
        });
        self.symbol_count = input.symbols.count();
        self.definition_count = expander.macros.definitions().list.len();
    }

    /// Takes the next segment from a record that fits, and gives its action and its entry.
    pub fn replay(&mut self, expander: &mut Expander) -> Option<(Action, usize)> {
        let (file, input) = (self.file.as_ref()?, &mut expander.input);
        for entry in file.variants((input.file().fingerprint, input.current.reader.at as u64)) {
            let record = file.record(entry);
            if record.is_some_and(|record| !macros_agree(&expander.macros, &record.head)) {
                continue;
            }
            let Some(record) = record.filter(|_| file.is_intact(entry)) else {
                self.is_damaged = true;
                return None;
            };
            let (macros, head) = (&expander.macros, &record.head);
            let suits_variants = match head.variants.split_first_chunk() {
                Some((&state, _)) => macros.variants_state() == Some(cast::<[u32; 2], u64>(state)),
                None => !macros.could_tell_variants_apart(head.macros, head.plain_names, head.writes),
            };
            if suits_variants && head.headers.iter().all(|&test| header_agrees(input, test)) {
                apply(expander, &record);
                return Some((head.action, entry));
            }
        }
        None
    }
}

fn macros_agree(macros: &MacroTable, head: &Head) -> bool {
    head.macros.iter().all(|read| macros.agrees(read.name, read.definition))
        && head.plain_names.iter().all(|&name| macros.agrees(name, UNDEFINED))
}

fn header_agrees(input: &mut Input, test: HasInclude) -> bool {
    let found = input.find_header(test.header, test.is_next != 0, Origin(0));
    found.is_ok_and(|found| found.is_some() == (test.exists != 0))
}

fn apply(expander: &mut Expander, Record { head, spellings, .. }: &Record) {
    for write in head.writes {
        expander.macros.set(write.name, write.definition);
    }
    if let [_, _, left @ ..] = head.variants {
        expander.macros.keep_variants(left);
    }
    expander.input.feature_tests.extend_from_slice(head.feature_tests);
    expander.output.emit_cached(spellings);
    head.if_sections.clone_into(&mut expander.input.current.if_sections);
    expander.input.current.reader.at = head.end as usize;
    expander.cost.tokens += u64::from(head.cost[0]);
    expander.cost.bytes += u64::from(head.cost[1]);
}
