//! \[class.copy.ctor\] and \[class.copy.assign\]: whether an implicit copy takes `const X &` or `X &`.
//!
//! That depends on every subobject, and is nearly always the first. So the copy is declared with `const`, and the
//! subobjects are looked at only where the difference can show.
//!
//! ```cpp
//! struct M { M(M &); }; struct S { M m; };
//! static_assert(!__is_constructible(S, const S &));
//! ```

use usn_base::Operator;
use usn_model::{Answer, Decl, DeclFlags, FunctionType, Quals, Type};
use usn_syntax::index::Key;

use super::implicit::{self, Special};
use crate::context::{Few, Sema, all};
use crate::{classes, functions, types};

/// The function itself, or for an implicit copy that cannot take a constant, the one that takes `X &`.
pub(crate) fn with_exact_source<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Decl<'a>> {
    let is_implicit = function.has(DeclFlags::IMPLICIT) && function.has(DeclFlags::DEFAULTED);
    let Some(class) = function.class().filter(|_| is_implicit) else {
        return Ok(function);
    };
    let Some(kind @ (Special::CopyConstructor | Special::CopyAssignment)) = implicit::kind_of(sema, function)? else {
        return Ok(function);
    };
    sema.special.exact_copies.get_reentrant(function, || {
        let signature = functions::signature(sema, function)?;
        if is_mutable(signature.parameters[0])
            || function.has(DeclFlags::DELETED)
            || parts_copy_constants(sema, class, kind)?
        {
            return Ok(function);
        }
        let source = sema.store.lvalue_reference(types::class_type(sema, class));
        let signature = FunctionType::new(signature.result, sema.slice(&[source]));
        let (scope, flags) = (sema.info(function).scope, function.flags.get());
        Ok(implicit::implicit_function(
            sema,
            function.name,
            scope,
            signature,
            flags,
        ))
    })
}

fn is_mutable(source: Type<'_>) -> bool {
    source.referent().is_some_and(|it| !it.quals.contains(Quals::CONST))
}

fn parts_copy_constants<'a>(sema: &Sema<'a>, class: Decl<'a>, kind: Special) -> Answer<'a, bool> {
    let mut parts: Few<_> = classes::bases(sema, class)?.iter().map(|base| base.class).collect();
    for &field in classes::fields(sema, class)? {
        parts.extend(types::of_decl(sema, field)?.innermost_element().class());
    }
    all(parts, |part| copies_constants(sema, part, kind))
}

fn copies_constants<'a>(sema: &Sema<'a>, class: Decl<'a>, kind: Special) -> Answer<'a, bool> {
    let functions = match kind {
        Special::CopyConstructor => implicit::constructors(sema, class)?.into(),
        _ => {
            let mut own = Few::from_slice(&classes::own_functions(sema, class, Key::Operator(Operator::Assign))?);
            own.extend_from_slice(implicit::implicit_assignments(sema, class)?);
            own
        }
    };
    let mut has_copy = false;
    for function in functions {
        if function.class() == Some(class) && implicit::kind_of(sema, function)? == Some(kind) {
            let source = implicit::source_parameter(sema, with_exact_source(sema, function)?)?;
            if !source.is_some_and(is_mutable) {
                return Ok(true);
            }
            has_copy = true;
        }
    }
    Ok(!has_copy)
}
