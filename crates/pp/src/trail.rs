//! What the preprocessor notes on its way through the files, for the source map to decode later.

use std::ops::Range;

use usn_base::{Loc, Pos};

use crate::files::FileId;

/// One reading of a file.
#[derive(Clone, Copy)]
pub struct Inclusion {
    pub file: FileId,
    /// The inclusion that has the `#include`, and the offset of that.
    pub parent: Option<(u32, u32)>,
}

/// Where the origins and expansions of a segment are kept.
#[derive(Clone)]
pub enum Storage {
    Read {
        origins: Range<usize>,
        expansions: Range<usize>,
    },
    Cached {
        entry: usize,
    },
}

/// The tokens from `start` up to those of the next segment.
#[derive(Clone)]
pub struct Segment {
    pub start: Pos,
    pub inclusion: u32,
    pub storage: Storage,
}

/// A [`Loc`] from here on is no token's, but counts [`Trail::marks`].
pub const FIRST_MARK: u32 = 1 << 31;

/// The way that the preprocessor took through the files.
#[derive(Clone, Default)]
pub struct Trail {
    pub inclusions: Vec<Inclusion>,
    pub segments: Vec<Segment>,
    /// The inclusions and offsets that its own diagnostics point at.
    pub marks: Vec<(u32, u32)>,
}

impl Trail {
    pub fn mark(&mut self, inclusion: u32, offset: u32) -> Loc {
        self.marks.push((inclusion, offset));
        Loc(FIRST_MARK + self.marks.len() as u32 - 1)
    }
}
