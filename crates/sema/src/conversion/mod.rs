//! Implicit conversions, \[conv\] and \[over.best.ics\].

mod ranking;
mod sequence;
mod standard;
mod user;

use self::user::ConversionKey;
use crate::context::Table;

pub(crate) use self::ranking::{compare_sequences, compare_standard};
pub(crate) use self::sequence::{
    Form, Sequence, binds_directly, binds_temporary, is_related, object_parameter, object_sequence, sequence,
    takes_rvalues,
};
pub(crate) use self::standard::{
    accessible_path, apply_standard, check_narrowing, designated_width, holds_all_values, includes, is_compatible,
    is_null_constant, is_number, is_similar, is_unscoped_enum, promoted, promoted_operand_type, standard_sequence,
};
pub(crate) use self::user::{
    Purpose, apply_user, chosen_sequence, constructor_sequence, contextually_convert, user_sequence,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    conversions: Table<'a, ConversionKey<'a>, Option<Sequence<'a>>>,
}
