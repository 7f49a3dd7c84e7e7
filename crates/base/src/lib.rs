//! The vocabulary that every stage shares: symbols, tokens, source places, options and diagnostics.
//!
//! This crate knows how things are spelled, never what a program means, and reads no file.

mod builtins;
mod cancellation;
mod diagnostic;
mod dialect;
mod operator;
mod partners;
mod quoted;
pub mod stack;
mod symbol;
mod threads;
mod tokens;

pub use builtins::BuiltinFlags;
pub use cancellation::Cancellation;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use dialect::{Device, Dialect, IntegerRank, Language, Limits, Processor, Side, Target};
pub use operator::Operator;
pub use partners::Partners;
pub use quoted::Quoted;
pub use symbol::{Symbol, SymbolClass, Symbols, sym};
pub use threads::{Busy, Handoff, at_once, has_idle_core};
pub use tokens::{FileRun, Loc, Pos, Pragma, Span, Tokens};
pub use usn_recursive::recursive;
