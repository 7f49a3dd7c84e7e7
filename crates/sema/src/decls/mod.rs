//! From an entry of the index to a declaration, and from a declaration back to its declarator.

mod declaring;

pub(crate) use self::declaring::{
    access_of, add_flags, declarator, declare_entry, entry_declarator, head_of, is_defaulted_entry,
    is_explicit_specialization, key_of, key_of_id, name_of, names_function_type, suffix, template_head,
};
