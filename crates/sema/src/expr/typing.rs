//! Expressions, \[expr\]: from syntax to a typed tree with every conversion and call spelled out.

use usn_base::{Code, Operator, Pos, sym};
use usn_model::{Answer, Builtin, DeclKind, Expr, ExprKind, Exprs};
use usn_syntax::ast;
use usn_syntax::ast::visit::Visitor as _;
use usn_syntax::index::Key;

use super::fold::{self};
use super::{
    allocation, call, cast, conditional, coroutine, identity, literal, measure, member, name, operator, subscript,
};
use crate::context::{Few, Scope, Sema, Site};
use crate::lookup::{self, LookupKind};
use crate::value::{self, List, Operand, Overloads};
use crate::{body, builtins, constraints, functions, lambdas, overload, templates, types};

pub(crate) fn check<'a>(sema: &Sema<'a>, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
    resolved(sema, operand(sema, syntax, scope)?)
}

/// The operand of `decltype`, `sizeof`, `noexcept` or a requirement, \[expr.context\].
pub(crate) fn check_unevaluated<'a>(
    sema: &Sema<'a>,
    syntax: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let outer = sema.unevaluated.replace(syntax.span);
    let typed = check(sema, syntax, scope);
    sema.unevaluated.set(outer);
    typed
}

/// The operand as an expression, where no type is wanted of it.
pub(crate) fn resolved<'a>(sema: &Sema<'a>, operand: Operand<'a>) -> Answer<'a, &'a Expr<'a>> {
    match operand {
        Operand::Expr(expr) => Ok(expr),
        Operand::List(list) => sema.ill(list.at, "a braced list is no expression", ()),
        Operand::Overloads(overloads) => match overload::sole_function(sema, overloads)? {
            Some(function) => name::function_expr(sema, function, overloads),
            None => sema.reject(
                Code::Ambiguous,
                overloads.site.at,
                "`{}` is not one function",
                sema.tokens.at(overloads.site.at),
            ),
        },
    }
}

pub(crate) fn operand<'a>(sema: &Sema<'a>, syntax: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Operand<'a>> {
    match operand_or_set(sema, syntax, scope)? {
        Operand::Overloads(
            overloads @ &Overloads {
                functions: &[only],
                explicit: None,
                ..
            },
        ) if only.kind == DeclKind::Function => {
            name::function_expr(sema, functions::first_declaration(sema, only)?, overloads).map(Operand::Expr)
        }
        Operand::Expr(&Expr {
            kind: ExprKind::PointedField(..),
            ty,
            at,
            ..
        }) if ty.is_function() => sema.ill(
            at,
            "a member function that is bound to its object can only be called",
            (),
        ),
        operand => Ok(operand),
    }
}

/// With packs expanded.
pub(crate) fn operands<'a>(
    sema: &Sema<'a>,
    list: &'a [&'a ast::Expr<'a>],
    scope: Scope<'a>,
) -> Answer<'a, Few<Operand<'a>>> {
    let mut operands = Few::new();
    for &syntax in list {
        match syntax.kind {
            ast::ExprKind::Expansion(pattern) => {
                for scope in templates::element_scopes(sema, true, |packs| packs.expr(pattern), pattern.span, scope)? {
                    operands.push(operand(sema, pattern, scope)?);
                }
            }
            ast::ExprKind::Designated(_, value) => operands.push(operand(sema, value, scope)?),
            _ => operands.push(operand(sema, syntax, scope)?),
        }
    }
    Ok(operands)
}

pub(super) fn list<'a>(sema: &Sema<'a>, elements: &'a [&'a ast::Expr<'a>], site: Site<'a>) -> Answer<'a, Operand<'a>> {
    let designator = |element: &&ast::Expr| {
        if let ast::ExprKind::Designated(name, _) = element.kind {
            Some(name)
        } else {
            None
        }
    };
    let designators = match elements.iter().any(|element| designator(element).is_some()) {
        true => &*sema.arena.alloc_slice_fill_iter(elements.iter().map(designator)),
        false => &[],
    };
    Ok(Operand::List(sema.alloc(List {
        elements: sema.slice(&operands(sema, elements, site.scope)?),
        designators,
        at: site.at,
    })))
}

