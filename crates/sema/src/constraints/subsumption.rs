//! Which of two declarations is more constrained, \[temp.constr.order\]. Two atomic constraints are the same only if
//! they come from the same place in the source, so only concepts can subsume.
//!
//! ```cpp
//! template <class T> concept A = sizeof(T) > 1; template <class T> concept B = A<T> && sizeof(T) < 8;
//! template <A T> void f(T); template <B T> int f(T); int n = f(0);  // `B` subsumes `A`
//! ```

use std::cmp::Ordering;

use usn_base::{Operator, Span};
use usn_model::{Answer, Args, Decl, DeclKind, ParameterKind, attempt, flattened};
use usn_syntax::ast;

use super::{clauses, satisfaction};
use crate::context::{Few, Scope, Sema, Site, all, enclosing_heads, partial_order};
use crate::lookup::{self, Found, LookupKind};
use crate::templates::{self, Formal, Template, Written, pattern_of};
use crate::{deduction, functions, parse};

/// A constraint in normal form, \[temp.constr.normal\].
#[derive(Clone, Copy, PartialEq)]
enum NormalForm<'a> {
    /// An expression, with the arguments of the parameters that it names.
    Atomic(Span, Args<'a>),
    Conjunction(&'a NormalForm<'a>, &'a NormalForm<'a>),
    Disjunction(&'a NormalForm<'a>, &'a NormalForm<'a>),
}

fn head_constraints<'a>(sema: &Sema<'a>, template: &Template<'a>) -> Answer<'a, Few<NormalForm<'a>>> {
    let (scope, mut all) = (template.identity, Few::new());
    for (formal, arg) in template.formals.iter().zip(template.args) {
        let Some(name) = formal.constraint() else { continue };
        let (concept, rest) = satisfaction::type_constraint(sema, name, scope)?;
        let first = flattened(std::slice::from_ref(arg)).map(pattern_of);
        let written: Few<_> = first.chain(rest.iter().copied()).map(Written::Arg).collect();
        let (definition, _, scope) =
            satisfaction::concept_definition(sema, concept, &written, Site::new(scope, name.at))?;
        all.push(normal_form(sema, definition, scope)?);
    }
    if let Some(span) = template.requires {
        all.push(normal_form(sema, parse::expression(sema, span, scope)?, scope)?);
    }
    Ok(all)
}

/// The associated constraints of a function or a function template, which must all hold.
fn constraints_of<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Few<NormalForm<'a>>> {
    if !sema.is_cxx20() {
        return Ok(Few::new());
    }
    let mut all = match function.kind {
        DeclKind::FunctionTemplate => head_constraints(sema, templates::template(sema, function)?)?,
        _ => Few::new(),
    };
    if let Some(span) = satisfaction::trailing_requires(sema, function)? {
        let prototype = functions::prototype(sema, function)?;
        all.push(normal_form(sema, parse::expression(sema, span, prototype)?, prototype)?);
    }
    Ok(all)
}

/// Whether two function templates have equivalent template and function parameters, but for their constraints.
/// Those of different depths, and a member with a non-member, are not compared and count as alike.
pub(crate) fn have_like_parameters<'a>(sema: &Sema<'a>, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, bool> {
    let unconstrained = |template: Decl<'a>| {
        let head = templates::template(sema, template)?;
        let parameters = templates::template_parameters(sema, head)?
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

#[usn_base::recursive]
fn normal_form<'a>(sema: &Sema<'a>, constraint: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, NormalForm<'a>> {
    let operand = |operand| normal_form(sema, operand, scope).map(|normal| sema.alloc(normal));
    match constraint.kind {
        ast::ExprKind::Parenthesized(inner) => return normal_form(sema, inner, scope),
        ast::ExprKind::Binary(Operator::And, left, right) => {
            return Ok(NormalForm::Conjunction(operand(left)?, operand(right)?));
        }
        ast::ExprKind::Binary(Operator::Or, left, right) => {
            return Ok(NormalForm::Disjunction(operand(left)?, operand(right)?));
        }
        ast::ExprKind::Name(name) if let Some(arguments) = name.arguments => {
            if let Some(Found::Decl(concept)) = attempt(lookup::name(sema, name, scope, LookupKind::Any))?
                && concept.kind == DeclKind::Concept
                && let Some(written) = sema.probe(|| templates::written_arguments(sema, arguments, scope))?
                && !written.iter().any(|argument| argument.is_expansion())
            {
                let (definition, _, scope) =
                    satisfaction::concept_definition(sema, concept, &written, Site::new(scope, name.at))?;
                return normal_form(sema, definition, scope);
            }
        }
        _ => {}
    }
    let text = sema.tokens.slice(constraint.span);
    let bindings = enclosing_heads(scope).flat_map(|(formals, args)| formals.iter().zip(args));
    let is_named = |(formal, _): &(&Formal, _)| formal.name.is_some_and(|name| text.contains(&name));
    let mapping: Few<_> = bindings.filter(is_named).map(|(_, &arg)| arg).collect();
    Ok(NormalForm::Atomic(constraint.span, sema.slice(&mapping)))
}

