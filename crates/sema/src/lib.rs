//! C++ semantics on demand: nothing is parsed, looked up or instantiated until an answer needs it.
//!
//! Every question is a memoized query: a function that takes the [`Sema`] of the analysis. A template is never copied:
//! instantiating it is reading its one syntax tree under a scope that binds its parameters, and its pattern is the same
//! reading with each parameter bound to itself. Positions stand in for time, so a lookup sees only what lies before it.
//!
//! Each directory is a *part*. Its `mod.rs` is its *door*: the queries that other parts may call, and the tables that
//! only it can see. `docs/architecture.md` says which part may use which, and `tests/parts.rs` holds them to that.
//!
//! This crate never spells a name; a [`Namer`] does that for it.

#![deny(clippy::disallowed_methods)]

mod attributes;
mod body;
mod builtins;
mod classes;
mod constraints;
mod context;
mod conversion;
mod cuda;
mod decls;
mod deduction;
mod dependence;
mod entries;
mod enums;
mod expr;
mod functions;
mod init;
mod lambdas;
mod lookup;
mod overload;
mod parse;
mod pending;
mod program;
mod properties;
mod search;
mod special;
mod templates;
mod types;
mod value;
mod variables;

pub use context::{Namer, Sema, SpelledPlace};
pub use search::Search;
pub use usn_search::Refinements;
