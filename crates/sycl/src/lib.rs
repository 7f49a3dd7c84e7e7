//! What SYCL adds to C++: a kernel's parameters, the rules for its name and its arguments, and the integration header.
//!
//! [`survey`] reads one side of one file into plain data that outlives the analysis. Everything else compares or
//! prints surveys, so the two sides, and many files, can be read at once. This crate never mangles and reads no file.

#![deny(clippy::disallowed_methods)]

mod check;
mod earlier;
mod header;
mod join;
mod params;
mod survey;

pub use check::{check_alone, check_both, claims};
pub use header::{Disagreement, HOST_ONLY_MARK, Macros, Manifest, Outlook, Plan, footer, function_preamble};
pub use params::{Param, kernel_params};
pub use survey::{Survey, survey, survey_globals, survey_host_functions};

/// How the host finds a kernel's entry in the header.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Lookup {
    /// By the kernel's name type, or else by the characters of that type's mangled name.
    TypeOrCharacters,
    /// By type alone: the host compiler has no builtin that mangles, or unnamed kernels are turned off.
    Type,
}
