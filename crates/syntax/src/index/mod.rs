//! The index of declarations: which names a namespace or a class declares, and where, found without any lookup.

mod chains;
mod entry;
mod mentions;
mod occurrences;
mod packed;
mod scope;
mod simple;
mod summary;
mod unit;
mod usage;

use bumpalo::Bump;
pub use entry::{Entry, EntryFlags, TemplateHead};
pub use mentions::{class_mentions, lambda_introducers};
pub use occurrences::Occurrences;
pub use summary::Summary;
pub use unit::{Placing, UnitIndex};
pub use usage::{Arity, Usage, enclosing_type, implied_uses, is_sole_using_declarator};
use usn_base::{Span, Symbol, Tokens};

use self::scope::{Indexer, Owner};
pub use crate::skim::{EntryKind, Key, may_declare_type};

/// The entries of one block of a namespace, in source order. Those of a linkage block in it are included.
pub fn namespace<'a>(tokens: &Tokens, arena: &'a Bump, body: Span, c_linkage: bool) -> Vec<Entry<'a>> {
    Indexer::new(tokens, arena, body, Owner::Namespace).entries(body.start, c_linkage)
}

/// The entries of a class's body, in source order. The name tells its constructors.
pub fn class<'a>(tokens: &Tokens, arena: &'a Bump, body: Span, name: Option<Symbol>) -> Vec<Entry<'a>> {
    Indexer::new(tokens, arena, body, Owner::Class(name)).entries(body.start, false)
}
