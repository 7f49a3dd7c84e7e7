//! The vocabulary that every stage shares: symbols, tokens, source places, options and diagnostics.
//!
//! Order of the crates: base, toolchain, pp, syntax, model, layout, constant, sema, graph, mangle, usn, cli.
//! Each uses only earlier ones. This one knows no rule of C++ and reads no file.

mod diagnostic;
mod dialect;
mod operator;
mod symbol;
mod tokens;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use dialect::{Dialect, IntegerRank, Language, Limits, Side, Target};
pub use operator::Operator;
pub use symbol::{Symbol, SymbolClass, Symbols, sym};
pub use tokens::{FileRun, Loc, Pos, Pragma, Span, Tokens};
