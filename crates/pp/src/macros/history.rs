//! The changes to the macro table in order, which tell what a macro was at a place in the source.
//!
//! A segment from the cache gives its changes and not where each stands. A `#define` knows its own place and an `#undef`
//! does not, so some questions about a segment that has one go unanswered, with or without the cache.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use usn_base::Symbol;
use usn_image::Column;

use super::{Access, Definitions, UNDEFINED};
use crate::files::FileId;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct MacroHistory {
    pub(super) changes: Column<Access>,
    segments: Vec<Segment>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Segment {
    file: FileId,
    is_system: bool,
    /// The offset at which it ends.
    end: usize,
    changes: Range<usize>,
}

impl MacroHistory {
    pub fn count(&self) -> usize {
        self.changes.len()
    }

    /// Notes a segment whose changes began when there were `first`.
    pub fn end_segment(&mut self, file: FileId, is_system: bool, end: usize, first: usize) {
        let changes = first..self.changes.len();
        self.segments.push(Segment {
            file,
            is_system,
            end,
            changes,
        });
    }

    pub fn is_system(&self, file: FileId) -> bool {
        self.segments
            .iter()
            .any(|segment| segment.file == file && segment.is_system)
    }

    /// The definition, or [`UNDEFINED`], when the file first came to an offset. None if that is not known.
    pub fn definition_at(&self, definitions: &Definitions, name: Symbol, file: FileId, offset: usize) -> Option<u32> {
        let segment = self.segments.iter().find(|it| it.file == file && it.end > offset)?;
        let of_name = |range: Range<usize>| {
            self.changes[range]
                .iter()
                .filter(|it| it.name == name)
                .map(|it| it.definition)
        };
        let mut known = Some(of_name(0..segment.changes.start).next_back().unwrap_or(UNDEFINED));
        for definition in of_name(segment.changes.clone()) {
            known = match definition {
                UNDEFINED => known.filter(|&known| known == UNDEFINED),
                _ if definitions.get(definition).offset as usize > offset => break,
                _ => Some(definition),
            };
        }
        known
    }
}
