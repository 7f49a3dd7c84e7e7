//! The index of declarations: which names a namespace or a class declares, and where, found without any lookup.

mod entry;

pub use entry::*;
