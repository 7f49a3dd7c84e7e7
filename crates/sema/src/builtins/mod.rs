//! The functions, traits, types and identifiers that the compiler declares.

mod intrinsic;
mod invoke;
mod predefined;
mod pretty_function;
mod printed_defaults;
mod signatures;
mod traits;
mod transform;
mod type_properties;

use usn_base::Symbol;
use usn_model::Decl;

use crate::context::Table;

pub(crate) use self::intrinsic::{intrinsic, is_choose_expr, is_intrinsic, with_implicit_functions};
pub(crate) use self::predefined::predefined;
pub(crate) use self::printed_defaults::{confirm_printed_defaults, note_defaults};
pub(crate) use self::traits::builtin_with_types;
pub(crate) use self::transform::{compiler_type, is_builtin_template, transform};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    mentions: printed_defaults::Mentions<'a>,
    builtins: Table<'a, Symbol, &'a [Decl<'a>]>,
}
