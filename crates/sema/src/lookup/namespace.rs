//! Lookup in namespaces, through inline namespaces and using-directives, \[namespace.udir\].
//!
//! ```cpp
//! namespace a { int x; }
//! namespace b { char x; void f() { using namespace a; x = 0; } }  // `b::x`, since `a::x` appears as if global
//! ```

use usn_base::{Code, Pos, Symbol};
use usn_model::{Answer, Decl, DeclKind, Type};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryKind, Key};

use super::items::{self, Item, is_part_of};
use super::unqualified::{self, Found, Gathered, LookupKind, Query};
use super::{class, mentions, namesakes, qualified, using};
use crate::context::{Few, Scope, Sema, enclosing};
use crate::{classes, enums, parse, types};

/// Adds what a namespace and its inline namespaces declare before `at`.
pub(super) fn gather<'a>(
    sema: &Sema<'a>,
    namespace: Decl<'a>,
    query: Query,
    gathered: &mut Gathered<'a>,
) -> Answer<'a, ()> {
    let Query { key, at, wanted } = query;
    for item in namesakes::declaring(sema, namespace, key) {
        let entry = item.entry;
        if entry.span.start > at {
            break;
        }
        if entry.visible_from > at || !is_part_of(item.scope.owner, namespace) {
            continue;
        }
        let is_value = matches!(entry.kind, EntryKind::Value | EntryKind::Enumerator);
        if let Some(decl) = item.decl.get() {
            gathered.add_decl(decl, wanted);
        } else if item.is_detached() || wanted == LookupKind::Types && is_value {
            continue;
        } else if let Some(found) = using::referenced_by(sema, entry, item.scope)? {
            gathered.add(found, wanted);
        } else if entry.kind != EntryKind::ClassMention || items::mention_declares(sema, item)? {
            gathered.add_decl(items::item_decl(sema, item)?, wanted);
        }
    }
    for item in items::injecting_items(sema) {
        if item.entry.span.end <= at && is_part_of(item.scope.owner, namespace) {
            gathered.add(injected_by(sema, item, query)?, wanted);
        }
    }
    Ok(())
}

/// An enumerator of a `using enum`, or a member of an anonymous union, \[class.union.anon\].
fn injected_by<'a>(sema: &Sema<'a>, item: &'a Item<'a>, query: Query) -> Answer<'a, Found<'a>> {
    let (entry, scope, Key::Identifier(name)) = (item.entry, item.scope, query.key) else {
        return Ok(Found::Nothing);
    };
    if entry.kind == EntryKind::UsingEnum {
        return in_using_enum(sema, parse::declaration(sema, entry.declaration(), scope)?, scope, name);
    }
    if query.wanted == LookupKind::Types || !sema.tokens.slice(entry.span).contains(&name) {
        return Ok(Found::Nothing);
    }
    if entry.at > entry.start + 1 {
        return sema.gap(
            entry.start,
            "an anonymous union with more specifiers than `static` is not supported",
            (),
        );
    }
    let union = classes::tag_decl(sema, classes::entry_tag(sema, entry, scope)?, scope)?;
    classes::anonymous_object(sema, union)?;
    class::in_class(sema, union, query)
}

/// Adds the namespaces that a namespace's directives nominate, transitively.
#[usn_base::recursive]
fn add_nominees<'a>(sema: &Sema<'a>, namespace: Decl<'a>, at: Pos, nominees: &mut Few<Decl<'a>>) -> Answer<'a, ()> {
    for item in items::irregular_items(sema, at) {
        if item.entry.kind != EntryKind::UsingNamespace || !is_part_of(item.scope.owner, namespace) {
            continue;
        }
        let read = || match parse::declaration(sema, item.entry.declaration(), item.scope)? {
            ast::Declaration::UsingNamespace(name) => named_namespace(sema, name, item.scope).map(Some),
            _ => Ok(None),
        };
        let nominee = sema.lookup.nominees.get_reentrant(item.entry.span.start, read)?;
        if let Some(nominee) = nominee.filter(|nominee| !nominees.contains(nominee)) {
            nominees.push(nominee);
            add_nominees(sema, nominee, at, nominees)?;
        }
    }
    Ok(())
}

pub(super) fn named_namespace<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
    let spelling = sema.tokens.at(name.at);
    match qualified::name(sema, name, scope, LookupKind::Types)?.decl_of(DeclKind::Namespace) {
        Some(namespace) => Ok(namespace),
        None => sema.fatal(Code::Undeclared, name.at, "`{}` is not a namespace", spelling),
    }
}

