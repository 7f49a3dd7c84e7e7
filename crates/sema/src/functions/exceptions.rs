//! What an expression may do: throw, \[except.spec\], or call something that is not trivial. A function with no
//! noexcept-specifier may still be non-throwing, if the language defines it or it is a destructor.
//!
//! ```cpp
//! struct A { ~A() noexcept(false); }; struct B { A a; ~B() {} };
//! static_assert(!noexcept(B()));  // destroying the temporary destroys `a`
//! ```

use usn_base::{Operator, sym};
use usn_model::{Answer, Category, Decl, DeclFlags, Expr, ExprKind, Name, Throwing, TypeKind, attempt};
use usn_syntax::ast;

use super::signature;
use crate::context::{ExprResult, Few, Sema, Site, Source, all, any};
use crate::{classes, decls, init, lambdas, special, types, value, variables};

/// Whether a test holds for an expression or one of its operands.
fn any_part<'a>(expr: &'a Expr<'a>, test: &impl Fn(&'a Expr<'a>) -> Answer<'a, bool>) -> Answer<'a, bool> {
    let mut result = test(expr);
    expr.for_each_operand(|operand| {
        if matches!(result, Ok(false)) {
            result = any_part(operand, test);
        }
    });
    result
}

/// The function that this node itself calls.
fn callee<'a>(expr: &Expr<'a>) -> Option<Decl<'a>> {
    match expr.kind {
        ExprKind::Call { function, .. } | ExprKind::Uses(function) => Some(function),
        ExprKind::Construct { constructor, .. } => Some(constructor),
        _ => None,
    }
}

pub(crate) fn is_nothrow<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let compute = || match (sema.info(function).source, decls::suffix(sema, function)?) {
        (Source::Inherited(base), _) if !is_nothrow(sema, base)? => Ok(false),
        (_, Some(suffix)) if !matches!(suffix.noexcept, ast::Noexcept::Absent) => {
            Ok(types::throwing(sema, suffix, signature::prototype(sema, function)?)? == Throwing::Never)
        }
        _ if special::is_defined_by_language(sema, function) || function.name == Name::Destructor => {
            let operations = attempt(special::subobject_operations(sema, function))?.unwrap_or_default();
            all(operations, |operation| Ok(!initialization_may_throw(sema, operation)?))
        }
        _ => Ok(signature::signature(sema, function)?.throwing == Throwing::Never
            || matches!(function.name, Name::Operator(Operator::Delete | Operator::DeleteArray))),
    };
    sema.instantiating_once(&sema.functions.nothrow, function, compute)
}

/// Whether an expression is potentially throwing, as the `noexcept` operator asks, \[expr.unary.noexcept\].
pub(crate) fn may_throw<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) -> Answer<'a, bool> {
    if initialization_may_throw(sema, expr)? {
        return Ok(true);
    }
    let creates_object = matches!(
        expr.kind,
        ExprKind::Call { .. } | ExprKind::IndirectCall { .. } | ExprKind::Construct { .. } | ExprKind::Aggregate { .. }
    );
    let Some(temporary) = expr.ty.class().filter(|_| creates_object && !expr.is_glvalue()) else {
        return Ok(false);
    };
    Ok(classes::is_complete(sema, temporary)? && !is_nothrow(sema, special::destructor(sema, temporary)?)?)
}

/// As [`may_throw`], without the destruction of the result.
fn initialization_may_throw<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) -> Answer<'a, bool> {
    let throws = match expr.kind {
        _ if let Some(function) = callee(expr) => !is_nothrow(sema, function)?,
        ExprKind::IndirectCall { pointer, .. } => match pointer.ty.kind {
            TypeKind::Pointer(pointee) | TypeKind::MemberPointer { pointee, .. } => {
                pointee.function().is_some_and(|it| it.throwing != Throwing::Never)
            }
            _ => true,
        },
        ExprKind::Default(decl) => {
            variables::initializer(sema, decl)?.map_or(Ok(false), |value| may_throw(sema, value))?
        }
        ExprKind::Lambda(closure) => any(lambdas::capture_initializers(sema, closure)?, |it| may_throw(sema, it))?,
        ExprKind::Runtime(keyword, operands) => {
            keyword == sym::THROW
                || keyword == sym::DYNAMIC_CAST && expr.is_glvalue()
                || keyword == sym::NEW
                    && !matches!(operands.first().map(|first| first.kind), Some(ExprKind::Call { .. }))
        }
        _ => false,
    };
    let mut operands = Few::new();
    expr.for_each_operand(|operand| operands.push(operand));
    let is_new = matches!(expr.kind, ExprKind::Runtime(sym::NEW, _));
    let test = if is_new { initialization_may_throw } else { may_throw };
    Ok(throws || any(operands, |operand| test(sema, operand))?)
}

/// Whether an expression calls only trivial functions, and uses no default member initializer or default argument.
pub(crate) fn is_trivial_expr<'a>(sema: &Sema<'a>, expr: &'a Expr<'a>) -> Answer<'a, bool> {
    let is_nontrivial = |part: &'a Expr<'a>| match part.kind {
        _ if let Some(function) = callee(part) => Ok(!special::is_trivial(sema, function)?),
        kind => Ok(matches!(kind, ExprKind::IndirectCall { .. } | ExprKind::Default(_))),
    };
    Ok(!any_part(expr, &is_nontrivial)?)
}

/// What initializes the exception object, \[except.throw\].
pub(crate) fn thrown<'a>(sema: &Sema<'a>, operand: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let ty = sema.store.decayed(operand.ty);
    if sema.is_probing.get() {
        let pointee = ty.pointee().filter(|pointee| !pointee.is_void());
        types::require_complete(sema, pointee.unwrap_or(ty), site.at)?;
    }
    let is_local = matches!(operand.kind, ExprKind::Variable(variable) if variable.has(DeclFlags::AUTOMATIC));
    let moved = (is_local && ty.is_class()).then(|| value::with_category(sema, operand, Category::Xvalue));
    init::by_copy(sema, ty, moved.unwrap_or(operand), site)
}
