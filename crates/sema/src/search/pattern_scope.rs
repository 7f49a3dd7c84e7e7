//! \[temp.dep.type\] The scope in which a template's own text is read, with each parameter standing for itself.
//!
//! A member that is defined out of line sees the class that its qualifier stands for:
//!
//! ```cpp
//! template <class T> struct Grid; template <class T> struct Grid<T *> { void fill(); };
//! template <class U> void Grid<U *>::fill() {}  // the partial specialization, with `U` for its `T`
//! ```

use usn_base::Pos;
use usn_model::{Answer, Decl, DeclKind, Handle};
use usn_search::Leaf;
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key, TemplateHead};

use super::index;
use crate::context::{Few, Scope, ScopeKind, ScopeNode, Sema, Site};
use crate::decls::{key_of, name_of};
use crate::lookup::{self, Found, Item, LookupContext, Query, is_part_of};
use crate::{classes, dependence, parse, special, templates};

/// The scope around a templated declaration, and the declaration without the heads of its classes.
pub(super) fn of_leaf<'a>(sema: &Sema<'a>, leaf: &Leaf<'a>) -> Answer<'a, (&'a Entry<'a>, Scope<'a>)> {
    let (mut entry, mut scope) = qualified_scope(sema, index::item_of(sema, leaf))?;
    for &member in &leaf.path[1..] {
        (entry, scope) = (member, class_pattern(sema, entry, scope)?);
    }
    Ok((entry, scope))
}

/// The scope of the members of a class that this entry defines.
fn class_pattern<'a>(sema: &Sema<'a>, entry: &'a Entry<'a>, outer: Scope<'a>) -> Answer<'a, Scope<'a>> {
    sema.search.class_patterns.get_reentrant(entry.at, || {
        let class = match entry.heads.last().filter(|head| !head.parameters.is_empty()) {
            None if !outer.is_templated => classes::tag_decl(sema, classes::entry_tag(sema, entry, outer)?, outer)?,
            head => {
                let mut scope = outer;
                if let Some(head) = head {
                    scope = under_head(sema, head, outer)?;
                }
                // It is no specialization, and is never complete to anything but its own text.
                let tag = classes::entry_tag(sema, entry, scope)?;
                classes::declare_tag(sema, tag, name_of(entry.key, entry.at), entry.at, scope)
            }
        };
        special::member_scope(sema, class)
    })
}

/// The scope in which the parameters of a template head stand for themselves.
pub(super) fn under_head<'a>(sema: &Sema<'a>, head: &TemplateHead, outer: Scope<'a>) -> Answer<'a, Scope<'a>> {
    let formals = templates::formals(sema, head.parameters, outer)?;
    Ok(templates::identity_scope(sema, outer, formals))
}

/// The same for a declaration in a namespace. Each level of its qualifier with arguments takes one head.
fn qualified_scope<'a>(sema: &Sema<'a>, item: &'a Item<'a>) -> Answer<'a, (&'a Entry<'a>, Scope<'a>)> {
    let Some(span) = item.entry.qualifier.filter(|_| item.entry.kind != EntryKind::Using) else {
        return Ok((item.entry, item.scope));
    };
    let mut outside = item.scope;
    for head in item.entry.heads {
        outside = under_head(sema, head, outside)?;
    }
    let mut levels: Few<_> =
        std::iter::successors(Some(parse::qualifier(sema, span, outside)?), |it| it.parent).collect();
    levels.reverse();

    let (mut heads, mut inside, mut renamed) = (item.entry.heads, item.scope, Few::new());
    for level in levels {
        let takes_head = matches!(level.kind, ast::QualifierKind::Named { arguments: Some(_), .. });
        let head = heads.first().filter(|_| takes_head);
        heads = &heads[usize::from(head.is_some())..];
        inside = match dependence::is_dependent_text(sema, level.span, outside)? {
            true => dependent_level(sema, level, inside, outside)?,
            false => match lookup::context_of(sema, level, outside)? {
                LookupContext::Namespace(namespace) => lookup::namespace_scope(sema, namespace),
                LookupContext::Type(ty) if let Some(class) = ty.class() => special::member_scope(sema, class)?,
                LookupContext::Type(ty) => return sema.gap(span.start, "`{}` has no members", ty),
            },
        };
        // The definition has names of its own for the class's parameters.
        if let Some(head) = head.filter(|head| !head.parameters.is_empty()) {
            let formals = templates::formals(sema, head.parameters, outside)?;
            let args = templates::identity_arguments(sema, formals, inside.depth.saturating_sub(1), 0);
            renamed.push((formals, args));
        }
    }
    let depth = inside.depth;
    for (formals, args) in renamed {
        let bound = sema.bind(inside, formals, args);
        inside = Handle(sema.alloc(ScopeNode { depth, ..*bound }));
    }
    Ok((sema.alloc(Entry { heads, ..*item.entry }), inside))
}