/// \[C11\] The association of `_Generic` that the operand's type picks.
fn generic_selection<'a>(
    sema: &Sema<'a>,
    controlling: &'a ast::Expr<'a>,
    associations: &'a [ast::Association<'a>],
    site: Site<'a>,
) -> Answer<'a, &'a ast::Expr<'a>> {
    let ty = sema.store.decayed(check_unevaluated(sema, controlling, site.scope)?.ty);
    for association in associations {
        if association
            .ty
            .map(|written| types::of_syntax(sema, written, site.scope))
            .transpose()?
            == Some(ty)
        {
            return Ok(association.value);
        }
    }
    match associations.iter().find(|association| association.ty.is_none()) {
        Some(default) => Ok(default.value),
        None => sema.ill(site.at, "no association of `_Generic` takes `{}`", ty),
    }
}

/// \[CUDA\] The arguments between `<<<` and `>>>`, converted for the function that the runtime takes them by.
fn launch_configuration<'a>(
    sema: &Sema<'a>,
    configuration: &'a [&'a ast::Expr<'a>],
    site: Site<'a>,
) -> Answer<'a, Exprs<'a>> {
    let operands = operands(sema, configuration, site.scope)?;
    let names = [
        "__cudaPushCallConfiguration",
        "__hipPushCallConfiguration",
        "cudaConfigureCall",
        "hipConfigureCall",
    ];
    for key in names
        .iter()
        .filter_map(|name| sema.tokens.symbols.find(name.as_bytes()))
        .map(Key::Identifier)
    {
        if let [function, ..] =
            *lookup::in_namespace(sema, sema.global.owner, key, Pos::MAX, LookupKind::Any)?.functions()
        {
            return Ok(sema.slice(&call::converted_arguments(
                sema,
                functions::signature(sema, function)?,
                &operands,
                site,
            )?));
        }
    }
    let values = operands
        .iter()
        .filter(|operand| !matches!(operand, Operand::List(_)))
        .map(|&operand| resolved(sema, operand));
    Ok(sema.slice(&values.collect::<Answer<Few<_>>>()?))
}

