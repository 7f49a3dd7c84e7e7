//! \[basic.link\] and \[dcl.inline\]: which definitions a compiler emits whether or not anything uses them.
//!
//! ```cpp
//! inline void unused() { kernel<int><<<1, 1>>>(); }    // not emitted, so the host does not register the kernel
//! static int kept = (kernel<long><<<1, 1>>>(), 0);  // emitted for what its initializer does
//! ```

use usn_base::{Span, sym};
use usn_model::{
    Answer, Attribute, Decl, DeclFlags, DeclKind, Defined, Expr, ExprKind, Name, Quals, Type, TypeKind, attempt,
    flattened,
};
use usn_search::Leaf;
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::{entity, explicit, index};
use crate::context::{Few, Sema, Source, any};
use crate::{attributes, classes, decls, functions, lookup, types, variables};

/// Whether a function or a variable, as this entry defines or instantiates it, is emitted only for a use.
pub(super) fn is_discardable<'a>(sema: &Sema<'a>, decl: Decl<'a>, entry: &Entry<'a>) -> Answer<'a, bool> {
    let is_kept = |attribute: &Attribute| matches!(attribute.name, "used" | "constructor" | "destructor");
    if attributes::of(sema, decl)?.iter().any(is_kept) {
        return Ok(false);
    }
    let is_in_namespace = decl.class().is_none();
    let is_implicit = entry.heads.iter().any(|head| !head.parameters.is_empty())
        || entry.qualifier.is_none() && decl.class().is_some() && sema.info(decl).scope.is_templated;
    let has_internal_parameter = || {
        let parameters = functions::signature(sema, decl)?.parameters;
        Ok(parameters.iter().copied().any(is_internal_type))
    };
    let is_internal = is_in_namespace && (decl.has(DeclFlags::STATIC) || entry.flags.contains(EntryFlags::STATIC))
        || is_internal(decl)
        || decl.kind == DeclKind::Function && !decl.has(DeclFlags::C_LINKAGE) && has_internal_parameter()?;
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
            let namesakes = own.iter().filter(|other| other.name == function.name);
            if !any(namesakes, |&other| classes::overrides(sema, other, function))? {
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
    let is_discardable = is_discardable(sema, decl, entry)?;
    Ok(Some(Defined { decl, is_discardable }))
}

/// The functions and variables that the unit defines outside system headers and templates, or explicitly instantiates.
pub(crate) fn own_definitions<'a>(sema: &Sema<'a>) -> Vec<Answer<'a, Defined<'a>>> {
    let mut found = Vec::new();
    for item in lookup::items_where(sema, |entry, _, _| !sema.tokens.is_system(entry.at)) {
        if explicit::is_class_instantiation(item.entry) {
            let mut add = |decl: Decl<'a>| {
                let is_discardable = false;
                found.extend((decl.kind != DeclKind::Class).then_some(Ok(Defined { decl, is_discardable })));
                Ok(())
            };
            let class = entity::item_class(sema, item);
            let outcome = class.and_then(|class| explicit::each_instantiated_member(sema, class, &mut add));
            found.extend(outcome.err().map(Err));
        } else {
            Leaf::of(sema, item.number).each(sema, &mut |leaf| {
                if !leaf.is_templated() {
                    found.extend(leaf_definition(sema, &leaf).transpose());
                }
            });
        }
    }
    found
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
        _ => (ty.pointee().or(ty.referent()).or(ty.element())).is_some_and(is_internal_type),
    }
}
