//! Which of two declarations is more constrained, \[temp.constr.order\].

use std::cmp::Ordering;

use usn_base::{Operator, Span};
use usn_model::{Answer, Args, Decl, DeclKind, ParameterKind, attempt, flattened};
use usn_syntax::ast;

use super::satisfaction;
use crate::context::{Few, Scope, ScopeKind, Sema, Site, all, enclosing};
use crate::lookup::{self, Found, LookupKind};
use crate::templates::{self, Template, Written, pattern_of};
use crate::{deduction, dependence, functions, parse};

/// A constraint in normal form, \[temp.constr.normal\].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Normal<'a> {
    /// An expression, with the arguments of the parameters that it names.
    Atom(Span, Args<'a>),
    Both(&'a Normal<'a>, &'a Normal<'a>),
    Either(&'a Normal<'a>, &'a Normal<'a>),
}

fn head_constraints<'a>(sema: &Sema<'a>, template: &Template<'a>) -> Answer<'a, Few<Normal<'a>>> {
    let (scope, mut all) = (template.identity, Few::new());
    for (formal, arg) in template.formals.iter().zip(template.args) {
        let Some(name) = formal.constraint() else { continue };
        let (concept, rest) = satisfaction::type_constraint(sema, name, scope)?;
        let first = flattened(std::slice::from_ref(arg)).map(pattern_of);
        let written: Few<_> = first.chain(rest.iter().copied()).map(Written::Arg).collect();
        let (definition, _, scope) =
            satisfaction::concept_definition(sema, concept, &written, Site { scope, at: name.at })?;
        all.push(normal_form(sema, definition, scope)?);
    }
    if let Some(span) = template.requires {
        all.push(normal_form(sema, parse::expression(sema, span, scope)?, scope)?);
    }
    Ok(all)
}

/// The associated constraints of a function or a function template, which must all hold.
pub(crate) fn constraints_of<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<Normal<'a>>> {
    if !sema.is_cxx20() {
        return Ok(Few::new());
    }
    let mut all = if function.kind == DeclKind::FunctionTemplate {
        head_constraints(sema, templates::template(sema, function)?)?
    } else {
        Few::new()
    };
    if let Some(span) = satisfaction::trailing_requires(sema, function)? {
        let prototype = functions::prototype(sema, function)?;
        all.push(normal_form(sema, parse::expression(sema, span, prototype)?, prototype)?);
    }
    Ok(all)
}

/// Whether two function templates have equivalent template and function parameters, but for their constraints.
pub(crate) fn have_like_parameters<'a>(sema: &Sema<'a>, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, bool> {
    let unconstrained = |template: Decl<'a>| {
        let parameters = templates::template_parameters(sema, templates::template(sema, template)?)?
            .iter()
            .map(|parameter| match parameter.kind {
                ParameterKind::Type(_) => (ParameterKind::Type(None), parameter.is_pack),
                ParameterKind::Value(ty) if deduction::placeholder(ty).is_some() => {
                    (ParameterKind::Value(sema.store.auto()), parameter.is_pack)
                }
                kind => (kind, parameter.is_pack),
            });
        Ok(parameters.collect::<Few<_>>())
    };
    let is_one_depth = templates::template(sema, first)?.outer.depth == templates::template(sema, second)?.outer.depth;
    Ok(!is_one_depth
        || first.is_method() != second.is_method()
        || unconstrained(first)? == unconstrained(second)?
            && functions::signature(sema, first)?.parameters == functions::signature(sema, second)?.parameters)
}

