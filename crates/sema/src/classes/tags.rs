//! What `struct X`, `enum E {…}` and the like refer to, \[dcl.type.elab\]. As in Clang, a *tag* is a class or an
//! enumeration. An elaborated name that lookup does not find declares a class.
//!
//! ```cpp
//! struct A { struct B *p; };
//! B *q;  // `B` belongs to the namespace, not to `A`
//! ```

use std::cell::Cell;

use usn_base::{Pos, Symbol};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name, Type, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryKind};

use crate::context::{Scope, ScopeKind, Sema, Source, declaring, enclosing};
use crate::decls::add_flags;
use crate::lookup::{self, Found, LookupKind};
use crate::{parse, types};

/// The class or enum specifier of an entry.
pub(crate) fn entry_tag<'a>(sema: &Sema<'a>, entry: &'a Entry<'a>, scope: Scope<'a>) -> Answer<'a, &'a ast::Tag<'a>> {
    if let ast::Declaration::Simple(simple) = parse::declaration(sema, entry.declaration(), scope)?
        && let ast::TypeSpecifier::Tag(tag) = simple.specifiers.ty
    {
        return Ok(tag);
    }
    sema.gap(entry.at, "this class or enumeration is not understood", ())
}

/// The definition of a class or an enum of a namespace or a class, wherever it stands.
pub(crate) fn tag_definition<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<(&'a ast::Tag<'a>, Scope<'a>)>> {
    let scope = sema.info(decl).scope;
    let own = sema.entry(decl).filter(|entry| entry.body.is_some()).zip(Some(scope));
    // A member of a template may be defined anew for one specialization.
    let others = if own.is_none() || scope.is_templated {
        lookup::same_named(sema, decl)?.primary
    } else {
        &[]
    };
    let definitions = others
        .iter()
        .filter(|other| other.entry.kind != EntryKind::Value && other.entry.body.is_some());
    let definition = match definitions.max_by_key(|other| other.is_member_specialization) {
        Some(other) if other.is_member_specialization || own.is_none() => Some((other.entry, other.scope)),
        _ => own,
    };
    definition
        .map(|(entry, scope)| Ok((entry_tag(sema, entry, scope)?, scope)))
        .transpose()
}

/// A local or an unnamed class or enum.
pub(crate) fn declare_tag<'a>(
    sema: &Sema<'a>,
    tag: &'a ast::Tag<'a>,
    name: Name<'a>,
    at: Pos,
    scope: Scope<'a>,
) -> Decl<'a> {
    let (kind, flags) = match tag.key {
        ast::TagKey::Struct => (DeclKind::Class, DeclFlags::empty()),
        ast::TagKey::Class => (DeclKind::Class, DeclFlags::CLASS_KEY),
        ast::TagKey::Union => (DeclKind::Class, DeclFlags::UNION),
        ast::TagKey::Enum if tag.bases.is_none() => (DeclKind::Enum, DeclFlags::empty()),
        ast::TagKey::Enum => (DeclKind::Enum, DeclFlags::FIXED),
        ast::TagKey::ScopedEnum => (DeclKind::Enum, DeclFlags::FIXED | DeclFlags::SCOPED),
    };
    let source = Source::Tag(sema.alloc(Cell::new(Some(tag))));
    sema.declare(kind, name, at, flags, scope, source)
}

/// The class or enum that a specifier declares or names.
pub(crate) fn tag_decl<'a>(sema: &Sema<'a>, tag: &'a ast::Tag<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
    if tag.name.is_none() {
        let scope = declaring(scope);
        return sema.classes.unnamed.get_reentrant((scope, tag.at), || {
            Ok(declare_tag(sema, tag, Name::Unnamed, tag.at, scope))
        });
    }
    // In a template's own text the type is dependent, and does not lead back to the declaration.
    let horizon = tag.body.map_or(tag.at + 2, |body| body.start);
    if let Some((ast::Id::Identifier(name), None)) = tag.name.map(|name| (name.id, name.qualifier))
        && scope.is_dependent
        && let Found::Decl(own) | Found::Injected(own) = lookup::type_name(sema, name, horizon, scope)?
        && matches!(own.kind, DeclKind::Class | DeclKind::Enum)
    {
        return Ok(own);
    }
    match tag_specifier(sema, tag, scope)?.kind {
        TypeKind::Class(decl) | TypeKind::Enum(decl) => Ok(decl),
        _ => sema.gap(tag.at, "this class or enumeration is not understood", ()),
    }
}

