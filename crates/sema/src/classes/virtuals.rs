//! Virtual functions and abstract classes, \[class.virtual\] and \[class.abstract\]. A function is virtual if it says
//! so or overrides one that does.
//!
//! ```cpp
//! struct V { virtual void f() = 0; }; struct A : virtual V { void f(); }; struct B : virtual V {};
//! struct D : A, B {};  // not abstract: `A::f` overrides the `f` that `B` inherits
//! ```

use usn_base::sym;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name, Type};
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::{bases, members};
use crate::context::{Few, Sema, any};
use crate::decls::{self, key_of};
use crate::functions;
use crate::lookup::declares_member;

pub(crate) fn is_polymorphic<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, bool> {
    sema.classes.polymorphic.get_reentrant(class, || {
        let entries = members::class_body(sema, class)?.map_or(&[][..], |body| body.index.entries);
        Ok(entries.iter().any(|entry| entry.flags.contains(EntryFlags::VIRTUAL))
            || any(bases::bases(sema, class)?, |base| is_polymorphic(sema, base.class))?)
    })
}

pub(crate) fn is_virtual<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let is_ordinary = function.is_method() && function.kind == DeclKind::Function && function.specializes.is_none();
    let Some(class) = function.class().filter(|_| is_ordinary) else {
        return Ok(false);
    };
    if function.has(DeclFlags::VIRTUAL) {
        return Ok(true);
    }
    let is_overridden = |other: Decl<'a>| Ok(other.has(DeclFlags::VIRTUAL) && overrides(sema, function, other)?);
    any(bases::all_bases(sema, class)?, |base| {
        let others = members::own_functions(sema, base.class, key_of(function))?;
        any(others, is_overridden)
    })
}

/// Whether `function` would override `other`, given that they have one name and that `other` is virtual.
pub(crate) fn overrides<'a>(sema: &Sema<'a>, function: Decl<'a>, other: Decl<'a>) -> Answer<'a, bool> {
    if function.kind != DeclKind::Function || other.kind != DeclKind::Function {
        return Ok(false);
    }
    Ok(functions::signature(sema, function)?.has_parameters_of(functions::signature(sema, other)?))
}

/// The pure functions that nothing overrides.
#[usn_base::recursive]
fn pure_functions<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>> {
    let mut pure = Vec::new();
    for base in bases::bases(sema, class)? {
        let in_base = pure_functions(sema, base.class)?;
        for inherited in in_base.into_iter().filter(|it| it.name != Name::Destructor) {
            let mut overriders = members::own_functions(sema, class, key_of(inherited))?;
            // Through a virtual base, a sibling can override it.
            if let Some(origin) = inherited.class()
                && bases::is_virtual_base_of(sema, origin, class)?
            {
                for sibling in bases::all_bases(sema, class)?.iter().filter(|it| it.class != origin) {
                    overriders.extend(members::own_functions(sema, sibling.class, key_of(inherited))?);
                }
            }
            if !any(overriders, |function| overrides(sema, function, inherited))? {
                pure.push(inherited);
            }
        }
    }
    let may_be_pure = |entry: &Entry| {
        entry.kind == EntryKind::Value && entry.body.is_none() && sema.tokens.before(entry.span.end - 1) == sym::ASSIGN
    };
    for function in members::members(sema, class, may_be_pure)? {
        // Reading the declarator sets the flag.
        if function.kind == DeclKind::Function
            && decls::declarator(sema, function).map(|_| function.has(DeclFlags::PURE))?
        {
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

/// The virtual functions that the class itself declares, in order.
pub(crate) fn virtual_functions<'a>(sema: &Sema<'a>, class: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
    let mut functions = Few::new();
    let may_be_one = |entry: &Entry| {
        entry.kind == EntryKind::Value
            && entry.heads.is_empty()
            && !entry.flags.contains(EntryFlags::STATIC)
            && declares_member(entry)
    };
    if is_polymorphic(sema, class)? {
        for function in members::members(sema, class, may_be_one)? {
            functions.extend((function.is_function() && is_virtual(sema, function)?).then_some(function));
        }
    }
    Ok(functions)
}
