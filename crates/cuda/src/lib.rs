//! What CUDA and HIP add to C++: which code may use what, and what the two sides must agree on.
//!
//! [`check_side`] applies one compilation's own rules. [`survey`] reads its kernels into plain data that outlives
//! the analysis, and [`check_both`] compares two of those. This crate never mangles and reads no file.

#![deny(clippy::disallowed_methods)]

mod calls;
mod claims;
mod compare;
mod emitted;
mod lambdas;
pub mod nvcc;
mod registered;
mod survey;
mod unnamed;
mod uses;
mod variables;

use usn_base::Severity;
use usn_model::{Decl, Printer, Program};

pub use calls::{SideCheck, check_side};
pub use claims::claims;
pub use compare::check_both;
pub use registered::{Variable, check_variables};
pub use survey::{Kernel, survey};

/// What the compiler's flags say about the rules.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// What becomes of `-Wgpu-maybe-wrong-side`.
    pub captured_this: Option<Severity>,
    /// `-fgpu-allow-device-init`.
    pub allows_device_initialization: bool,
    /// The compiler's own headers were read, which say what of the standard library the device has.
    pub knows_device_library: bool,
}

fn short_name<'a>(program: &dyn Program<'a>, decl: Decl<'a>) -> String {
    Printer::new(program).with_argument_depth(2).name(decl)
}
