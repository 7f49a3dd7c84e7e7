//! The declarations of all namespaces, \[namespace.def\].
//!
//! Every namespace-scope entry of the unit is filed under its name alone. Most names have one entry or none, so a
//! lookup filters that short list by namespace. An entry becomes an item only once it is asked for.
//!
//! ```cpp
//! inline namespace v1 { namespace n { int a; } }
//! namespace n { int b = a; }  // reopens `v1::n`
//! ```

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;
use usn_base::{Pos, Symbol};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key, Placing, UnitIndex};

use super::unqualified::Query;
use super::{namesakes, namespace};
use crate::context::{Few, Scope, ScopeKind, Sema, Source};
use crate::decls::{self, name_of};
use crate::variables;

/// An entry in its namespace.
pub(crate) struct Item<'a> {
    /// That of its entry in the index, so in source order.
    pub number: usize,
    pub entry: &'a Entry<'a>,
    pub scope: Scope<'a>,
    /// Where the namespace's block starts.
    pub block: Pos,
    pub(super) decl: Cell<Option<Decl<'a>>>,
    /// For a class that is only mentioned, whether that declares it.
    declares: OnceCell<bool>,
}

impl Item<'_> {
    /// Whether it declares no new name, but defines, specializes or instantiates something: `void A::f() {}`.
    pub fn is_detached(&self) -> bool {
        let entry = self.entry;
        entry.qualifier.is_some() && entry.kind != EntryKind::Using
            || matches!(entry.kind, EntryKind::Class | EntryKind::Value) && is_about_specialization(entry)
    }
}

/// Whether an entry is a partial or an explicit specialization, or an explicit instantiation.
pub(super) fn is_about_specialization(entry: &Entry<'_>) -> bool {
    let flags = EntryFlags::HAS_ARGUMENTS | EntryFlags::INSTANTIATION;
    entry.flags.intersects(flags) || decls::is_explicit_specialization(entry)
}

#[derive(Default)]
pub(super) struct Namespaces<'a> {
    /// By the number of the entry.
    items: Cell<&'a [OnceCell<&'a Item<'a>>]>,
    /// The scope of each block of a namespace, and where it starts.
    blocks: RefCell<Vec<(Scope<'a>, Pos)>>,
    /// By the slot of a key, the entry of each namespace's first block. Its other blocks are no items.
    definitions: RefCell<FxHashMap<usize, Few<usize>>>,
    /// By the slot of a key, the items that have been listed for it.
    filed: RefCell<FxHashMap<usize, &'a [&'a Item<'a>]>>,
    children: RefCell<FxHashMap<(Decl<'a>, Key), Scope<'a>>>,
    inline_children: RefCell<FxHashMap<Decl<'a>, Few<Decl<'a>>>>,
    scopes: RefCell<FxHashMap<Decl<'a>, Scope<'a>>>,
    /// Using-directives, and text that the index could not read.
    irregular: OnceCell<Vec<&'a Item<'a>>>,
    /// Anonymous unions and `using enum`, which declare names that are not filed.
    injecting: OnceCell<Vec<&'a Item<'a>>>,
    /// Classes that only a friend declaration or a member's type mentions.
    mentioned: RefCell<FxHashMap<(Decl<'a>, Symbol), Decl<'a>>>,
}

/// Whether `inner` is `outer`, or is in its set of inline and unnamed namespaces.
pub(crate) fn is_part_of<'a>(mut inner: Decl<'a>, outer: Decl<'a>) -> bool {
    while inner != outer {
        match inner.parent {
            Some(parent) if inner.is_transparent() => inner = parent,
            _ => return false,
        }
    }
    true
}

pub(crate) fn declare_namespaces(sema: &Sema<'_>) {
    let tables = &sema.lookup.namespaces;
    (tables.items).set(sema.arena.alloc_slice_fill_default(sema.index.entry_count()));
    tables.scopes.borrow_mut().insert(sema.global.owner, sema.global);
    tables.blocks.borrow_mut().push((sema.global, 0));
    for number in sema.index.namespaces() {
        let Placing { key, body, block, .. } = sema.index.placing(number);
        let (outer, _) = tables.blocks.borrow()[block];
        let scope = reopened(sema, outer.owner, key).unwrap_or_else(|| declare_namespace(sema, item(sema, number)));
        tables.blocks.borrow_mut().push((scope, body.unwrap_or_default().start));
    }
    let injects = |it: &&Item| it.entry.kind == EntryKind::UsingEnum || it.entry.flags.contains(EntryFlags::ANONYMOUS);
    let (injecting, irregular) = sema.index.irregular().map(|it| item(sema, it)).partition(injects);
    tables.injecting.get_or_init(|| injecting);
    tables.irregular.get_or_init(|| irregular);
}

fn declare_namespace<'a>(sema: &Sema<'a>, item: &'a Item<'a>) -> Scope<'a> {
    let (tables, &Item { entry, scope, .. }) = (&sema.lookup.namespaces, item);
    let mut flags = DeclFlags::empty();
    flags.set(DeclFlags::INLINE, entry.flags.contains(EntryFlags::INLINE));
    let (name, source) = (name_of(entry.key, 0), Source::Entry(entry));
    let namespace = sema.declare(DeclKind::Namespace, name, entry.at, flags, scope, source);
    item.decl.set(Some(namespace));
    let inner = sema.owned_scope(scope, ScopeKind::Namespace, namespace);
    tables.children.borrow_mut().insert((scope.owner, entry.key), inner);
    tables.scopes.borrow_mut().insert(namespace, inner);
    let slot = UnitIndex::slot(entry.key);
    tables
        .definitions
        .borrow_mut()
        .entry(slot)
        .or_default()
        .push(item.number);
    if namespace.has(DeclFlags::INLINE) {
        let mut inline_children = tables.inline_children.borrow_mut();
        inline_children.entry(scope.owner).or_default().push(namespace);
    }
    inner
}

