//! Where each token came from: the inclusions, segments and macro expansions of a unit.
//!
//! They are only noted on the way. The source map decodes them when a place is asked for.

mod origin;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use usn_base::{Loc, Pos};
use usn_image::Column;

pub use self::origin::{Expansion, History, Origin, Step};
use crate::files::FileId;

/// One reading of a file.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Inclusion {
    pub file: FileId,
    /// The inclusion that has the `#include`, and the offset of that.
    pub parent: Option<(u32, Origin)>,
}

/// Where the origins and expansions of a segment are kept.
#[derive(Clone, Serialize, Deserialize)]
pub enum Storage {
    Read(Extent),
    Cached { entry: usize },
}

/// The share of a segment that was read in this run in the unit's origins and expansions.
#[derive(Clone, Serialize, Deserialize)]
pub struct Extent {
    pub origins: Range<usize>,
    pub expansions: Range<usize>,
}

/// The tokens from `start` up to those of the next segment.
#[derive(Clone, Serialize, Deserialize)]
struct Segment {
    start: Pos,
    inclusion: u32,
    storage: Storage,
}

/// A decoded [`Loc`].
#[derive(Default)]
pub struct Point<'a> {
    pub inclusion: Inclusion,
    pub history: History<'a>,
    pub origin: Origin,
}

/// A [`Loc`] from here on is no token's, but counts [`Locations::marks`].
const FIRST_MARK: u32 = 1 << 31;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Locations {
    inclusions: Vec<Inclusion>,
    segments: Vec<Segment>,
    /// The inclusions and offsets that the preprocessor's own diagnostics point at.
    marks: Vec<(u32, Origin)>,
    expansions: Column<Expansion>,
    /// For each expansion of the current segment, the last token of the invocation.
    invocation_ends: Vec<Origin>,
    /// How many origins the expansions of the current segment have taken.
    allotted: u32,
}

impl Locations {
    pub fn inclusions(&self) -> &[Inclusion] {
        &self.inclusions
    }

    pub fn expansions(&self) -> &[Expansion] {
        &self.expansions
    }

    pub fn add_inclusion(&mut self, file: FileId, parent: Option<(u32, Origin)>) -> u32 {
        self.inclusions.push(Inclusion { file, parent });
        self.inclusions.len() as u32 - 1
    }

    pub fn add_segment(&mut self, start: Pos, inclusion: u32, storage: Storage) {
        self.segments.push(Segment {
            start,
            inclusion,
            storage,
        });
    }

    /// A `Loc` for an origin of the current segment: where its outermost macro was used.
    pub fn mark(&mut self, inclusion: u32, at: Origin) -> Loc {
        self.marks
            .push((inclusion, Origin(self.history().outermost(at) as u32)));
        Loc(FIRST_MARK + self.marks.len() as u32 - 1)
    }

    fn current_expansions(&self) -> Range<usize> {
        self.expansions.len() - self.invocation_ends.len()..self.expansions.len()
    }

    fn history(&self) -> History<'_> {
        History(&self.expansions[self.current_expansions()])
    }

    /// Hands out `length` origins, and notes what they stand for.
    #[inline]
    pub fn allot(&mut self, length: u32, end: Origin, explain: impl FnOnce(Origin) -> Expansion) -> Origin {
        let first = Origin::FIRST_EXPANDED.plus(self.allotted);
        self.allotted += length;
        self.expansions.push(explain(first));
        self.invocation_ends.push(end);
        first
    }

    /// The offset at which the outermost macro invocation around an origin ends.
    pub fn invocation_end(&self, mut origin: Origin) -> usize {
        while let Some(index) = self.history().expansion_of(origin) {
            origin = self.invocation_ends[index];
        }
        origin.0 as usize
    }

    pub fn checkpoint(&self) -> (usize, u32) {
        (self.invocation_ends.len(), self.allotted)
    }

    /// Forgets the expansions since a checkpoint, when no token of theirs lives on.
    pub fn forget_since(&mut self, (count, allotted): (usize, u32)) {
        self.expansions.truncate(self.current_expansions().start + count);
        self.invocation_ends.truncate(count);
        self.allotted = allotted;
    }

    /// Starts the expanded origins afresh, and says which expansions the segment had.
    pub fn end_segment(&mut self) -> Range<usize> {
        let expansions = self.current_expansions();
        self.invocation_ends.clear();
        self.allotted = 0;
        expansions
    }

    /// `load` gives the origins and expansions of a segment.
    pub fn decode<'a>(
        &self,
        Loc(at): Loc,
        load: impl FnOnce(Storage) -> Option<(&'a [Origin], &'a [Expansion])>,
    ) -> Option<Point<'a>> {
        let (inclusion, origin, expansions) = if let Some(index) = at.checked_sub(FIRST_MARK) {
            let &(inclusion, origin) = self.marks.get(index as usize)?;
            (inclusion, origin, &[][..])
        } else {
            let segment = self.segments[..self.segments.partition_point(|segment| segment.start <= at)].last()?;
            let (origins, expansions) = load(segment.storage.clone())?;
            (
                segment.inclusion,
                *origins.get((at - segment.start) as usize)?,
                expansions,
            )
        };
        Some(Point {
            inclusion: self.inclusions[inclusion as usize],
            history: History(expansions),
            origin,
        })
    }
}
