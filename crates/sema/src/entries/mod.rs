//! Kernel entries: the functions whose instantiation makes a kernel.

mod kernel;

use usn_syntax::index::Key;

use crate::context::Table;

pub(crate) use self::kernel::{
    entry_attributes, is_entry, kernel_dimensions, kernel_use, launches_object, lists_other_properties,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    /// Whether a declaration of a name in some namespace has `asm` in its head.
    has_label: Table<'a, Key, bool>,
}
