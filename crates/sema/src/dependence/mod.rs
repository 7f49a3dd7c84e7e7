//! What depends on a template parameter, \[temp.dep\], and the form in which that is kept.

mod instantiation_point;
mod mentions;
mod names;
mod outline;
mod symbolic;

use usn_model::Decl;

use crate::context::Table;

pub(crate) use self::instantiation_point::{refuse_later_class, refuse_later_default, refuse_later_function};
pub(crate) use self::mentions::{Uses, each_param};
pub(crate) use self::names::{is_dependent_text, is_reused_type, is_templated_text};
pub(crate) use self::outline::{Outline, outline_construction, outline_through_members};
pub(crate) use self::symbolic::{spelled_arguments, symbolic, symbolic_argument, symbolic_parameter, symbolic_value};

#[derive(Default)]
pub(crate) struct Tables<'a> {
    /// Whether a declaration depends on a template parameter, and whether on one that has no argument yet.
    dependence: Table<'a, (Decl<'a>, bool), bool>,
}
