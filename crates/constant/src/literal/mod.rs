//! The values and types of literals, \[lex.literal\]. Each function gives `None` for a malformed one.

mod number;
mod quoted;

pub use number::{Cooked, Number, number};
pub use quoted::{character, strings};
