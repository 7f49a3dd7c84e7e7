//! The definition after which nvcc names a file: the first that no other file of the program can have.
//!
//! ```cpp
//! int unset;            // not this: it has no initializer
//! auto deduced = 1;     // nor this: its type is deduced
//! std::string text;     // this one: a constructor initializes it
//! ```
//!
//! With relocatable device code, nvcc needs the id as soon as host code refers to a kernel or a device variable that is
//! a template or has internal linkage. If that comes before the definition, it takes its process id.

use usn_base::{Pos, Symbol, sym};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name, Quals, Type, TypeKind};
use usn_search::Leaf;
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::emission::{is_internal, is_internal_type};
use super::entity;
use crate::context::Sema;
use crate::decls::head_of;
use crate::{attributes, functions, lookup, special, types, variables};

/// The attributes of what the device has and the host can refer to.
const DEVICE_ATTRIBUTES: [&str; 4] = ["global", "device", "constant", "managed"];

/// None if nvcc takes its process id.
pub(crate) fn file_id_definition<'a>(sema: &Sema<'a>) -> Answer<'a, Option<Decl<'a>>> {
    for item in lookup::items_where(sema, |_, _, _| true) {
        if item.entry.kind == EntryKind::Unknown {
            let message = "this declaration is not understood, and may be what nvcc names the file after";
            return sema.gap(item.entry.span.start, message, ());
        }
        if may_be_external_definition(sema, item.entry)
            && let Some(decl) = external_definition(sema, &Leaf::of(sema, item.number))?
        {
            let is_too_late = sema.dialect.has_relocatable_device_code && needs_id_before(sema, item.number);
            return Ok((!is_too_late).then_some(decl));
        }
    }
    Ok(None)
}

/// Rules out most declarations of the system's headers unparsed.
fn may_be_external_definition(sema: &Sema<'_>, entry: &Entry<'_>) -> bool {
    let excluding = EntryFlags::STATIC | EntryFlags::INLINE | EntryFlags::INSTANTIATION | EntryFlags::AUTO_PARAMETER;
    if entry.kind != EntryKind::Value || !entry.heads.is_empty() || entry.flags.intersects(excluding) {
        return false;
    }
    let is_prototype = entry.body.is_none()
        && entry.flags.contains(EntryFlags::CALL_SHAPED)
        && sema.tokens.is_system(entry.at)
        && entry.flags.intersects(EntryFlags::EXTERN | EntryFlags::C_LINKAGE);
    !is_prototype
}

fn external_definition<'a>(sema: &Sema<'a>, leaf: &Leaf<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let entry = leaf.entry();
    let Some(decl) = entity::leaf_entity(sema, leaf)?.1 else {
        return sema.gap(entry.at, "no declaration matches this one", ());
    };
    let (decl, is_suitable) = match decl.kind {
        DeclKind::Function if entry.body.is_some() => {
            let first = functions::first_declaration(sema, decl)?;
            (
                first,
                !decl.has(DeclFlags::CONSTEXPR) && is_plain_function(sema, first)?,
            )
        }
        DeclKind::Variable => (decl, is_initialized_variable(sema, decl, entry)?),
        _ => return Ok(None),
    };
    let is_static = decl.class().is_none() && decl.has(DeclFlags::STATIC);
    let is_external = is_suitable
        && !is_static
        && !is_internal(decl)
        && !decl.has(DeclFlags::INLINE)
        && !attributes::of(sema, decl)?.iter().any(|it| it.name == "weak");
    Ok(is_external.then_some(decl))
}

/// Its result is written, and other files can name each type in its signature.
fn is_plain_function<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let signature = functions::signature(sema, function)?;
    let mut mentioned = signature.parameters.iter().chain([&signature.result]);
    mentioned.try_fold(true, |all, &ty| Ok(all && has_linkage(sema, ty)?))
}

fn has_linkage<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    Ok(match ty.kind {
        TypeKind::Auto { .. } => false,
        TypeKind::Class(decl) | TypeKind::Enum(decl) if decl.name == Name::Unnamed && decl.class().is_none() => {
            sema.program().linkage_name(decl)?.is_some() && !is_internal(decl)
        }
        _ if let Some(inner) = ty.pointee().or(ty.referent()) => has_linkage(sema, inner)?,
        _ => !is_internal_type(ty),
    })
}

