//! Whether constraints are satisfied, \[temp.constr.constr\], and requires-expressions. Each atomic constraint is
//! substituted by itself, from left to right, and one that is ill-formed is false.
//!
//! ```cpp
//! template <class T> concept C = T::value || sizeof(T) > 1;
//! static_assert(C<int>);
//! ```

use usn_base::{Operator, Span};
use usn_model::{Answer, Arg, Args, Decl, DeclKind, Type, flattened};
use usn_syntax::ast;
use usn_syntax::index::Entry;

use crate::context::{Few, Scope, ScopeKind, Sema, Site, Source, all};
use crate::lookup::{self, LookupKind};
use crate::templates::{self, Template, Written};
use crate::{decls, expr, functions, parse, types, value};

/// A type-constraint's concept, and the arguments after the first.
type Constraint<'a> = (Decl<'a>, Args<'a>);

pub(crate) fn type_constraint<'a>(
    sema: &Sema<'a>,
    name: &'a ast::Name<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Constraint<'a>> {
    let Some(concept) = lookup::name(sema, name, scope, LookupKind::Any)?.decl_of(DeclKind::Concept) else {
        return lookup::undeclared(sema, name, None);
    };
    let arguments = name.arguments.unwrap_or_default();
    Ok((concept, templates::plain_arguments(sema, arguments, scope)?))
}

/// Whether a type satisfies a type-constraint: `concept<ty, rest...>`.
pub(crate) fn satisfies_type_constraint<'a>(
    sema: &Sema<'a>,
    concept: Decl<'a>,
    ty: Type<'a>,
    rest: Args<'a>,
    site: Site<'a>,
) -> Answer<'a, bool> {
    let args = std::iter::once(Arg::Type(ty)).chain(rest.iter().copied());
    concept_holds(sema, concept, &args.map(Written::Arg).collect::<Few<_>>(), site)
}

/// A concept's definition, and the scope that gives it these arguments.
pub(super) fn concept_definition<'a>(
    sema: &Sema<'a>,
    concept: Decl<'a>,
    written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, (&'a ast::Expr<'a>, Args<'a>, Scope<'a>)> {
    let template = templates::template(sema, concept)?;
    let read = |entry: &Entry| parse::declaration(sema, entry.declaration(), template.identity);
    let declaration = sema.entry(concept).map(read).transpose()?;
    let (Some(&ast::Declaration::Concept { definition, .. }), Some(args)) =
        (declaration, templates::all_arguments(sema, template, written, site)?)
    else {
        return sema.gap(site.at, "this use of `{}` is not understood", concept);
    };
    let definition = parse::expression(sema, definition, template.identity)?;
    Ok((definition, args, template.bind(sema, args)))
}

pub(crate) fn concept_holds<'a>(
    sema: &Sema<'a>,
    concept: Decl<'a>,
    written: &[Written<'a>],
    site: Site<'a>,
) -> Answer<'a, bool> {
    let (definition, args, scope) = concept_definition(sema, concept, written, site)?;
    sema.constraints.concepts.get_reentrant((concept, args), || {
        sema.substituting(concept, site.at, || holds(sema, definition, scope))
    })
}

/// Whether a constraint-expression is satisfied, \[temp.constr.op\] and \[temp.constr.atomic\].
#[usn_base::recursive]
fn holds<'a>(sema: &Sema<'a>, constraint: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    match constraint.kind {
        ast::ExprKind::Parenthesized(inner) => holds(sema, inner, scope),
        ast::ExprKind::Binary(Operator::And, left, right) => {
            Ok(holds(sema, left, scope)? && holds(sema, right, scope)?)
        }
        ast::ExprKind::Binary(Operator::Or, left, right) => Ok(holds(sema, left, scope)? || holds(sema, right, scope)?),
        _ => Ok(sema.probe(|| value::bool_constant(sema, constraint, scope))? == Some(true)),
    }
}

