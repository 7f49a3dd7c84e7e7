//! C++ syntax, read on demand.
//!
//! The [`index`] cuts a scope into declarations and finds their names without parsing them. The parser reads one
//! span of tokens when asked, and asks the caller what the names in it are. This crate never looks a name up.
//!
//! Both learn from `skim` what a declaration looks like and where a construct ends. `adapter` makes the tokens of the
//! grammar, whose actions in `grammar` build the [`ast`]. So new syntax is a node, a production, and the step of the
//! adapter that feeds it.

pub mod ast;
pub mod index;

mod adapter;
mod grammar;
mod names;
mod parser;
mod print;
mod skim;

pub use names::{NameKind, Names, Parsed, SyntaxError};
pub use parser::{Parser, PrintedTree};
pub use print::{Print, spelled};
