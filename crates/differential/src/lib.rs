//! Differential testing: random valid C++ programs, answered by `usn` and by a real compiler.
//!
//! [`generate`] turns a [`Profile`] and a seed into a program, and [`Cases::mutant`] a conformance case.
//! [`Bench::judge`] compares the two answers, and [`reduce`] shrinks a program while its verdict holds. This crate runs
//! `usn` as a user does and links none of it.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("a valid pattern"));
        &*PATTERN
    }};
}

mod bench;
mod files;
mod generate;
mod mutate;
mod process;
mod profile;
mod reduce;
mod reference;

pub use bench::{Bench, Verdict};
pub use generate::generate;
pub use mutate::Cases;
pub use profile::Profile;
pub use reduce::reduce;
