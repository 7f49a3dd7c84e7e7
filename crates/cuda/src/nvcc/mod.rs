//! How nvcc matches the sides: by the tags of extended lambdas, and never by a kernel's name.
//!
//! The host compiler knows a kernel by a name with tags in it. The pass for the last architecture writes the stubs that
//! register each under its own name for the kernel, and the runtime asks every architecture's code for that name. So the
//! tags must agree between the host and the device, and the names between the architectures.

mod compare;
mod extended;
mod survey;

pub use self::compare::{check_architecture, check_counts};
pub(crate) use self::compare::{retagged, wrapper_help};
pub use self::extended::{ExtendedLambdas, Standing};
pub(crate) use self::survey::Facts;
pub use self::survey::survey;
