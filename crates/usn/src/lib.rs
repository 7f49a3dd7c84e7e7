//! Names the GPU kernels of SYCL, CUDA and HIP source, without running a compiler on it.
//!
//! [`Options`] and a file go in; a [`Unit`] of typed values comes out. Nothing here prints or exits, and what cannot
//! be answered comes back as a [`Diagnostic`].

#![warn(missing_docs)]

mod analysis;
mod check;
mod cuda;
mod diagnostic;
mod explain;
mod graph;
mod header;
mod options;
mod query;
mod sides;
mod sycl;
mod table;
mod unit;
mod worker;

pub use check::{check, check_across};
pub use diagnostic::{Diagnostic, Location, Related, Relation, Severity};
pub use explain::{Explanation, NumberedPart, Reason, SchemeName, Site, explain};
pub use graph::{EdgeKind, Graph, GraphEdge, GraphNode, NodeKind, graph};
pub use header::{Integration, header};
pub use options::{Options, Scheme, Side};
pub use query::{eval, names};
pub use table::{Change, Table};
pub use unit::{Evaluation, Kernel, Outcome, Param, ParamKind, Unit};

/// Runs the example of the manual's page on this crate.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