fn normal_form<'a>(sema: &Sema<'a>, constraint: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Normal<'a>> {
    let operand = |operand| normal_form(sema, operand, scope).map(|normal| sema.alloc(normal));
    match constraint.kind {
        ast::ExprKind::Parenthesized(inner) => return normal_form(sema, inner, scope),
        ast::ExprKind::Binary(Operator::And, left, right) => {
            return Ok(Normal::Both(operand(left)?, operand(right)?));
        }
        ast::ExprKind::Binary(Operator::Or, left, right) => {
            return Ok(Normal::Either(operand(left)?, operand(right)?));
        }
        ast::ExprKind::Name(
            name @ ast::Name {
                arguments: Some(arguments),
                ..
            },
        ) => {
            if let Some(Found::Decl(concept)) = attempt(lookup::name(sema, name, scope, LookupKind::Any))?
                && concept.kind == DeclKind::Concept
                && let Some(written) = sema.probe(|| templates::written_arguments(sema, arguments, scope))?
                && !written
                    .iter()
                    .any(|argument| matches!(argument, Written::Arg(arg) if arg.is_expansion()))
            {
                let (definition, _, scope) =
                    satisfaction::concept_definition(sema, concept, &written, Site { scope, at: name.at })?;
                return normal_form(sema, definition, scope);
            }
        }
        _ => {}
    }
    let text = sema.tokens.slice(constraint.span);
    let bindings = enclosing(scope).filter_map(|scope| {
        if let ScopeKind::Template { formals, args } = scope.kind {
            Some(formals.iter().zip(args))
        } else {
            None
        }
    });
    let mapping: Few<_> = bindings
        .flatten()
        .filter(|(formal, _)| formal.name.is_some_and(|name| text.contains(&name)))
        .map(|(_, &arg)| arg)
        .collect();
    Ok(Normal::Atom(constraint.span, sema.slice(&mapping)))
}

/// Two declarations of one partial specialization repeat its constraints, and are `Equal`.
pub(crate) fn order_heads<'a>(
    sema: &Sema<'a>,
    first: &Template<'a>,
    second: &Template<'a>,
) -> Answer<'a, Option<Ordering>> {
    let clause = |head: &Template<'a>| {
        head.requires
            .map(|span| dependence::symbolic(sema, parse::expression(sema, span, head.identity)?, head.identity))
            .transpose()
    };
    match order_by_constraints(sema, &head_constraints(sema, first)?, &head_constraints(sema, second)?)? {
        None if first.requires.is_some() && clause(first)? == clause(second)? => Ok(Some(Ordering::Equal)),
        order => Ok(order),
    }
}

/// `Greater` if the first is more constrained, \[temp.constr.order\].
pub(crate) fn order_by_constraints<'a>(
    sema: &Sema<'a>,
    first: &[Normal<'a>],
    second: &[Normal<'a>],
) -> Answer<'a, Option<Ordering>> {
    let subsumes = |given: &[Normal<'a>], wanted: &[Normal<'a>]| {
        all(wanted, |&wanted| implies(sema, given.to_vec(), Vec::new(), wanted))
    };
    Ok(match (subsumes(first, second)?, subsumes(second, first)?) {
        (true, true) => Some(Ordering::Equal),
        (true, false) => Some(Ordering::Greater),
        (false, true) => Some(Ordering::Less),
        (false, false) => None,
    })
}

/// Whether `wanted` holds in every case that the given constraints allow. Cases are split only while it is open.
fn implies<'a>(
    sema: &Sema<'a>,
    mut given: Vec<Normal<'a>>,
    mut atoms: Vec<Normal<'a>>,
    wanted: Normal<'a>,
) -> Answer<'a, bool> {
    sema.step(sema.position())?;
    let mut choices = Vec::new();
    while let Some(next) = given.pop() {
        match next {
            Normal::Both(left, right) => given.extend([*left, *right]),
            Normal::Either(..) => choices.push(next),
            Normal::Atom(..) => atoms.push(next),
        }
    }
    if follows(&[&atoms[..], &choices].concat(), wanted) {
        return Ok(true);
    }
    let Some(Normal::Either(left, right)) = choices.pop() else {
        return Ok(false);
    };
    all([left, right], |&case| {
        implies(sema, [&choices[..], &[case]].concat(), atoms.clone(), wanted)
    })
}

fn follows<'a>(atoms: &[Normal<'a>], wanted: Normal<'a>) -> bool {
    atoms.contains(&wanted)
        || match wanted {
            Normal::Atom(..) => false,
            Normal::Both(left, right) => follows(atoms, *left) && follows(atoms, *right),
            Normal::Either(left, right) => follows(atoms, *left) || follows(atoms, *right),
        }
}
