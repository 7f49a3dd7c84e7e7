//! Which of two declarations is more constrained, \[temp.constr.order\].

use std::cmp::Ordering;

use super::Template;
use crate::prelude::*;

/// A constraint in normal form, \[temp.constr.normal\].
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Normal<'a> {
    /// An expression, with the arguments of the parameters that it names.
    Atom(Span, Args<'a>),
    Both(&'a Normal<'a>, &'a Normal<'a>),
    Either(&'a Normal<'a>, &'a Normal<'a>),
}

impl<'a> Sema<'a> {
    fn head_constraints(&self, template: &Template<'a>) -> Answer<'a, Few<Normal<'a>>> {
        let (scope, mut all) = (template.identity, Few::new());
        for (formal, arg) in template.formals.iter().zip(template.args) {
            let Some(name) = formal.constraint() else { continue };
            let (concept, rest) = self.type_constraint(name, scope)?;
            let first = flattened(std::slice::from_ref(arg)).map(super::packs::pattern_of);
            let written: Few<_> = first.chain(rest.iter().copied()).map(Written::Arg).collect();
            let (definition, _, scope) = self.concept_definition(concept, &written, Site { scope, at: name.at })?;
            all.push(self.normal_form(definition, scope)?);
        }
        if let Some(span) = template.requires {
            all.push(self.normal_form(self.parse_expression(span, scope)?, scope)?);
        }
        Ok(all)
    }

    /// The associated constraints of a function or a function template, which must all hold.
    pub(crate) fn constraints_of(&self, function: Decl<'a>) -> Answer<'a, Few<Normal<'a>>> {
        if !self.is_cxx20() {
            return Ok(Few::new());
        }
        let mut all = if function.kind == DeclKind::FunctionTemplate {
            self.head_constraints(self.template(function)?)?
        } else {
            Few::new()
        };
        if let Some(span) = self.trailing_requires(function)? {
            let prototype = self.prototype(function)?;
            all.push(self.normal_form(self.parse_expression(span, prototype)?, prototype)?);
        }
        Ok(all)
    }

    /// Whether two function templates have equivalent template and function parameters, but for their constraints.
    pub(crate) fn have_like_parameters(&self, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, bool> {
        let unconstrained = |template: Decl<'a>| {
            let parameters =
                self.template_parameters(self.template(template)?)?
                    .iter()
                    .map(|parameter| match parameter.kind {
                        ParameterKind::Type(_) => (ParameterKind::Type(None), parameter.is_pack),
                        ParameterKind::Value(ty) if self.placeholder(ty).is_some() => {
                            (ParameterKind::Value(self.store.auto()), parameter.is_pack)
                        }
                        kind => (kind, parameter.is_pack),
                    });
            Ok(parameters.collect::<Few<_>>())
        };
        let is_one_depth = self.template(first)?.outer.depth == self.template(second)?.outer.depth;
        Ok(!is_one_depth
            || first.is_method() != second.is_method()
            || unconstrained(first)? == unconstrained(second)?
                && self.signature(first)?.parameters == self.signature(second)?.parameters)
    }

    fn normal_form(&self, constraint: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Normal<'a>> {
        let operand = |operand| self.normal_form(operand, scope).map(|normal| self.alloc(normal));
        match constraint.kind {
            ast::ExprKind::Parenthesized(inner) => return self.normal_form(inner, scope),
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
                if let Some(Found::Decl(concept)) = attempt(self.lookup_name(name, scope, Wanted::Any))?
                    && concept.kind == DeclKind::Concept
                    && let Some(written) = self.probe(|| self.written_arguments(arguments, scope))?
                    && !written
                        .iter()
                        .any(|argument| matches!(argument, Written::Arg(arg) if arg.is_expansion()))
                {
                    let (definition, _, scope) =
                        self.concept_definition(concept, &written, Site { scope, at: name.at })?;
                    return self.normal_form(definition, scope);
                }
            }
            _ => {}
        }
        let text = self.tokens.slice(constraint.span);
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
        Ok(Normal::Atom(constraint.span, self.slice(&mapping)))
    }

    /// Two declarations of one partial specialization repeat its constraints, and are `Equal`.
    pub(super) fn order_heads(&self, first: &Template<'a>, second: &Template<'a>) -> Answer<'a, Option<Ordering>> {
        let clause = |head: &Template<'a>| {
            head.requires
                .map(|span| self.symbolic(self.parse_expression(span, head.identity)?, head.identity))
                .transpose()
        };
        match self.order_by_constraints(&self.head_constraints(first)?, &self.head_constraints(second)?)? {
            None if first.requires.is_some() && clause(first)? == clause(second)? => Ok(Some(Ordering::Equal)),
            order => Ok(order),
        }
    }

    /// `Greater` if the first is more constrained, \[temp.constr.order\].
    pub(crate) fn order_by_constraints(
        &self,
        first: &[Normal<'a>],
        second: &[Normal<'a>],
    ) -> Answer<'a, Option<Ordering>> {
        let subsumes = |given: &[Normal<'a>], wanted: &[Normal<'a>]| {
            all(wanted, |&wanted| self.implies(given.to_vec(), Vec::new(), wanted))
        };
        Ok(match (subsumes(first, second)?, subsumes(second, first)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Greater),
            (false, true) => Some(Ordering::Less),
            (false, false) => None,
        })
    }

    /// Whether `wanted` holds in every case that the given constraints allow. Cases are split only while it is open.
    fn implies(&self, mut given: Vec<Normal<'a>>, mut atoms: Vec<Normal<'a>>, wanted: Normal<'a>) -> Answer<'a, bool> {
        self.step(self.position())?;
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
            self.implies([&choices[..], &[case]].concat(), atoms.clone(), wanted)
        })
    }
}

fn follows<'a>(atoms: &[Normal<'a>], wanted: Normal<'a>) -> bool {
    atoms.contains(&wanted)
        || match wanted {
            Normal::Atom(..) => false,
            Normal::Both(left, right) => follows(atoms, *left) && follows(atoms, *right),
            Normal::Either(left, right) => follows(atoms, *left) || follows(atoms, *right),
        }
}
