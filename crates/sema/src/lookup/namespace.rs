//! Namespaces, \[namespace.def\], and lookup through inline namespaces and using-directives, \[namespace.udir\].
//!
//! Every namespace-scope entry of the unit is filed under its name alone. Most names have one entry or none, so a
//! lookup filters that short list by namespace.

use std::cell::OnceCell;

use usn_syntax::index;

use super::Gathered;
use crate::prelude::*;

/// An entry in its namespace.
pub(crate) struct Item<'a> {
    pub entry: &'a Entry<'a>,
    pub scope: Scope<'a>,
    /// Where the namespace's block starts.
    pub block: Pos,
    decl: Cell<Option<Decl<'a>>>,
    /// For a class that is only mentioned, whether that declares it.
    declares: OnceCell<bool>,
}

impl Item<'_> {
    /// It defines, specializes or instantiates something that was declared before, and declares no name.
    pub fn is_detached(&self) -> bool {
        let entry = self.entry;
        entry.qualifier.is_some() && entry.kind != EntryKind::Using
            || matches!(entry.kind, EntryKind::Class | EntryKind::Value)
                && (entry.flags.intersects(EntryFlags::HAS_ARGUMENTS | EntryFlags::INSTANTIATION)
                    || entry.heads.last().is_some_and(|head| head.parameters.is_empty()))
    }
}