/// Whether arguments satisfy the type-constraints and the requires-clause of a template head, \[temp.constr.decl\].
pub(crate) fn is_satisfied<'a>(sema: &Sema<'a>, template: &Template<'a>, args: Args<'a>) -> Answer<'a, bool> {
    if template.requires.is_none() && template.formals.iter().all(|formal| formal.constraint().is_none()) {
        return Ok(true);
    }
    let scope = template.bind(sema, args);
    for (formal, arg) in template.formals.iter().zip(args) {
        let Some(name) = formal.constraint() else { continue };
        for ty in flattened(std::slice::from_ref(arg)).filter_map(Arg::ty) {
            let holds = sema.probe(|| {
                let (concept, rest) = type_constraint(sema, name, scope)?;
                satisfies_type_constraint(sema, concept, ty, rest, Site::new(scope, name.at))
            })?;
            if holds != Some(true) {
                return Ok(false);
            }
        }
    }
    template.requires.map_or(Ok(true), |span| {
        holds(sema, parse::expression(sema, span, scope)?, scope)
    })
}

pub(crate) fn trailing_requires<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<Span>> {
    Ok(match sema.info(function).source {
        Source::Lambda(lambda) => lambda.requires,
        Source::Entry(_) if sema.is_cxx20() && function.is_function() => {
            decls::declarator(sema, function)?.init.requires
        }
        _ => None,
    })
}

pub(crate) fn meets_trailing_requires<'a>(
    sema: &Sema<'a>,
    function: Decl<'a>,
    scope: impl FnOnce() -> Scope<'a>,
) -> Answer<'a, bool> {
    let Some(span) = trailing_requires(sema, function)? else {
        return Ok(true);
    };
    let (_, prototype) = functions::new_prototype(sema, function, scope())?;
    holds(sema, parse::expression(sema, span, prototype)?, prototype)
}

/// Whether a function that is no template meets its own trailing requires-clause.
pub(crate) fn is_eligible<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    meets_trailing_requires(sema, function, || sema.info(function).scope)
}

/// The scope of a requires-expression's parameters.
pub(crate) fn requirement_scope<'a>(
    sema: &Sema<'a>,
    parameters: &'a [ast::Parameter<'a>],
    scope: Scope<'a>,
) -> (&'a ast::FunctionSuffix<'a>, Scope<'a>) {
    let suffix = sema.alloc(ast::FunctionSuffix {
        parameters,
        ..Default::default()
    });
    let scope = sema.scope(scope, ScopeKind::Prototype { suffix, function: None });
    (suffix, scope)
}

/// The value of a requires-expression, \[expr.prim.req\].
pub(crate) fn meets_requirements<'a>(
    sema: &Sema<'a>,
    syntax: &ast::Requires<'a>,
    scope: Scope<'a>,
) -> Answer<'a, bool> {
    let (suffix, scope) = requirement_scope(sema, syntax.parameters, scope);
    let are_met = sema.probe(|| {
        types::parameter_types(sema, suffix, scope)?;
        all(syntax.requirements, |&requirement| is_met(sema, requirement, scope))
    })?;
    Ok(are_met == Some(true))
}

fn is_met<'a>(sema: &Sema<'a>, requirement: ast::Requirement<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    match requirement {
        ast::Requirement::Type(ty) => types::of_syntax(sema, ty, scope).map(|_| true),
        ast::Requirement::Nested(constraint) => holds(sema, constraint, scope),
        ast::Requirement::Expression(required) => {
            let typed = expr::check_unevaluated(sema, required.expression, scope)?;
            let constraint = required
                .constraint
                .map(|name| type_constraint(sema, name, scope))
                .transpose()?;
            if required.is_noexcept && functions::may_throw(sema, typed)? {
                return Ok(false);
            }
            let Some((concept, rest)) = constraint else {
                return Ok(true);
            };
            let ty = types::type_with_category(sema, typed);
            satisfies_type_constraint(sema, concept, ty, rest, Site::new(scope, typed.at))
        }
    }
}
