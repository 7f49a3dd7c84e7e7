//! The syntax tree. A [`Span`](usn_base::Span) in it is text that is parsed only when asked for.
//!
//! A tree is the same for every instantiation of a template, so it holds names and no declarations.

mod declaration;
mod expression;
mod name;
mod statement;
pub mod visit;

pub use declaration::*;
pub use expression::*;
pub use name::*;
pub use statement::*;
