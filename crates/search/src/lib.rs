//! Which code can lead to a kernel. The answer may hold too much, and never too little.
//!
//! Code reaches an entry in one of two ways. It *mentions* a name that leads to one, which this crate finds from the
//! summaries of the index. Or it is handed a *carrier*, a type whose members lead to one with no name written, which the
//! semantic layer follows by type. So `std::visit(launch, value)` needs no relevant name inside `std::visit`.
//!
//! | Module | Job |
//! |---|---|
//! | `walk` | The graph of declarations and names, walked backwards from the entries |
//! | `route` | How a use can come to a declaration: by its name, through its class, or through its namespace |
//! | `scope` | The mentions that cannot mean a declaration, each with the rule that says so |
//! | `classes` | Which classes a word can stand for |
//! | `patterns` | The templates that may lead to an entry by being defined |
//! | `relevance` | The result |
//!
//! This crate parses nothing, looks nothing up and cannot fail. It never asks whether a header is a system header.

#![deny(clippy::disallowed_methods)]

mod classes;
mod leaf;
mod patterns;
mod relevance;
mod route;
mod scope;
mod walk;

pub use leaf::{Index, Leaf};
pub use patterns::{Mentions, Pattern};
pub use relevance::Relevance;
pub use scope::Refinements;
pub use walk::search;
