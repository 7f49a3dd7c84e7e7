//! `stable`: what a kernel's name spells is counted apart from the rest, as in Clang 13.
//!
//! ```cpp
//! auto log = [] {};  // UlvE_, and perhaps only the host sees it
//! launch([] {});     // UlvE10000_ on both sides
//! ```

use usn_model::Answer;

use super::{Counts, Scheme};
use crate::Number;

pub struct Stable;

impl Scheme for Stable {
    fn summary(&self) -> &'static str {
        "Kernels are counted apart from other lambdas, so host and device agree"
    }

    fn cause_of_renumbering(&self) -> &'static str {
        "a kernel with the same signature was added, removed or moved above it"
    }

    fn release(&self) -> Option<u16> {
        Some(13)
    }

    fn number<'a>(&self, counts: Counts<'a>) -> Answer<'a, Number> {
        match counts.rank {
            Some(rank) => rank.map(Number::Rank),
            None if counts.is_internal_type => Ok(Number::FirstUse),
            None => counts.ordinal.map(Number::Ordinal),
        }
    }

    fn reads_marks(&self) -> bool {
        true
    }
}
