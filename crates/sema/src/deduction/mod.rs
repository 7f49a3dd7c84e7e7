//! Template argument deduction, \[temp.deduct\], and what rests on it: `auto`, guides and partial ordering.

mod aggregate;
mod call;
mod completion;
mod guides;
mod matching;
mod ordering;
mod placeholder;

use usn_model::{Arg, Args, Decl, Type};

use crate::context::Table;

pub(crate) use self::call::{for_conversion, from_call, from_type, function_specialization, parameter_patterns};
pub(crate) use self::completion::complete_deduction;
pub(crate) use self::matching::{Deducer, integer_type, is_same};
pub(crate) use self::ordering::{
    ComparedTypes, compared_types, most_specialized_partial, order_by_whole_type, order_templates,
};
pub(crate) use self::placeholder::{deduce_placeholder, from_expression, from_typed, placeholder};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    decls: Table<'a, (Decl<'a>, Args<'a>), Decl<'a>>,
    patterns: Table<'a, (Decl<'a>, Args<'a>), (&'a [Type<'a>], bool)>,
    completions: Table<'a, (Decl<'a>, &'a [Option<Arg<'a>>]), Args<'a>>,
    shadows: Table<'a, (Decl<'a>, Args<'a>), Decl<'a>>,
}
