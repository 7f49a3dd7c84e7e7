//! Templates, \[temp\]: their parameters, arguments, packs and specializations.

mod arguments;
mod checking;
mod packs;
mod parameters;
mod specialization;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use usn_base::{Pos, Span, Symbol};
use usn_model::{Args, Decl, TemplateParameter, Type};

use crate::context::{LazyIndex, Scope, Table};

pub(crate) use self::arguments::{Written, integer_argument, integer_pack_length, plain_arguments, written_arguments};
pub(crate) use self::checking::{
    all_arguments, convert_argument, convert_arguments, convert_pack, default_argument, has_strict_pack_match,
    missing_argument,
};
pub(crate) use self::packs::{
    PackPattern, element_scopes, element_type, expansion_of, has_pack, is_open, pack_element, pack_elements, pattern_of,
};
pub(crate) use self::parameters::{
    Formal, Template, find_invented, formals, identity_arguments, identity_scope, invented_argument, template,
    template_parameters, with_invented,
};
pub(crate) use self::specialization::{
    DeclaredSpecialization, PartialMatch, class_specialization, match_partial, new_specialization, primary_definition,
    select, specialization_arguments, specialization_pattern, specialized_type, variable_specialization,
};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    formals: Table<'a, Pos, &'a [Formal<'a>]>,
    parameters: Table<'a, Scope<'a>, &'a [TemplateParameter<'a>]>,
    /// The types of the non-type parameters that are the same in every instantiation, by their place.
    integer_parameters: RefCell<FxHashMap<Pos, Type<'a>>>,
    packs: Table<'a, Span, &'a [(Symbol, Pos)]>,
    elements: Table<'a, (Scope<'a>, Option<u32>, bool), Scope<'a>>,
    types: Table<'a, (Decl<'a>, Args<'a>), Type<'a>>,
    decls: Table<'a, (Decl<'a>, Args<'a>), Decl<'a>>,
    declared_specializations: Table<'a, Decl<'a>, specialization::DeclaredSpecializations<'a>>,
    /// For each template, all of them or only the definitions.
    explicit_specializations: LazyIndex<(Decl<'a>, bool), Args<'a>>,
}