fn is_initialized_variable<'a>(sema: &Sema<'a>, variable: Decl<'a>, entry: &Entry<'a>) -> Answer<'a, bool> {
    let specifiers = entry.start..entry.at;
    if specifiers.into_iter().any(|at| sema.tokens.at(at) == sym::AUTO) {
        return Ok(false);
    }
    let is_written = matches!(
        sema.tokens.at(entry.visible_from),
        sym::ASSIGN | sym::L_BRACE | sym::L_PAREN
    );
    if !is_written && entry.flags.contains(EntryFlags::EXTERN) {
        return Ok(false);
    }
    let ty = types::of_decl(sema, variable)?;
    let is_declared_extern = |other: &lookup::Item| other.entry.flags.contains(EntryFlags::EXTERN);
    if variable.class().is_none() && ty.cv() & Quals::CV == Quals::CONST {
        let others = lookup::items(sema, entry.key).filter(|other| Some(other.scope.owner) == variable.parent);
        if !others.into_iter().any(is_declared_extern) {
            return Ok(false);
        }
    }
    if is_written || variables::initial_syntax(sema, variable)?.is_some() {
        return Ok(true);
    }
    let Some(class) = ty.innermost_element().class() else {
        return Ok(false);
    };
    let is_constructed = match variables::initializer(sema, variable)? {
        Some(initializer) => !functions::is_trivial_expr(sema, initializer)?,
        None => false,
    };
    Ok(is_constructed || !special::is_trivial(sema, special::destructor(sema, class)?)?)
}

/// Whether host code before an item may refer to something whose name needs the id. It goes by names alone.
fn needs_id_before(sema: &Sema<'_>, item: usize) -> bool {
    let limit = lookup::item(sema, item).entry.span.start;
    let mut names: Vec<Symbol> = Vec::new();
    for earlier in lookup::items_where(sema, |_, _, _| true).take_while(|it| it.number < item) {
        Leaf::of(sema, earlier.number).each(sema, &mut |leaf| names.extend(private_device_name(sema, &leaf)));
    }
    names.sort_unstable();
    names.dedup();
    let uses = |name| sema.occurrences().of(name).filter(|&at| at < limit);
    names.into_iter().flat_map(uses).any(|at| is_in_host_code(sema, at))
}

/// The name of a kernel or a device variable that is a template or has internal linkage.
fn private_device_name<'a>(sema: &Sema<'a>, leaf: &Leaf<'a>) -> Option<Symbol> {
    let entry = leaf.entry();
    let is_private = leaf.is_templated() || entry.flags.contains(EntryFlags::STATIC) || is_internal(leaf.namespace);
    let attributes = match entry.flags.contains(EntryFlags::CALL_SHAPED) {
        true => &DEVICE_ATTRIBUTES[..1],
        false => &DEVICE_ATTRIBUTES[..],
    };
    let is_on_device = || attributes.iter().any(|name| has_attribute(sema, entry, name));
    leaf.name()
        .filter(|_| entry.kind == EntryKind::Value && is_private && is_on_device())
}

fn is_in_host_code(sema: &Sema<'_>, at: Pos) -> bool {
    Leaf::at(sema, at).iter().any(|leaf| {
        let (entry, has) = (leaf.entry(), |name| has_attribute(sema, leaf.entry(), name));
        let is_device_code = has("global") || has("device") && !has("host");
        entry.kind == EntryKind::Value && at >= entry.visible_from && !is_device_code
    })
}

fn has_attribute(sema: &Sema<'_>, entry: &Entry<'_>, name: &str) -> bool {
    let (tokens, head) = (sema.tokens, head_of(entry));
    let lists = head
        .positions()
        .filter(|&at| tokens.at(at) == sym::ATTRIBUTE && tokens.at(at + 1) == sym::L_PAREN);
    let mut words = lists.flat_map(|at| tokens.slice(tokens.inside(at + 1)));
    words.any(|&word| sema.text(word).trim_matches('_') == name)
}
