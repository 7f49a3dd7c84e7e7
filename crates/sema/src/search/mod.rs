//! The search for kernels, and for the uses of the naming builtin. No other part depends on it.

mod actions;
mod carrier;
mod declarations;
mod emission;
mod entity;
mod explicit;
mod file_id;
mod friends;
mod goals;
mod implied;
mod index;
mod marked;
mod pattern;
mod pattern_scope;
mod reading;
mod roots;
mod spellings;
mod uses;
mod walk;

use usn_base::Pos;
use usn_model::{Decl, Type};
use usn_syntax::index::Key;

use crate::context::{LazyIndex, Scope, Table};

pub(crate) use self::actions::actions;
pub(crate) use self::emission::own_definitions;
pub(crate) use self::file_id::file_id_definition;
pub use self::goals::Search;
pub(crate) use self::marked::variables_of_marked_classes;
pub(crate) use self::spellings::types_around;

#[derive(Default)]
pub(crate) struct Tables<'a> {
    spellings: Table<'a, (Pos, bool), Option<Type<'a>>>,
    /// The members of the class that is defined at a position, under its own parameters.
    class_patterns: Table<'a, Pos, Scope<'a>>,
    /// What `extern template` names, by that name and by whether it is a class.
    externs: LazyIndex<(Key, bool), Decl<'a>>,
}