/// Even one function stays a set, as a call needs.
pub(super) fn operand_or_set<'a>(
    sema: &Sema<'a>,
    syntax: &'a ast::Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Operand<'a>> {
    use ast::ExprKind as K;
    let site = Site::new(scope, syntax.span.start);
    sema.step(site.at)?;
    let truth = |value: bool| value::boolean(sema, value, site.at);
    Ok(Operand::Expr(match syntax.kind {
        K::Parenthesized(inner) => return operand_or_set(sema, inner, scope),
        K::Name(name) => return name::named(sema, name, scope),
        K::Member { object, is_arrow, name } => return member::member(sema, object, is_arrow, name, scope),
        K::Braced(elements) => return list(sema, elements, site),
        K::Prefix(Operator::Amp, operand) => return name::address_of(sema, operand, site),
        K::Literal(token) => literal::literal(sema, token, site)?,
        K::Strings => literal::string_literal(sema, syntax.span, scope)?,
        K::This => name::this(sema, site)?.map_or_else(|| sema.ill(site.at, "there is no `this` here", ()), Ok)?,
        K::Prefix(Operator::CoAwait, operand) => coroutine::co_await(sema, check(sema, operand, scope)?, site)?,
        K::Yield(operand) => coroutine::co_yield(sema, self::operand(sema, operand, scope)?, site)?,
        K::Generic {
            controlling,
            associations,
        } => {
            return operand_or_set(sema, generic_selection(sema, controlling, associations, site)?, scope);
        }
        K::Prefix(operator, operand) => {
            operator::unary(sema, operator, self::operand(sema, operand, scope)?, false, site)?
        }
        K::Postfix(operator, operand) => {
            operator::unary(sema, operator, self::operand(sema, operand, scope)?, true, site)?
        }
        K::Binary(Operator::Index, object, list) if subscript::is_index_list(sema, list) => {
            subscript::indexed(sema, object, list, site)?
        }
        K::Binary(operator, left, right) => operator::binary(
            sema,
            operator,
            operand(sema, left, scope)?,
            operand(sema, right, scope)?,
            Site::new(scope, left.span.end),
        )?,
        K::Conditional {
            condition,
            then,
            otherwise,
        } => conditional::conditional(sema, condition, then, otherwise, site)?,
        K::Call { callee, arguments } => {
            call::check_result(sema, call::call(sema, callee, arguments, site)?, syntax.span.end, site)?
        }
        K::Launch {
            callee,
            configuration,
            arguments,
        } => {
            let kind = ExprKind::Launch {
                configuration: launch_configuration(sema, configuration, site)?,
                call: call::call(sema, callee, arguments, site)?,
            };
            value::typed(sema, kind, sema.builtin(Builtin::Void), site.at)
        }
        K::Construct {
            ty,
            arguments,
            is_braced,
        } => {
            let operands = if is_braced {
                Few::from_slice(&[list(sema, arguments, site)?])
            } else {
                operands(sema, arguments, scope)?
            };
            cast::functional_cast(sema, types::of_syntax(sema, ty, scope)?, &operands, is_braced, site)?
        }
        K::Cast { kind, ty, operand } => cast::cast(
            sema,
            kind,
            types::of_syntax(sema, ty, scope)?,
            self::operand(sema, operand, scope)?,
            site,
        )?,
        K::Fold { operator, left, right } => return fold::fold(sema, operator, left, right, site),
        K::Sizeof(operand) => measure::measure(sema, operand, false, site)?,
        K::Alignof(operand) => measure::measure(sema, operand, true, site)?,
        K::SizeofPack(name, at) => value::integer(
            sema,
            sema.size_type(),
            templates::pack_elements(sema, name, at, scope)?.len() as i128,
            site.at,
        ),
        K::Typeid(operand) => identity::type_identity(sema, operand, site)?,
        K::Noexcept(operand) => truth(!functions::may_throw(sema, check_unevaluated(sema, operand, scope)?)?),
        K::New(new) => allocation::new_expression(sema, new, site)?,
        K::Delete {
            operand,
            is_array,
            is_global,
        } => allocation::delete_expression(sema, check(sema, operand, scope)?, is_array, is_global, site)?,
        K::Throw(operand) => {
            let thrown = operand
                .map(|operand| functions::thrown(sema, check(sema, operand, scope)?, site))
                .transpose()?;
            value::runtime(
                sema,
                sym::THROW,
                thrown.as_slice(),
                sema.builtin(Builtin::Void),
                site.at,
            )
        }
        K::Lambda(lambda) => {
            let closure = lambdas::closure(sema, lambda, scope)?;
            value::typed(
                sema,
                ExprKind::Lambda(closure),
                types::class_type(sema, closure),
                site.at,
            )
        }
        K::Requires {
            parameters,
            requirements,
        } => truth(constraints::meets_requirements(sema, parameters, requirements, scope)?),
        K::Builtin { name, arguments } => builtins::builtin_with_types(sema, name, arguments, site)?,
        K::Offsetof { ty, member } => value::integer(
            sema,
            sema.size_type(),
            measure::offset_of(sema, types::of_syntax(sema, ty, scope)?, member, scope)?.0,
            site.at,
        ),
        K::Statements(body) => body::statement_expression(sema, body, site)?,
        K::Designated(..) | K::Expansion(_) => {
            return sema.gap(site.at, "this is not understood outside a list", ());
        }
    }))
}
