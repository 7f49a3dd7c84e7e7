//! Constraints, \[temp.constr\].

mod clauses;
mod satisfaction;
mod subsumption;

use usn_model::{Args, Decl};

use crate::context::Table;

pub(crate) use self::clauses::{requires_clauses, written_requires_clauses};
pub(crate) use self::satisfaction::{
    concept_holds, is_eligible, is_satisfied, meets_requirements, meets_trailing_requires, requirement_scope,
    satisfies_type_constraint, trailing_requires, type_constraint,
};
pub(crate) use self::subsumption::{have_like_parameters, order_functions, order_heads};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    concepts: Table<'a, (Decl<'a>, Args<'a>), bool>,
}
