//! The findings between an entry and the other files of its programs.

use rustc_hash::FxHashSet;
use usn::{Diagnostic, Program, Unit};

use crate::workspace::{Entry, EntryId, Workspace};

/// Only the files with a current result are compared; the others are read in the background.
pub fn findings(workspace: &Workspace, id: EntryId, unit: &Unit) -> Vec<Diagnostic> {
    let names: FxHashSet<_> = unit.kernels.iter().map(|kernel| &kernel.name).collect();
    let shares_name = |other: &&Unit| other.kernels.iter().any(|kernel| names.contains(&kernel.name));
    let namesake = |(other, entry): (EntryId, &Entry)| {
        let unit = entry.current().filter(|_| other != id).filter(shares_name)?;
        Some((other, unit.clone()))
    };
    let (mut ids, mut units): (Vec<_>, Vec<_>) = workspace.entries().filter_map(namesake).unzip();
    if units.is_empty() {
        return Vec::new();
    }
    // A collision is reported in the later unit.
    ids.push(id);
    units.push(unit.clone());
    let among_these = |(is_presumed, members): (bool, Vec<EntryId>)| {
        let members: FxHashSet<_> = members.into_iter().collect();
        let indices = (0..ids.len()).filter(|&index| members.contains(&ids[index]));
        if is_presumed {
            Program::presumed(indices)
        } else {
            Program::linked(indices)
        }
    };
    let programs: Vec<_> = workspace.programs_of(id).into_iter().map(among_these).collect();
    usn::check_programs(&mut units, &programs);
    let ignored = &workspace.entry(id).compilation.options.ignore;
    let added = units.pop().into_iter().flat_map(|own| own.diagnostics);
    let added = added.skip(unit.diagnostics.len());
    added.filter(|it| !ignored.iter().any(|code| code == it.code)).collect()
}
