//! Where a token came from, in four bytes.
//!
//! An origin is an offset in the file being read, or a point in a second space that is handed out to expansions.
//! Both are local to a segment, so a segment can be stored and used in another unit with no change.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Origin(pub u32);

const TOP_BIT: u32 = 1 << 31;

impl Origin {
    pub const FIRST_EXPANDED: Self = Self(TOP_BIT);

    #[inline]
    pub fn plus(self, distance: u32) -> Self {
        Self(self.0 + distance)
    }
}

/// Explains the origins from its first up to those of the next expansion.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Expansion {
    /// The first origin. Its top bit, which every expanded origin has, is cleared to mark an argument.
    first: u32,
    /// The macro's name, or the parameter that an argument replaced.
    site: Origin,
    /// The number of the definition, or the origin that an argument's first token had.
    source: u32,
}

impl Expansion {
    pub fn body(first: Origin, name: Origin, definition: u32) -> Self {
        Self {
            first: first.0,
            site: name,
            source: definition,
        }
    }

    pub fn argument(first: Origin, parameter: Origin, written: Origin) -> Self {
        Self {
            first: first.0 & !TOP_BIT,
            site: parameter,
            source: written.0,
        }
    }
}

/// One step back from an origin.
#[derive(Clone, Copy)]
pub enum Step {
    File {
        offset: usize,
    },
    /// The `index`th token of a definition, whose name was used at `name`.
    Body {
        definition: u32,
        index: u32,
        name: Origin,
    },
    /// The token that was at `written`, put in the place of `parameter`.
    Argument {
        parameter: Origin,
        written: Origin,
    },
}

/// The expansions of one segment.
#[derive(Clone, Copy, Default)]
pub struct History<'a>(pub &'a [Expansion]);

impl History<'_> {
    /// The index of the expansion that an origin lies in; none for an offset in the file.
    pub fn expansion_of(self, origin: Origin) -> Option<usize> {
        self.0
            .partition_point(|expansion| expansion.first | TOP_BIT <= origin.0)
            .checked_sub(1)
    }

    pub fn step(self, origin: Origin) -> Step {
        let Some(found) = self.expansion_of(origin) else {
            return Step::File {
                offset: origin.0 as usize,
            };
        };
        let Expansion { first, site, source } = self.0[found];
        let index = origin.0 - (first | TOP_BIT);
        if first & TOP_BIT == 0 {
            Step::Argument {
                parameter: site,
                written: Origin(source + index),
            }
        } else {
            Step::Body {
                definition: source,
                index,
                name: site,
            }
        }
    }

    /// The origin that a token had before it was passed on as an argument.
    pub fn as_written(self, mut origin: Origin) -> Origin {
        while let Step::Argument { written, .. } = self.step(origin) {
            origin = written;
        }
        origin
    }

    /// The offset at which the outermost macro was used.
    pub fn outermost(self, mut origin: Origin) -> usize {
        loop {
            match self.step(origin) {
                Step::File { offset } => return offset,
                Step::Body { name: site, .. } | Step::Argument { parameter: site, .. } => origin = site,
            }
        }
    }
}
