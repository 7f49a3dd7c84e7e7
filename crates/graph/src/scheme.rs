//! The ways to tell closures apart, and what the rest of `usn` must know of each.
//!
//! [`Graph::number`](crate::Graph::number) gives each scheme's numbers, and the mangler spells them.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Scheme {
    Stable,
    Clang,
    Location,
}

impl Scheme {
    /// Whether a number depends on what is marked, so that no name is final until every kernel is known.
    pub fn reads_marks(self) -> bool {
        match self {
            Self::Stable => true,
            Self::Clang | Self::Location => false,
        }
    }

    /// The Clang release whose mangling goes with the scheme. None if that is the compiler's own.
    pub fn release(self) -> Option<u16> {
        match self {
            Self::Stable => Some(13),
            Self::Location => Some(11),
            Self::Clang => None,
        }
    }
}