pub(crate) fn item<'a>(sema: &Sema<'a>, number: usize) -> &'a Item<'a> {
    let tables = &sema.lookup.namespaces;
    tables.items.get()[number].get_or_init(|| {
        let (scope, block) = tables.blocks.borrow()[sema.index.placing(number).block];
        sema.alloc(Item {
            number,
            entry: sema.alloc(sema.index.entry(number, sema.arena)),
            scope,
            block,
            decl: Cell::new(None),
            declares: OnceCell::new(),
        })
    })
}

/// The namespace that a definition extends, which may lie in an inline namespace.
#[usn_base::recursive]
pub(super) fn reopened<'a>(sema: &Sema<'a>, parent: Decl<'a>, key: Key) -> Option<Scope<'a>> {
    let tables = &sema.lookup.namespaces;
    let own = tables.children.borrow().get(&(parent, key)).copied();
    own.or_else(|| {
        let inline_children = tables.inline_children.borrow();
        let inlined = inline_children.get(&parent).filter(|_| key != Key::Unnamed)?;
        let found = inlined.iter().filter_map(|&inner| reopened(sema, inner, key));
        found.min_by_key(|scope| scope.owner.at)
    })
}

pub(crate) fn namespace_scope<'a>(sema: &Sema<'a>, namespace: Decl<'a>) -> Scope<'a> {
    let scopes = sema.lookup.namespaces.scopes.borrow();
    scopes.get(&namespace).copied().unwrap_or(sema.global)
}

/// The items that pass a test of their entry, their namespace and the start of its block, in source order.
pub(crate) fn items_where<'a>(
    sema: &Sema<'a>,
    is_wanted: impl Fn(Placing, Decl<'a>, Pos) -> bool,
) -> impl Iterator<Item = &'a Item<'a>> {
    let tables = &sema.lookup.namespaces;
    let is_wanted = move |&number: &usize| {
        let placing = sema.index.placing(number);
        let (scope, block) = tables.blocks.borrow()[placing.block];
        let is_item = placing.kind != EntryKind::Namespace || tables.items.get()[number].get().is_some();
        is_item && is_wanted(placing, scope.owner, block)
    };
    (0..sema.index.entry_count())
        .filter(is_wanted)
        .map(|number| item(sema, number))
}

/// The items whose declaration holds a position.
pub(crate) fn items_at<'a>(sema: &Sema<'a>, at: Pos) -> impl Iterator<Item = &'a Item<'a>> {
    sema.index.entries_at(at).map(|number| item(sema, number))
}

/// Every entry with this key in any namespace, in source order.
pub(crate) fn items<'a>(sema: &Sema<'a>, key: Key) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
    filed_with(sema, key)
        .iter()
        .copied()
        .filter(move |item| item.entry.key == key)
}

/// The same, with the deduction guides of a name among its own.
pub(crate) fn filed_with<'a>(sema: &Sema<'a>, key: Key) -> &'a [&'a Item<'a>] {
    let (tables, slot) = (&sema.lookup.namespaces, UnitIndex::slot(key));
    tables.filed.borrow_mut().entry(slot).or_insert_with(|| {
        let mut numbers: Few<usize> = sema.index.filed_with(key).collect();
        numbers.extend(tables.definitions.borrow().get(&slot).into_iter().flatten().copied());
        numbers.sort_unstable();
        (sema.arena).alloc_slice_fill_iter(numbers.into_iter().map(|number| item(sema, number)))
    })
}

