//! Which classes a word can stand for, and what those may derive from.
//!
//! A word is taken to mean every class and every alias of that name in any namespace or class, so no lookup is needed.
//!
//! ```cpp
//! using Base = Grid; struct Tile : Base { void f() { size(); } }; // may be `Grid::size`
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use usn_base::{Pos, Symbol, sym};
use usn_syntax::index::{EntryKind, Key, Summary, may_declare_type};

use crate::{Index, Leaf};

/// A class behind a longer chain of bases and aliases may be any.
const LONGEST_CHAIN: usize = 5;

pub(crate) struct Classes<'i, 'a> {
    index: &'i dyn Index<'a>,
    types: RefCell<FxHashMap<Symbol, Rc<[Leaf<'a>]>>>,
}

impl<'i, 'a> Classes<'i, 'a> {
    pub fn new(index: &'i dyn Index<'a>) -> Self {
        Self {
            index,
            types: RefCell::default(),
        }
    }

    /// Whether a declaration is, or lies in, a class that may be this one or derive from it.
    pub fn sees_members(&self, leaf: &Leaf<'a>, class: Symbol) -> bool {
        leaf.path.iter().enumerate().any(|(level, &outer)| {
            let summary = Summary::of(self.index.tokens(), outer);
            // The base of a nested class may be a template parameter of one around it.
            let may_be_class = |base| level > 0 || self.may_be(base, class, 0);
            let derives = || summary.bases().into_iter().any(may_be_class);
            outer.qualifier.is_some() && self.may_be(summary.owner(), class, 0)
                || outer.kind == EntryKind::Class
                    && (outer.key == Key::Identifier(class) || outer.body.is_some() && derives())
        })
    }

    /// Whether the object before the `.` of a member's name may be of this class. Only a local that is plainly
    /// declared with another class is not.
    pub fn may_be_object(&self, leaf: &Leaf<'a>, member: Pos, class: Symbol) -> bool {
        let is_local_type = |word| leaf.summaries(self.index).any(|outer| outer.may_declare_type(word));
        let declared_type = leaf.summary(self.index).object_type(member);
        self.may_be(declared_type.filter(|&word| !is_local_type(word)), class, 0)
    }

    /// Whether the type that a word names may be this class or derive from it. No word stands for any type.
    fn may_be(&self, word: Option<Symbol>, class: Symbol, depth: usize) -> bool {
        let Some(word) = word.filter(|&word| word != class && depth < LONGEST_CHAIN) else {
            return true;
        };
        let types = self.types_named(word);
        let leads_there = |leaf: &Leaf<'a>| {
            let summary = leaf.summary(self.index);
            let next = match leaf.entry().kind {
                EntryKind::Alias => [summary.aliased()].into_iter().collect(),
                _ if leaf.entry().body.is_some() => summary.bases(),
                _ => return false,
            };
            let is_outer = |word| leaf.summaries(self.index).any(|outer| outer.is_parameter(word));
            let mut next = next.into_iter().map(|next| next.filter(|&next| !is_outer(next)));
            next.any(|next| next != Some(word) && self.may_be(next, class, depth + 1))
        };
        types.is_empty() || types.iter().any(leads_there)
    }

    fn types_named(&self, word: Symbol) -> Rc<[Leaf<'a>]> {
        let find = || declarations_of(self.index, word, &[EntryKind::Class, EntryKind::Alias], |_| true).into();
        self.types.borrow_mut().entry(word).or_insert_with(find).clone()
    }
}

/// Whether a name at namespace scope can be nothing but a class or a class template.
pub(crate) fn is_only_class(index: &dyn Index<'_>, name: Symbol) -> bool {
    let is_other_type = |kind| matches!(kind, EntryKind::Alias | EntryKind::Enum | EntryKind::Concept);
    let items = index.items_named(Key::Identifier(name));
    items.iter().any(|(entry, _)| entry.kind == EntryKind::Class)
        && !items.iter().any(|(entry, _)| is_other_type(entry.kind))
}

/// Every declaration of a class of this name, in a namespace or in a class.
pub(crate) fn classes_named<'a>(index: &dyn Index<'a>, name: Symbol) -> Vec<Leaf<'a>> {
    let follows_class = |next| matches!(next, sym::L_BRACE | sym::COLON | sym::FINAL | sym::LT | sym::SEMI);
    declarations_of(index, name, &[EntryKind::Class], follows_class)
}

/// The types of these kinds that are declared with a name. Testing the token after the name first saves time.
fn declarations_of<'a>(
    index: &dyn Index<'a>,
    name: Symbol,
    kinds: &[EntryKind],
    may_follow: fn(Symbol) -> bool,
) -> Vec<Leaf<'a>> {
    let (tokens, mut found) = (index.tokens(), Vec::new());
    let may_declare = |&at: &Pos| may_follow(tokens.at(at + 1)) && may_declare_type(tokens, at);
    for at in index.occurrences().of(name).filter(may_declare) {
        let is_meant = |leaf: &Leaf<'a>| kinds.contains(&leaf.entry().kind) && leaf.entry().at == at;
        found.extend(Leaf::at(index, at).into_iter().filter(is_meant));
    }
    found
}
