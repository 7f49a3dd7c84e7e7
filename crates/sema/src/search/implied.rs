//! The calls that a definition makes with no expression in the text.

use usn_base::{Operator, Span};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Expr, ExprKind, MemberInit, Name, Quals, Type, attempt};

use crate::context::{Few, Scope, Sema, Site, Source};
use crate::init::{self, Style};
use crate::value::{self, Operand};
use crate::{classes, expr, functions, lookup, special, types, variables};

/// What a special member does to its subobjects; for a constructor, also what its mem-initializers say.
pub(super) fn implied_operations<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let is_defined =
        || {
            Ok(function.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT)
                || functions::definition(sema, function)?.is_some())
        };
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
    let operations = if has_operations {
        attempt(special::subobject_operations(sema, function))?
    } else {
        None
    };
    Ok(Few::from_slice(operations.unwrap_or_default()))
}

/// A virtual destructor also serves `delete`, \[class.dtor\].
pub(super) fn implied_deallocation<'a>(sema: &Sema<'a>, destructor: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let is_defined = destructor.has(DeclFlags::DEFAULTED) || functions::definition(sema, destructor)?.is_some();
    match destructor.class() {
        Some(class) if is_defined && classes::is_virtual(sema, destructor)? => expr::deallocation(
            sema,
            class,
            false,
            Site::new(special::member_scope(sema, class)?, destructor.at),
        ),
        _ => Ok(None),
    }
}

/// What a defaulted `==` or `<=>` does to the subobjects of class type, \[class.compare.default\].
pub(super) fn implied_comparisons<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let mut comparisons = Few::new();
    if let Name::Operator(operator @ (Operator::Equal | Operator::Spaceship)) = function.name
        && function.has(DeclFlags::DEFAULTED)
        && let Some(class) = functions::signature(sema, function)?
            .parameters
            .first()
            .and_then(|other| other.without_reference().class())
    {
        let site = Site::new(sema.info(function).scope, function.at);
        for part in classes::bases(sema, class)?
            .iter()
            .map(|base| base.class)
            .chain(classes::fields(sema, class)?.iter().copied())
        {
            let ty = sema
                .store
                .qualified(types::of_decl(sema, part)?.innermost_element(), Quals::CONST);
            if ty.is_class() {
                let operand = Operand::Expr(value::opaque(sema, sema.store.lvalue_reference(ty), site.at));
                comparisons.extend(attempt(expr::binary(sema, operator, operand, operand, site))?);
            }
        }
    }
    Ok(comparisons)
}

/// The calls of `get` that a declaration of structured bindings makes, \[dcl.struct.bind\].
pub(super) fn bound_values<'a>(sema: &Sema<'a>, declaration: Span, scope: Scope<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let mut values = Few::new();
    for &binding in lookup::local_decls(sema, declaration, scope)?
        .iter()
        .filter(|decl| decl.kind == DeclKind::Binding)
    {
        if let ExprKind::Variable(reference) = variables::binding(sema, binding)?.0.kind
            && let Source::Hidden(value) = sema.info(reference).source
        {
            values.push(value);
        }
    }
    Ok(values)
}

/// What initializes the variable of a range-based `for`, or that of a handler.
pub(super) fn implied_value<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    let info = sema.info(variable);
    match info.source {
        Source::RangeElement(..) => variables::initializer(sema, variable),
        _ => caught_value(
            sema,
            types::of_decl(sema, variable)?,
            Site::new(info.scope, variable.at),
        ),
    }
}

/// The copy that a handler makes of an exception, whether or not it names it, \[except.handle\].
pub(super) fn caught_value<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
    if !ty.is_class() {
        return Ok(None);
    }
    let thrown = Operand::Expr(value::opaque(sema, sema.store.lvalue_reference(ty.bare()), site.at));
    init::initialize(sema, ty, thrown, Style::Copy, site).map(Some)
}
