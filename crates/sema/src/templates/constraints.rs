//! Constraints, \[temp.constr\]: whether they are satisfied, and requires-expressions.

use super::Template;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// A type-constraint's concept, and the arguments after the first.
    pub(crate) fn type_constraint(
        &self,
        name: &'a ast::Name<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, (Decl<'a>, Args<'a>)> {
        match self.lookup_name(name, scope, Wanted::Any)? {
            Found::Decl(concept) if concept.kind == DeclKind::Concept => Ok((
                concept,
                self.plain_arguments(name.arguments.unwrap_or_default(), scope)?,
            )),
            _ => self.undeclared(name, None),
        }
    }

    pub(crate) fn constrains(
        &self,
        concept: Decl<'a>,
        ty: Type<'a>,
        rest: Args<'a>,
        site: Site<'a>,
    ) -> Answer<'a, bool> {
        self.concept_holds(
            concept,
            &[Arg::Type(ty)]
                .iter()
                .chain(rest)
                .map(|&arg| Written::Arg(arg))
                .collect::<Few<_>>(),
            site,
        )
    }

    /// A concept's definition, and the scope that gives it these arguments.
    pub(super) fn concept_definition(
        &self,
        concept: Decl<'a>,
        written: &[Written<'a>],
        site: Site<'a>,
    ) -> Answer<'a, (&'a ast::Expr<'a>, Args<'a>, Scope<'a>)> {
        let template = self.template(concept)?;
        let declaration = self
            .entry(concept)
            .map(|entry| self.parse_declaration(entry.declaration(), template.identity))
            .transpose()?;
        let (Some(&ast::Declaration::Concept { definition, .. }), Some(args)) =
            (declaration, self.all_arguments(template, written, site)?)
        else {
            return self.gap(site.at, "this use of `{}` is not understood", concept);
        };
        Ok((
            self.parse_expression(definition, template.identity)?,
            args,
            self.bind(template.outer, template.formals, args),
        ))
    }

    pub(crate) fn concept_holds(&self, concept: Decl<'a>, written: &[Written<'a>], site: Site<'a>) -> Answer<'a, bool> {
        let (definition, args, scope) = self.concept_definition(concept, written, site)?;
        self.templates.concepts.get_reentrant((concept, args), || {
            self.substituting(concept, site.at, || self.holds(definition, scope))
        })
    }

    /// Ill-formedness in an atomic constraint makes it false.
    fn holds(&self, constraint: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        match constraint.kind {
            ast::ExprKind::Parenthesized(inner) => self.holds(inner, scope),
            ast::ExprKind::Binary(Operator::And, left, right) => {
                Ok(self.holds(left, scope)? && self.holds(right, scope)?)
            }
            ast::ExprKind::Binary(Operator::Or, left, right) => {
                Ok(self.holds(left, scope)? || self.holds(right, scope)?)
            }
            _ => Ok(self.probe(|| self.bool_constant(constraint, scope))?.unwrap_or(false)),
        }
    }

    /// The constraints of a template head.
    pub(super) fn is_satisfied(&self, template: &Template<'a>, args: Args<'a>) -> Answer<'a, bool> {
        if template.requires.is_none() && template.formals.iter().all(|formal| formal.constraint().is_none()) {
            return Ok(true);
        }
        let scope = self.bind(template.outer, template.formals, args);
        for (formal, arg) in template.formals.iter().zip(args) {
            let Some(name) = formal.constraint() else { continue };
            for ty in flattened(std::slice::from_ref(arg)).filter_map(Arg::ty) {
                let holds = self.probe(|| {
                    self.type_constraint(name, scope)
                        .and_then(|(concept, rest)| self.constrains(concept, ty, rest, Site { scope, at: name.at }))
                })?;
                if holds != Some(true) {
                    return Ok(false);
                }
            }
        }
        template
            .requires
            .map_or(Ok(true), |span| self.holds(self.parse_expression(span, scope)?, scope))
    }

    pub(crate) fn trailing_requires(&self, function: Decl<'a>) -> Answer<'a, Option<Span>> {
        Ok(match self.info(function).source {
            Source::Lambda(lambda) => lambda.requires,
            Source::Entry(_) if self.is_cxx20() && function.is_function() => self.declarator(function)?.init.requires,
            _ => None,
        })
    }

    pub(crate) fn meets_trailing_requires(
        &self,
        function: Decl<'a>,
        scope: impl FnOnce() -> Scope<'a>,
    ) -> Answer<'a, bool> {
        let Some(span) = self.trailing_requires(function)? else {
            return Ok(true);
        };
        let (_, prototype) = self.new_prototype(function, scope())?;
        self.holds(self.parse_expression(span, prototype)?, prototype)
    }

    /// The scope of a requires-expression's parameters.
    pub(crate) fn requirement_scope(
        &self,
        parameters: &'a [ast::Parameter<'a>],
        scope: Scope<'a>,
    ) -> (&'a ast::FunctionSuffix<'a>, Scope<'a>) {
        let suffix = self.alloc(ast::FunctionSuffix {
            parameters,
            ..Default::default()
        });
        (
            suffix,
            self.scope(scope, ScopeKind::Prototype { suffix, function: None }),
        )
    }

    /// \[expr.prim.req\].
    pub(crate) fn meets_requirements(
        &self,
        parameters: &'a [ast::Parameter<'a>],
        requirements: &'a [ast::Requirement<'a>],
        scope: Scope<'a>,
    ) -> Answer<'a, bool> {
        let (suffix, scope) = self.requirement_scope(parameters, scope);
        let are_met = self.probe(|| {
            self.parameter_types(suffix, scope)?;
            for requirement in requirements {
                let is_met = match *requirement {
                    ast::Requirement::Type(ty) => self.read_type(ty, scope).map(|_| true)?,
                    ast::Requirement::Nested(constraint) => self.holds(constraint, scope)?,
                    ast::Requirement::Expression {
                        expression,
                        is_noexcept,
                        constraint,
                    } => {
                        let typed = self.unevaluated_expr(expression, scope)?;
                        let constraint = constraint.map(|name| self.type_constraint(name, scope)).transpose()?;
                        !(is_noexcept && self.may_throw(typed)?)
                            && constraint.map_or(Ok(true), |(concept, rest)| {
                                self.constrains(
                                    concept,
                                    self.type_with_category(typed),
                                    rest,
                                    Site { scope, at: typed.at },
                                )
                            })?
                    }
                };
                if !is_met {
                    return Ok(false);
                }
            }
            Ok(true)
        })?;
        Ok(are_met == Some(true))
    }
}