/// The entries that declare this name in exactly this namespace.
fn own_items<'a>(sema: &Sema<'a>, namespace: Decl<'a>, key: Key) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
    namesakes::declaring(sema, namespace, key).filter(move |item| item.scope.owner == namespace && !item.is_detached())
}

/// The declaration that an item makes. The declarations of a class, an enum or a variable share one.
pub(crate) fn item_decl<'a>(sema: &Sema<'a>, item: &'a Item<'a>) -> Answer<'a, Decl<'a>> {
    if let Some(decl) = item.decl.get() {
        return Ok(decl);
    }
    let first = first_item(sema, item)?;
    let decl = match first {
        // `Callback run;` looks like a variable.
        Some(first) if !std::ptr::eq(first, item) && !item_decl(sema, first)?.is_function() => item_decl(sema, first)?,
        _ => match variables::declare_namespace_binding(sema, item)? {
            Some(binding) => binding,
            None => decls::declare_entry(sema, item.entry, item.scope, item.scope.owner)?,
        },
    };
    let decl = item.decl.get().unwrap_or(decl);
    item.decl.set(Some(decl));
    Ok(decl)
}

/// The first item that declares the same class, enum or variable. Functions overload, so they have none.
fn first_item<'a>(sema: &Sema<'a>, item: &Item<'a>) -> Answer<'a, Option<&'a Item<'a>>> {
    let kind = |entry: &Entry| match entry.kind {
        EntryKind::Class | EntryKind::ClassMention | EntryKind::Enum => Some(EntryKind::Class),
        EntryKind::Value if !entry.flags.contains(EntryFlags::CALL_SHAPED) && entry.body.is_none() => {
            Some(EntryKind::Value)
        }
        _ => None,
    };
    if kind(item.entry).is_some() && item.entry.key != Key::Unnamed {
        for other in own_items(sema, item.scope.owner, item.entry.key) {
            if kind(other.entry) == kind(item.entry)
                && (other.entry.kind != EntryKind::ClassMention || mention_declares(sema, other)?)
            {
                return Ok(Some(other));
            }
        }
    }
    Ok(None)
}

/// Whether `class X *p;` declares `X`, which it does only if lookup finds no such type, \[basic.scope.pdecl\].
pub(super) fn mention_declares<'a>(sema: &Sema<'a>, item: &Item<'a>) -> Answer<'a, bool> {
    if let Some(&declares) = item.declares.get() {
        return Ok(declares);
    }
    let Entry { heads, key, at, .. } = *item.entry;
    let is_parameter = heads.iter().any(|head| head.parameters.contains(at));
    let declares =
        !is_parameter && namespace::outward(sema, item.scope, Query::types(key, at), Few::new())?.is_nothing();
    Ok(*item.declares.get_or_init(|| declares))
}

/// The class that an elaborated name first declares in a namespace.
pub(crate) fn mentioned_class<'a>(sema: &Sema<'a>, namespace: Decl<'a>, name: Symbol, at: Pos) -> Answer<'a, Decl<'a>> {
    if let Some(item) = own_items(sema, namespace, Key::Identifier(name))
        .find(|item| matches!(item.entry.kind, EntryKind::Class | EntryKind::ClassMention))
    {
        return item_decl(sema, item);
    }
    let scope = namespace_scope(sema, namespace);
    let mut mentioned = sema.lookup.namespaces.mentioned.borrow_mut();
    Ok(*mentioned.entry((namespace, name)).or_insert_with(|| {
        let (name, flags) = (Name::Identifier(name), DeclFlags::ELABORATED);
        sema.declare(DeclKind::Class, name, at, flags, scope, Source::Implicit)
    }))
}

/// The using-directives and unread text that end before `at`.
pub(crate) fn irregular_items<'a>(sema: &Sema<'a>, at: Pos) -> impl Iterator<Item = &'a Item<'a>> {
    let irregular = sema.lookup.namespaces.irregular.get().into_iter().flatten();
    irregular.copied().take_while(move |item| item.entry.span.end <= at)
}

/// The anonymous unions and `using enum` declarations of all namespaces.
pub(super) fn injecting_items<'s, 'a>(sema: &'s Sema<'a>) -> &'s [&'a Item<'a>] {
    sema.lookup.namespaces.injecting.get().map_or(&[], Vec::as_slice)
}
