//! The *outline* of an expression: its type, where only its value depends on a template parameter, \[temp.dep.expr\]. A
//! call with such arguments is resolved where the template is defined, which shows in a mangled name.
//!
//! ```cpp
//! int f(int);
//! template <int N> auto g() -> decltype(f(N + 1));  // the argument is an `int` whatever `N` is
//! ```

use usn_base::{Operator, Pos};
use usn_model::{Answer, Decl, DeclKind, Expr, Type};
use usn_syntax::ast;

use super::names;
use crate::context::{Few, Scope, Sema, Site, Source};
use crate::lookup::{self, Found, LookupKind};
use crate::value::{self, List, Operand};
use crate::{builtins, deduction, expr, functions, types};

#[derive(Clone, Copy)]
pub(crate) enum Outline<'a> {
    /// With stand-ins for the values that are not known.
    Typed(Operand<'a>),
    TypeDependent,
    /// It may have a type, which is not worked out.
    Unknown,
}

#[usn_base::recursive]
pub(crate) fn outline<'a>(sema: &Sema<'a>, expr: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Outline<'a>> {
    use ast::ExprKind as K;
    let site = Site::new(scope, expr.span.start);
    match expr.kind {
        K::Parenthesized(inner) => outline(sema, inner, scope),
        K::Prefix(operator, operand) if operator != Operator::Amp => outline_with(sema, &[operand], scope, |parts| {
            expr::unary(sema, operator, parts[0], false, site).map(typed)
        }),
        K::Binary(operator, left, right) => outline_with(sema, &[left, right], scope, |parts| {
            expr::binary(sema, operator, parts[0], parts[1], site).map(typed)
        }),
        K::Expansion(_) | K::Designated(..) | K::Indexed { .. }
            if !names::is_dependent_text(sema, expr.span, scope)? =>
        {
            Ok(Outline::Unknown)
        }
        _ if !names::is_dependent_text(sema, expr.span, scope)? => expr::operand(sema, expr, scope).map(Outline::Typed),
        K::Name(name) => outline_name(sema, name, scope),
        K::Sizeof(_) | K::Alignof(_) | K::SizeofPack(..) | K::Offsetof { .. } => {
            Ok(outline_of(sema, sema.size_type(), site.at))
        }
        K::Noexcept(_) | K::Requires { .. } => Ok(outline_of(sema, sema.bool(), site.at)),
        K::Builtin { name, .. } if ["__is_", "__has_"].iter().any(|stem| sema.text(name).starts_with(stem)) => {
            Ok(outline_of(sema, sema.bool(), site.at))
        }
        K::Construct(syntax) if !names::is_dependent_text(sema, syntax.ty.span, scope)? => {
            let ty = types::of_syntax(sema, syntax.ty, scope)?;
            match outline_construction(sema, ty, syntax.arguments, syntax.is_braced, site)? {
                outline @ Outline::Typed(_) => Ok(outline),
                _ => Ok(outline_of(sema, ty, site.at)),
            }
        }
        K::Cast { ty, .. } | K::Construct(&ast::Construct { ty, .. }) => {
            Ok(outline_of(sema, types::of_syntax(sema, ty, scope)?, site.at))
        }
        K::Conditional(it) if let Some(then) = it.then => {
            outline_with(sema, &[it.condition, then, it.otherwise], scope, |parts| {
                Ok(match *parts {
                    [_, Operand::Expr(a), Operand::Expr(b)] if a.ty.bare() == b.ty.bare() => {
                        outline_of(sema, a.ty.bare(), site.at)
                    }
                    [_, a @ Operand::Expr(x), b @ Operand::Expr(y)] if x.ty.is_arithmetic() && y.ty.is_arithmetic() => {
                        typed(expr::binary(sema, Operator::Plus, a, b, site)?)
                    }
                    _ => Outline::Unknown,
                })
            })
        }
        K::Call { callee, arguments } => outline_with(sema, arguments, scope, |operands| {
            // The value of its first operand decides its type.
            if builtins::is_choose_expr(sema, callee) {
                return Ok(Outline::TypeDependent);
            }
            if names::is_dependent_text(sema, callee.span, scope)? {
                if let Some(result) = static_result(sema, callee, scope)? {
                    return Ok(outline_of(sema, result, site.at));
                }
                return outline_with(sema, &[callee], scope, |_| Ok(Outline::Unknown));
            }
            expr::call_with(sema, callee, || Ok(Few::from_slice(operands)), site).map(typed)
        }),
        K::Member { object, name, .. } if name.arguments.is_none() => {
            outline_with(sema, &[object], scope, |_| Ok(Outline::Unknown))
        }
        K::Braced(elements) => outline_with(sema, elements, scope, |_| Ok(Outline::Unknown)),
        _ => Ok(Outline::TypeDependent),
    }
}

