//! The part of the declaration graph that lies behind the kernels, cut down to what a person can read.
//!
//! Namespaces are left out, and a lambda is one node with its call operator. A path through a library becomes one edge,
//! which says where it entered the library.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use usn_graph::{Edge, Node};
use usn_model::{Answer, Decl, DeclKind, Printer};

use crate::analysis::{Analysis, Request};
use crate::{Options, Scheme, Site, Unit};

/// A file's kernels and the declarations behind them.
#[derive(Clone, PartialEq, Eq, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Graph {
    /// The kernels in order of first use, then the declarations.
    pub nodes: Vec<GraphNode>,
    /// Between indices into `nodes`.
    pub edges: Vec<GraphEdge>,
}

/// A kernel or a declaration.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[non_exhaustive]
pub struct GraphNode {
    /// What sort of thing it is.
    pub kind: NodeKind,
    /// What and where it is.
    #[serde(flatten)]
    pub site: Site,
    /// A kernel's mangled name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}

/// What a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NodeKind {
    /// A kernel.
    Kernel,
    /// A closure type with its body.
    Lambda,
    /// A function, or a specialization of one.
    Function,
    /// A class, an enumeration or a template of one.
    Type,
    /// A variable or a data member.
    Variable,
}

/// What one node does to another.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize)]
#[non_exhaustive]
pub struct GraphEdge {
    /// The node that encloses, instantiates, launches or names.
    pub from: usize,
    /// The other node.
    pub to: usize,
    /// Which of those.
    pub kind: EdgeKind,
    /// The library function by which it does so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
}

/// What an edge says of its two nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EdgeKind {
    /// The second is declared in the first.
    Encloses,
    /// The first is the earliest to use the second, on the way to a kernel.
    Instantiates,
    /// The first is the earliest to use the kernel.
    Launches,
    /// The second is in the first's type, template arguments or parameters.
    Names,
}

/// Draws up the graph behind a file's kernels, as [`Unit::graph`]. Names are in [`Scheme::Stable`] unless `options`
/// gives a scheme.
pub fn graph(file: impl AsRef<Path>, options: &Options) -> Unit {
    Request::new(file.as_ref(), options, Scheme::Stable).answer(|analysis, unit| {
        unit.graph = Some(View::of(analysis)?);
        Ok(())
    })
}

struct View<'v, 'a> {
    analysis: &'v Analysis<'v, 'a>,
    graph: Graph,
    indices: FxHashMap<Node<'a>, usize>,
    /// The nodes of the whole graph that are shown, each with the index that it is shown as.
    shown: Vec<(Node<'a>, usize)>,
    edges: FxHashSet<(usize, usize, EdgeKind)>,
}

impl<'v, 'a> View<'v, 'a> {
    fn of(analysis: &'v Analysis<'v, 'a>) -> Answer<'a, Graph> {
        let (graph, indices, shown, edges) = Default::default();
        let mut view = Self {
            analysis,
            graph,
            indices,
            shown,
            edges,
        };
        for kernel in analysis.kernels(analysis.scheme)? {
            let site = analysis.kernel_site(&kernel);
            let index = view.graph.nodes.len();
            view.graph.nodes.push(GraphNode {
                kind: NodeKind::Kernel,
                site,
                name: Some(kernel.name),
            });
            view.show_as(Node::Kernel(kernel.kernel.entry), index);
            if kernel.kernel.sycl.is_none() {
                view.show_as(Node::Decl(kernel.kernel.entry), index);
            }
        }
        let mut next = 0;
        while let Some(&(node, index)) = view.shown.get(next) {
            view.add_edges(node, index);
            next += 1;
        }
        Ok(view.graph)
    }

    fn show_as(&mut self, node: Node<'a>, index: usize) {
        self.indices.insert(node, index);
        self.shown.push((node, index));
    }

    /// Follows each edge through hidden nodes to the first ones that are shown.
    fn add_edges(&mut self, node: Node<'a>, index: usize) {
        let graph = &self.analysis.graph;
        for (first, target) in graph.edges_from(node) {
            let mut seen = FxHashSet::default();
            let mut pending = vec![(target, None)];
            while let Some((reached, hidden)) = pending.pop() {
                let Some(decl) = reached.decl().filter(|&decl| seen.insert(decl)) else {
                    continue;
                };
                if let Some(other) = self.index(decl) {
                    self.add_edge(index, first, other, hidden.filter(|_| !first.is_spelled()));
                } else {
                    let onward = graph.edges_from(reached).into_iter().rev();
                    let onward = onward.filter(|(edge, _)| edge.is_spelled() == first.is_spelled());
                    pending.extend(onward.map(|(_, target)| (target, Some(decl))));
                }
            }
        }
    }

    fn add_edge(&mut self, node: usize, edge: Edge, other: usize, through: Option<Decl<'a>>) {
        let (from, to, kind) = match edge {
            Edge::EnclosedBy => (other, node, EdgeKind::Encloses),
            Edge::InstantiatedBy => (other, node, EdgeKind::Instantiates),
            Edge::LaunchedBy => (other, node, EdgeKind::Launches),
            Edge::Names => (node, other, EdgeKind::Names),
        };
        if from != to && self.edges.insert((from, to, kind)) {
            let printer = Printer::new(self.analysis.program).with_argument_depth(0);
            let through = through.map(|function| printer.unqualified_name(function.template().unwrap_or(function)));
            self.graph.edges.push(GraphEdge {
                from,
                to,
                kind,
                through,
            });
        }
    }

    /// None for what is hidden.
    fn index(&mut self, decl: Decl<'a>) -> Option<usize> {
        if let Some(&index) = self.indices.get(&Node::Decl(decl)) {
            return Some(index);
        }
        let kind = match decl.kind {
            _ if self.analysis.program.tokens().is_system(decl.at) => return None,
            DeclKind::Namespace => return None,
            DeclKind::Class if decl.is_closure() => NodeKind::Lambda,
            DeclKind::Function | DeclKind::FunctionTemplate => NodeKind::Function,
            DeclKind::Variable | DeclKind::VariableTemplate | DeclKind::Field => NodeKind::Variable,
            _ => NodeKind::Type,
        };
        let index = match decl.class().filter(|class| class.is_closure()) {
            Some(closure) => self.index(closure)?,
            None => {
                let site = self.analysis.site(decl.at, self.analysis.describe(decl));
                self.graph.nodes.push(GraphNode { kind, site, name: None });
                self.graph.nodes.len() - 1
            }
        };
        self.show_as(Node::Decl(decl), index);
        Some(index)
    }
}
