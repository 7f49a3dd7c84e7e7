//! The index of the unit, as `usn_search` asks for it. No rule of C++ is applied here.

use std::ops::Range;

use usn_base::{Pos, Tokens};
use usn_model::Decl;
use usn_search::{Index, Leaf};
use usn_syntax::index::{Entry, EntryKind, Key, Occurrences};

use crate::context::Sema;
use crate::lookup::{self, Item};
use crate::{classes, decls};

impl<'a> Index<'a> for Sema<'a> {
    fn tokens(&self) -> &'a Tokens {
        self.tokens
    }

    fn occurrences(&self) -> &Occurrences<'a> {
        Sema::occurrences(self)
    }

    fn items_within(&self, namespace: Option<Decl<'a>>) -> Vec<usize> {
        let is_within = |_, owner: Decl<'a>, _| namespace.is_none_or(|it| owner.ancestors().any(|outer| outer == it));
        lookup::items_where(self, is_within).map(|item| item.number).collect()
    }

    fn using_directives(&self) -> Vec<(&'a Entry<'a>, Decl<'a>)> {
        let directives =
            lookup::irregular_items(self, Pos::MAX).filter(|it| it.entry.kind == EntryKind::UsingNamespace);
        directives.map(|item| (item.entry, item.scope.owner)).collect()
    }

    fn item(&self, item: usize) -> (&'a Entry<'a>, Decl<'a>) {
        let item = lookup::item(self, item);
        (item.entry, item.scope.owner)
    }

    fn items_at(&self, at: Pos) -> Range<usize> {
        self.index.entries_at(at)
    }

    fn items_named(&self, key: Key) -> Vec<(&'a Entry<'a>, Decl<'a>)> {
        lookup::items(self, key)
            .map(|item| (item.entry, item.scope.owner))
            .collect()
    }

    fn members(&self, class: &Entry<'a>) -> &'a [Entry<'a>] {
        let name = match class.key {
            Key::Identifier(name) => Some(name),
            _ => None,
        };
        class
            .body
            .map_or(&[], |body| classes::class_index(self, body, name).entries)
    }
}

pub(super) fn item_of<'a>(sema: &Sema<'a>, leaf: &Leaf<'a>) -> &'a Item<'a> {
    lookup::item(sema, leaf.item)
}

/// It has a body, or is defaulted outside its class.
pub(super) fn defines_function<'a>(sema: &Sema<'a>, entry: &Entry<'a>) -> bool {
    entry.body.is_some() || entry.qualifier.is_some() && decls::is_defaulted_entry(sema, entry)
}
