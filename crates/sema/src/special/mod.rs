//! The member functions that the language declares or defines, \[special\] and \[class.compare\].

mod comparisons;
mod copies;
mod defaulted;
mod implicit;
mod memberwise;

use usn_model::{Decl, Exprs};

use crate::context::Table;

pub(crate) use self::comparisons::{comparison_category, implicit_equality};
pub(crate) use self::copies::with_exact_source;
pub(crate) use self::defaulted::{
    is_defined_by_language, is_deleted, is_trivial, subobject_bases, subobject_operations,
};
pub(crate) use self::implicit::{
    Special, builtin_function, constructors, destruction, destructor, implicit_assignments, implicit_function,
    inherited_from, kind_of, member_scope, own_constructor,
};
pub(crate) use self::memberwise::{element_copy, is_constexpr, memberwise_steps, with_elements_copied};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    constructors: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    assignments: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    equalities: Table<'a, Decl<'a>, Decl<'a>>,
    deleted_equalities: Table<'a, Decl<'a>, bool>,
    exact_copies: Table<'a, Decl<'a>, Decl<'a>>,
    destructors: Table<'a, Decl<'a>, Decl<'a>>,
    inherited: Table<'a, (Decl<'a>, Decl<'a>), Decl<'a>>,
    operations: Table<'a, Decl<'a>, Exprs<'a>>,
    steps: Table<'a, Decl<'a>, Exprs<'a>>,
    trivial: Table<'a, Decl<'a>, bool>,
}
