//! Names the GPU kernels of SYCL, CUDA and HIP source, without running a compiler on it.
//!
//! [`Options`] and a file go in; a [`Unit`] of typed values comes out. Nothing here prints or exits, and what cannot
//! be answered comes back as a [`Diagnostic`].
//!
//! Every struct may gain fields, and every enum but [`Side`] and [`Outcome`] may gain variants. No type of the crates
//! behind this one appears in its interface.

#![warn(missing_docs, unnameable_types)]

mod across;
mod aliases;
mod analysis;
mod architectures;
mod cancellation;
mod check;
mod corrections;
mod crossing;
mod cuda;
mod diagnostic;
mod dump;
mod explain;
mod fix;
mod graph;
mod header;
mod launches;
mod options;
mod place;
mod query;
mod silence;
mod sycl;
mod table;
mod text;
mod unit;

pub use across::{Program, check_across, check_programs};
pub use aliases::aliases;
pub use cancellation::Cancellation;
pub use check::check;
pub use corrections::{CorrectedFile, Corrections};
pub use diagnostic::{Diagnostic, Related, Relation, Severity};
pub use dump::{Stage, dump};
pub use explain::{Explanation, NumberedPart, Reason, SchemeName, explain};
pub use fix::{Edit, Fix};
pub use graph::{EdgeKind, Graph, GraphEdge, GraphNode, NodeKind, graph};
pub use header::{Integration, Remedy, Witness, header};
pub use launches::names_at;
pub use options::{Options, Scheme, Side};
pub use place::{Location, Site};
pub use query::{eval, names};
pub use table::{Change, Table};
pub use unit::{Evaluation, Kernel, Outcome, Param, ParamKind, Unit};

/// Runs the example of the manual's page on this crate.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
