//! Which definitions a compiler emits whether or not anything uses them, \[basic.link\] and \[dcl.inline\].

use usn_base::{Span, sym};
use usn_model::{
    Answer, Attribute, Decl, DeclFlags, DeclKind, Defined, Expr, ExprKind, Name, Quals, Type, TypeKind, attempt,
    flattened,
};
use usn_search::Leaf;
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::goals::Goal;
use super::{entity, index};
use crate::context::{Few, Sema, Source};
use crate::decls::{self, key_of};
use crate::lookup::{self, declares_member};
use crate::{attributes, classes, constraints, deduction, functions, types, variables};

/// Whether a function or a variable, as this entry defines or instantiates it, is emitted only for a use.
pub(super) fn is_discardable<'a>(sema: &Sema<'a>, decl: Decl<'a>, entry: &Entry<'a>) -> Answer<'a, bool> {
    let is_kept = |attribute: &Attribute| matches!(attribute.name, "used" | "constructor" | "destructor");
    if attributes::of(sema, decl)?.iter().any(is_kept) {
        return Ok(false);
    }
    let is_in_namespace = decl.class().is_none();
    let is_implicit = entry.heads.iter().any(|head| !head.parameters.is_empty())
        || entry.qualifier.is_none() && decl.class().is_some() && sema.info(decl).scope.is_templated;
    let is_internal = is_in_namespace && (decl.has(DeclFlags::STATIC) || entry.flags.contains(EntryFlags::STATIC))
        || is_internal(decl)
        || decl.kind == DeclKind::Function
            && !decl.has(DeclFlags::C_LINKAGE)
            && functions::signature(sema, decl)?
                .parameters
                .iter()
                .any(|&parameter| is_internal_type(parameter));
    let is_defaulted_apart = entry.qualifier.is_some() && decls::is_defaulted_entry(sema, entry);
    let is_shared = !entry.flags.contains(EntryFlags::INSTANTIATION)
        && (decl.has(DeclFlags::INLINE | DeclFlags::CONSTEXPR) && !is_defaulted_apart
            || is_implicit
            || entry.flags.contains(EntryFlags::INLINE));
    if decl.kind == DeclKind::Function {
        let is_in_kept_table = || match decl.class() {
            Some(class) if !is_internal && classes::is_virtual(sema, decl)? => defines_key_function(sema, class),
            _ => Ok(false),
        };
        return Ok((is_internal || is_shared) && !is_in_kept_table()?);
    }
    let is_constant =
        is_in_namespace && !decl.has(DeclFlags::EXTERN) && types::of_decl(sema, decl)?.cv().contains(Quals::CONST);
    if !(is_internal || is_shared || is_constant) {
        return Ok(false);
    }
    // A destructor or an initializer that runs with the program is kept for what it does.
    if let Some(class) = types::of_decl(sema, decl)?.innermost_element().class()
        && !decl.has(DeclFlags::EXTERN)
        && sema.program().nontrivial_destructor(class)?.is_some()
    {
        return Ok(false);
    }
    let Some(value) = variables::initializer(sema, decl)? else {
        return Ok(true);
    };
    Ok(attempt(usn_constant::evaluate_variable(sema.program(), decl, value))?.is_some())
}

/// A virtual table is emitted with its class's first virtual function that is neither pure nor inline.
pub(super) fn defines_key_function<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    for function in classes::virtual_functions(sema, class)? {
        let definition = functions::definition(sema, function)?;
        if !function.has(DeclFlags::INLINE | DeclFlags::PURE | DeclFlags::DEFAULTED | DeclFlags::DELETED) {
            return Ok(definition.is_some());
        }
    }
    Ok(false)
}

/// The virtual functions of its bases that a class does not override itself.
pub(super) fn inherited_virtuals<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let (own, mut inherited) = (classes::virtual_functions(sema, class)?, Few::new());
    for base in classes::all_bases(sema, class)? {
        for function in classes::virtual_functions(sema, base.class)? {
            let mut namesakes = own.iter().filter(|other| other.name == function.name);
            if !namesakes.try_fold(false, |any, &other| {
                Ok(any || classes::overrides(sema, other, function)?)
            })? {
                inherited.push(function);
            }
        }
    }
    Ok(inherited)
}

