//! The declarations of all namespaces, \[namespace.def\].
//!
//! Every namespace-scope entry of the unit is filed under its name alone. Most names have one entry or none, so a
//! lookup filters that short list by namespace.
//!
//! ```cpp
//! inline namespace v1 { namespace n { int a; } }
//! namespace n { int b = a; }  // reopens `v1::n`
//! ```

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;
use usn_base::{Pos, Symbol};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use super::unqualified::Query;
use super::{namesakes, namespace};
use crate::context::{Few, Scope, ScopeKind, Sema, Source};
use crate::decls::{self, name_of};
use crate::variables;

/// An entry in its namespace.
pub(crate) struct Item<'a> {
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
    /// In source order; a namespace's own entry is left out.
    in_order: OnceCell<&'a [Item<'a>]>,
    /// Where each of those starts. A search of these stays within the processor's cache.
    starts: OnceCell<Vec<Pos>>,
    /// For each key's slot, where its items start in the second list.
    by_key: OnceCell<(Vec<u32>, &'a [&'a Item<'a>])>,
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

const OPERATOR_SLOTS: usize = 64;

fn slot(key: Key) -> usize {
    match key {
        Key::Identifier(symbol) | Key::Guide(symbol) => OPERATOR_SLOTS + symbol.index(),
        Key::Operator(operator) => 5 + operator as usize,
        Key::Unnamed => 0,
        Key::LiteralOperator => 1,
        Key::Conversion => 2,
        Key::Constructor => 3,
        Key::Destructor => 4,
    }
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

pub(crate) fn index_namespaces<'a>(sema: &Sema<'a>, entries: &'a [Entry<'a>]) {
    let tables = &sema.lookup.namespaces;
    tables.scopes.borrow_mut().insert(sema.global.owner, sema.global);
    let items = items_of(sema, entries);
    // A counting sort by slot.
    let mut starts = vec![0u32; OPERATOR_SLOTS + sema.tokens.symbols.count() + 2];
    for item in items {
        starts[slot(item.entry.key) + 2] += 1;
    }
    for index in 1..starts.len() {
        starts[index] += starts[index - 1];
    }
    let sorted = sema.arena.alloc_slice_fill_iter(items.iter());
    for item in items {
        let next = &mut starts[slot(item.entry.key) + 1];
        sorted[*next as usize] = item;
        *next += 1;
    }
    let injects = |it: &&Item| it.entry.kind == EntryKind::UsingEnum || it.entry.flags.contains(EntryFlags::ANONYMOUS);
    let is_irregular =
        |it: &&Item| matches!(it.entry.kind, EntryKind::UsingNamespace | EntryKind::Unknown) || injects(it);
    let (injecting, irregular) = items.iter().filter(is_irregular).partition(injects);
    tables.injecting.get_or_init(|| injecting);
    tables.irregular.get_or_init(|| irregular);
    tables.in_order.get_or_init(|| items);
    tables
        .starts
        .get_or_init(|| items.iter().map(|item| item.entry.span.start).collect());
    tables.by_key.get_or_init(|| (starts, sorted));
}

/// Declares the namespaces on the way. Only the first entry of each is an item.
fn items_of<'a>(sema: &Sema<'a>, entries: &'a [Entry<'a>]) -> &'a [Item<'a>] {
    let tables = &sema.lookup.namespaces;
    let mut items = bumpalo::collections::Vec::with_capacity_in(entries.len(), sema.arena);
    let (mut outer, (mut scope, mut body)) = (Vec::new(), (sema.global, sema.tokens.whole()));
    for entry in entries {
        while !body.contains(entry.span.start)
            && let Some(block) = outer.pop()
        {
            (scope, body) = block;
        }
        let item = Item {
            entry,
            scope,
            block: body.start,
            decl: Cell::new(None),
            declares: OnceCell::new(),
        };
        if entry.kind != EntryKind::Namespace {
            items.push(item);
            continue;
        }
        let known = reopened(sema, scope.owner, entry.key);
        let inner = known.unwrap_or_else(|| {
            let mut flags = DeclFlags::empty();
            flags.set(DeclFlags::INLINE, entry.flags.contains(EntryFlags::INLINE));
            let (name, source) = (name_of(entry.key, 0), Source::Entry(entry));
            let namespace = sema.declare(DeclKind::Namespace, name, entry.at, flags, scope, source);
            let inner = sema.owned_scope(scope, ScopeKind::Namespace, namespace);
            tables.children.borrow_mut().insert((scope.owner, entry.key), inner);
            tables.scopes.borrow_mut().insert(namespace, inner);
            if namespace.has(DeclFlags::INLINE) {
                tables
                    .inline_children
                    .borrow_mut()
                    .entry(scope.owner)
                    .or_default()
                    .push(namespace);
            }
            item.decl.set(Some(namespace));
            items.push(item);
            inner
        });
        outer.push((scope, body));
        (scope, body) = (inner, entry.body.unwrap_or_default());
    }
    items.into_bump_slice()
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

pub(crate) fn all_items<'a>(sema: &Sema<'a>) -> &'a [Item<'a>] {
    sema.lookup.namespaces.in_order.get().copied().unwrap_or_default()
}

/// The items whose declaration holds a position.
pub(crate) fn items_at<'a>(sema: &Sema<'a>, at: Pos) -> &'a [Item<'a>] {
    &all_items(sema)[item_range(sema, at)]
}

/// The indices of [`items_at`] among [`all_items`].
pub(crate) fn item_range(sema: &Sema, at: Pos) -> std::ops::Range<usize> {
    let items = all_items(sema);
    let starts = sema.lookup.namespaces.starts.get().map_or(&[][..], Vec::as_slice);
    let end = starts.partition_point(|&start| start <= at);
    let holds = |item: &&Item| item.entry.kind != EntryKind::Namespace && item.entry.span.contains(at);
    end - items[..end].iter().rev().take_while(holds).count()..end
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
    let by_key = sema.lookup.namespaces.by_key.get();
    let (starts, sorted) = by_key.map_or((&[][..], &[][..]), |(starts, sorted)| (starts, *sorted));
    let ends = starts.get(slot(key)..slot(key) + 2);
    &sorted[ends.map_or(0..0, |ends| ends[0] as usize..ends[1] as usize)]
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
pub(super) fn irregular_items<'a>(sema: &Sema<'a>, at: Pos) -> impl Iterator<Item = &'a Item<'a>> {
    let irregular = sema.lookup.namespaces.irregular.get().into_iter().flatten();
    irregular.copied().take_while(move |item| item.entry.span.end <= at)
}

/// The anonymous unions and `using enum` declarations of all namespaces.
pub(super) fn injecting_items<'s, 'a>(sema: &'s Sema<'a>) -> &'s [&'a Item<'a>] {
    sema.lookup.namespaces.injecting.get().map_or(&[], Vec::as_slice)
}
