//! Findings and failures as data.

use std::fmt;

use serde::Serialize;
use usn_base::Code;
use usn_sides::Finding;

use crate::{Fix, Location};

/// How much a diagnostic matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
    /// The edits that remove it, where some are safe.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// If the command has several device compilations, the sorted names of those that this is about. It is empty for
    /// what concerns only the host.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub architectures: Vec<String>,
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
    /// What a code such as `U0101` stands for, in one line. `None` if there is no such code.
    pub fn meaning_of(code: &str) -> Option<&'static str> {
        Code::ALL
            .iter()
            .find(|known| known.as_str() == code)
            .map(|known| known.meaning())
    }

    /// An error with no related place or help.
    pub(crate) fn error(code: Code, location: Option<Location>, message: impl Into<String>) -> Self {
        let (severity, code) = (Severity::Error, code.as_str());
        Self {
            severity,
            code,
            message: message.into(),
            location,
            related: Vec::new(),
            help: None,
            fix: None,
            architectures: Vec::new(),
        }
    }

    /// What a check found.
    pub(crate) fn of(
        Finding {
            severity,
            code,
            message,
            site,
            related,
            help,
            fix,
        }: Finding,
    ) -> Self {
        let cause = |(site, message)| Related {
            message,
            location: Location::of(site),
            relation: Relation::Cause,
        };
        let related = related.into_iter().map(cause).collect();
        Self {
            severity: Severity::of(severity),
            related,
            help,
            fix: fix.map(Fix::of),
            ..Self::error(code, Some(Location::of(site)), message)
        }
    }
}

impl Severity {
    pub(crate) fn of(severity: usn_base::Severity) -> Self {
        match severity {
            usn_base::Severity::Error => Self::Error,
            usn_base::Severity::Warning => Self::Warning,
            usn_base::Severity::Note => Self::Note,
        }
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
