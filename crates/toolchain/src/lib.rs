//! What a compiler and its flags settle before any source is read: dialect, macros and include path.
//!
//! A compiler is asked about itself only. This crate never opens the user's source. With no compiler it describes
//! Clang 22 on x86-64 Linux from its own tables, and runs nothing.

mod builtin;
mod compiler;
mod configuration;
pub mod embedded;
mod features;
mod flags;
mod predefined;
mod stamp;
pub mod store;
mod target;
mod unsupported;
mod warnings;

pub use configuration::{Configuration, DirectoryKind, Request, SearchDirectory, SyclFlags, configure};
pub use features::{Answer, Features, QUESTION_OPERATORS};
pub use stamp::{Stamp, fingerprint, program_identity};
pub use store::cache_directory;
pub use warnings::WarningFlags;
