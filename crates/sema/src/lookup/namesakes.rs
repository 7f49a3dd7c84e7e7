//! Of the items that share a name, those that can belong to one namespace or class. It keeps lookup linear where
//! thousands do:
//!
//! ```cpp
//! namespace a { void run(); } namespace b { void run(); } void C::run() {} // three groups
//! ```

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Symbol, sym};
use usn_model::{Decl, DeclKind};
use usn_syntax::index::{EntryKind, Key};

use super::items::{self, Item};
use crate::context::Sema;

/// A shorter list is gone through as it is.
const MANY: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group<'a> {
    /// They declare the name in this namespace, or in an inline or an unnamed one within it.
    Declaring(Decl<'a>),
    /// They stand there, and specialize or instantiate what has the name.
    Specializing(Decl<'a>),
    /// Their qualifier can only be a class of this name.
    MemberOf(Symbol),
    /// They have some other qualifier.
    Qualified,
}

#[derive(Default)]
pub(super) struct Namesakes<'a> {
    grouped: RefCell<FxHashSet<Key>>,
    groups: RefCell<FxHashMap<(Key, Group<'a>), &'a [&'a Item<'a>]>>,
}

/// At least the items that declare a name in a namespace or in its inline namespaces, in source order.
pub(crate) fn declaring<'a>(
    sema: &Sema<'a>,
    namespace: Decl<'a>,
    key: Key,
) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
    let mut all = items::filed_with(sema, key);
    if all.len() >= MANY {
        all = group(sema, key, Group::Declaring(namespace.non_transparent()));
    }
    all.iter().copied().filter(move |item| item.entry.key == key)
}

/// At least the items that declare, define, specialize or instantiate a member of a namespace or a class, in source order.
pub(super) fn about_member<'a>(sema: &Sema<'a>, parent: Decl<'a>, key: Key) -> Vec<&'a Item<'a>> {
    if items::filed_with(sema, key).len() < MANY {
        return items::items(sema, key).collect();
    }
    let own = match parent.kind {
        DeclKind::Namespace => [
            Group::Declaring(parent.non_transparent()),
            Group::Specializing(parent.non_transparent()),
        ]
        .map(Some),
        _ => [parent.identifier().map(Group::MemberOf), None],
    };
    let groups = own.into_iter().flatten().chain([Group::Qualified]);
    let mut found: Vec<_> = groups.flat_map(|it| group(sema, key, it)).copied().collect();
    found.sort_by_key(|item| item.number);
    found
}

fn group<'a>(sema: &Sema<'a>, key: Key, group: Group<'a>) -> &'a [&'a Item<'a>] {
    let Namesakes { grouped, groups } = &sema.lookup.namesakes;
    if grouped.borrow_mut().insert(key) {
        let mut lists = FxHashMap::<_, Vec<_>>::default();
        let mut is_class = FxHashMap::default();
        for item in items::items(sema, key) {
            lists.entry(group_of(sema, item, &mut is_class)).or_default().push(item);
        }
        let stored = lists.into_iter().map(|(group, list)| ((key, group), sema.slice(&list)));
        groups.borrow_mut().extend(stored);
    }
    groups.borrow().get(&(key, group)).copied().unwrap_or_default()
}

/// `is_class` remembers whether only classes have a name.
fn group_of<'a>(sema: &Sema<'a>, item: &Item<'a>, is_class: &mut FxHashMap<Symbol, bool>) -> Group<'a> {
    let namespace = item.scope.owner.non_transparent();
    let qualifier = match item.entry.qualifier {
        _ if !item.is_detached() => return Group::Declaring(namespace),
        None => return Group::Specializing(namespace),
        Some(qualifier) => sema.tokens.slice(qualifier),
    };
    let (word, has_one_level) = (qualifier[0], !qualifier[..qualifier.len() - 1].contains(&sym::SCOPE));
    let names_only_classes = || {
        let mut named = items::items(sema, Key::Identifier(word));
        named.all(|other| matches!(other.entry.kind, EntryKind::Class | EntryKind::ClassMention))
    };
    match has_one_level && word.is_identifier() && *is_class.entry(word).or_insert_with(names_only_classes) {
        true => Group::MemberOf(word),
        false => Group::Qualified,
    }
}
