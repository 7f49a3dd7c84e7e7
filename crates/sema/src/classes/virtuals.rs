//! Virtual functions and abstract classes, \[class.virtual\] and \[class.abstract\].

use usn_base::sym;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name, Type};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use super::{bases, members};
use crate::context::{Few, Sema, all};
use crate::decls::{self, key_of};
use crate::functions;
use crate::lookup::declares_member;

pub(crate) fn is_polymorphic<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    sema.classes.polymorphic.get_reentrant(class, || {
        let declares_one = members::class_body(sema, class)?.is_some_and(|body| {
            body.index
                .entries
                .iter()
                .any(|entry| entry.flags.contains(EntryFlags::VIRTUAL))
        });
        Ok(declares_one
            || !all(bases::bases(sema, class)?, |base| {
                Ok(!is_polymorphic(sema, base.class)?)
            })?)
    })
}

pub(crate) fn is_virtual<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let Some(class) = function
        .class()
        .filter(|_| function.is_method() && function.kind == DeclKind::Function && function.specializes.is_none())
    else {
        return Ok(false);
    };
    if function.has(DeclFlags::VIRTUAL) {
        return Ok(true);
    }
    for base in bases::all_bases(sema, class)? {
        if !all(members::own_functions(sema, base.class, key_of(function))?, |other| {
            Ok(!(other.has(DeclFlags::VIRTUAL) && overrides(sema, function, other)?))
        })? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn overrides<'a>(sema: &Sema<'a>, function: Decl<'a>, other: Decl<'a>) -> Answer<'a, bool> {
    if function.kind != DeclKind::Function || other.kind != DeclKind::Function {
        return Ok(false);
    }
    Ok(functions::signature(sema, function)?.has_parameters_of(functions::signature(sema, other)?))
}

/// The pure functions that nothing overrides.
fn pure_functions<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>> {
    let mut pure = Vec::new();
    for base in bases::bases(sema, class)? {
        for inherited in pure_functions(sema, base.class)?
            .into_iter()
            .filter(|inherited| inherited.name != Name::Destructor)
        {
            let mut overriders = members::own_functions(sema, class, key_of(inherited))?;
            // Through a virtual base, a sibling can override it.
            if let Some(origin) = inherited.class()
                && bases::is_virtual_base_of(sema, origin, class)?
            {
                for sibling in bases::all_bases(sema, class)?
                    .iter()
                    .filter(|sibling| sibling.class != origin)
                {
                    overriders.extend(members::own_functions(sema, sibling.class, key_of(inherited))?);
                }
            }
            if all(overriders, |function| Ok(!overrides(sema, function, inherited)?))? {
                pure.push(inherited);
            }
        }
    }
    let may_be_pure = |entry: &Entry| {
        entry.kind == EntryKind::Value && entry.body.is_none() && sema.tokens.before(entry.span.end - 1) == sym::ASSIGN
    };
    for function in members::members(sema, class, may_be_pure)? {
        if function.kind == DeclKind::Function && decls::declarator(sema, function)?.flags().contains(DeclFlags::PURE) {
            pure.push(function);
        }
    }
    Ok(pure)
}

pub(crate) fn is_abstract<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    ty.class().map_or(Ok(false), |class| {
        Ok(is_polymorphic(sema, class)? && !pure_functions(sema, class)?.is_empty())
    })
}

/// The function of the class itself that overrides this one.
pub(crate) fn overrider<'a>(sema: &Sema<'a>, class: Decl<'a>, function: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
    for own in members::own_functions(sema, class, key_of(function))? {
        if overrides(sema, own, function)? {
            return Ok(Some(own));
        }
    }
    Ok(None)
}

/// Those that the class itself declares, in order.
pub(crate) fn virtual_functions<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let mut functions = Few::new();
    let may_be_one = |entry: &Entry| {
        entry.kind == EntryKind::Value
            && entry.heads.is_empty()
            && (entry.flags.contains(EntryFlags::CALL_SHAPED)
                || !matches!(entry.key, Key::Identifier(_) | Key::Unnamed))
            && declares_member(entry)
    };
    if is_polymorphic(sema, class)? {
        for function in members::members(sema, class, may_be_one)? {
            functions.extend(is_virtual(sema, function)?.then_some(function));
        }
    }
    Ok(functions)
}
