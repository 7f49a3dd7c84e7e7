//! C++ syntax, read on demand.
//!
//! The [`index`] cuts a scope into declarations and finds their names without parsing them. The parser reads one
//! span of tokens when asked, and asks the caller what the names in it are. This crate never looks a name up.

pub mod ast;
pub mod index;

mod adapter;
mod builtins;
mod grammar;
mod names;
mod parser;
mod skim;

pub use names::{NameKind, Names, Parsed, SyntaxError};
pub use parser::Parser;
