//! The findings between an entry and the other files of its program.

use rustc_hash::FxHashSet;
use usn::{Diagnostic, Unit};

use crate::workspace::{EntryId, Workspace};

/// Only the files with a current result are compared; the others are read in the background.
pub fn findings(workspace: &Workspace, id: EntryId, unit: &Unit) -> Vec<Diagnostic> {
    let Some(database) = &workspace.entry(id).database else {
        return Vec::new();
    };
    let names: FxHashSet<_> = unit.kernels.iter().map(|kernel| &kernel.name).collect();
    let others =
        (workspace.entries()).filter(|(other, entry)| *other != id && entry.database.as_ref() == Some(database));
    let mut found = Vec::new();
    for other in others.filter_map(|(_, entry)| entry.current()) {
        if other.kernels.iter().any(|kernel| names.contains(&kernel.name)) {
            // A collision is reported in the later unit.
            let mut pair = [other.clone(), unit.clone()];
            usn::check_across(&mut pair);
            found.extend(pair[1].diagnostics.drain(unit.diagnostics.len()..));
        }
    }
    found
}
