//! Member lookup, \[class.member.lookup\]. A class's own members hide those of its bases, and what two bases offer must
//! be the same, unless one dominates the other through a virtual base.
//!
//! ```cpp
//! struct V { int x; }; struct A : virtual V { int x; }; struct B : virtual V {};
//! struct D : A, B { int f() { return x; } };  // `A::x`, and not ambiguous
//! ```

use usn_base::{Code, Operator, Pos};
use usn_model::{Answer, Decl, DeclKind};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use super::unqualified::{self, Found, Gathered, LookupKind, Query};
use super::{namespace, using};
use crate::classes::{self, ClassBody};
use crate::context::{Few, Sema};
use crate::{decls, lambdas, parse, special, types};

/// Unqualified lookup in a class, which passes over dependent bases, \[temp.dep\].
pub(crate) fn within_class<'a>(
    sema: &Sema<'a>,
    body: &'a ClassBody<'a>,
    query: Query,
    horizon: Pos,
) -> Answer<'a, Found<'a>> {
    let found = own_members(sema, body, Query { at: horizon, ..query })?;
    if !found.is_nothing() || body.tag.bases.is_none() {
        return Ok(found);
    }
    let bases = classes::independent_bases(sema, body)?;
    in_bases(sema, bases.iter().copied(), query)
}

/// The members that the class itself declares before the query's position.
pub(crate) fn own_members<'a>(sema: &Sema<'a>, body: &'a ClassBody<'a>, query: Query) -> Answer<'a, Found<'a>> {
    let Query { key, at, wanted } = query;
    let (mut gathered, mut from_using) = (Gathered::default(), Few::new());
    let is_visible = |entry: &Entry| entry.visible_from <= at && declares_member(entry);
    for (index, entry) in body.index.named(key).filter(|(_, entry)| is_visible(entry)) {
        if wanted == LookupKind::Types && matches!(entry.kind, EntryKind::Value | EntryKind::Enumerator) {
            continue;
        }
        match using::referenced_by(sema, entry, body.scope())? {
            Some(Found::Functions(functions)) => from_using.extend_from_slice(functions),
            Some(found) => gathered.add(found, wanted),
            None => gathered.add_decl(classes::member_decl(sema, body, index)?, wanted),
        }
    }
    if key == Key::Operator(Operator::Assign) {
        let implicit = special::implicit_assignments(sema, body.class)?;
        gathered.add(Found::Functions(implicit), wanted);
    }
    if key == Key::Operator(Operator::Equal) {
        from_using.extend(special::implicit_equality(sema, body)?);
    }
    gathered.add(Found::Functions(sema.slice(&from_using)), wanted);
    let Key::Identifier(name) = key else {
        return unqualified::apply_hiding(sema, gathered, body.tag.at);
    };
    if body.class.identifier() == Some(name) {
        gathered.add(Found::Injected(body.class), wanted);
    }
    let found = unqualified::apply_hiding(sema, gathered, body.tag.at)?;
    if !found.is_nothing() {
        return Ok(found);
    }
    for &index in body.index.irregular {
        let entry = &body.index.entries[index as usize];
        let found = match entry.kind {
            EntryKind::UsingEnum if entry.span.end <= at => {
                let declaration = parse::declaration(sema, entry.declaration(), body.scope())?;
                namespace::in_using_enum(sema, declaration, body.scope(), name)?
            }
            _ if entry.span.end > at || !sema.tokens.slice(entry.span).contains(&name) => continue,
            EntryKind::Unknown => return namespace::refuse_unread(sema, entry, name),
            _ => {
                let anonymous = classes::member_decl(sema, body, index as usize)?;
                in_class(sema, anonymous, Query { at: entry.at, ..query })?
            }
        };
        if !found.is_nothing() {
            return Ok(found);
        }
    }
    Ok(Found::Nothing)
}

/// Qualified lookup in a class and its bases.
pub(crate) fn in_class<'a>(sema: &Sema<'a>, class: Decl<'a>, query: Query) -> Answer<'a, Found<'a>> {
    let Query { key, at, wanted } = query;
    sema.lookup.members.get_reentrant((class, key, wanted), || {
        if class.is_closure() {
            return lambdas::lookup_in_closure(sema, class, key);
        }
        let Some(body) = classes::class_body(sema, class)? else {
            return sema.ill(at, "`{}` is incomplete", class);
        };
        let found = own_members(sema, body, Query { at: Pos::MAX, ..query })?;
        if !found.is_nothing() || body.tag.bases.is_none() {
            return Ok(found);
        }
        let bases = classes::bases(sema, class)?;
        in_bases(sema, bases.iter().map(|base| base.class), query)
    })
}

/// Whether the class or one of its bases declares the name.
pub(crate) fn has_member<'a>(sema: &Sema<'a>, class: Decl<'a>, name: impl Into<Key>, at: Pos) -> Answer<'a, bool> {
    Ok(!in_class(sema, class, Query::any(name, at))?.is_nothing())
}

fn in_bases<'a>(sema: &Sema<'a>, bases: impl Iterator<Item = Decl<'a>>, query: Query) -> Answer<'a, Found<'a>> {
    // A later base may hide two that conflict, if they are its virtual bases.
    let (mut best, mut conflicting) = (Found::Nothing, Few::new());
    for base in bases {
        let found = in_class(sema, base, query)?;
        best = match (declaring_class(best), declaring_class(found)) {
            (_, None) => best,
            (None, _) => found,
            (Some(old), Some(new))
                if old == new
                    || is_same_meaning(sema, best, found)?
                    || classes::is_virtual_base_of(sema, new, old)? =>
            {
                best
            }
            (Some(old), Some(new)) if classes::is_virtual_base_of(sema, old, new)? => found,
            (_, Some(new)) => {
                conflicting.push(new);
                best
            }
        };
    }
    for other in conflicting {
        if !declaring_class(best).map_or(Ok(false), |own| classes::is_virtual_base_of(sema, other, own))? {
            let message = "this member is found in `{}` and in another base";
            return sema.reject(Code::Ambiguous, query.at, message, other);
        }
    }
    Ok(best)
}

/// Whether two bases name one type, or inject the name of one template, \[temp.local\].
fn is_same_meaning<'a>(sema: &Sema<'a>, first: Found<'a>, second: Found<'a>) -> Answer<'a, bool> {
    Ok(match (first, second) {
        (Found::Decl(a), Found::Decl(b)) if a.kind == DeclKind::Alias && b.kind == DeclKind::Alias => {
            types::of_decl(sema, a)? == types::of_decl(sema, b)?
        }
        (Found::Injected(a), Found::Injected(b)) => a.template().is_some() && a.template() == b.template(),
        _ => false,
    })
}

/// The class in which a member was found.
fn declaring_class(found: Found<'_>) -> Option<Decl<'_>> {
    match found {
        Found::Decl(decl) => decl.parent,
        Found::Functions(functions) => functions.first()?.parent,
        Found::Injected(class) => Some(class),
        _ => None,
    }
}

/// Whether an entry of a class declares a member. A friend, a specialization and the `X` of `class X *p;` do not.
pub(crate) fn declares_member(entry: &Entry<'_>) -> bool {
    entry.kind == EntryKind::Using
        || entry.kind != EntryKind::ClassMention
            && !entry.flags.intersects(EntryFlags::FRIEND | EntryFlags::HAS_ARGUMENTS)
            && !decls::is_explicit_specialization(entry)
}
