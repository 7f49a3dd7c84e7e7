//! Attributes, \[dcl.attr\], and the sizes and alignments that they change.

mod alignment;
mod typedef_alignment;
mod written;

use usn_model::{Attribute, Decl};

use crate::context::Table;

pub(crate) use self::alignment::{align_of, alignment_operand, declared_alignment, requested_alignment, size_of};
pub(crate) use self::typedef_alignment::{alignment_for, typedef_alignment, typedef_of_operand, typedef_of_specifiers};
pub(crate) use self::written::{
    attribute_name, attributed_type, convention, has_gnu_noreturn, has_own_attribute, mode_type, of, own_attributes,
    refuse_noescape,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    attributes: Table<'a, Decl<'a>, &'a [Attribute<'a>]>,
}
