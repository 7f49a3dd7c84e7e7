//! Constraints, \[temp.constr\]: satisfaction, requires-expressions and subsumption.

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
    /// A type-constraint's concept, and the arguments after the first.
    pub(crate) fn type_constraint(
        &self,
        name: &'a ast::Name<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, (Decl<'a>, Args<'a>)> {
        match self.lookup_name(name, scope, Wanted::Any)? {
            Found::Decl(concept) if concept.kind == DeclKind::Concept => {
                Ok((concept, self.plain_arguments(name.arguments.unwrap_or_default(), scope)?))
            }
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
            &[Arg::Type(ty)].iter().chain(rest).map(|&arg| Written::Arg(arg)).collect::<Few<_>>(),
            site,
        )
    }

    /// A concept's definition, and the scope that gives it these arguments.
    fn concept_definition(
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
        self.templates
            .concepts
            .get_reentrant((concept, args), || self.substituting(concept, site.at, || self.holds(definition, scope)))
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
        template.requires.map_or(Ok(true), |span| self.holds(self.parse_expression(span, scope)?, scope))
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
        let Some(span) = self.trailing_requires(function)? else { return Ok(true) };
        let (_, prototype) = self.new_prototype(function, scope())?;
        self.holds(self.parse_expression(span, prototype)?, prototype)
    }

    /// The scope of a requires-expression's parameters.
    pub(crate) fn requirement_scope(
        &self,
        parameters: &'a [ast::Parameter<'a>],
        scope: Scope<'a>,
    ) -> (&'a ast::FunctionSuffix<'a>, Scope<'a>) {
        let suffix = self.alloc(ast::FunctionSuffix { parameters, ..Default::default() });
        (suffix, self.scope(scope, ScopeKind::Prototype { suffix, function: None }))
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
                    ast::Requirement::Expression { expression, is_noexcept, constraint } => {
                        let typed = self.expr(expression, scope)?;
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
            ast::ExprKind::Name(name @ ast::Name { arguments: Some(arguments), .. }) => {
                if let Some(Found::Decl(concept)) = attempt(self.lookup_name(name, scope, Wanted::Any))?
                    && concept.kind == DeclKind::Concept
                    && let Some(written) = self.probe(|| self.written_arguments(arguments, scope))?
                    && !written.iter().any(|argument| matches!(argument, Written::Arg(arg) if arg.is_expansion()))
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
            if let ScopeKind::Template { formals, args } = scope.kind { Some(formals.iter().zip(args)) } else { None }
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
            wanted.iter().all(|&wanted| implies(given.to_vec(), Vec::new(), wanted))
        };
        Ok(match (subsumes(first, second), subsumes(second, first)) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Greater),
            (false, true) => Some(Ordering::Less),
            (false, false) => None,
        })
    }

    /// Both clauses with every template parameter as itself, as they are mangled.
    pub(crate) fn written_requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
        let outer = self.info(decl).scope;
        if !outer.is_templated {
            return self.requires_clauses(decl);
        }
        let head = if decl.kind == DeclKind::FunctionTemplate { Some(self.template(decl)?) } else { None };
        let mut heads: Few<_> = head.map(|head| head.formals).into_iter().collect();
        let mut bound: Few<Args<'a>> = Few::new();
        for scope in enclosing(outer) {
            // The heads of a definition out of line stand in for those of its classes.
            if let ScopeKind::Template { formals: formals @ [_, ..], args } = scope.kind
                && !bound.iter().any(|&inner| std::ptr::eq(inner, args))
            {
                heads.push(formals);
                bound.push(args);
            }
        }
        heads.reverse();
        let namespace =
            enclosing(outer).find(|scope| matches!(scope.kind, ScopeKind::Namespace)).unwrap_or(self.global);
        let pattern = heads.into_iter().fold(namespace, |scope, formals| self.identity_scope(scope, formals));
        let clause = |span: Span, scope| {
            for at in span.positions().filter(|&at| {
                self.tokens.at(at).is_identifier()
                    && !matches!(self.tokens.before(at), sym::DOT | sym::ARROW | sym::SCOPE)
            }) {
                let is_local = |scope: &Scope<'a>| !matches!(scope.kind, ScopeKind::Namespace);
                if !matches!(
                    self.lookup_while(Key::Identifier(self.tokens.at(at)), at, outer, Wanted::Any, is_local)?.0,
                    Found::Nothing | Found::Argument(..)
                ) {
                    return self.gap(at, "a constraint that names `{}` cannot be mangled", self.tokens.at(at));
                }
            }
            self.symbolic(self.parse_expression(span, scope)?, scope)
        };
        let trailing = self.trailing_requires(decl)?.map(|span| clause(span, self.new_prototype(decl, pattern)?.1));
        Ok([head.and_then(|head| head.requires).map(|span| clause(span, pattern)).transpose()?, trailing.transpose()?])
    }

    /// The clause after the template head and the one after the declarator.
    pub(crate) fn requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
        let clause = |span: Span, scope| self.symbolic(self.parse_expression(span, scope)?, scope);
        let is_template = !matches!(decl.kind, DeclKind::Function | DeclKind::Class | DeclKind::Variable);
        let head = if is_template { Some(self.template(decl)?) } else { None };
        let leading = head.and_then(|head| head.requires.map(|span| clause(span, head.identity))).transpose()?;
        Ok([leading, self.trailing_requires(decl)?.map(|span| clause(span, self.prototype(decl)?)).transpose()?])
    }
}

/// Whether `wanted` holds in every case that the given constraints allow. Cases are split only while it is open.
fn implies<'a>(mut given: Vec<Normal<'a>>, mut atoms: Vec<Normal<'a>>, wanted: Normal<'a>) -> bool {
    fn follows<'a>(atoms: &[Normal<'a>], wanted: Normal<'a>) -> bool {
        atoms.contains(&wanted)
            || match wanted {
                Normal::Atom(..) => false,
                Normal::Both(left, right) => follows(atoms, *left) && follows(atoms, *right),
                Normal::Either(left, right) => follows(atoms, *left) || follows(atoms, *right),
            }
    }
    let mut choices = Vec::new();
    while let Some(next) = given.pop() {
        match next {
            Normal::Both(left, right) => given.extend([*left, *right]),
            Normal::Either(..) => choices.push(next),
            Normal::Atom(..) => atoms.push(next),
        }
    }
    if follows(&[&atoms[..], &choices].concat(), wanted) {
        return true;
    }
    let Some(Normal::Either(left, right)) = choices.pop() else { return false };
    [left, right].into_iter().all(|&case| implies([&choices[..], &[case]].concat(), atoms.clone(), wanted))
}
