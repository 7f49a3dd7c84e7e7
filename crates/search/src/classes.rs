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
use usn_model::Decl;
use usn_syntax::index::{Entry, EntryKind, Key, Summary, Usage, may_declare_type};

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

    /// Whether a word is the name of classes alone, and each one that is defined passes a test.
    pub fn all_named(&self, word: Symbol, test: impl Fn(&Entry<'a>) -> bool) -> bool {
        let (types, items) = (self.types_named(word), self.index.items_named(Key::Identifier(word)));
        let is_namespace = |(entry, _): &(&Entry<'a>, Decl<'a>)| {
            matches!(entry.kind, EntryKind::Namespace | EntryKind::NamespaceAlias)
        };
        let passes = |leaf: &Leaf<'a>| match leaf.entry().kind {
            EntryKind::Alias => leaf.summary(self.index).aliased() == Some(word),
            _ => leaf.entry().body.is_none() || test(leaf.entry()),
        };
        !types.is_empty() && !items.iter().any(is_namespace) && types.iter().all(passes)
    }

    pub fn is_only_class(&self, word: Symbol) -> bool {
        let types = self.types_named(word);
        !types.is_empty() && types.iter().all(|leaf| leaf.entry().kind == EntryKind::Class)
    }

    fn types_named(&self, word: Symbol) -> Rc<[Leaf<'a>]> {
        let find = || declarations_of(self.index, word, &[EntryKind::Class, EntryKind::Alias], |_| true).into();
        self.types.borrow_mut().entry(word).or_insert_with(find).clone()
    }
}

/// The classes of one name, in one namespace if that is known.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ClassName<'a> {
    pub symbol: Symbol,
    pub namespace: Option<Decl<'a>>,
}

impl<'a> ClassName<'a> {
    pub fn anywhere(symbol: Symbol) -> Self {
        Self {
            symbol,
            namespace: None,
        }
    }

    /// The class of a member that is defined out of line. `Grid<T>::f` is of the `Grid` that the same namespace declares.
    pub fn of_owner(index: &dyn Index<'a>, symbol: Symbol, member: &Leaf<'a>) -> Self {
        let qualifier = index.tokens().slice(member.entry().qualifier.unwrap_or_default());
        let is_sole =
            qualifier.first() == Some(&symbol) && qualifier.iter().filter(|&&word| word == sym::SCOPE).count() == 1;
        let is_own = is_sole && declares_class(index, symbol, member);
        let namespace = is_own.then(|| member.namespace.non_transparent());
        Self { symbol, namespace }
    }

    /// What a word in the head of a namespace's declaration means, if it can be nothing but a class or a class template.
    pub fn in_head(index: &dyn Index<'a>, symbol: Symbol, user: &Leaf<'a>) -> Option<Self> {
        let (tokens, mut items) = (index.tokens(), index.items_named(Key::Identifier(symbol)));
        // Unqualified lookup stops at a class of the user's own namespace, so `std::pmr::map` does not count in `std`.
        let is_qualified = |at: Pos| tokens.at(at) == symbol && tokens.before(at) == sym::SCOPE;
        let is_plain = user.entry().qualifier.is_none() && !user.summary(index).head().positions().any(is_qualified);
        if is_plain && declares_class(index, symbol, user) {
            let namespace = Some(user.namespace.non_transparent());
            return Some(Self { symbol, namespace });
        }
        if let Some(namespace) = qualifying_namespace(index, symbol, user)
            && items.iter().any(|&(entry, owner)| {
                entry.kind == EntryKind::Class
                    && entry.qualifier.is_none()
                    && owner.non_transparent() == namespace.non_transparent()
            })
        {
            let namespace = Some(namespace.non_transparent());
            return Some(Self { symbol, namespace });
        }
        items.retain(|(entry, _)| {
            matches!(
                entry.kind,
                EntryKind::Class | EntryKind::Alias | EntryKind::Enum | EntryKind::Concept
            )
        });
        let is_only_class = !items.is_empty() && items.iter().all(|(entry, _)| entry.kind == EntryKind::Class);
        is_only_class.then(|| Self::anywhere(symbol))
    }

    /// Their declarations. One with a qualifier may belong to any namespace.
    pub fn declarations(self, index: &dyn Index<'a>) -> Vec<Leaf<'a>> {
        let mut classes = classes_named(index, self.symbol);
        if let Some(namespace) = self.namespace {
            let is_there = |class: &Leaf<'a>| class.path.len() == 1 && class.namespace.non_transparent() == namespace;
            classes.retain(|class| is_there(class) || class.entry().qualifier.is_some());
        }
        classes
    }
}

/// Whether the namespace of a declaration has a class of this name before it.
fn declares_class<'a>(index: &dyn Index<'a>, symbol: Symbol, user: &Leaf<'a>) -> bool {
    index
        .items_named(Key::Identifier(symbol))
        .into_iter()
        .any(|(entry, owner)| {
            let is_here = owner == user.namespace || owner.non_transparent() == user.namespace;
            entry.kind == EntryKind::Class && entry.qualifier.is_none() && entry.at < user.entry().start && is_here
        })
}

/// The namespace `n`, if a head has only `n::symbol`, and nothing else is called `n`. It is told by a declaration of `symbol`.
fn qualifying_namespace<'a>(index: &dyn Index<'a>, symbol: Symbol, user: &Leaf<'a>) -> Option<Decl<'a>> {
    let tokens = index.tokens();
    let mut usages = user
        .summary(index)
        .head()
        .positions()
        .filter(|&at| tokens.at(at) == symbol)
        .map(|at| Usage::at(tokens, at));
    let first @ Usage::Qualified(word) = usages.next()? else {
        return None;
    };
    let named = index.items_named(Key::Identifier(word));
    let (_, outer) = *named.first()?;
    let is_unique = named
        .iter()
        .all(|&(entry, owner)| entry.kind == EntryKind::Namespace && owner == outer);
    let owners = index
        .items_named(Key::Identifier(symbol))
        .into_iter()
        .map(|(_, owner)| owner.non_transparent());
    let mut meant = owners.filter(|owner| owner.identifier() == Some(word));
    meant.next().filter(|_| is_unique && usages.all(|usage| usage == first))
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
