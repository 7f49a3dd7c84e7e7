//! Differential testing: random valid C++ programs, answered by `usn` and by a real compiler.
//!
//! [`generate`] turns a [`Profile`] and a seed into a program, [`Bench::judge`] compares the two answers, and
//! [`reduce`] shrinks a program while its verdict holds. This crate runs `usn` as a user does and links none of it.

mod bench;
mod generate;
mod process;
mod profile;
mod reduce;
mod reference;

pub use bench::{Bench, Verdict};
pub use generate::generate;
pub use profile::Profile;
pub use reduce::reduce;
