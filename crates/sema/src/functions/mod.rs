//! Functions, \[dcl.fct\]: their types, parameters, redeclarations and definitions.

mod definition;
mod exceptions;
mod parameters;
mod signature;

use usn_base::Pos;
use usn_model::{Decl, Type};
use usn_syntax::index::Key;

use crate::context::{LazyIndex, Scope, Table};
use crate::lookup::Redeclaration;

pub(crate) use self::definition::{
    Definition, defined_at, definition, explicit_specialization, first_declaration, is_defined, is_same_function,
    own_definition, specialized_function,
};
pub(crate) use self::exceptions::{is_nothrow, is_trivial_expr, may_throw, thrown};
pub(crate) use self::parameters::{
    accepts_count, accepts_count_out_of_line, declared_parameters, default_arguments, default_count, parameter_decls,
    parameters,
};
pub(crate) use self::signature::{
    check_usable, function_type_of, is_explicit, new_prototype, prototype, read_signature, result_type, signature,
    unique_layers, use_of,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    prototypes: Table<'a, Decl<'a>, Scope<'a>>,
    parameters: Table<'a, (Scope<'a>, usize), &'a [Decl<'a>]>,
    all_parameters: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    has_added_defaults: Table<'a, Key, bool>,
    firsts: Table<'a, Decl<'a>, Decl<'a>>,
    definitions: Table<'a, Decl<'a>, Option<&'a Definition<'a>>>,
    specialized: Table<'a, (Scope<'a>, Pos), Option<Decl<'a>>>,
    /// The explicit specializations in one list of declarations, or only those that are defined.
    specializations: LazyIndex<(*const Redeclaration<'a>, bool), Decl<'a>>,
    /// Of many overloads in one list of declarations, by their parameters.
    overloads: LazyIndex<*const Redeclaration<'a>, &'a [Type<'a>]>,
    results: Table<'a, Decl<'a>, Type<'a>>,
    nothrow: Table<'a, Decl<'a>, bool>,
}