#[derive(Default)]
pub(super) struct Namespaces<'a> {
    /// In source order; a namespace's own entry is left out.
    in_order: OnceCell<&'a [Item<'a>]>,
    /// For each key's slot, where its items start in the second list.
    by_key: OnceCell<(Vec<u32>, &'a [&'a Item<'a>])>,
    children: RefCell<FxHashMap<(Decl<'a>, Key), Scope<'a>>>,
    scopes: RefCell<FxHashMap<Decl<'a>, Scope<'a>>>,
    /// Using-directives, `using enum`, and text that the index could not read.
    irregular: OnceCell<Vec<&'a Item<'a>>>,
    nominees: Table<'a, Pos, Option<Decl<'a>>>,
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

fn is_transparent(namespace: Decl<'_>) -> bool {
    namespace.has(DeclFlags::INLINE) || namespace.name == Name::Unnamed
}

/// Whether `inner` is `outer`, or is in its set of inline and unnamed namespaces.
pub(crate) fn is_part_of<'a>(mut inner: Decl<'a>, outer: Decl<'a>) -> bool {
    while inner != outer {
        match inner.parent {
            Some(parent) if is_transparent(inner) => inner = parent,
            _ => return false,
        }
    }
    true
}

impl<'a> Sema<'a> {
    pub(crate) fn index_namespaces(&self) {
        let tables = &self.names.namespaces;
        tables.scopes.borrow_mut().insert(self.global.owner, self.global);
        let mut items = Vec::with_capacity(self.tokens.spellings.len() / 24);
        self.index_block(self.global, self.tokens.whole(), false, &mut items);
        let items: &'a [Item<'a>] = self.arena.alloc_slice_fill_iter(items);
        let mut starts = vec![0u32; OPERATOR_SLOTS + self.tokens.symbols.count() + 2];
        for item in items {
            starts[slot(item.entry.key) + 2] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let sorted = self.arena.alloc_slice_fill_iter(items.iter());
        for item in items {
            let next = &mut starts[slot(item.entry.key) + 1];
            sorted[*next as usize] = item;
            *next += 1;
        }
        let is_irregular = |item: &&Item| {
            matches!(item.entry.kind, EntryKind::UsingNamespace | EntryKind::UsingEnum | EntryKind::Unknown)
        };
        tables.irregular.get_or_init(|| items.iter().filter(is_irregular).collect());
        tables.in_order.get_or_init(|| items);
        tables.by_key.get_or_init(|| (starts, sorted));
    }

    fn index_block(&self, scope: Scope<'a>, body: Span, c_linkage: bool, items: &mut Vec<Item<'a>>) {
        let tables = &self.names.namespaces;
        let entries = index::namespace(self.tokens, self.arena, body, c_linkage);
        for entry in self.slice(&entries) {
            let item = Item { entry, scope, block: body.start, decl: Cell::new(None), declares: OnceCell::new() };
            if entry.kind != EntryKind::Namespace {
                items.push(item);
                continue;
            }
            let known = self.reopened(scope.owner, entry.key);
            let inner = known.unwrap_or_else(|| {
                let flags =
                    if entry.flags.contains(EntryFlags::INLINE) { DeclFlags::INLINE } else { DeclFlags::empty() };
                let namespace = self.declare(
                    DeclKind::Namespace,
                    crate::decl::name_of(entry.key, 0),
                    entry.at,
                    flags,
                    scope,
                    Source::Entry(entry),
                );
                let inner = self.owned_scope(scope, ScopeKind::Namespace, namespace);
                tables.children.borrow_mut().insert((scope.owner, entry.key), inner);
                tables.scopes.borrow_mut().insert(namespace, inner);
                item.decl.set(Some(namespace));
                items.push(item);
                inner
            });
            self.index_block(inner, entry.body.unwrap_or_default(), entry.flags.contains(EntryFlags::C_LINKAGE), items);
        }
    }

    /// The namespace that a definition extends, which may lie in an inline namespace.
    fn reopened(&self, parent: Decl<'a>, key: Key) -> Option<Scope<'a>> {
        let children = self.names.namespaces.children.borrow();
        children.get(&(parent, key)).copied().or_else(|| {
            let inlined = children.iter().filter(|((outer, name), _)| {
                *name == key && key != Key::Unnamed && outer.has(DeclFlags::INLINE) && is_part_of(*outer, parent)
            });
            inlined.map(|(_, &scope)| scope).min_by_key(|scope| scope.owner.at)
        })
    }

    pub(crate) fn namespace_scope(&self, namespace: Decl<'a>) -> Scope<'a> {
        self.names.namespaces.scopes.borrow().get(&namespace).copied().unwrap_or(self.global)
    }

    pub(crate) fn all_items(&self) -> &'a [Item<'a>] {
        self.names.namespaces.in_order.get().copied().unwrap_or_default()
    }

    /// The item whose declaration holds a position.
    pub(crate) fn items_at(&self, at: Pos) -> &'a [Item<'a>] {
        let items = self.all_items();
        let before = &items[..items.partition_point(|item| item.entry.span.start <= at)];
        let count = before
            .iter()
            .rev()
            .take_while(|item| item.entry.kind != EntryKind::Namespace && item.entry.span.contains(at))
            .count();
        &before[before.len() - count..]
    }

    /// Every entry with this key in any namespace, in source order.
    pub(crate) fn items(&self, key: Key) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
        let (starts, sorted) =
            self.names.namespaces.by_key.get().map_or((&[][..], &[][..]), |(starts, sorted)| (starts, *sorted));
        let range = starts.get(slot(key)..slot(key) + 2).map_or(0..0, |ends| ends[0] as usize..ends[1] as usize);
        sorted[range].iter().copied().filter(move |item| item.entry.key == key)
    }

    /// The entries that declare this name in exactly this namespace.
    pub(crate) fn own_items(&self, namespace: Decl<'a>, key: Key) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
        self.items(key).filter(move |item| item.scope.owner == namespace && !item.is_detached())
    }

    /// The declaration that an item makes. The declarations of a class, an enum or a variable share one.
    pub(crate) fn item_decl(&self, item: &'a Item<'a>) -> Answer<'a, Decl<'a>> {
        if let Some(decl) = item.decl.get() {
            return Ok(decl);
        }
        let sort = |entry: &Entry| match entry.kind {
            EntryKind::Class | EntryKind::ClassMention | EntryKind::Enum => 1,
            EntryKind::Value if !entry.flags.contains(EntryFlags::CALL_SHAPED) && entry.body.is_none() => 2,
            _ => 0,
        };
        let is_same = |other: &&Item<'a>| {
            sort(other.entry) == sort(item.entry)
                && (other.entry.kind != EntryKind::ClassMention || self.mention_declares(other))
        };
        let first = (sort(item.entry) != 0 && item.entry.key != Key::Unnamed)
            .then(|| self.own_items(item.scope.owner, item.entry.key).find(is_same))
            .flatten();
        let decl = match first {
            Some(first) if !std::ptr::eq(first, item) => self.item_decl(first)?,
            _ => match self.declare_namespace_binding(item)? {
                Some(binding) => binding,
                None => self.declare_entry(item.entry, item.scope, item.scope.owner)?,
            },
        };
        let decl = item.decl.get().unwrap_or(decl);
        item.decl.set(Some(decl));
        Ok(decl)
    }

    /// `class X` in passing declares `X` only if no such type is in sight, \[basic.scope.pdecl\].
    fn mention_declares(&self, item: &Item<'a>) -> bool {
        let is_parameter = item.entry.heads.iter().any(|head| head.parameters.contains(item.entry.at));
        let is_new = || {
            matches!(
                self.lookup_outward(item.scope, item.entry.key, item.entry.at, Wanted::Types, Few::new()),
                Ok(Found::Nothing)
            )
        };
        let declares = item.declares.get().copied().unwrap_or_else(|| !is_parameter && is_new());
        *item.declares.get_or_init(|| declares)
    }

    /// The class that an elaborated name first declares in a namespace.
    pub(crate) fn mentioned_class(&self, namespace: Decl<'a>, name: Symbol, at: Pos) -> Answer<'a, Decl<'a>> {
        if let Some(item) = self
            .own_items(namespace, Key::Identifier(name))
            .find(|item| matches!(item.entry.kind, EntryKind::Class | EntryKind::ClassMention))
        {
            return self.item_decl(item);
        }
        let scope = self.namespace_scope(namespace);
        let mut mentioned = self.names.namespaces.mentioned.borrow_mut();
        Ok(*mentioned.entry((namespace, name)).or_insert_with(|| {
            self.declare(DeclKind::Class, Name::Identifier(name), at, DeclFlags::MENTIONED, scope, Source::Implicit)
        }))
    }

    /// Adds what a namespace and its inline namespaces declare before `at`.
    pub(crate) fn gather(
        &self,
        namespace: Decl<'a>,
        key: Key,
        at: Pos,
        wanted: Wanted,
        gathered: &mut Gathered<'a>,
    ) -> Answer<'a, ()> {
        for item in self.items(key) {
            let entry = item.entry;
            if entry.span.start > at {
                break;
            }
            if entry.visible_from > at || !is_part_of(item.scope.owner, namespace) {
                continue;
            }
            if let Some(decl) = item.decl.get() {
                gathered.add_decl(decl, wanted);
            } else if item.is_detached()
                || wanted == Wanted::Types && matches!(entry.kind, EntryKind::Value | EntryKind::Enumerator)
            {
            } else if let Some(found) = self.borrowed_meaning(entry, item.scope)? {
                gathered.add(found, wanted);
            } else if entry.kind != EntryKind::ClassMention || self.mention_declares(item) {
                gathered.add_decl(self.item_decl(item)?, wanted);
            }
        }
        Ok(())
    }

    fn irregular_items(&self, at: Pos) -> impl Iterator<Item = &'a Item<'a>> {
        self.names
            .namespaces
            .irregular
            .get()
            .into_iter()
            .flatten()
            .copied()
            .take_while(move |item| item.entry.span.end <= at)
    }

    /// Adds the namespaces that a namespace's directives nominate, transitively.
    fn add_nominees(&self, namespace: Decl<'a>, at: Pos, nominees: &mut Few<Decl<'a>>) -> Answer<'a, ()> {
        for item in self.irregular_items(at) {
            if item.entry.kind != EntryKind::UsingNamespace || !is_part_of(item.scope.owner, namespace) {
                continue;
            }
            let nominee = self.names.namespaces.nominees.get_reentrant(item.entry.span.start, || {
                let ast::Declaration::UsingNamespace(name) =
                    self.parse_declaration(item.entry.declaration(), item.scope)?
                else {
                    return Ok(None);
                };
                self.named_namespace(name, item.scope).map(Some)
            })?;
            if let Some(nominee) = nominee.filter(|nominee| !nominees.contains(nominee)) {
                nominees.push(nominee);
                self.add_nominees(nominee, at, nominees)?;
            }
        }
        Ok(())
    }

    pub(crate) fn named_namespace(&self, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
        match self.lookup_name(name, scope, Wanted::Types)? {
            Found::Decl(namespace) if namespace.kind == DeclKind::Namespace => Ok(namespace),
            _ => self.fatal(Code::Undeclared, name.at, "`{}` is not a namespace", self.tokens.at(name.at)),
        }
    }

    /// The namespace part of unqualified lookup. A nominated namespace's names appear in the nearest namespace
    /// that holds both it and the directive.
    pub(crate) fn lookup_outward(
        &self,
        start: Scope<'a>,
        key: Key,
        at: Pos,
        wanted: Wanted,
        mut nominees: Few<Decl<'a>>,
    ) -> Answer<'a, Found<'a>> {
        if self.items(key).next().is_some() {
            for nominee in nominees.clone() {
                self.add_nominees(nominee, at, &mut nominees)?;
            }
            let mut searched = 0u64;
            for scope in enclosing(start) {
                let namespace = scope.owner;
                let mut gathered = Gathered::default();
                self.gather(namespace, key, at, wanted, &mut gathered)?;
                self.add_nominees(namespace, at, &mut nominees)?;
                for (index, &nominee) in nominees.iter().enumerate() {
                    let bit = 1u64.checked_shl(index as u32).unwrap_or(0);
                    if searched & bit == 0 && nominee.ancestors().any(|outer| outer == namespace) {
                        searched |= bit;
                        if !is_part_of(nominee, namespace) {
                            self.gather(nominee, key, at, wanted, &mut gathered)?;
                        }
                    }
                }
                let found = self.settle(gathered, at)?;
                if !found.is_nothing() {
                    return Ok(found);
                }
            }
        }
        self.lookup_irregular(|namespace| start.owner.ancestors().any(|outer| is_part_of(namespace, outer)), key, at)
    }

    /// Qualified lookup, \[namespace.qual\].
    pub(crate) fn lookup_in_namespace(
        &self,
        namespace: Decl<'a>,
        key: Key,
        at: Pos,
        wanted: Wanted,
    ) -> Answer<'a, Found<'a>> {
        let mut gathered = Gathered::default();
        self.gather(namespace, key, at, wanted, &mut gathered)?;
        let found = self.settle(gathered, at)?;
        if !found.is_nothing() {
            return Ok(found);
        }
        let (mut nominees, mut gathered) = (Few::new(), Gathered::default());
        self.add_nominees(namespace, at, &mut nominees)?;
        for nominee in nominees {
            self.gather(nominee, key, at, wanted, &mut gathered)?;
        }
        match self.settle(gathered, at)? {
            Found::Nothing => self.lookup_irregular(|inner| is_part_of(inner, namespace), key, at),
            found => Ok(found),
        }
    }

    /// The names that the index cannot see: those of `using enum`, of an anonymous union, and of unread text.
    fn lookup_irregular(&self, is_searched: impl Fn(Decl<'a>) -> bool, key: Key, at: Pos) -> Answer<'a, Found<'a>> {
        let Key::Identifier(name) = key else { return Ok(Found::Nothing) };
        for item in self
            .irregular_items(at)
            .filter(|item| item.entry.kind != EntryKind::UsingNamespace && is_searched(item.scope.owner))
        {
            if item.entry.kind == EntryKind::UsingEnum {
                let found = self.lookup_using_enum(
                    self.parse_declaration(item.entry.declaration(), item.scope)?,
                    item.scope,
                    name,
                )?;
                if !found.is_nothing() {
                    return Ok(found);
                }
            } else if self.tokens.slice(item.entry.span).contains(&name) {
                return self.fatal(
                    Code::Syntax,
                    item.entry.span.start,
                    "this may declare `{}`, and is not understood",
                    name,
                );
            }
        }
        Ok(Found::Nothing)
    }

    pub(crate) fn lookup_using_enum(
        &self,
        declaration: &'a ast::Declaration<'a>,
        scope: Scope<'a>,
        name: Symbol,
    ) -> Answer<'a, Found<'a>> {
        let ast::Declaration::UsingEnum(target) = declaration else { return Ok(Found::Nothing) };
        match self.named_type(target, scope)?.enumeration() {
            Some(enumeration) => self.lookup_enumerator(enumeration, name, Pos::MAX),
            None => Ok(Found::Nothing),
        }
    }

    /// A member of namespace `std` that the language itself refers to.
    pub(crate) fn lookup_std(&self, name: &str) -> Answer<'a, Option<Decl<'a>>> {
        self.lookup_library("std", name)
    }

    pub(crate) fn lookup_library(&self, namespace: &str, name: &str) -> Answer<'a, Option<Decl<'a>>> {
        let key = |name: &str| self.tokens.symbols.find(name.as_bytes()).map(Key::Identifier);
        let (Some(library), Some(key)) =
            (key(namespace).and_then(|key| self.reopened(self.global.owner, key)), key(name))
        else {
            return Ok(None);
        };
        Ok(match self.lookup_in_namespace(library.owner, key, Pos::MAX, Wanted::Types)? {
            Found::Decl(decl) => Some(decl),
            _ => None,
        })
    }
}