/// The namespace part of unqualified lookup. A nominated namespace's names appear in the nearest namespace
/// that holds both it and the directive.
pub(super) fn outward<'a>(
    sema: &Sema<'a>,
    start: Scope<'a>,
    query: Query,
    mut nominees: Few<Decl<'a>>,
) -> Answer<'a, Found<'a>> {
    let Query { key, at, .. } = query;
    if items::items(sema, key).next().is_some() || !items::injecting_items(sema).is_empty() {
        for nominee in nominees.clone() {
            add_nominees(sema, nominee, at, &mut nominees)?;
        }
        let mut searched = 0u64;
        for scope in enclosing(start) {
            let namespace = scope.owner;
            let mut gathered = Gathered::default();
            gather(sema, namespace, query, &mut gathered)?;
            add_nominees(sema, namespace, at, &mut nominees)?;
            for (index, &nominee) in nominees.iter().enumerate() {
                let bit = 1u64.checked_shl(index as u32).unwrap_or(0);
                if searched & bit == 0 && nominee.ancestors().any(|outer| outer == namespace) {
                    searched |= bit;
                    if !is_part_of(nominee, namespace) {
                        gather(sema, nominee, query, &mut gathered)?;
                    }
                }
            }
            let found = unqualified::apply_hiding(sema, gathered, at)?;
            // A member in an inner namespace may have declared the class before this one was there to be found.
            let is_inner = |inner: Decl<'a>| inner != namespace && start.owner.ancestors().any(|it| it == inner);
            if let Some(class) = found.decl_of(DeclKind::Class)
                && scope != start
                && class.at > start.owner.at
                && !sema.tokens.is_system(class.at)
                && let hiding @ Found::Decl(_) =
                    mentions::mentioned_by_member(sema, is_inner, Query { at: class.at, ..query })?
            {
                return Ok(hiding);
            }
            if !found.is_nothing() {
                return Ok(found);
            }
        }
    }
    let is_searched = |namespace| start.owner.ancestors().any(|outer| is_part_of(namespace, outer));
    in_irregular(sema, is_searched, query)
}

/// Qualified lookup, \[namespace.qual\].
pub(crate) fn in_namespace<'a>(sema: &Sema<'a>, namespace: Decl<'a>, query: Query) -> Answer<'a, Found<'a>> {
    let (at, mut gathered) = (query.at, Gathered::default());
    gather(sema, namespace, query, &mut gathered)?;
    let found = unqualified::apply_hiding(sema, gathered, at)?;
    if !found.is_nothing() {
        return Ok(found);
    }
    let (mut nominees, mut gathered) = (Few::new(), Gathered::default());
    add_nominees(sema, namespace, at, &mut nominees)?;
    for nominee in nominees {
        gather(sema, nominee, query, &mut gathered)?;
    }
    match unqualified::apply_hiding(sema, gathered, at)? {
        Found::Nothing => in_irregular(sema, |inner| is_part_of(inner, namespace), query),
        found => Ok(found),
    }
}

/// The last resort: the names of unread text, and the classes that only a member mentions.
fn in_irregular<'a>(sema: &Sema<'a>, is_searched: impl Fn(Decl<'a>) -> bool, query: Query) -> Answer<'a, Found<'a>> {
    let Key::Identifier(name) = query.key else {
        return Ok(Found::Nothing);
    };
    let may_declare = |item: &&Item<'a>| {
        item.entry.kind == EntryKind::Unknown
            && is_searched(item.scope.owner)
            && sema.tokens.slice(item.entry.span).contains(&name)
    };
    match items::irregular_items(sema, query.at).find(may_declare) {
        Some(item) => refuse_unread(sema, item.entry, name),
        None => mentions::mentioned_by_member(sema, is_searched, query),
    }
}

/// Fails on an entry that the index could not read and that holds the name.
pub(super) fn refuse_unread<'a>(sema: &Sema<'a>, entry: &Entry<'a>, name: Symbol) -> Answer<'a, Found<'a>> {
    let message = "this may declare `{}`, and is not understood";
    sema.fatal(Code::Syntax, entry.span.start, message, name)
}

pub(super) fn in_using_enum<'a>(
    sema: &Sema<'a>,
    declaration: &'a ast::Declaration<'a>,
    scope: Scope<'a>,
    name: Symbol,
) -> Answer<'a, Found<'a>> {
    let ast::Declaration::UsingEnum(target) = declaration else {
        return Ok(Found::Nothing);
    };
    match types::named_type(sema, target, scope)?.enumeration() {
        Some(enumeration) => enums::enumerator_named(sema, enumeration, name, Pos::MAX),
        None => Ok(Found::Nothing),
    }
}

/// A member of namespace `std` that the language itself refers to.
pub(crate) fn in_std<'a>(sema: &Sema<'a>, name: &str) -> Answer<'a, Option<Decl<'a>>> {
    in_library(sema, "std", name)
}

/// Such a member as a type.
pub(crate) fn std_type<'a>(sema: &Sema<'a>, name: &str) -> Answer<'a, Option<Type<'a>>> {
    in_std(sema, name)?.map(|decl| types::of_decl(sema, decl)).transpose()
}

/// A type or a template of a top-level namespace.
pub(crate) fn in_library<'a>(sema: &Sema<'a>, namespace: &str, name: &str) -> Answer<'a, Option<Decl<'a>>> {
    let key = |name: &str| sema.tokens.symbols.find(name.as_bytes()).map(Key::Identifier);
    let library = key(namespace).and_then(|key| items::reopened(sema, sema.global.owner, key));
    let (Some(library), Some(key)) = (library, key(name)) else {
        return Ok(None);
    };
    Ok(in_namespace(sema, library.owner, Query::types(key, Pos::MAX))?.decl())
}
