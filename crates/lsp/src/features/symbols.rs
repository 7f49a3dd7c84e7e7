//! From a kernel's name, as a profiler or a crash log prints it, to the kernel.

use gen_lsp_types::{BaseSymbolInformation, SymbolInformation, SymbolKind};
use usn::{Cancellation, Kernel, Location};

use super::places::Places;
use crate::workspace::{Cancelled, Workspace};

/// How many kernels one search gives.
const MOST_SYMBOLS: usize = 200;

/// A kernel that was found.
#[derive(PartialEq)]
struct Hit {
    /// Editors filter the results again by the query, so this must hold it.
    label: String,
    detail: String,
    place: Location,
}

/// The kernels whose name or description holds the query, or else those that `explain` takes it for.
pub fn search(
    workspace: &Workspace,
    query: &str,
    cancellation: &Cancellation,
) -> Result<Vec<SymbolInformation>, Cancelled> {
    let query = query.trim();
    let units = || (workspace.entries()).filter_map(|(id, entry)| Some((id, entry.current()?)));
    let mut hits = Vec::new();
    let kernels = units().flat_map(|(_, unit)| &unit.kernels);
    add_distinct(&mut hits, kernels.filter_map(|kernel| by_text(kernel, query)));
    if hits.is_empty() && !query.is_empty() {
        for (id, _) in units().filter(|(_, unit)| !unit.kernels.is_empty()) {
            let unit = workspace.ask(id, cancellation, |file, options| usn::explain(query, file, options))?;
            let explained = unit.explanations.into_iter().map(|explanation| Hit {
                label: query.to_owned(),
                place: explanation.origin.unwrap_or(explanation.kernel.clone()).location,
                detail: explanation.kernel.description,
            });
            add_distinct(&mut hits, explained);
        }
    }
    let mut places = Places::new(workspace);
    let symbol = |Hit { label, detail, place }| {
        let base = BaseSymbolInformation::new(label, SymbolKind::Function, None, Some(detail));
        Some(SymbolInformation::new(None, places.location(&place)?, base))
    };
    Ok(hits.into_iter().filter_map(symbol).collect())
}

fn by_text(kernel: &Kernel, query: &str) -> Option<Hit> {
    let (label, detail) = if kernel.description.to_lowercase().contains(&query.to_lowercase()) {
        (&kernel.description, &kernel.name)
    } else if kernel.name.contains(query) {
        (&kernel.name, &kernel.description)
    } else {
        return None;
    };
    Some(Hit {
        label: label.clone(),
        detail: detail.clone(),
        place: kernel.origin().clone(),
    })
}

/// A kernel in a header is one of every file that includes it.
fn add_distinct(hits: &mut Vec<Hit>, more: impl Iterator<Item = Hit>) {
    for hit in more {
        if hits.len() == MOST_SYMBOLS {
            break;
        } else if !hits.contains(&hit) {
            hits.push(hit);
        }
    }
}