/// The type that a class or enum specifier names.
pub(crate) fn tag_specifier<'a>(sema: &Sema<'a>, tag: &'a ast::Tag<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
    let Some(name) = tag.name else {
        return types::of_decl(sema, tag_decl(sema, tag, scope)?);
    };
    let (ast::Id::Identifier(spelling), None) = (name.id, name.qualifier) else {
        let (found, context) = lookup::name_in(sema, name, scope, LookupKind::Types)?;
        let ty = types::found_type(sema, found, context, name, scope)?;
        // `struct T::x` is mangled otherwise than `typename T::x`.
        if matches!(ty.kind, TypeKind::Member { .. }) && tag.body.is_none() {
            let message = "a class key or `enum` before the dependent name `{}` is not supported";
            return sema.gap(tag.at, message, ty);
        }
        return Ok(ty);
    };
    let horizon = tag.body.map_or(name.at + 1, |body| body.start);
    let found = lookup::type_name(sema, spelling, horizon, scope)?;
    if !found.is_nothing() {
        return types::found_type(sema, found, None, name, scope);
    }
    // It declares the class, in the nearest namespace or block, [basic.scope.pdecl].
    let is_target = |scope: &Scope| matches!(scope.kind, ScopeKind::Namespace | ScopeKind::Block(_));
    let target = enclosing(scope).find(is_target).unwrap_or(sema.global);
    if matches!(target.kind, ScopeKind::Namespace) {
        return types::of_decl(sema, lookup::mentioned_class(sema, target.owner, spelling, name.at)?);
    }
    let class = declare_tag(sema, tag, Name::Identifier(spelling), name.at, target);
    if tag.body.is_none() {
        add_flags(class, DeclFlags::ELABORATED);
    }
    lookup::add_local_decl(sema, target, class, name.at);
    types::of_decl(sema, class)
}

/// The first typedef that its declaration gives an unnamed class or enum, \[dcl.typedef\].
pub(crate) fn linkage_name<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Option<Symbol>> {
    let (Name::Unnamed, Source::Tag(_), scope) = (decl.name, sema.info(decl).source, sema.info(decl).scope) else {
        return Ok(None);
    };
    let span = match scope.kind {
        ScopeKind::Namespace => lookup::items_at(sema, decl.at)
            .next()
            .map(|item| item.entry.declaration()),
        ScopeKind::Class(body) => {
            let entry = body.index.entries.iter().find(|it| it.span.contains(decl.at));
            entry.map(Entry::declaration)
        }
        ScopeKind::Block(block) => block.statements.iter().find_map(|statement| match statement.kind {
            ast::StmtKind::Simple(span) if span.contains(decl.at) => Some(span),
            _ => None,
        }),
        _ => None,
    };
    let Some(ast::Declaration::Simple(simple)) = span.map(|span| parse::declaration(sema, span, scope)).transpose()?
    else {
        return Ok(None);
    };
    if simple.specifiers.keywords != ast::Keywords::TYPEDEF
        || !matches!(simple.specifiers.ty, ast::TypeSpecifier::Tag(tag) if tag.at == decl.at)
    {
        return Ok(None);
    }
    let mut declarators = simple.declarators.iter().map(|init| init.declarator);
    let underived = declarators.find(|declarator| declarator.derivations.is_empty());
    Ok(underived.and_then(|it| it.name).map(|name| sema.tokens.at(name.at)))
}
