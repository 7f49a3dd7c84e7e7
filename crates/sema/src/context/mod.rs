//! The state of one analysis, which every part shares: scopes, declarations, remembered answers, limits and failures.
//!
//! It holds each part's `Tables`, whose fields only that part can see, and implements no rule of C++.

mod backtrace;
mod helpers;
mod info;
mod lazy_index;
mod limits;
mod memo;
mod scope;
mod sema;

pub(crate) use self::helpers::{ExprResult, Few, all, any, partial_order};
pub(crate) use self::info::{Declared, Source, decl_node};
pub(crate) use self::lazy_index::LazyIndex;
pub(crate) use self::memo::{Memo, Table};
pub(crate) use self::scope::{Scope, ScopeKind, ScopeNode, Site, declaring, enclosing, enclosing_heads};
pub use self::sema::{Namer, Sema, SpelledPlace};
