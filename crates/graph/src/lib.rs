//! The declaration graph: what encloses, instantiates, launches and names what.
//!
//! A [`Builder`] asks the program about each declaration that a kernel's name mentions. Sealing walks the graph from
//! the kernels and marks what it reaches. From then on a number is a pure function of the [`Graph`]: nothing here
//! depends on the order in which names are asked for or templates were instantiated.

#![deny(clippy::disallowed_methods)]

pub mod scheme;

mod build;
mod count;
mod home;
mod mention;
mod number;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};
use usn_model::{Decl, Type};

pub use build::Builder;
pub use home::{Anchor, Home, is_instantiated};
pub use number::Number;

use crate::number::{Numbered, Ranking};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Node<'a> {
    Decl(Decl<'a>),
    /// A kernel, by its entry function.
    Kernel(Decl<'a>),
    /// A type whose name is asked for.
    Type(Type<'a>),
}

/// Every edge leads from a node to what it rests on, so that few leave a function even if it holds many kernels.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Edge {
    /// To the namespace, class, function or initialized variable that holds it.
    EnclosedBy,
    /// To the function or variable that first uses it, on the way to a kernel.
    InstantiatedBy,
    /// From a kernel to the function or variable that first uses its entry.
    LaunchedBy,
    /// To a declaration in its template arguments, its parameters or its type.
    Names,
}

/// What is known of a declaration that some name mentions.
struct Facts<'a> {
    home: Option<Home<'a>>,
    /// Another translation unit can name it, so the ABI fixes the numbers of its local and unnamed types.
    is_visible: bool,
    numbered: Option<Numbered<'a>>,
}

/// The sealed graph.
#[derive(Default)]
pub struct Graph<'a> {
    edges: DiGraph<Node<'a>, Edge>,
    indices: FxHashMap<Node<'a>, NodeIndex>,
    facts: FxHashMap<Decl<'a>, Facts<'a>>,
    /// The declarations that the compiler counts together, each list in its order.
    counted: Vec<Vec<Decl<'a>>>,
    counted_by_nvcc: Vec<Vec<Decl<'a>>>,
    ranking: Ranking<'a>,
}

impl<'a> Graph<'a> {
    /// What stands before a declaration in its mangled name. None if no name mentions it, and for the global namespace.
    pub fn home(&self, decl: Decl<'a>) -> Option<Home<'a>> {
        self.facts.get(&decl)?.home
    }

    /// Whether another translation unit can name a declaration that some name mentions.
    pub fn is_visible(&self, decl: Decl<'a>) -> bool {
        self.facts.get(&decl).is_some_and(|facts| facts.is_visible)
    }

    /// What a node rests on, in the order of its name.
    pub fn edges_from(&self, node: Node<'a>) -> Vec<(Edge, Node<'a>)> {
        let edges = self
            .indices
            .get(&node)
            .into_iter()
            .flat_map(|&index| self.edges.edges(index));
        let mut found: Vec<_> = edges.map(|edge| (*edge.weight(), self.edges[edge.target()])).collect();
        found.reverse();
        found
    }

    /// Every declaration that the name of one of these nodes spells, nearest first.
    pub fn spelled_by(&self, roots: impl IntoIterator<Item = Node<'a>>) -> Vec<Decl<'a>> {
        let mut reached: Vec<_> = roots.into_iter().collect();
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            next += 1;
            let spelled = self.edges_from(node).into_iter().filter(|(edge, _)| edge.is_spelled());
            reached.extend(spelled.map(|(_, target)| target).filter(|&target| seen.insert(target)));
        }
        reached.into_iter().filter_map(Node::decl).collect()
    }
}

impl<'a> Node<'a> {
    pub fn decl(self) -> Option<Decl<'a>> {
        if let Self::Decl(decl) = self { Some(decl) } else { None }
    }
}

impl Edge {
    /// Whether the source's name holds the target's.
    pub fn is_spelled(self) -> bool {
        matches!(self, Self::EnclosedBy | Self::Names)
    }
}
