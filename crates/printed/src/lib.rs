//! Kernel names as tools print them: mangled, or demangled by `c++filt`, LLVM or NVIDIA's tools.
//!
//! [`names_in`] finds them in a line. A [`Directory`] says which known kernel one stands for, and a [`Shortener`] makes
//! one readable with no knowledge of the source. This crate reads only text.

mod directory;
mod key;
mod lexer;
mod mangled;
mod parser;
mod scan;
mod shorten;
mod tree;

pub use directory::Directory;
pub use mangled::normalized;
pub use scan::{Printed, names_in};
pub use shorten::Shortener;