/// Orders two template heads by their constraints. Two declarations of one partial specialization are `Equal`.
pub(crate) fn order_heads<'a>(
    sema: &Sema<'a>,
    first: &Template<'a>,
    second: &Template<'a>,
) -> Answer<'a, Option<Ordering>> {
    let clause = |head| clauses::head_clause(sema, head);
    match order_by_constraints(sema, &head_constraints(sema, first)?, &head_constraints(sema, second)?)? {
        None if first.requires.is_some() && clause(first)? == clause(second)? => Ok(Some(Ordering::Equal)),
        order => Ok(order),
    }
}

/// `Greater` if the first function or function template is more constrained, \[temp.constr.order\].
pub(crate) fn order_functions<'a>(sema: &Sema<'a>, own: Decl<'a>, other: Decl<'a>) -> Answer<'a, Option<Ordering>> {
    order_by_constraints(sema, &constraints_of(sema, own)?, &constraints_of(sema, other)?)
}
fn order_by_constraints<'a>(
    sema: &Sema<'a>,
    first: &[NormalForm<'a>],
    second: &[NormalForm<'a>],
) -> Answer<'a, Option<Ordering>> {
    let subsumes = |given: &[NormalForm<'a>], wanted: &[NormalForm<'a>]| {
        all(wanted, |&wanted| implies(sema, given.to_vec(), Vec::new(), wanted))
    };
    Ok(partial_order(subsumes(first, second)?, subsumes(second, first)?))
}

/// Whether `wanted` holds in every case that the given constraints allow. A disjunction is split into its cases only if
/// `wanted` does not follow without that.
fn implies<'a>(
    sema: &Sema<'a>,
    mut given: Vec<NormalForm<'a>>,
    mut atoms: Vec<NormalForm<'a>>,
    wanted: NormalForm<'a>,
) -> Answer<'a, bool> {
    sema.step(sema.position())?;
    let mut choices = Vec::new();
    while let Some(next) = given.pop() {
        match next {
            NormalForm::Conjunction(left, right) => given.extend([*left, *right]),
            NormalForm::Disjunction(..) => choices.push(next),
            NormalForm::Atomic(..) => atoms.push(next),
        }
    }
    if follows(&[&atoms[..], &choices].concat(), wanted) {
        return Ok(true);
    }
    let Some(NormalForm::Disjunction(left, right)) = choices.pop() else {
        return Ok(false);
    };
    all([left, right], |&case| {
        implies(sema, [&choices[..], &[case]].concat(), atoms.clone(), wanted)
    })
}

fn follows<'a>(atoms: &[NormalForm<'a>], wanted: NormalForm<'a>) -> bool {
    atoms.contains(&wanted)
        || match wanted {
            NormalForm::Atomic(..) => false,
            NormalForm::Conjunction(left, right) => follows(atoms, *left) && follows(atoms, *right),
            NormalForm::Disjunction(left, right) => follows(atoms, *left) || follows(atoms, *right),
        }
}
