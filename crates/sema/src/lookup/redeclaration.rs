//! All the declarations of one name in a namespace or a class, \[basic.link\]: redeclarations, out-of-line definitions,
//! specializations and explicit instantiations. An out-of-line member of a template is matched to each specialization
//! of its class, \[temp.mem.func\].
//!
//! ```cpp
//! template <class T> struct A { T f(); };
//! template <class U> U A<U>::f() { return {}; }  // for `A<int>::f`, this is read with `U` as `int`
//! ```

use std::cell::Cell;

use usn_base::{Pos, Span, Symbol, sym};
use usn_model::{Answer, Args, Decl, DeclKind, Name};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use super::items::{self, Item, is_part_of};
use super::qualified::{self, LookupContext};
use super::unqualified::Query;
use super::{class, namesakes};
use crate::classes::{self, ClassBody};
use crate::context::{Few, Scope, Sema};
use crate::decls::{self, key_of};
use crate::parse;
use crate::templates::{self, Formal};

pub(crate) struct Redeclaration<'a> {
    /// Without the template heads that belong to enclosing classes.
    pub entry: &'a Entry<'a>,
    /// It binds the parameters of those heads.
    pub scope: Scope<'a>,
    /// Out of line, for just this specialization of an enclosing class.
    pub is_member_specialization: bool,
    parent: Decl<'a>,
    slot: DeclSlot<'a>,
}

/// Where the declaration that an entry makes is remembered.
enum DeclSlot<'a> {
    Item(&'a Item<'a>),
    Member(&'a ClassBody<'a>, usize),
    Detached(Cell<Option<Decl<'a>>>),
}

impl Redeclaration<'_> {
    /// Whether it specializes or explicitly instantiates the entity.
    pub fn is_specialization(&self) -> bool {
        items::is_about_specialization(self.entry)
    }

    pub fn is_instantiation(&self) -> bool {
        self.entry.flags.contains(EntryFlags::INSTANTIATION)
    }

    pub fn is_out_of_line(&self) -> bool {
        self.entry.qualifier.is_some()
    }

    /// Whether it declares or defines a function, a variable or a primary template of either.
    pub fn is_primary_value(&self) -> bool {
        self.entry.kind == EntryKind::Value && !self.is_specialization()
    }
}

/// The declarations of a name in a namespace or a class. Each list is in source order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Declarations<'a> {
    /// They specialize and instantiate nothing.
    pub primary: &'a [Redeclaration<'a>],
    /// Partial and explicit specializations, and explicit instantiations.
    pub specializing: &'a [Redeclaration<'a>],
}

impl<'a> Declarations<'a> {
    pub fn all(self) -> impl Iterator<Item = &'a Redeclaration<'a>> {
        self.primary.iter().chain(self.specializing)
    }

    /// The one that a namespace's entry makes.
    pub fn at(self, at: Pos) -> Option<&'a Redeclaration<'a>> {
        let search = |list: &'a [Redeclaration<'a>]| list.get(list.partition_point(|other| other.entry.at < at));
        [self.primary, self.specializing]
            .into_iter()
            .filter_map(search)
            .find(|found| found.entry.at == at)
    }
}

pub(crate) fn declarations<'a>(sema: &Sema<'a>, parent: Decl<'a>, key: Key) -> Answer<'a, Declarations<'a>> {
    sema.lookup.declarations.get_reentrant((parent, key), || {
        let is_relevant = |entry: &Entry| {
            matches!(entry.kind, EntryKind::Class | EntryKind::Enum | EntryKind::Value)
                && !entry.flags.contains(EntryFlags::FRIEND)
        };
        let mut found = Vec::new();
        let mut add = |entry, scope, slot, is_member_specialization| {
            found.push(Redeclaration {
                entry,
                scope,
                is_member_specialization,
                parent,
                slot,
            })
        };
        let body = match parent.kind {
            DeclKind::Class => classes::class_body(sema, parent)?,
            _ => None,
        };
        if let Some(body) = body {
            for (index, entry) in body.index.named(key).filter(|(_, entry)| is_relevant(entry)) {
                add(entry, body.scope(), DeclSlot::Member(body, index), false);
            }
        }
        let items = namesakes::about_member(sema, parent, key);
        for item in items.into_iter().filter(|item| is_relevant(item.entry)) {
            let detached = DeclSlot::Detached(Cell::new(None));
            match (item.entry.qualifier, body) {
                (None, None) if item.is_detached() && is_part_of(parent, item.scope.owner) => {
                    add(item.entry, item.scope, detached, false)
                }
                (None, None) if item.scope.owner == parent => add(item.entry, item.scope, DeclSlot::Item(item), false),
                (Some(qualifier), None)
                    if parent.kind == DeclKind::Namespace && qualifies_namespace(sema, item, qualifier, parent)? =>
                {
                    add(item.entry, items::namespace_scope(sema, parent), detached, false)
                }
                (Some(qualifier), Some(body)) if let Some((entry, scope)) = as_member(sema, item, qualifier, body)? => {
                    let class_heads = &item.entry.heads[..item.entry.heads.len() - entry.heads.len()];
                    let is_specialized = class_heads.last().is_some_and(|head| head.parameters.is_empty());
                    add(entry, scope, detached, is_specialized);
                }
                _ => {}
            }
        }
        found.sort_by_key(|it| (it.is_specialization(), it.entry.at));
        let found = &*sema.arena.alloc_slice_fill_iter(found);
        let (primary, specializing) = found.split_at(found.partition_point(|it| !it.is_specialization()));
        Ok(Declarations { primary, specializing })
    })
}

