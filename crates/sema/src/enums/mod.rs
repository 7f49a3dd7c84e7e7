//! Enumerations, \[dcl.enum\].

mod enumeration;

use usn_model::{Decl, Type};

use crate::context::Table;

pub(crate) use self::enumeration::{
    definition, enumeration_range, enumerator_named, enumerator_value, enumerators, underlying_and_promoted,
    underlying_type,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    enumerators: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    values: Table<'a, Decl<'a>, (i128, Type<'a>)>,
    /// The underlying type, and the type that it promotes to.
    underlying_and_promoted: Table<'a, Decl<'a>, (Type<'a>, Type<'a>)>,
}
