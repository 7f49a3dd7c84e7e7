//! \[expr\] The dispatch from each kind of syntax to its rule.
//!
//! `check` gives an expression. `operand` may give an overload set or a braced list, which wait for a target type.
//!
//! ```cpp
//! void f(int); void f(long);
//! auto *p = static_cast<void (*)(int)>((f));  // the set passes through the parentheses to the cast
//! ```

use usn_base::{Code, Operator, sym};
use usn_model::{Answer, DeclKind, ExprKind};
use usn_syntax::ast;

use super::{
    allocation, call, cast, conditional, coroutine, fold, launch, literal, member, name, operator, sizeof, subscript,
    typeid,
};
use crate::context::{ExprResult, Few, Scope, Sema, Site};
use crate::templates::{self, PackPattern};
use crate::value::{self, Designator, List, Operand};
use crate::{body, builtins, constraints, functions, lambdas, overload, types};

/// The typed expression for some syntax.
pub(crate) fn check<'a>(sema: &Sema<'a>, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> ExprResult<'a> {
    resolved(sema, operand(sema, syntax, scope)?)
}

/// The operand of `decltype`, `sizeof`, `noexcept` or a requirement, \[expr.context\].
pub(crate) fn check_unevaluated<'a>(sema: &Sema<'a>, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> ExprResult<'a> {
    let outer = sema.unevaluated.replace(syntax.span);
    let typed = check(sema, syntax, scope);
    sema.unevaluated.set(outer);
    typed
}

/// The operand as an expression, where no type is wanted of it.
pub(crate) fn resolved<'a>(sema: &Sema<'a>, operand: Operand<'a>) -> ExprResult<'a> {
    match operand {
        Operand::Expr(expr) => Ok(expr),
        Operand::List(list) => sema.ill(list.at, "a braced list is no expression", ()),
        Operand::Overloads(overloads) => match overload::sole_function(sema, overloads)? {
            Some(function) => name::function_expr(sema, function, overloads),
            None => {
                let at = overloads.site.at;
                sema.reject(Code::Ambiguous, at, "`{}` is not one function", sema.tokens.at(at))
            }
        },
    }
}

/// Like `check`, but a braced list or a set of several functions stays as it is.
pub(crate) fn operand<'a>(sema: &Sema<'a>, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Operand<'a>> {
    match operand_or_set(sema, syntax, scope)? {
        Operand::Overloads(overloads)
            if let (&[only], None) = (overloads.functions, overloads.explicit)
                && only.kind == DeclKind::Function =>
        {
            name::function_expr(sema, functions::first_declaration(sema, only)?, overloads).map(Operand::Expr)
        }
        Operand::Expr(bound) if matches!(bound.kind, ExprKind::PointerToMember(..)) && bound.ty.is_function() => {
            let message = "a member function that is bound to its object can only be called";
            sema.ill(bound.at, message, ())
        }
        operand => Ok(operand),
    }
}

/// The operands of a list, with its packs expanded.
pub(crate) fn operands<'a>(
    sema: &Sema<'a>,
    list: &'a [&'a ast::Expr<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Few<Operand<'a>>> {
    let mut operands = Few::new();
    for &syntax in list {
        match syntax.kind {
            ast::ExprKind::Expansion(pattern) => {
                for scope in templates::element_scopes(sema, true, PackPattern::Expr(pattern), scope)? {
                    operands.push(operand(sema, pattern, scope)?);
                }
            }

            _ => operands.push(operand(sema, syntax, scope)?),
        }
    }
    Ok(operands)
}

pub(super) fn list<'a>(sema: &Sema<'a>, elements: &'a [&'a ast::Expr<'a>], site: Site<'a>) -> Answer<'a, Operand<'a>> {
    let is_designated =
        |it: &&ast::Expr| matches!(it.kind, ast::ExprKind::Designated(..) | ast::ExprKind::Indexed { .. });
    if !elements.iter().any(is_designated) {
        let elements = sema.slice(&operands(sema, elements, site.scope)?);
        return Ok(Operand::List(sema.alloc(List::new(elements, site.at))));
    }
    let (mut values, mut designators) = (Few::new(), Few::new());
    for &element in elements {
        let (path, value) = designation(sema, element, site.scope)?;
        values.extend(operands(sema, sema.slice(&[value]), site.scope)?);
        designators.resize(values.len(), path);
    }
    Ok(Operand::List(sema.alloc(List {
        elements: sema.slice(&values),
        designators: sema.slice(&designators),
        at: site.at,
    })))
}

/// The designators of an element of a list, and its value.
fn designation<'a>(
    sema: &Sema<'a>,
    mut element: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, (&'a [Designator], &'a ast::Expr<'a>)> {
    let (mut path, index) = (Few::new(), |syntax| value::integer_constant(sema, syntax, scope));
    loop {
        let (designator, value) = match element.kind {
            ast::ExprKind::Designated(name, value) => (Designator::Field(name), value),
            ast::ExprKind::Indexed { first, last, value } => (
                Designator::Elements(index(first)?, index(last.unwrap_or(first))?),
                value,
            ),
            _ => return Ok((sema.slice(&path), element)),
        };
        path.push(designator);
        element = value;
    }
}

