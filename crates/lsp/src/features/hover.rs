//! The names and the parameters of the kernels that a line defines or launches.

use std::collections::HashMap;

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind, Position};
use usn::{Cancellation, Explanation, Kernel, Side};

use crate::client::Client;
use crate::workspace::{Cancelled, Document, Workspace};

/// How many kernels one hover shows. A line in a template may stand for hundreds.
const MOST_KERNELS: usize = 6;

pub fn at(
    workspace: &Workspace,
    client: &Client,
    document: &Document,
    position: Position,
    cancellation: &Cancellation,
) -> Result<Option<Hover>, Cancelled> {
    let has_kernels = |id: &&_| {
        workspace
            .entry(**id)
            .current()
            .is_some_and(|unit| !unit.kernels.is_empty())
    };
    let Some(&id) = document.route.entries().iter().find(has_kernels) else {
        return Ok(None);
    };
    let line = position.line.saturating_add(1);
    let on_line = workspace.ask(id, cancellation, |file, options| {
        let mut options = options.clone();
        options.params = true;
        usn::names_at(&document.path, line, file, &options)
    })?;
    let mut kernels = on_line.kernels;
    kernels.sort_by_key(|kernel| kernel.wraps.is_some());

    let mut explained = HashMap::new();
    let mut sections = Vec::new();
    for kernel in kernels.iter().take(MOST_KERNELS) {
        let place = kernel.origin().to_string();
        if !explained.contains_key(&place) {
            let unit = workspace.ask(id, cancellation, |file, options| usn::explain(&place, file, options))?;
            explained.insert(place.clone(), unit.explanations);
        }
        let is_its = |it: &&Explanation| it.side == Side::Device && it.names.iter().any(|it| it.name == kernel.name);
        sections.push(section(kernel, explained[&place].iter().find(is_its)));
    }
    if kernels.len() > MOST_KERNELS {
        sections.push(format!("and {} more", kernels.len() - MOST_KERNELS));
    }
    Ok((!sections.is_empty()).then(|| hover(&sections.join("\n\n"), client)))
}

/// A library's wrapper gets only the name that the binary has.
fn section(kernel: &Kernel, explanation: Option<&Explanation>) -> String {
    if kernel.wraps.is_some() {
        return format!("wrapped by the library as {}\n  {}", kernel.description, kernel.name);
    }
    let mut lines = vec![format!("kernel: {}", kernel.description), format!("  {}", kernel.name)];
    let others = explanation
        .iter()
        .flat_map(|it| &it.names)
        .filter(|it| it.name != kernel.name);
    lines.extend(others.map(|other| format!("  {}  ({})", other.name, other.scheme)));
    lines.extend(kernel.size.map(|size| format!("{size} bytes")));
    for param in kernel.params.iter().flatten() {
        let (offset, kind) = (param.offset, param.kind.to_string());
        lines.push(format!("{offset:>6}  {kind:10}  {}: {}", param.path, param.ty));
    }
    lines.join("\n")
}

fn hover(text: &str, client: &Client) -> Hover {
    let (kind, value) = if client.shows_markdown {
        // No line starts with a backtick, so none ends the block.
        (MarkupKind::Markdown, format!("```text\n{text}\n```"))
    } else {
        (MarkupKind::PlainText, text.to_owned())
    };
    Hover {
        contents: Contents::MarkupContent(MarkupContent { kind, value }),
        range: None,
    }
}
