//! The index of the unit, as the search for relevant code sees it.

use std::ops::Range;

use usn_base::Tokens;
use usn_search::{Index, Leaf};
use usn_syntax::index::Occurrences;

use crate::lookup::Item;
use crate::prelude::*;

impl<'a> Index<'a> for Sema<'a> {
    fn tokens(&self) -> &'a Tokens {
        self.tokens
    }

    fn occurrences(&self) -> &Occurrences<'a> {
        Sema::occurrences(self)
    }

    fn item_count(&self) -> usize {
        self.all_items().len()
    }

    fn item(&self, item: usize) -> (&'a Entry<'a>, Decl<'a>) {
        let item = &self.all_items()[item];
        (item.entry, item.scope.owner)
    }

    fn items_at(&self, at: Pos) -> Range<usize> {
        self.item_range(at)
    }

    fn items_named(&self, key: Key) -> Vec<(&'a Entry<'a>, Decl<'a>)> {
        self.items(key).map(|item| (item.entry, item.scope.owner)).collect()
    }

    fn members(&self, class: &Entry<'a>) -> &'a [Entry<'a>] {
        let name = if let Key::Identifier(name) = class.key {
            Some(name)
        } else {
            None
        };
        class.body.map_or(&[], |body| self.class_index(body, name).entries)
    }
}

impl<'a> Sema<'a> {
    pub(crate) fn occurrences(&self) -> &Occurrences<'a> {
        self.occurrences.get_or_init(|| Occurrences::new(self.tokens))
    }

    pub(super) fn item_of(&self, leaf: &Leaf<'a>) -> &'a Item<'a> {
        &self.all_items()[leaf.item]
    }

    /// It has a body, or is defaulted outside its class.
    pub(super) fn defines_function(&self, entry: &Entry<'a>) -> bool {
        entry.body.is_some() || entry.qualifier.is_some() && self.is_defaulted_entry(entry)
    }
}
