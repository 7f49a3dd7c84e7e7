//! A file's graph in the language of Graphviz.

use std::io::{self, Write};

use usn::{EdgeKind, Graph, GraphEdge, GraphNode, NodeKind, Scheme, Unit};

/// A longer line of a label is cut. The tooltip has all of it.
const LINE_CHARS: usize = 44;

pub fn write(out: &mut dyn Write, unit: &Unit, scheme: Scheme) -> io::Result<()> {
    let Some(Graph { nodes, edges, .. }) = &unit.graph else {
        return Ok(());
    };
    writeln!(out, "digraph \"{}\" {{", escaped(&unit.file))?;
    writeln!(out, "  // scheme: {scheme}")?;
    writeln!(out, "  rankdir=LR;")?;
    writeln!(
        out,
        "  node [shape=box, style=filled, fontname=Helvetica, fontsize=11];"
    )?;
    writeln!(out, "  edge [fontname=Helvetica, fontsize=9];")?;
    for (index, node) in nodes.iter().enumerate() {
        writeln!(out, "  n{index} [{}];", node_attributes(node))?;
    }
    edges
        .iter()
        .try_for_each(|edge| writeln!(out, "  {};", edge_statement(edge)))?;
    writeln!(out, "}}")
}

fn node_attributes(node: &GraphNode) -> String {
    let site = &node.site;
    let file = site.location.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let place = format!("{file}:{}:{}", site.location.line, site.location.column);
    let (title, look) = match node.kind {
        NodeKind::Kernel if site.in_library => (&*site.description, r##"fillcolor="#f6ecd9""##),
        NodeKind::Kernel => (&*site.description, r##"fillcolor="#ffd98c", penwidth=2"##),
        NodeKind::Lambda => ("lambda", r##"fillcolor="#d6e9fb", style="filled,rounded""##),
        NodeKind::Function => (&*site.description, "fillcolor=white"),
        _ => (&*site.description, r##"fillcolor="#e3f2dc""##),
    };
    let lines = [title, node.name.as_deref().unwrap_or(&place)];
    let label = lines.map(|line| escaped(&cut(line))).join("\\n");
    format!(
        "label=\"{label}\", tooltip=\"{}\", {look}",
        lines.map(escaped).join("\\n")
    )
}

/// What a name holds is drawn before what names it, so that every path ends in a kernel.
fn edge_statement(
    &GraphEdge {
        from,
        to,
        kind,
        ref through,
        ..
    }: &GraphEdge,
) -> String {
    let through = through
        .as_ref()
        .map(|function| format!("\\nby {}", escaped(function)))
        .unwrap_or_default();
    match kind {
        EdgeKind::Encloses => format!("n{from} -> n{to} [label=encloses, color=gray55, fontcolor=gray40, weight=4]"),
        EdgeKind::Instantiates => format!("n{from} -> n{to} [label=\"instantiates{through}\"]"),
        EdgeKind::Launches => format!("n{from} -> n{to} [label=\"launches{through}\", color=darkorange3, penwidth=2]"),
        _ => format!("n{to} -> n{from} [label=names, dir=back, style=dashed, color=steelblue, fontcolor=steelblue]"),
    }
}

fn cut(line: &str) -> String {
    line.char_indices()
        .nth(LINE_CHARS)
        .map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

/// For a quoted string, in which Graphviz also reads backslash sequences and character entities.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace(['\n', '\r'], " ")
}
