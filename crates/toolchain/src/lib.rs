//! What a compiler and its flags settle before any source is read: dialect, macros and include path.
//!
//! A compiler is asked about itself and the flags only. This crate never opens the user's source. With no compiler it describes
//! Clang 22 on x86-64 Linux from its own tables, and runs nothing.

mod architectures;
mod builtin;
mod compiler;
mod configuration;
pub mod driver;
pub mod embedded;
mod features;
mod front_end;
mod memory;
mod nvcc;
mod probe;
mod process;
mod profile;
pub mod response;
mod search_path;
mod settings;
mod shared;
mod stamp;
pub mod store;
mod table;
mod target;
mod warnings;

pub use architectures::Variant;
pub use configuration::{Configuration, Request, SyclFlags, configure};
pub use features::{Answer, Features, QUESTION_OPERATORS};
pub use nvcc::is_nvcc;
pub use search_path::{DirectoryKind, SearchDirectory};
pub use shared::Shared;
pub use stamp::{Stamp, fingerprint, program_identity};
pub use store::cache_directory;
pub use warnings::WarningFlags;