/// \[C11\] The association of `_Generic` that the operand's type picks.
fn generic_selection<'a>(sema: &Sema<'a>, generic: &ast::Generic<'a>, site: Site<'a>) -> Answer<'a, &'a ast::Expr<'a>> {
    let ty = sema
        .store
        .decayed(check_unevaluated(sema, generic.controlling, site.scope)?.ty);
    for association in generic.associations {
        if let Some(written) = association.ty
            && types::of_syntax(sema, written, site.scope)? == ty
        {
            return Ok(association.value);
        }
    }
    match generic.associations.iter().find(|association| association.ty.is_none()) {
        Some(default) => Ok(default.value),
        None => sema.ill(site.at, "no association of `_Generic` takes `{}`", ty),
    }
}

/// Even one function stays a set, as a call needs.
#[usn_base::recursive]
pub(super) fn operand_or_set<'a>(
    sema: &Sema<'a>,
    syntax: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Operand<'a>> {
    use ast::ExprKind as K;
    let site = Site::new(scope, syntax.span.start);
    sema.step(site.at)?;
    let inner = |syntax| operand(sema, syntax, scope);
    let truth = |value: bool| value::boolean(sema, value, site.at);
    Ok(Operand::Expr(match syntax.kind {
        K::Parenthesized(inner) => return operand_or_set(sema, inner, scope),
        K::Name(name) => return name::check(sema, name, scope),
        K::Member { object, is_arrow, name } => return member::check(sema, object, is_arrow, name, scope),
        K::Braced(elements) => return list(sema, elements, site),
        K::Prefix(Operator::Amp, operand) => return name::address_of(sema, operand, site),
        K::Literal(token) => literal::check(sema, token, site)?,
        K::Strings => literal::string_literal(sema, syntax.span, scope)?,
        K::This => name::this(sema, site)?.map_or_else(|| sema.ill(site.at, "there is no `this` here", ()), Ok)?,
        K::Prefix(Operator::CoAwait, operand) => coroutine::co_await(sema, check(sema, operand, scope)?, site)?,
        K::Yield(operand) => coroutine::co_yield(sema, inner(operand)?, site)?,
        K::Generic(generic) => return operand_or_set(sema, generic_selection(sema, generic, site)?, scope),
        K::Prefix(operator, operand) => operator::unary(sema, operator, inner(operand)?, false, site)?,
        K::Postfix(operator, operand) => operator::unary(sema, operator, inner(operand)?, true, site)?,
        K::Binary(Operator::Index, object, list) if subscript::is_index_list(sema, list) => {
            subscript::check(sema, object, list, site)?
        }
        K::Binary(operator, left, right) => {
            let site = Site::new(scope, left.span.end);
            operator::binary(sema, operator, inner(left)?, inner(right)?, site)?
        }
        K::Conditional(operands) => conditional::check(sema, operands, site)?,
        K::Call { callee, arguments } => {
            let call = call::call_with(sema, callee, || operands(sema, arguments, scope), site)?;
            call::check_result(sema, call, syntax.span.end, site)?
        }
        K::Launch(launch) => launch::check(sema, launch, site)?,
        K::Construct(syntax) => {
            let operands = match syntax.is_braced {
                true => Few::from_slice(&[list(sema, syntax.arguments, site)?]),
                false => operands(sema, syntax.arguments, scope)?,
            };
            let ty = types::of_syntax(sema, syntax.ty, scope)?;
            cast::functional_cast(sema, ty, &operands, syntax.is_braced, site)?
        }
        K::Cast { kind, ty, operand } => {
            cast::check(sema, kind, types::of_syntax(sema, ty, scope)?, inner(operand)?, site)?
        }
        K::Fold(fold) => return fold::check(sema, fold, site),
        K::Sizeof(operand) => sizeof::check(sema, operand, false, site)?,
        K::Alignof(operand) => sizeof::check(sema, operand, true, site)?,
        K::SizeofPack(name, at) => {
            let length = templates::pack_elements(sema, name, at, scope)?.len();
            value::size(sema, length as i128, site.at)
        }
        K::Typeid(operand) => typeid::check(sema, operand, site)?,
        K::Noexcept(operand) => truth(!functions::may_throw(sema, check_unevaluated(sema, operand, scope)?)?),
        K::New(new) => allocation::new_expression(sema, new, site)?,
        K::Delete(delete) => allocation::delete_expression(sema, delete, site)?,
        K::Throw(operand) => {
            let thrown = operand.map(|operand| functions::thrown(sema, check(sema, operand, scope)?, site));
            value::runtime(sema, sym::THROW, thrown.transpose()?.as_slice(), sema.void(), site.at)
        }
        K::Lambda(lambda) => {
            let closure = lambdas::closure(sema, lambda, scope)?;
            let ty = types::class_type(sema, closure);
            value::typed(sema, ExprKind::Lambda(closure), ty, site.at)
        }
        K::Requires(requires) => truth(constraints::meets_requirements(sema, requires, scope)?),
        K::Builtin { name, arguments } => builtins::builtin_with_types(sema, name, arguments, site)?,
        K::Offsetof { ty, member } => {
            let (offset, _) = sizeof::offset_of(sema, types::of_syntax(sema, ty, scope)?, member, scope)?;
            value::size(sema, offset, site.at)
        }
        K::Statements(body) => body::statement_expression(sema, body, site)?,
        K::Designated(..) | K::Indexed { .. } | K::Expansion(_) => {
            return sema.gap(site.at, "this is not understood outside a list", ());
        }
    }))
}
