//! Initialization, \[dcl.init\] and \[class.base.init\].

mod aggregate;
mod constructor;
mod initialization;
mod list;

use usn_model::{Decl, MemberInit};

use crate::context::Table;

pub(crate) use self::aggregate::initializers_taken;
pub(crate) use self::constructor::{member_initializers, written_initialization, written_initializers};
pub(crate) use self::initialization::{
    Style, by_copy, call_constructor, condition, construct, copied_by_conversion, default_initialize, direct,
    initialize, initialize_from,
};
pub(crate) use self::list::{initializer_list_element, list_sequence};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    initializers: Table<'a, Decl<'a>, &'a [MemberInit<'a>]>,
}
