//! \[class.base.init\], \[class.dtor\] and others: the calls that a definition makes with no expression in the text.
//!
//! ```cpp
//! template <class T> struct Guard { ~Guard() { launch<T>(); } };
//! struct Owner { Guard<int> guard; ~Owner() {} };  // the empty destructor launches
//! ```

use usn_base::{Operator, Span};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Expr, ExprKind, MemberInit, Name, Quals, Type, attempt};

use crate::context::{Few, Scope, Sema, Site, Source};
use crate::{classes, expr, functions, init, lookup, special, types, value, variables};

/// What a special member does to its subobjects; for a constructor, also what its mem-initializers say.
pub(super) fn operations<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let is_implicit = function.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT);
    let is_defined = || Ok(is_implicit || functions::definition(sema, function)?.is_some());
    let has_operations = match function.name {
        _ if !function.is_method() || function.has(DeclFlags::DELETED) => false,
        Name::Constructor if is_defined()? => {
            let value =
                |&(MemberInit::Delegate(value) | MemberInit::Base(_, value) | MemberInit::Field(_, value)): &_| value;
            return Ok(init::member_initializers(sema, function)?.iter().map(value).collect());
        }
        Name::Destructor => is_defined()? && !function.class().is_some_and(|class| class.has(DeclFlags::UNION)),
        Name::Operator(Operator::Assign) => is_defined()? && function.has(DeclFlags::DEFAULTED),
        _ => false,
    };
    if !has_operations {
        return Ok(Few::new());
    }
    let operations = attempt(special::subobject_operations(sema, function))?;
    Ok(Few::from_slice(operations.unwrap_or_default()))
}

/// A virtual destructor also serves `delete`, \[class.dtor\].
pub(super) fn deallocation<'a>(sema: &Sema<'a>, destructor: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let is_defined = destructor.has(DeclFlags::DEFAULTED) || functions::definition(sema, destructor)?.is_some();
    match destructor.class() {
        Some(class) if is_defined && classes::is_virtual(sema, destructor)? => {
            let site = Site::new(special::member_scope(sema, class)?, destructor.at);
            expr::deallocation(sema, class, false, site)
        }
        _ => Ok(None),
    }
}

/// What a defaulted `==` or `<=>` does to the subobjects of class type, \[class.compare.default\].
pub(super) fn comparisons<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let mut comparisons = Few::new();
    if let Name::Operator(operator @ (Operator::Equal | Operator::Spaceship)) = function.name
        && function.has(DeclFlags::DEFAULTED)
        && let [other, ..] = functions::signature(sema, function)?.parameters
        && let Some(class) = other.without_reference().class()
    {
        let site = Site::new(sema.info(function).scope, function.at);
        let bases = classes::bases(sema, class)?.iter().map(|base| base.class);
        for part in bases.chain(classes::fields(sema, class)?.iter().copied()) {
            let ty = types::of_decl(sema, part)?.innermost_element();
            if ty.is_class() {
                let operand = value::opaque_lvalue(sema, sema.store.qualified(ty, Quals::CONST), site.at).into();
                comparisons.extend(attempt(expr::binary(sema, operator, operand, operand, site))?);
            }
        }
    }
    Ok(comparisons)
}

/// The calls of `get` that a declaration of structured bindings makes, \[dcl.struct.bind\].
pub(super) fn bound_values<'a>(sema: &Sema<'a>, declaration: Span, scope: Scope<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let mut values = Few::new();
    for &binding in lookup::local_decls(sema, declaration, scope)? {
        values.extend(bound_value(sema, binding)?);
    }
    Ok(values)
}

/// The call of `get` for one name of a structured binding, if it has one.
pub(super) fn bound_value<'a>(sema: &Sema<'a>, binding: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    if binding.kind == DeclKind::Binding
        && let ExprKind::Variable(reference) = variables::binding(sema, binding)?.0.kind
        && let Source::Hidden(value) = sema.info(reference).source
    {
        return Ok(Some(value));
    }
    Ok(None)
}

/// What initializes the variable of a range-based `for`, or that of a handler.
pub(super) fn initial_value<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let info = sema.info(variable);
    let site = Site::new(info.scope, variable.at);
    match info.source {
        Source::RangeElement(..) => variables::initializer(sema, variable),
        _ => caught_value(sema, types::of_decl(sema, variable)?, site),
    }
}

/// The copy that a handler makes of an exception, whether or not it names it, \[except.handle\].
pub(super) fn caught_value<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    if !ty.is_class() {
        return Ok(None);
    }
    init::by_copy(sema, ty, value::opaque_lvalue(sema, ty.bare(), site.at), site).map(Some)
}