/// Whether a call goes through the virtual table, so that it does not refer to the function itself.
pub(super) fn is_dispatched<'a>(sema: &Sema<'a>, function: Decl<'a>, mut object: &'a Expr<'a>) -> Answer<'a, bool> {
    while let ExprKind::Convert(_, operand) = object.kind {
        object = operand;
    }
    let is_complete_object = match object.kind {
        ExprKind::Variable(named) | ExprKind::Field(_, named) => !types::of_decl(sema, named)?.is_reference(),
        kind => matches!(kind, ExprKind::Materialize(_)),
    };
    let is_final = |decl: Decl<'a>| {
        sema.entry(decl.template().unwrap_or(decl)).is_some_and(|entry| {
            let head = Span::new(entry.at, entry.body.map_or(entry.span.end, |body| body.start));
            sema.tokens.slice(head).contains(&sym::FINAL)
        })
    };
    Ok(!is_complete_object
        && classes::is_virtual(sema, function)?
        && !is_final(function)
        && !object.ty.class().is_some_and(is_final))
}

/// What a declaration outside templates defines or explicitly instantiates, unless that is a class.
pub(super) fn leaf_definition<'a>(sema: &Sema<'a>, leaf: &Leaf<'a>) -> Answer<'a, Option<Defined<'a>>> {
    let entry = leaf.entry();
    let is_instantiation = entry.flags.contains(EntryFlags::INSTANTIATION);
    if entry.kind != EntryKind::Value || is_instantiation && entry.flags.contains(EntryFlags::EXTERN) {
        return Ok(None);
    }
    let decl = match entity::leaf_entity(sema, leaf)?.1 {
        None => return sema.gap(entry.at, "no declaration matches this one", ()),
        Some(decl) if decl.kind == DeclKind::Variable => decl,
        Some(decl) if decl.kind == DeclKind::Function && (index::defines_function(sema, entry) || is_instantiation) => {
            functions::first_declaration(sema, decl)?
        }
        Some(decl) if let Source::Binding { object, .. } = sema.info(decl).source => object,
        Some(_) => return Ok(None),
    };
    Ok(Some(Defined {
        decl,
        is_discardable: is_discardable(sema, decl, entry)?,
    }))
}

