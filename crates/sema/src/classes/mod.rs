//! Classes, \[class\]: their definitions, members, bases and virtual functions.

mod bases;
mod members;
mod tags;
mod virtuals;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_model::{Base, Decl};

use crate::context::{Scope, Table};

pub(crate) use self::bases::{
    all_bases, base_path, base_types, bases, independent_bases, is_base_of, is_derived, is_virtual_base_of,
};
pub(crate) use self::members::{
    ClassBody, anonymous_object, bit_width, class_body, class_index, conversion_functions, fields, is_anonymous,
    is_complete, member_decl, member_for, members, own_functions,
};
pub(crate) use self::tags::{declare_tag, entry_tag, linkage_name, tag_decl, tag_definition, tag_specifier};
pub(crate) use self::virtuals::{is_abstract, is_polymorphic, is_virtual, overrider, overrides, virtual_functions};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    indices: RefCell<FxHashMap<Pos, &'a members::ClassIndex<'a>>>,
    unnamed: Table<'a, (Scope<'a>, Pos), Decl<'a>>,
    anonymous: Table<'a, Decl<'a>, Decl<'a>>,
    fields: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    all_bases: Table<'a, Decl<'a>, &'a [Base<'a>]>,
    conversions: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    polymorphic: Table<'a, Decl<'a>, bool>,
}
