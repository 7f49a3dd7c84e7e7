//! Places that a person can open.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A physical place in a file. For text from a macro, it is where the outermost macro was used.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The path as the command line or an `#include` led to it.
    pub file: String,
    /// Counted from 1; 0 in a snapshot, which keeps no positions.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub line: u32,
    /// In bytes, counted from 1; 0 when `line` is.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub column: u32,
}

/// Something in the source.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// What it is in plain C++.
    pub description: String,
    /// Where.
    pub location: Location,
    /// Whether that is in a system header.
    pub in_library: bool,
}

impl Location {
    pub(crate) fn of(usn_sides::Site { file, line, column, .. }: usn_sides::Site) -> Self {
        Self { file, line, column }
    }

    pub(crate) fn into_site(self) -> usn_sides::Site {
        let Self { file, line, column } = self;
        usn_sides::Site {
            file,
            line,
            column,
            within_macro: Vec::new(),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line == 0 {
            f.write_str(&self.file)
        } else {
            write!(f, "{}:{}:{}", self.file, self.line, self.column)
        }
    }
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}
