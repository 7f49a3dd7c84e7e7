//! \[dcl.meaning\] From a declaration in the index to the function, variable or class that it is about.
//!
//! ```cpp
//! namespace n { inline namespace v1 { template <class T> void f(T) {} } }
//! template void n::f(int);  // is about `n::v1::f<int>`
//! ```

use usn_base::Code;
use usn_model::{Answer, Decl, DeclKind, flattened};
use usn_search::Leaf;
use usn_syntax::index::{Entry, EntryKind, Key};

use super::index;
use crate::context::{Few, Scope, Sema, Site};
use crate::lookup::{self, Item, LookupContext, Redeclaration, is_part_of};
use crate::templates::{self, Written};
use crate::{classes, functions, parse};

/// The scope of a declaration outside templates, and the function, variable or field that it is about.
pub(super) fn leaf_entity<'a>(sema: &Sema<'a>, leaf: &Leaf<'a>) -> Answer<'a, (Scope<'a>, Option<Decl<'a>>)> {
    let (entry, item) = (leaf.entry(), index::item_of(sema, leaf));
    let mut scope = item.scope;
    let mut decl = match item.entry.kind {
        EntryKind::Class | EntryKind::Enum => Some(item_class(sema, item)?),
        EntryKind::Value => return Ok((scope, item_entity(sema, item)?)),
        _ => None,
    };
    for &member in &leaf.path[1..] {
        let body = decl.map_or(Ok(None), |class| classes::class_body(sema, class))?;
        let Some(body) = body else {
            return sema.gap(entry.at, "the class of this member is not understood", ());
        };
        (scope, decl) = (body.scope(), classes::member_for(sema, body.class, member)?);
    }
    if entry.kind == EntryKind::Value
        && !entry.heads.is_empty()
        && let Some(specialization) = redeclaration(sema, scope.owner, entry)?
    {
        decl = functions::specialized_function(sema, specialization)?;
    }
    Ok((scope, decl))
}

pub(super) fn unknown_declaration<'a>(sema: &Sema<'a>, entry: &Entry<'a>) -> Answer<'a, ()> {
    sema.fatal(Code::Syntax, entry.span.start, "this declaration is not understood", ())
}

pub(super) fn item_class<'a>(sema: &Sema<'a>, item: &'a Item<'a>) -> Answer<'a, Decl<'a>> {
    match item.is_detached() || item.entry.key == Key::Unnamed {
        true => classes::tag_decl(sema, classes::entry_tag(sema, item.entry, item.scope)?, item.scope),
        false => lookup::item_decl(sema, item),
    }
}

fn redeclaration<'a>(
    sema: &Sema<'a>,
    parent: Decl<'a>,
    entry: &Entry<'a>,
) -> Answer<'a, Option<&'a Redeclaration<'a>>> {
    Ok(lookup::declarations(sema, parent, entry.key)?.at(entry.at))
}

/// The function or the variable that an item declares, defines, specializes or instantiates.
pub(super) fn item_entity<'a>(sema: &Sema<'a>, item: &'a Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let entry = item.entry;
    if !item.is_detached() {
        return lookup::item_decl(sema, item).map(Some);
    }
    let context = |span| lookup::context_of(sema, parse::qualifier(sema, span, item.scope)?, item.scope);
    let parent = match entry.qualifier.map(context).transpose()? {
        Some(LookupContext::Type(ty)) => ty.class(),
        Some(LookupContext::Namespace(namespace)) => declaring_namespace(sema, namespace, entry)?,
        None => declaring_namespace(sema, item.scope.owner, entry)?,
    };
    let Some(parent) = parent else { return Ok(None) };
    let Some(own) = redeclaration(sema, parent, entry)? else {
        return Ok(None);
    };
    let written = lookup::redeclared(sema, own)?;
    if own.is_specialization() && written.is_function() {
        return functions::specialized_function(sema, own);
    }
    for other in lookup::declarations(sema, parent, entry.key)?
        .primary
        .iter()
        .filter(|other| !other.is_out_of_line() && other.entry.kind == EntryKind::Value)
    {
        match lookup::redeclared(sema, other)? {
            template if template.kind == DeclKind::VariableTemplate => {
                let args = templates::specialization_arguments(sema, template, own.entry, own.scope)?;
                let args: Few<_> = flattened(args).map(Written::Arg).collect();
                let site = Site::new(own.scope, entry.at);
                return templates::variable_specialization(sema, template, &args, site).map(Some);
            }
            other if !other.is_function() || functions::is_same_function(sema, other, written)? => {
                return Ok(Some(other));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// The namespace itself, or the inline one in it that declares the entry's name.
fn declaring_namespace<'a>(sema: &Sema<'a>, namespace: Decl<'a>, entry: &Entry<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let mut owners = lookup::declaring(sema, namespace, entry.key)
        .filter(|item| !item.is_detached() && item.entry.kind == EntryKind::Value)
        .map(|item| item.scope.owner);
    Ok(owners.find(|&owner| is_part_of(owner, namespace)))
}
