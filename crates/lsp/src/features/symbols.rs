//! From a kernel's name, as a profiler or a crash log prints it, to the kernel.

use gen_lsp_types::{BaseSymbolInformation, SymbolInformation, SymbolKind};
use usn::Kernel;
use usn_printed::Directory;

use super::places::Places;
use crate::workspace::Workspace;

/// How many kernels one search gives.
const MOST_SYMBOLS: usize = 200;

/// The kernels that `explain` would take the query for, then those whose name or description holds it.
pub fn search(workspace: &Workspace, query: &str) -> Vec<SymbolInformation> {
    let query = query.trim();
    let kernels = || workspace.entries().flat_map(|(_, entry)| entry.kernels());
    let mut directory = Directory::default();
    for kernel in kernels() {
        let names = kernel.aliases.iter().chain([&kernel.name]);
        directory.insert(names.map(String::as_str), kernel);
    }
    // Editors filter the results again by the query, so each label must hold it.
    let named = directory.search(query).into_iter();
    let named = named.map(|&kernel| (kernel, label(kernel, query).unwrap_or(query)));
    let holding = kernels().filter_map(|kernel| Some((kernel, label(kernel, query)?)));

    let (mut places, mut symbols) = (Places::new(workspace), Vec::new());
    for (kernel, label) in named.chain(holding) {
        let Some(location) = places.location(kernel.origin()) else {
            continue;
        };
        let is_described = label == kernel.description;
        let detail = if is_described {
            &kernel.name
        } else {
            &kernel.description
        };
        let base = BaseSymbolInformation::new(label.to_owned(), SymbolKind::Function, None, Some(detail.clone()));
        let symbol = SymbolInformation::new(None, location, base);
        // A kernel in a header is one of every file that includes it.
        if !symbols.contains(&symbol) {
            symbols.push(symbol);
        }
        if symbols.len() == MOST_SYMBOLS {
            break;
        }
    }
    symbols
}

/// Its description or its name, whichever holds the query.
fn label<'k>(kernel: &'k Kernel, query: &str) -> Option<&'k str> {
    if kernel.description.to_lowercase().contains(&query.to_lowercase()) {
        Some(&kernel.description)
    } else {
        kernel.name.contains(query).then_some(&kernel.name)
    }
}
