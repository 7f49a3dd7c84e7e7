//! C++ semantics on demand: nothing is parsed, looked up or instantiated until an answer needs it.
//!
//! Every question is a memoized query of [`Sema`]. A template is never copied: instantiating it is reading its one
//! syntax tree under a scope that binds its parameters, and its pattern is the same reading with each parameter
//! bound to itself. Positions stand in for time, so a lookup sees only what lies before it.
//!
//! | Module | Answers |
//! |---|---|
//! | `lookup` | What a name means |
//! | `types`, `classes`, `functions`, `variables`, `bindings` | What a declaration declares |
//! | `templates` | Arguments, deduction, ordering and constraints |
//! | `overload`, `init`, `expr` | What an expression does |
//! | `body` | Statements, lambdas and captures |
//! | `cuda` | Where a function runs, and which one a caller gets |
//! | `search` | Which code can make a kernel, and the kernels that it makes |
//!
//! This crate never spells a name; a [`Namer`] does that for it.

#![deny(clippy::disallowed_methods)]

mod bindings;
mod body;
mod classes;
mod cuda;
mod decl;
mod expr;
mod functions;
mod init;
mod limits;
mod lookup;
mod memo;
mod overload;
mod parse;
mod program;
mod scope;
mod search;
mod sema;
mod templates;
mod types;
mod variables;

pub use limits::STACK_BYTES;
pub use search::Search;
pub use sema::{Namer, Sema, SpelledPlace};
pub use usn_search::Refinements;

/// What nearly every rule needs.
mod prelude {
    pub(crate) use std::cell::{Cell, RefCell};

    pub(crate) use rustc_hash::{FxHashMap, FxHashSet};
    pub(crate) use smallvec::SmallVec;
    pub(crate) use usn_base::{Code, Operator, Pos, Span, Symbol, sym};
    pub(crate) use usn_model::*;
    pub(crate) use usn_syntax::ast;
    pub(crate) use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

    pub(crate) use crate::Sema;
    pub(crate) use crate::decl::Source;
    pub(crate) use crate::expr::{List, Operand, Overloads};
    pub(crate) use crate::init::Style;
    pub(crate) use crate::lookup::{Found, Home, Wanted};
    pub(crate) use crate::memo::{Memo, Table};
    pub(crate) use crate::scope::{Scope, ScopeKind, Site, enclosing};
    pub(crate) use crate::templates::{Formal, Written};

    pub(crate) type Few<T> = SmallVec<[T; 8]>;

    /// Whether a test holds for every item.
    pub(crate) fn all<'a, T>(
        items: impl IntoIterator<Item = T>,
        mut test: impl FnMut(T) -> Answer<'a, bool>,
    ) -> Answer<'a, bool> {
        for item in items {
            if !test(item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
