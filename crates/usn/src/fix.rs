//! Changes to the source that remove a finding.

use serde::Serialize;

use crate::Location;

/// A change to the source that removes a finding. Its edits are made together or not at all.
///
/// Several findings with one cause carry equal fixes.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// What it does, as a menu would say it, such as "List the captures".
    pub title: String,
    /// They do not overlap, and their places are those of the text before any is made. They may lie in a header of the
    /// user's, but never in a system header or a macro.
    pub edits: Vec<Edit>,
}

/// Replaces the text from `start` up to `end`. Both are in one file, and they are equal for an insertion.
///
/// As in every [`Location`], a column counts bytes, and a byte-order mark is not counted.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// The first byte that is replaced.
    pub start: Location,
    /// The first byte that is kept.
    pub end: Location,
    /// What comes in its place, with the file's own line endings. It is empty for a removal.
    pub text: String,
}
