//! \[over.over\] The function that an overload set stands for where it is not called. The target type picks it.
//!
//! ```cpp
//! template <class T> void f(T); template <class T> void f(T *);
//! void (*p)(int *) = f;  // both have this type, and the more specialized one wins
//! ```

use std::cmp::Ordering;

use usn_model::{Answer, Decl, DeclFlags, DeclKind, Expr, FunctionType, Type, TypeKind};

use crate::context::{Few, Sema, all};
use crate::value::Overloads;
use crate::{constraints, cuda, deduction, expr, functions};

/// The function, or its address, that initializes this type.
pub(crate) fn select_overload<'a>(
    sema: &Sema<'a>,
    overloads: &'a Overloads<'a>,
    target: Type<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let wanted = match target.without_reference().kind {
        TypeKind::Pointer(pointee) | TypeKind::MemberPointer { pointee, .. } => pointee.function(),
        TypeKind::Function(function) => Some(function),
        _ => None,
    };
    let function = match wanted {
        Some(wanted) => function_of_type(sema, overloads, wanted, target.without_reference().is_member_pointer())?,
        None => sole_function(sema, overloads)?,
    };
    function
        .map(|function| expr::function_expr(sema, function, overloads))
        .transpose()
}

fn function_of_type<'a>(
    sema: &Sema<'a>,
    overloads: &'a Overloads<'a>,
    wanted: &FunctionType<'a>,
    is_method: bool,
) -> Answer<'a, Option<Decl<'a>>> {
    let mut matches = Few::new();
    for function in overload_members(sema, overloads, Some(wanted))? {
        let own = functions::signature(sema, function)?;
        if function.is_method() == is_method
            && own.has_parameters_of(wanted)
            && functions::result_type(sema, function)? == wanted.result
        {
            matches.push(function);
        }
    }
    most_specialized_function(sema, &cuda::preferred(sema, &matches, overloads.site.scope)?)
}

/// The one function that the set stands for when no type is wanted of it.
pub(crate) fn sole_function<'a>(sema: &Sema<'a>, overloads: &'a Overloads<'a>) -> Answer<'a, Option<Decl<'a>>> {
    let is_template = |function: &Decl<'a>| function.kind == DeclKind::FunctionTemplate;
    if overloads.explicit.is_none() && overloads.functions.iter().any(is_template) {
        return Ok(None);
    }
    let members = overload_members(sema, overloads, None)?;
    Ok(match cuda::preferred(sema, &members, overloads.site.scope)?[..] {
        [only] => Some(only),
        ref all @ [first, ..] if all.iter().all(|function| function.has(DeclFlags::C_LINKAGE)) => Some(first),
        _ => None,
    })
}

/// Each function once, with templates deduced.
fn overload_members<'a>(
    sema: &Sema<'a>,
    overloads: &'a Overloads<'a>,
    wanted: Option<&FunctionType<'a>>,
) -> Answer<'a, Few<Decl<'a>>> {
    let mut members = Few::new();
    for &declared in overloads.functions {
        let function = match declared.kind {
            DeclKind::FunctionTemplate => {
                deduction::from_type(sema, declared, overloads.explicit, wanted, overloads.site)?
            }
            _ if overloads.explicit.is_some() => None,
            _ => constraints::is_eligible(sema, declared)?.then_some(declared),
        };
        let Some(function) = function else { continue };
        let function = functions::first_declaration(sema, function)?;
        if !members.contains(&function) {
            members.push(function);
        }
    }
    Ok(members)
}

/// The one among functions of one type that beats all others: as no template, by partial ordering or by constraints.
pub(crate) fn most_specialized_function<'a>(sema: &Sema<'a>, matches: &[Decl<'a>]) -> Answer<'a, Option<Decl<'a>>> {
    let beats = |own: Decl<'a>, other: Decl<'a>| match (own.template(), other.template()) {
        _ if functions::first_declaration(sema, own)? == functions::first_declaration(sema, other)? => Ok(true),
        (Some(own), Some(other)) => Ok(deduction::order_by_whole_type(sema, own, other)? == Some(Ordering::Greater)),
        (None, None) if own.has(DeclFlags::C_LINKAGE) => Ok(true),
        (None, None) => Ok(constraints::order_functions(sema, own, other)? == Some(Ordering::Greater)),
        (own, _) => Ok(own.is_none()),
    };
    for &own in matches {
        if all(matches, |&other| beats(own, other))? {
            return functions::first_declaration(sema, own).map(Some);
        }
    }
    Ok(None)
}
