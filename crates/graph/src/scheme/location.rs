//! `location`: a lambda is named by its place in the source, as in Clang 11.
//!
//! ```cpp
//! launch([] {});  // UlvE6_8 on line 6, whatever stands before it
//! ```

use usn_model::Answer;

use super::{Counts, Scheme};
use crate::Number;

pub struct Location;

impl Scheme for Location {
    fn summary(&self) -> &'static str {
        "By line, column and macro history"
    }

    fn cause_of_renumbering(&self) -> &'static str {
        "it moved to another line or column"
    }

    fn release(&self) -> Option<u16> {
        Some(11)
    }

    fn number<'a>(&self, counts: Counts<'a>) -> Answer<'a, Number> {
        if counts.is_closure {
            Ok(Number::Place)
        } else if counts.is_internal_type {
            Ok(Number::FirstUse)
        } else {
            counts.ordinal.map(Number::Ordinal)
        }
    }

    /// Clang 11 evaluates the builtin as it parses, when a class that is still open has no number yet.
    fn numbers_open_classes(&self) -> bool {
        false
    }
}
