//! Kernel entries: the functions whose instantiation makes a kernel.

mod kernel;

pub(crate) use self::kernel::{
    entry_attributes, is_entry, kernel_dimensions, kernel_use, launches_object, lists_other_properties,
};
