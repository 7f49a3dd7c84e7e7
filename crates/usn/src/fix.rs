//! Changes to the source that remove a finding.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::{Diagnostic, Location};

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
    /// What comes in its place, on one line. It is empty for a removal.
    pub text: String,
}

impl Fix {
    pub(crate) fn of(usn_sides::Fix { title, edits }: usn_sides::Fix) -> Self {
        let edit = |usn_sides::Edit { start, end, text }| Edit {
            start: Location::of(start),
            end: Location::of(end),
            text,
        };
        Self {
            title,
            edits: edits.into_iter().map(edit).collect(),
        }
    }
}

impl Edit {
    /// The line and the column of its start and of its end.
    pub(crate) fn range(&self) -> [(u32, u32); 2] {
        [&self.start, &self.end].map(|at| (at.line, at.column))
    }

    /// Whether another edit of the same file cannot be made too. An equal one can, once.
    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        let ([start, end], [other_start, other_end]) = (self.range(), other.range());
        if self.range() == other.range() {
            self.text != other.text
        } else {
            start < other_end && other_start < end
        }
    }
}

/// Makes one list of those that several architectures or instantiations give for a lambda's captures.
fn join_capture_lists(diagnostics: &mut [Diagnostic]) {
    let place = |fix: &Fix| Some((fix.title.clone(), fix.edits.first()?.start.clone()));
    let mut joint = FxHashMap::<_, String>::default();
    for fix in diagnostics.iter().filter_map(|found| found.fix.as_ref()) {
        let Some(place) = place(fix) else { continue };
        let earlier = joint.get(&place).map_or("", String::as_str);
        if let Some(text) = usn_sides::joint_captures(&fix.title, earlier, &fix.edits[0].text) {
            joint.insert(place, text);
        }
    }
    for fix in diagnostics.iter_mut().filter_map(|found| found.fix.as_mut()) {
        if let Some(text) = place(fix).and_then(|place| joint.get(&place)) {
            fix.edits[0].text.clone_from(text);
        }
    }
}

/// Joins the fixes that can be joined, and takes away those that still contradict each other.
pub(crate) fn reconcile(diagnostics: &mut [Diagnostic]) {
    join_capture_lists(diagnostics);
    let mut by_line = FxHashMap::<_, Vec<_>>::default();
    for (index, fix) in diagnostics
        .iter()
        .enumerate()
        .filter_map(|(index, found)| Some((index, found.fix.as_ref()?)))
    {
        for edit in &fix.edits {
            by_line
                .entry((&edit.start.file, edit.start.line))
                .or_default()
                .push((index, edit));
        }
    }
    let mut conflicting = Vec::new();
    for edits in by_line.values() {
        let distinct: FxHashSet<&Edit> = edits.iter().map(|&(_, edit)| edit).collect();
        let conflicts = |(_, edit): &&(usize, &Edit)| distinct.iter().any(|other| edit.conflicts_with(other));
        conflicting.extend(edits.iter().filter(conflicts).map(|&(index, _)| index));
    }
    conflicting.into_iter().for_each(|index| diagnostics[index].fix = None);
}