/// The declarations that have the name of `decl` in its namespace or class.
pub(crate) fn same_named<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Declarations<'a>> {
    match decl.parent {
        Some(parent)
            if matches!(parent.kind, DeclKind::Namespace | DeclKind::Class)
                && decl.name != Name::Unnamed
                && !parent.is_closure() =>
        {
            declarations(sema, parent, key_of(decl))
        }
        _ => Ok(Declarations::default()),
    }
}

/// The declaration that this one entry makes, by which it can be compared with others.
pub(crate) fn redeclared<'a>(sema: &Sema<'a>, redeclaration: &'a Redeclaration<'a>) -> Answer<'a, Decl<'a>> {
    match &redeclaration.slot {
        DeclSlot::Item(item) => items::item_decl(sema, item),
        DeclSlot::Member(body, index) => classes::member_decl(sema, body, *index),
        DeclSlot::Detached(known) => {
            let declare = || decls::declare_entry(sema, redeclaration.entry, redeclaration.scope, redeclaration.parent);
            let decl = known.get().map_or_else(declare, Ok)?;
            known.set(Some(decl));
            Ok(decl)
        }
    }
}

fn qualifies_namespace<'a>(sema: &Sema<'a>, item: &Item<'a>, qualifier: Span, namespace: Decl<'a>) -> Answer<'a, bool> {
    let is_plain = |&token: &Symbol| token == sym::SCOPE || token.is_identifier();
    if !sema.tokens.slice(qualifier).iter().all(is_plain) {
        return Ok(false);
    }
    let context = qualified::context_of(sema, parse::qualifier(sema, qualifier, item.scope)?, item.scope)?;
    Ok(matches!(context, LookupContext::Namespace(named) if is_part_of(namespace, named)))
}

/// Gives each of the item's leading heads the arguments of one enclosing class, and sees whether its qualifier
/// then names this class.
fn as_member<'a>(
    sema: &Sema<'a>,
    item: &Item<'a>,
    qualifier: Span,
    body: &'a ClassBody<'a>,
) -> Answer<'a, Option<(&'a Entry<'a>, Scope<'a>)>> {
    let is_in_qualifier = |name: Symbol| sema.tokens.slice(qualifier).contains(&name);
    let is_spelled = body.class.identifier().is_some_and(is_in_qualifier);
    // Only a typedef could name the class now, as in `void Alias::f() {}`.
    let is_alias = || match sema.tokens.before(qualifier.end - 1) {
        last if last.is_identifier() => {
            items::items(sema, Key::Identifier(last)).any(|it| it.entry.kind == EntryKind::Alias)
        }
        _ => false,
    };
    let is_templated = item.entry.heads.iter().any(|head| !head.parameters.is_empty());
    if !is_spelled && (is_templated || sema.tokens.is_system(qualifier.start) && !is_alias()) {
        return Ok(None);
    }
    let mut bindings: Few<Args<'a>> = Few::new();
    for class in body.class.ancestors().filter(|class| class.kind == DeclKind::Class) {
        bindings.extend(classes::class_body(sema, class)?.and_then(|body| body.binding));
    }
    let (mut outside, mut bound, mut heads) = (item.scope, Few::new(), item.entry.heads);
    let has_heads = !item.entry.flags.contains(EntryFlags::INSTANTIATION);
    for args in bindings.into_iter().rev().filter(|_| has_heads) {
        let Some((head, rest)) = heads.split_first() else {
            return Ok(None);
        };
        heads = rest;
        if !head.parameters.is_empty() {
            let formals = templates::formals(sema, head.parameters, outside)?;
            if formals.len() != args.len() || !formals.iter().zip(args).all(|(formal, &arg)| formal.admits(arg)) {
                return Ok(None);
            }
            outside = sema.bind(outside, formals, args);
            bound.push((formals, args));
        }
    }
    if heads.len() > 1 {
        return Ok(None);
    }
    if let Some(head) = heads.first().filter(|head| !head.parameters.is_empty()) {
        let unbound = templates::formals(sema, head.parameters, outside)?;
        if unbound.iter().filter_map(|formal| formal.name).any(is_in_qualifier) {
            return Ok(None);
        }
    }
    let context = sema.probe(|| qualified::context_of(sema, parse::qualifier(sema, qualifier, outside)?, outside))?;
    if !matches!(context, Some(LookupContext::Type(ty)) if ty.class() == Some(body.class)) {
        return Ok(None);
    }
    let mut inside = body.scope();
    for (formals, args) in bound {
        inside = sema.bind(inside, not_hidden(sema, formals, body, item.entry)?, args);
    }
    Ok(Some((sema.alloc(Entry { heads, ..*item.entry }), inside)))
}

/// Out of line, a class's members hide its template parameters from the declarator on, \[temp.local\].
fn not_hidden<'a>(
    sema: &Sema<'a>,
    formals: &'a [Formal<'a>],
    body: &'a ClassBody<'a>,
    entry: &Entry<'a>,
) -> Answer<'a, &'a [Formal<'a>]> {
    let mut visible: Few<_> = formals.into();
    for formal in &mut visible {
        let Some(name) = formal.name else { continue };
        if !class::within_class(sema, body, Query::any(name, entry.at), Pos::MAX)?.is_nothing() {
            let declarator = entry.qualifier.map_or(entry.at, |qualifier| qualifier.start);
            let result = Span::new(entry.start, declarator);
            if sema.tokens.slice(result).contains(&name) {
                return sema.gap(entry.at, "`{}` names both a template parameter and a member here", name);
            }
            formal.name = None;
        }
    }
    Ok(sema.slice(&visible))
}
