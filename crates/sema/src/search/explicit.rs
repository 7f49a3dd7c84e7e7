//! \[temp.explicit\] What explicit instantiations define here, and what they and explicit specializations leave to
//! another unit.
//!
//! ```cpp
//! template <class T> struct Task { void run() { launch<T>(); } void stop(); };
//! extern template struct Task<int>;  // a use still instantiates the inline `run`, but not `stop`
//! ```
use usn_model::{Answer, Decl, DeclFlags, DeclKind};
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::entity;
use super::goals::Goal;
use crate::context::Sema;
use crate::decls::key_of;
use crate::lookup::Item;
use crate::lookup::{self, declares_member};
use crate::{attributes, classes, constraints, deduction, functions, variables};

pub(super) fn is_class_instantiation(entry: &Entry) -> bool {
    entry.kind == EntryKind::Class
        && entry.flags.contains(EntryFlags::INSTANTIATION)
        && !entry.flags.contains(EntryFlags::EXTERN)
}

/// The class, and the classes, functions and variables that its explicit instantiation defines, \[temp.explicit\].
pub(super) fn each_instantiated_member<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    visit: &mut dyn FnMut(Decl<'a>) -> Answer<'a, ()>,
) -> Answer<'a, ()> {
    let Some(body) = classes::class_body(sema, class)? else {
        return Ok(());
    };
    visit(class)?;
    let is_covered = |entry: &Entry| {
        matches!(entry.kind, EntryKind::Value | EntryKind::Class) && entry.heads.is_empty() && declares_member(entry)
    };
    for member in classes::members(sema, class, is_covered)? {
        match member.kind {
            _ if attributes::has_own_attribute(sema, member, "exclude_from_explicit_instantiation")? => {}
            DeclKind::Class => each_instantiated_member(sema, member, visit)?,
            DeclKind::Function if !constraints::meets_trailing_requires(sema, member, || body.scope())? => {}
            // [nvcc] The initializer of an inline variable waits for a use.
            DeclKind::Variable if sema.dialect.is_nvcc && member.has(DeclFlags::INLINE | DeclFlags::CONSTEXPR) => {}
            DeclKind::Function | DeclKind::Variable => visit(member)?,
            _ => {}
        }
    }
    Ok(())
}

/// Whether an explicit specialization of a function is declared, and not defined, \[temp.expl.spec\].
pub(super) fn is_specialized_elsewhere<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    if !function.is_function() || !sema.info(function).scope.is_templated || sema.entry(function).is_none() {
        return Ok(false);
    }
    if let Some(first) = functions::explicit_specialization(sema, function, false)? {
        return Ok(!functions::is_defined(sema, first.entry)
            && functions::explicit_specialization(sema, function, true)?.is_none());
    }
    let (primary, mut is_declared) = (function.primary(), false);
    for other in lookup::same_named(sema, primary)?.primary {
        let is_meant = other.is_member_specialization
            && other.entry.kind == EntryKind::Value
            && functions::is_same_function(sema, primary, lookup::redeclared(sema, other)?)?;
        if is_meant && functions::is_defined(sema, other.entry) {
            return Ok(false);
        }
        is_declared |= is_meant;
    }
    Ok(is_declared)
}

/// Whether `extern template` leaves a function's or a variable's definition to another unit, \[temp.explicit\].
pub(super) fn is_instantiated_elsewhere<'a>(sema: &Sema<'a>, decl: Decl<'a>, goal: Goal) -> Answer<'a, bool> {
    if !sema.info(decl).scope.is_templated || sema.entry(decl).is_none() || ignores_extern_template(sema, decl, goal)? {
        return Ok(false);
    }
    let entity = |item: &'a Item<'a>| match item.entry.kind {
        EntryKind::Value => entity::item_entity(sema, item),
        _ => Ok(None),
    };
    if is_declared_extern(sema, decl, entity)? {
        return Ok(true);
    }
    // A class's instantiation covers its members and theirs, but no template among them.
    covering(&decl).map_or(Ok(false), |class| is_extern_class(sema, class))
}

/// Whether a definition is needed here even under `extern template`. Only an optimizer wants one to inline.
fn ignores_extern_template<'a>(sema: &Sema<'a>, decl: Decl<'a>, goal: Goal) -> Answer<'a, bool> {
    if !decl.is_function() {
        return Ok(variables::is_potentially_constant(sema, decl)? || variables::has_deduced_type(sema, decl)?);
    }
    functions::definition(sema, decl)?;
    if !decl.has(DeclFlags::INLINE) && deduction::placeholder(functions::signature(sema, decl)?.result).is_none() {
        return Ok(false);
    }
    Ok(goal == Goal::Instantiated
        || sema.dialect.is_optimized
        || decl.has(DeclFlags::IMPLICIT)
        || attributes::of(sema, decl)?.iter().any(|it| it.name == "always_inline"))
}

/// Whether `entity` gives a declaration for some `extern template` with its name.
fn is_declared_extern<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    entity: impl Fn(&'a Item<'a>) -> Answer<'a, Option<Decl<'a>>>,
) -> Answer<'a, bool> {
    let key = key_of(decl);
    let list = ((key, decl.kind == DeclKind::Class), lookup::filed_with(sema, key));
    let found = sema.search.externs.find(list, decl, |&item| {
        let is_extern = item
            .entry
            .flags
            .contains(EntryFlags::INSTANTIATION | EntryFlags::EXTERN);
        if is_extern && item.entry.key == key {
            entity(item)
        } else {
            Ok(None)
        }
    });
    Ok(found?.is_some())
}

fn covering<'a>(member: &Decl<'a>) -> Option<Decl<'a>> {
    member.class().filter(|_| member.specializes.is_none())
}

/// Whether `extern template` names a class, or one that it is a member of.
fn is_extern_class<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    for class in std::iter::successors(Some(class), covering) {
        let entity = |item: &'a Item<'a>| match item.entry.kind {
            EntryKind::Class => entity::item_class(sema, item).map(Some),
            _ => Ok(None),
        };
        if is_declared_extern(sema, class, entity)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether another unit has a class's virtual table, so that a constructor here uses none of its functions.
pub(super) fn has_table_elsewhere<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    Ok(is_instantiated(class) && is_extern_class(sema, class)?)
}

/// Whether a class is a specialization, or lies in one.
pub(super) fn is_instantiated(class: Decl<'_>) -> bool {
    class.ancestors().any(|outer| outer.specializes.is_some())
}
