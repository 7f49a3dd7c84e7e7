//! `clang`: every lambda counts, as in today's Clang and DPC++.
//!
//! ```cpp
//! auto log = [] {};  // UlvE_
//! launch([] {});     // UlvE0_, or UlvE_ on a side that does not see `log`
//! ```

use usn_model::Answer;

use super::{Counts, Scheme};
use crate::Number;

pub struct Clang;

impl Scheme for Clang {
    fn summary(&self) -> &'static str {
        "What Clang and DPC++ do today"
    }

    fn cause_of_renumbering(&self) -> &'static str {
        "a lambda with the same signature was added, removed or moved above it"
    }

    fn release(&self) -> Option<u16> {
        None
    }

    fn number<'a>(&self, counts: Counts<'a>) -> Answer<'a, Number> {
        if counts.is_internal_type {
            Ok(Number::FirstUse)
        } else {
            counts.constrained_ordinal.map(Number::Ordinal)
        }
    }

    fn counts_unnamed_types_by_function(&self) -> bool {
        true
    }
}
