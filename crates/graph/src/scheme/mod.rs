//! The ways to tell closures apart. Each is one file that implements [`Scheme`].
//!
//! The graph counts every numbered declaration in all the ways it knows. A scheme picks its [`Number`] from those
//! [`Counts`], and the mangler spells it.

mod clang;
mod location;
mod nvcc;
mod stable;

use usn_model::Answer;

pub use self::clang::Clang;
pub use self::location::Location;
pub use self::nvcc::Nvcc;
pub use self::stable::Stable;
use crate::Number;

/// All that the rest of `usn` knows of a naming scheme.
pub trait Scheme {
    /// One line for a user who chooses a scheme.
    fn summary(&self) -> &'static str;

    /// What must have happened to a kernel if only its number changed.
    fn cause_of_renumbering(&self) -> &'static str;

    /// The Clang release whose mangling goes with the scheme. None if that is the compiler's own.
    fn release(&self) -> Option<u16>;

    /// The number of a closure, a local type or an unnamed type.
    fn number<'a>(&self, counts: Counts<'a>) -> Answer<'a, Number>;

    /// Whether it reads [`Counts::rank`], so that no name is final until every kernel is known.
    fn reads_marks(&self) -> bool {
        false
    }

    /// Whether `$_N` starts again in each function, and does not run through the file.
    fn counts_unnamed_types_by_function(&self) -> bool {
        false
    }

    /// Whether a local class has its discriminator already within its own braces.
    fn numbers_open_classes(&self) -> bool {
        true
    }

    /// Whether the rest of a name is nvcc's too, where that departs from Clang's.
    fn mangles_as_nvcc(&self) -> bool {
        false
    }
}

/// Where one declaration stands among its like. A count that failed matters only to a scheme that reads it.
#[derive(Clone, Copy)]
pub struct Counts<'a> {
    pub is_closure: bool,
    /// It is no closure and no other file can name it, so the ABI gives it no number.
    pub is_internal_type: bool,
    /// Among all that are like it in its context.
    pub ordinal: Answer<'a, u32>,
    /// Among those of them that have the same constraints too.
    pub constrained_ordinal: Answer<'a, u32>,
    /// As nvcc counts: closures by their parameters alone, and a type that a typedef names under that name.
    pub nvcc_ordinal: Answer<'a, u32>,
    /// Among those like it in its scope that a kernel's name spells, if it is one of them.
    pub rank: Option<Answer<'a, u32>>,
}