/// Those outside system headers, each with its place.
pub(crate) fn own_definitions<'a>(sema: &Sema<'a>) -> Vec<Answer<'a, Defined<'a>>> {
    let mut found = Vec::new();
    for (index, item) in lookup::all_items(sema)
        .iter()
        .enumerate()
        .filter(|(_, item)| !sema.tokens.is_system(item.entry.at))
    {
        let outcome = if is_class_instantiation(item.entry) {
            entity::item_class(sema, item).and_then(|class| {
                each_instantiated_member(sema, class, &mut |decl| {
                    let is_defined = decl.kind != DeclKind::Class;
                    found.extend(is_defined.then_some(Ok(Defined {
                        decl,
                        is_discardable: false,
                    })));
                    Ok(())
                })
            })
        } else {
            Leaf::of(sema, index).each(sema, &mut |leaf| {
                let defined = if leaf.is_templated() {
                    None
                } else {
                    leaf_definition(sema, &leaf).transpose()
                };
                found.extend(defined);
            });
            Ok(())
        };
        found.extend(outcome.err().map(Err));
    }
    found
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
    let is_plain = |entry: &Entry| {
        matches!(entry.kind, EntryKind::Value | EntryKind::Class) && entry.heads.is_empty() && declares_member(entry)
    };
    for member in classes::members(sema, class, is_plain)? {
        match member.kind {
            _ if attributes::has_own_attribute(sema, member, "exclude_from_explicit_instantiation")? => {}
            DeclKind::Class => each_instantiated_member(sema, member, visit)?,
            DeclKind::Function if !constraints::meets_trailing_requires(sema, member, || body.scope())? => {}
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
    let (primary, mut is_declared) = (function.template().unwrap_or(function), false);
    for other in lookup::same_named(sema, primary)? {
        let is_meant = match other.is_specialization() {
            _ if other.entry.kind != EntryKind::Value || other.is_instantiation() => false,
            true => function.specializes.is_some() && functions::specialized_function(sema, other)? == Some(function),
            false => {
                other.is_member_specialization
                    && functions::is_same_function(sema, primary, lookup::redeclared(sema, other)?)?
            }
        };
        if is_meant && (other.entry.body.is_some() || decls::is_defaulted_entry(sema, other.entry)) {
            return Ok(false);
        }
        is_declared |= is_meant;
    }
    Ok(is_declared)
}

/// Whether a definition is needed here even under `extern template`. Only an optimizer wants one to inline.
fn is_needed_in_place<'a>(sema: &Sema<'a>, decl: Decl<'a>, goal: Goal) -> Answer<'a, bool> {
    if !decl.is_function() {
        return Ok(variables::is_potentially_constant(sema, decl)? || variables::has_deduced_type(sema, decl)?);
    }
    functions::definition(sema, decl)?;
    Ok(
        (decl.has(DeclFlags::INLINE) || deduction::placeholder(functions::signature(sema, decl)?.result).is_some())
            && (goal == Goal::Instantiated
                || sema.dialect.is_optimized
                || decl.has(DeclFlags::IMPLICIT)
                || attributes::of(sema, decl)?
                    .iter()
                    .any(|attribute| attribute.name == "always_inline")),
    )
}

/// Whether `extern template` leaves a function's or a variable's definition to another unit, \[temp.explicit\].
pub(super) fn is_instantiated_elsewhere<'a>(sema: &Sema<'a>, decl: Decl<'a>, goal: Goal) -> Answer<'a, bool> {
    if !sema.info(decl).scope.is_templated || sema.entry(decl).is_none() || is_needed_in_place(sema, decl, goal)? {
        return Ok(false);
    }
    for item in
        lookup::items(sema, key_of(decl)).filter(|item| item.entry.kind == EntryKind::Value && is_extern(item.entry))
    {
        if entity::item_entity(sema, item)? == Some(decl) {
            return Ok(true);
        }
    }
    // A class's instantiation covers its members and theirs, but no template among them.
    covering(&decl).map_or(Ok(false), |class| is_extern_class(sema, class))
}

fn is_extern(entry: &Entry) -> bool {
    entry.flags.contains(EntryFlags::INSTANTIATION | EntryFlags::EXTERN)
}

fn covering<'a>(member: &Decl<'a>) -> Option<Decl<'a>> {
    member.class().filter(|_| member.specializes.is_none())
}

/// Whether `extern template` names a class, or one that it is a member of.
fn is_extern_class<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    for class in std::iter::successors(Some(class), covering) {
        for item in lookup::items(sema, key_of(class))
            .filter(|item| item.entry.kind == EntryKind::Class && is_extern(item.entry))
        {
            if entity::item_class(sema, item)? == class {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Whether another unit has a class's virtual table, so that a constructor here uses none of its functions.
pub(super) fn has_table_elsewhere<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    Ok(is_instantiated(class) && is_extern_class(sema, class)?)
}

/// It lies in an unnamed namespace, or in a specialization for a type that does.
pub(super) fn is_internal(decl: Decl<'_>) -> bool {
    decl.ancestors().any(|outer| {
        outer.kind == DeclKind::Namespace && outer.name == Name::Unnamed && outer.parent.is_some()
            || outer
                .specializes
                .is_some_and(|(_, args)| flattened(args).filter_map(|arg| arg.ty()).any(is_internal_type))
    })
}

#[usn_base::recursive]
pub(super) fn is_internal_type(ty: Type<'_>) -> bool {
    match ty.kind {
        TypeKind::Class(decl) | TypeKind::Enum(decl) => is_internal(decl),
        _ => ty
            .pointee()
            .or(ty.referent())
            .or(ty.element())
            .is_some_and(is_internal_type),
    }
}

pub(super) fn is_class_instantiation(entry: &Entry) -> bool {
    entry.kind == EntryKind::Class
        && entry.flags.contains(EntryFlags::INSTANTIATION)
        && !entry.flags.contains(EntryFlags::EXTERN)
}

/// Whether a class is a specialization, or lies in one.
pub(super) fn is_instantiated(class: Decl<'_>) -> bool {
    class.ancestors().any(|outer| outer.specializes.is_some())
}
