//! `usn graph`: the declarations behind the kernels, for Graphviz.

use std::io::{self, Write};
use std::process::ExitCode;

use usn::{EdgeKind, Graph, GraphEdge, GraphNode, NodeKind, Scheme, Unit};

use crate::inputs::Inputs;
use crate::render::{self, Content, Report, to_stdout};

const EXAMPLES: &str = "\
Examples:
  usn graph add.cpp -- -fsycl | dot -Tsvg -o add.svg
  usn graph --format json scale.cu";

/// A longer line of a label is cut. The tooltip has all of it.
const LINE_CHARS: usize = 44;

/// Print the declarations behind the kernels as a graph
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the graph
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// One digraph for each file; diagnostics go to standard error
    #[default]
    Dot,
    /// One document, diagnostics included
    Json,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let jobs = self.inputs.jobs(Scheme::Stable)?;
        let units = self.inputs.run(&jobs, |job| usn::graph(&job.file, &job.options));
        let report = Report::new(Content::Findings, &jobs, &units);
        match self.format {
            Format::Json => report.print(render::Format::Json)?,
            Format::Dot => {
                to_stdout(|out| units.iter().try_for_each(|unit| write_unit(out, unit)))?;
                report.print_diagnostics();
            }
        }
        Ok(report.exit_code())
    }
}

fn write_unit(out: &mut dyn Write, unit: &Unit) -> io::Result<()> {
    let Some(Graph { nodes, edges, .. }) = &unit.graph else { return Ok(()) };
    writeln!(out, "digraph \"{}\" {{", escaped(&unit.file))?;
    writeln!(out, "  rankdir=LR;")?;
    writeln!(out, "  node [shape=box, style=filled, fontname=Helvetica, fontsize=11];")?;
    writeln!(out, "  edge [fontname=Helvetica, fontsize=9];")?;
    for (index, node) in nodes.iter().enumerate() {
        writeln!(out, "  n{index} [{}];", node_attributes(node))?;
    }
    edges.iter().try_for_each(|edge| writeln!(out, "  {};", edge_statement(edge)))?;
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
    format!("label=\"{label}\", tooltip=\"{}\", {look}", lines.map(escaped).join("\\n"))
}

/// What a name holds is drawn before what names it, so that every path ends in a kernel.
fn edge_statement(&GraphEdge { from, to, kind, ref through, .. }: &GraphEdge) -> String {
    let through = through.as_ref().map(|function| format!("\\nby {}", escaped(function))).unwrap_or_default();
    match kind {
        EdgeKind::Encloses => format!("n{from} -> n{to} [label=encloses, color=gray55, fontcolor=gray40, weight=4]"),
        EdgeKind::Instantiates => format!("n{from} -> n{to} [label=\"instantiates{through}\"]"),
        EdgeKind::Launches => format!("n{from} -> n{to} [label=\"launches{through}\", color=darkorange3, penwidth=2]"),
        _ => format!("n{to} -> n{from} [label=names, dir=back, style=dashed, color=steelblue, fontcolor=steelblue]"),
    }
}

fn cut(line: &str) -> String {
    line.char_indices().nth(LINE_CHARS).map_or_else(|| line.to_owned(), |(end, _)| format!("{}…", &line[..end]))
}

/// For a quoted string, in which Graphviz also reads backslash sequences and character entities.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ")
}
