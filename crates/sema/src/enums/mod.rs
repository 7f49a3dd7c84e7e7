//! Enumerations, \[dcl.enum\].

mod enumeration;

use usn_model::{Decl, Type};

use crate::context::Table;

pub(crate) use self::enumeration::{
    enum_definition, enum_types, enumeration_range, enumerator_value, enumerators, lookup_enumerator, underlying_type,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    enumerators: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    values: Table<'a, Decl<'a>, (i128, Type<'a>)>,
    /// The underlying type, and the type that it promotes to.
    enum_types: Table<'a, Decl<'a>, (Type<'a>, Type<'a>)>,
}