/// The members of the class template, partial specialization or nested class that one level of a qualifier names.
fn dependent_level<'a>(
    sema: &Sema<'a>,
    level: &'a ast::Qualifier<'a>,
    within: Scope<'a>,
    outside: Scope<'a>,
) -> Answer<'a, Scope<'a>> {
    let message = "the class that this qualifier names is not understood";
    let unknown = || sema.gap(level.span.start, message, ());
    let ast::QualifierKind::Named { name, arguments, at } = level.kind else {
        return unknown();
    };
    let key = Key::Identifier(name);
    let found = match (within.kind, level.parent) {
        (ScopeKind::Class(body), Some(_)) => lookup::own_members(sema, body, Query::types(key, Pos::MAX))?,
        (_, Some(_)) => lookup::qualified(sema, LookupContext::Namespace(within.owner), Query::types(key, at))?,
        (_, None) => lookup::unqualified(sema, Query::types(key, at), outside)?,
    };
    let Found::Decl(decl) = found else { return unknown() };
    let wanted = match arguments {
        Some(arguments) if decl.kind == DeclKind::ClassTemplate => {
            let (template, site) = (templates::template(sema, decl)?, Site::new(outside, at));
            let written = templates::written_arguments(sema, arguments, outside)?;
            templates::all_arguments(sema, template, &written, site)?.filter(|&args| args != template.args)
        }
        _ => None,
    };
    for (entry, scope) in class_definitions(sema, decl)? {
        let is_named = match (wanted, entry.heads.last()) {
            (Some(args), Some(head)) if entry.flags.contains(EntryFlags::HAS_ARGUMENTS) => {
                let own = under_head(sema, head, scope)?;
                !head.parameters.is_empty() && templates::specialization_arguments(sema, decl, entry, own)? == args
            }
            (wanted, _) => wanted.is_none() && !entry.flags.contains(EntryFlags::HAS_ARGUMENTS),
        };
        if is_named {
            return class_pattern(sema, entry, scope);
        }
    }
    unknown()
}

/// The definitions of a class or a class template and of its specializations, each with the scope around it.
fn class_definitions<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Few<(&'a Entry<'a>, Scope<'a>)>> {
    let (key, outer, mut found) = (key_of(class), sema.info(class).scope, Few::new());
    let is_definition = |entry: &Entry| entry.kind == EntryKind::Class && entry.body.is_some();
    if let ScopeKind::Class(body) = outer.kind {
        let members = body.index.named(key).map(|(_, entry)| (entry, outer));
        found.extend(members.filter(|(entry, _)| is_definition(entry)));
    }
    for item in lookup::items(sema, key).filter(|item| is_definition(item.entry)) {
        let (entry, scope) = qualified_scope(sema, item)?;
        let is_in_place = match class.parent {
            Some(namespace) if namespace.kind == DeclKind::Namespace => {
                scope.owner.kind == DeclKind::Namespace && is_part_of(namespace, scope.owner)
            }
            parent => parent == Some(scope.owner),
        };
        found.extend(is_in_place.then_some((entry, scope)));
    }
    Ok(found)
}