/// Also works out the members of an outlined object, and the calls of those and of it, which no mangled name shows.
#[usn_base::recursive]
pub(crate) fn outline_through_members<'a>(
    sema: &Sema<'a>,
    expr: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Outline<'a>> {
    let plain = outline(sema, expr, scope)?;
    if !matches!(plain, Outline::Unknown) {
        return Ok(plain);
    }
    Ok(match expr::without_parentheses(expr).kind {
        ast::ExprKind::Member { object, is_arrow, name }
            if matches!(name.id, ast::Id::Identifier(_))
                && name.qualifier.is_none()
                && let Outline::Typed(Operand::Expr(object)) = outline_through_members(sema, object, scope)? =>
        {
            Outline::Typed(expr::member_of(sema, object, is_arrow, name, scope)?)
        }
        ast::ExprKind::Call { callee, arguments }
            if !matches!(callee.kind, ast::ExprKind::Name(_))
                && let Outline::Typed(callee) = outline_through_members(sema, callee, scope)? =>
        {
            let site = Site::new(scope, expr.span.start);
            let call = |operands: &[_]| expr::call_operand(sema, callee, operands, site).map(typed);
            outline_with(sema, arguments, scope, call)?
        }
        _ => Outline::Unknown,
    })
}

/// An object of a type that depends on nothing, made from these arguments.
pub(crate) fn outline_construction<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    arguments: &[&'a ast::Expr<'a>],
    is_braced: bool,
    site: Site<'a>,
) -> Answer<'a, Outline<'a>> {
    let (arguments, is_braced) = match *arguments {
        [only] if !is_braced && let ast::ExprKind::Braced(elements) = only.kind => (elements, true),
        _ => (arguments, is_braced),
    };
    outline_with(sema, arguments, site.scope, |operands| {
        let list = [Operand::List(sema.alloc(List::new(sema.slice(operands), site.at)))];
        expr::functional_cast(sema, ty, if is_braced { &list } else { operands }, is_braced, site).map(typed)
    })
}

/// Outlines the parts, and if all have types, the whole.
fn outline_with<'a>(
    sema: &Sema<'a>,
    parts: &[&'a ast::Expr<'a>],
    scope: Scope<'a>,
    whole: impl FnOnce(&[Operand<'a>]) -> Answer<'a, Outline<'a>>,
) -> Answer<'a, Outline<'a>> {
    let mut operands = Few::new();
    for part in parts {
        match outline(sema, part, scope)? {
            Outline::Typed(operand) => operands.push(operand),
            Outline::TypeDependent => return Ok(Outline::TypeDependent),
            Outline::Unknown => {}
        }
    }
    if operands.len() < parts.len() {
        return Ok(Outline::Unknown);
    }
    whole(&operands)
}

fn outline_of<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Outline<'a> {
    if ty.is_dependent || deduction::placeholder(ty).is_some() {
        Outline::TypeDependent
    } else {
        typed(value::opaque(sema, ty, at))
    }
}

fn outline_name<'a>(sema: &Sema<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Outline<'a>> {
    if names::has_dependent_qualifier(sema, name, scope)? {
        return Ok(Outline::TypeDependent);
    }
    Ok(match lookup::name(sema, name, scope, LookupKind::Any)? {
        Found::Argument(formal, _) if let Some(ast::TemplateParameterKind::Value(declared)) = formal.kind() => {
            outline_of(sema, types::of_syntax(sema, declared, scope)?, name.at)
        }
        Found::Decl(variable) if has_stated_type(sema, variable)? => {
            let ty = types::of_decl(sema, variable)?.without_reference();
            outline_of(sema, sema.store.lvalue_reference(ty), name.at)
        }
        Found::Decl(concept) if concept.kind == DeclKind::Concept => outline_of(sema, sema.bool(), name.at),
        _ => Outline::TypeDependent,
    })
}

/// The result of the one static member function of the current instantiation that a callee names.
fn static_result<'a>(sema: &Sema<'a>, callee: &ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Option<Type<'a>>> {
    let ast::ExprKind::Name(
        name @ ast::Name {
            qualifier: None,
            arguments: None,
            ..
        },
    ) = callee.kind
    else {
        return Ok(None);
    };
    let &[function] = lookup::name(sema, name, scope, LookupKind::Any)?.functions() else {
        return Ok(None);
    };
    if function.kind != DeclKind::Function || function.class().is_none() || function.takes_object() {
        return Ok(None);
    }
    let signature = functions::signature(sema, function)?;
    Ok(Some(signature.result).filter(|_| !signature.parameters.iter().any(|it| it.is_dependent)))
}

/// A local whose type is spelled out, though its value may depend on a parameter.
fn has_stated_type<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    let info = sema.info(variable);
    let (DeclKind::Variable, Source::Local(declared)) = (variable.kind, info.source) else {
        return Ok(false);
    };
    let ty = types::of_declared(sema, declared, info.scope)?;
    Ok(!ty.is_dependent && !ty.is_array() && deduction::placeholder(ty).is_none())
}

fn typed<'a>(expr: &'a Expr<'a>) -> Outline<'a> {
    Outline::Typed(Operand::Expr(expr))
}
