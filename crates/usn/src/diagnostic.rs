//! Findings and failures as data, with places that a person can open.

use std::fmt;

use serde::{Deserialize, Serialize};
use usn_base::Code;

/// A physical place in a file. For text from a macro, it is where the outermost macro was used.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default, Serialize, Deserialize)]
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

/// How much a diagnostic matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// A fault in the program, or the reason why there is no answer.
    Error,
    /// The answer holds, but may not be what was meant.
    Warning,
    /// Information on how the answer was reached.
    Note,
}

/// Something that `usn` has to say about a file.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// Such as `U0101`. A code keeps its meaning from release to release.
    pub code: &'static str,
    /// What is wrong, in one line.
    pub message: String,
    /// Absent when the cause lies in no source text, as for a missing compiler.
    pub location: Option<Location>,
    /// Other places that matter. Backtraces run from the innermost step outward.
    pub related: Vec<Related>,
    /// How to fix it. May span lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
}

/// A further place that a diagnostic points at.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// What is there, such as "in the instantiation of `run<int>`".
    pub message: String,
    /// Where.
    pub location: Location,
    /// How it bears on the diagnostic.
    pub relation: Relation,
}

/// How a further place bears on a diagnostic.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Relation {
    /// It is part of the fault.
    Cause,
    /// The definition of a macro that the text came from.
    Macro,
    /// A request for a template's instantiation.
    Instantiation,
    /// An `#include` that led to the file.
    Include,
}

impl Diagnostic {
    /// An error with no related place or help.
    pub(crate) fn error(code: Code, location: Option<Location>, message: impl Into<String>) -> Self {
        let (severity, code) = (Severity::Error, code.as_str());
        Self { severity, code, message: message.into(), location, related: Vec::new(), help: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line == 0 { f.write_str(&self.file) } else { write!(f, "{}:{}:{}", self.file, self.line, self.column) }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One line, as compilers print it.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)
    }
}

impl std::error::Error for Diagnostic {}

fn is_zero(number: &u32) -> bool {
    *number == 0
}
