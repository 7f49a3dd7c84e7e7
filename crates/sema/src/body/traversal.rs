//! \[Clang\] The names, lambdas and local types of one piece, in the order in which the compiler meets them. That order
//! decides captures and numbers. A lambda's body is left to the caller.
//!
//! ```cpp
//! auto outer = [x = [] {}] {};  // the lambda in the init-capture comes first
//! ```

use usn_base::{Operator, Pos, Span, sym};
use usn_model::{Answer, Bound, Decl};
use usn_syntax::ast;
use usn_syntax::ast::visit::{self, Visitor};
use usn_syntax::index::lambda_introducers;

use super::statement;
use super::walk::{Piece, PieceKind};
use crate::context::{Few, Scope, ScopeKind, Sema, all};
use crate::templates::{self, PackPattern};
use crate::{attributes, builtins, constraints, dependence, expr, lambdas, parse, types};

/// What a traversal reports.
#[derive(Clone, Copy)]
pub(crate) enum Subterm<'a> {
    /// An id-expression that is evaluated, and the nearest expression that does more than pass its result on.
    Name(&'a ast::Name<'a>, Option<(&'a ast::Expr<'a>, Scope<'a>)>),
    This(Pos),
    /// A constant expression, after its names. It is a full-expression, and is evaluated wherever it stands.
    Constant(&'a ast::Expr<'a>),
    Closure(Decl<'a>),
    /// A lambda where the traversal does not go: in a default argument, an attribute, `noexcept`, an enumeration or
    /// specifiers that several declarators share.
    UnvisitedLambda(Pos),
    Tag(&'a ast::Tag<'a>),
    /// An array's bound, which is evaluated if it is no constant.
    Bound(&'a ast::Expr<'a>),
    /// \[GNU\] `({ … })`.
    Statements(Span),
}

type Callback<'t, 'a> = &'t mut dyn FnMut(Subterm<'a>, Scope<'a>) -> Answer<'a, ()>;

struct Traversal<'t, 'a> {
    sema: &'t Sema<'a>,
    callback: Callback<'t, 'a>,
    scope: Scope<'a>,
    /// The nearest expression that does more than pass on the result of what is visited.
    consumer: Option<(&'a ast::Expr<'a>, Scope<'a>)>,
    is_evaluated: bool,
    /// The first failure. The methods of a visitor cannot return one.
    outcome: Answer<'a, ()>,
}

impl<'a> Traversal<'_, 'a> {
    fn run(&mut self, work: impl FnOnce(&mut Self) -> Answer<'a, ()>) {
        if self.outcome.is_ok() {
            let outcome = work(self);
            self.outcome = self.outcome.and(outcome);
        }
    }

    fn report(&mut self, subterm: Subterm<'a>) {
        self.run(|traversal| (traversal.callback)(subterm, traversal.scope));
    }

    fn under(&mut self, scope: Scope<'a>, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.scope, scope);
        work(self);
        self.scope = outer;
    }

    fn unevaluated(&mut self, work: impl FnOnce(&mut Self)) {
        let was_evaluated = std::mem::replace(&mut self.is_evaluated, false);
        work(self);
        self.is_evaluated = was_evaluated;
    }

    fn consuming(&mut self, consumer: Option<&'a ast::Expr<'a>>, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.consumer, consumer.map(|consumer| (consumer, self.scope)));
        work(self);
        self.consumer = outer;
    }

    fn constant(&mut self, expr: &'a ast::Expr<'a>) {
        let was_evaluated = std::mem::replace(&mut self.is_evaluated, true);
        self.consuming(None, |traversal| traversal.expr(expr));
        self.is_evaluated = was_evaluated;
        self.report(Subterm::Constant(expr));
    }

    /// Whether a type within a lambda is left alone by instantiation. The constants in it then capture nothing.
    fn is_settled(&self, parts: &[Span]) -> Answer<'a, bool> {
        if !self.scope.owner.class().is_some_and(|it| it.is_closure()) {
            return Ok(false);
        }
        all(parts, |&part| {
            Ok(!has_lambda(self.sema, part) && dependence::is_reused_type(self.sema, part, self.scope)?)
        })
    }

    fn unless_settled(&mut self, ty: Span, work: impl FnOnce(&mut Self)) {
        self.run(|traversal| {
            if !traversal.sema.tokens.slice(ty).contains(&sym::LT) || !traversal.is_settled(&[ty])? {
                work(traversal);
            }
            Ok(())
        });
    }

    /// The first expression of a list in parentheses.
    fn first_constant(&mut self, arguments: Span) {
        self.run(|traversal| {
            if let Some(test) = parse::arguments(traversal.sema, arguments, traversal.scope)?.first() {
                traversal.constant(test);
            }
            Ok(())
        });
    }

    fn initializer(&mut self, initializer: ast::Initializer) {
        self.run(|traversal| {
            parse::initializer(traversal.sema, initializer, traversal.scope)
                .map(|exprs| exprs.iter().for_each(|expr| traversal.expr(expr)))
        });
    }

    fn declaration(&mut self, declaration: &'a ast::Declaration<'a>) {
        match *declaration {
            ast::Declaration::Simple(simple) => {
                // An instantiation reads the specifiers anew for each declarator.
                if self.scope.is_templated
                    && simple.declarators.len() > 1
                    && !matches!(simple.specifiers.ty, ast::TypeSpecifier::Tag(_))
                {
                    self.unvisited([simple.specifiers.span]);
                }
                self.specifiers(simple.specifiers);
                for init in simple.declarators {
                    self.declarator(simple.specifiers.span, &init.declarator);
                    init.initializer.into_iter().for_each(|it| self.initializer(it));
                }
            }
            ast::Declaration::Bindings(bindings) => {
                bindings.initializer.into_iter().for_each(|it| self.initializer(it))
            }
            ast::Declaration::StaticAssert(span) => self.first_constant(span),
            _ => {}
        }
    }

    fn specifiers(&mut self, specifiers: &'a ast::Specifiers<'a>) {
        self.attributes(specifiers.attributes);
        let ast::TypeSpecifier::Tag(tag) = specifiers.ty else {
            return self.unless_settled(specifiers.span, |traversal| {
                traversal.unevaluated(|it| visit::walk_specifiers(it, specifiers))
            });
        };
        self.attributes(tag.attributes);
        self.report(Subterm::Tag(tag));
        self.unevaluated(|traversal| tag.name.into_iter().for_each(|name| traversal.name(name)));
        if tag.key.is_enum() {
            let body = tag.body.filter(|_| self.scope.is_templated);
            self.unvisited(tag.bases.into_iter().chain(body));
        }
    }

    fn declarator(&mut self, specifiers: Span, declarator: &'a ast::Declarator<'a>) {
        self.attributes(declarator.attributes);
        for derivation in declarator.derivations {
            match *derivation {
                ast::Derivation::Array(Some(bound)) => {
                    if self.is_evaluated {
                        self.report(Subterm::Bound(bound));
                    }
                    self.run(|traversal| {
                        let is_fixed = || Ok(types::bound(traversal.sema, bound, traversal.scope)? != Bound::Variable);
                        if !(traversal.is_settled(&[specifiers, bound.span])? && is_fixed()?) {
                            traversal.constant(bound);
                        }
                        Ok(())
                    });
                }
                ast::Derivation::MemberPointer { class, .. } => self.qualifier(class),
                ast::Derivation::Function(suffix) => self.function(suffix),
                _ => {}
            }
        }
    }

    fn function(&mut self, suffix: &'a ast::FunctionSuffix<'a>) {
        self.unvisited(late_parts(suffix));
        let kind = ScopeKind::Prototype { suffix, function: None };
        let (sema, outer) = (self.sema, self.scope);
        let prototype = sema.scope(outer, kind);
        let types = suffix.parameters.iter().map(|parameter| parameter.ty);
        for ty in types.filter(|ty| !ty.declarator.is_pack).chain(suffix.trailing_return) {
            let scope = if has_lambda(sema, ty.span) { outer } else { prototype };
            self.under(scope, |traversal| traversal.type_id(ty));
        }
    }

    /// Only the operand of `alignas` is visited.
    fn attributes(&mut self, attributes: &'a [ast::Attribute]) {
        for attribute in attributes {
            let Some(span) = attribute.arguments else { continue };
            if !matches!(attributes::attribute_name(self.sema, attribute), "alignas" | "aligned") {
                self.unvisited([span]);
            } else if self.sema.tokens.before(span.end) != sym::ELLIPSIS && !span.is_empty() {
                self.run(|traversal| {
                    attributes::alignment_operand(traversal.sema, span, traversal.scope)
                        .map(|value| traversal.type_or_constant(value))
                });
            }
        }
    }

    fn type_or_constant(&mut self, value: ast::TypeOrExpr<'a>) {
        match value {
            ast::TypeOrExpr::Type(ty) => self.unevaluated(|traversal| traversal.type_id(ty)),
            ast::TypeOrExpr::Expr(expr) => self.constant(expr),
        }
    }

    /// Reports the first lambda in text that is not visited.
    fn unvisited(&mut self, spans: impl IntoIterator<Item = Span>) {
        let first_lambda = |span| lambda_introducers(self.sema.tokens, span).next();
        if let Some(at) = spans.into_iter().find_map(first_lambda) {
            self.report(Subterm::UnvisitedLambda(at));
        }
    }

    /// Those of a lambda or a requires-expression.
    fn parameters(&mut self, parameters: &'a [ast::Parameter<'a>]) {
        let sema = self.sema;
        let has_decltype = |span: &Span| sema.tokens.slice(*span).contains(&sym::DECLTYPE);
        let types = parameters.iter().map(|it| it.ty.span).filter(has_decltype);
        self.unvisited(types.chain(parameters.iter().filter_map(|it| it.default)));
    }

    fn lambda(&mut self, lambda: &'a ast::Lambda<'a>) -> Answer<'a, ()> {
        let closure = lambdas::closure(self.sema, lambda, self.scope)?;
        for capture in lambda.captures {
            let Some(initializer) = capture.initializer else {
                continue;
            };
            for &variable in lambdas::init_captures(self.sema, closure, capture)? {
                self.under(self.sema.info(variable).scope, |traversal| {
                    traversal.consuming(None, |traversal| traversal.initializer(initializer))
                });
            }
        }
        self.unvisited(lambda.template_parameters.iter().filter_map(|it| it.default));
        self.parameters(lambda.function.parameters);
        self.report(Subterm::Closure(closure));
        Ok(())
    }

    fn each(&mut self, pattern: &'a ast::Expr<'a>, scopes: Few<Scope<'a>>) {
        scopes
            .into_iter()
            .for_each(|scope| self.under(scope, |traversal| traversal.expr(pattern)));
    }
}

impl<'a> Visitor<'a> for Traversal<'_, 'a> {
    #[usn_base::recursive]
    fn expr(&mut self, expr: &'a ast::Expr<'a>) {
        use ast::ExprKind as K;
        let sema = self.sema;

        match expr.kind {
            K::Name(name) => {
                if self.is_evaluated {
                    self.report(Subterm::Name(name, self.consumer));
                }
                self.name(name);
            }
            // A pointer to a member needs no object.
            K::Prefix(Operator::Amp, operand)
                if let K::Name(name) = operand.kind
                    && name.qualifier.is_some() =>
            {
                self.name(name)
            }
            K::This if self.is_evaluated => self.report(Subterm::This(expr.span.start)),
            K::Lambda(lambda) => self.run(|traversal| traversal.lambda(lambda)),
            K::Statements(body) => self.report(Subterm::Statements(body)),
            K::Sizeof(ast::TypeOrExpr::Type(ty)) | K::Alignof(ast::TypeOrExpr::Type(ty)) => self.type_id(ty),
            K::Typeid(ast::TypeOrExpr::Expr(operand)) if self.is_evaluated => self.run(|traversal| {
                let scope = traversal.scope;
                if !dependence::is_dependent_text(sema, operand.span, scope)?
                    && expr::polymorphic_operand(sema, operand, scope)?.is_some()
                {
                    traversal.consuming(Some(expr), |traversal| traversal.expr(operand));
                } else {
                    traversal.unevaluated(|traversal| traversal.expr(operand));
                }
                Ok(())
            }),
            K::Sizeof(_) | K::Alignof(_) | K::Noexcept(_) | K::Typeid(_) | K::Offsetof { .. } => {
                self.unevaluated(|traversal| visit::walk_expr(traversal, expr))
            }
            // An instantiation makes the type before the placement.
            K::New(new) if self.scope.is_templated => self.consuming(Some(expr), |traversal| {
                traversal.type_id(new.ty);
                let operands = new.placement.iter().chain(new.arguments.unwrap_or_default());
                operands.for_each(|operand| traversal.expr(operand));
            }),
            K::Requires(&ast::Requires { parameters, .. }) => {
                self.parameters(parameters);
                // Only the constant expressions in it can capture.
                if !has_lambda(sema, expr.span) && !sema.tokens.slice(expr.span).contains(&sym::ELLIPSIS) {
                    let scope = constraints::requirement_scope(sema, parameters, self.scope).1;
                    self.under(scope, |it| it.unevaluated(|it| visit::walk_expr(it, expr)));
                }
            }
            K::Generic(generic) => {
                self.unevaluated(|traversal| traversal.expr(generic.controlling));
                generic.associations.iter().for_each(|it| self.expr(it.value));
            }
            K::Builtin { name, arguments } if sema.text(name).ends_with("stable_name") => {
                self.unevaluated(|it| arguments.iter().for_each(|arg| visit::walk_template_argument(it, arg)))
            }
            K::Builtin { arguments, .. } => self.consuming(Some(expr), |traversal| {
                for argument in arguments {
                    match argument.value {
                        ast::TypeOrExpr::Type(_) => traversal.template_argument(argument),
                        ast::TypeOrExpr::Expr(operand) => traversal.expr(operand),
                    }
                }
            }),
            K::Expansion(pattern) => self.run(|traversal| {
                templates::element_scopes(sema, true, PackPattern::Expr(pattern), traversal.scope)
                    .map(|scopes| traversal.each(pattern, scopes))
            }),
            K::Fold(fold) => self.consuming(Some(expr), |traversal| {
                traversal.run(|traversal| {
                    let fold = expr::fold_parts(sema, fold, traversal.scope)?;
                    fold.initial.into_iter().for_each(|initial| traversal.expr(initial));
                    traversal.each(fold.pattern, fold.scopes);
                    Ok(())
                });
            }),
            // [Clang] Only the first of the two is a potential result, whichever is chosen.
            K::Call {
                callee,
                arguments: &[test, first, second],
            } if builtins::is_choose_expr(self.sema, callee) => {
                self.consuming(Some(expr), |traversal| traversal.expr(test));
                self.expr(first);
                self.consuming(Some(expr), |traversal| traversal.expr(second));
            }
            K::Conditional { .. }
            | K::Binary(Operator::Comma | Operator::Index, ..)
            | K::Parenthesized(_)
            | K::Braced(_)
            | K::Designated(..)
            | K::Indexed { .. }
            | K::Member { .. } => visit::walk_expr(self, expr),
            _ => self.consuming(Some(expr), |traversal| visit::walk_expr(traversal, expr)),
        }
    }

    fn type_id(&mut self, ty: &'a ast::TypeId<'a>) {
        self.specifiers(ty.specifiers);
        self.declarator(ty.specifiers.span, &ty.declarator);
    }

    fn qualifier(&mut self, qualifier: &'a ast::Qualifier<'a>) {
        self.unless_settled(qualifier.span, |traversal| {
            traversal.unevaluated(|it| visit::walk_qualifier(it, qualifier))
        });
    }

    fn template_argument(&mut self, argument: &'a ast::TemplateArgument<'a>) {
        if !argument.is_expansion {
            self.type_or_constant(argument.value);
        }
    }
}

pub(crate) fn has_lambda(sema: &Sema, span: Span) -> bool {
    lambda_introducers(sema.tokens, span).next().is_some()
}

/// The default arguments and the operand of `noexcept`, which are parsed only when they are needed.
pub(crate) fn late_parts(suffix: &ast::FunctionSuffix<'_>) -> impl Iterator<Item = Span> {
    let test = match suffix.noexcept {
        ast::Noexcept::If(test) => Some(test),
        _ => None,
    };
    suffix.parameters.iter().filter_map(|it| it.default).chain(test)
}

fn traverse_with<'a>(
    sema: &Sema<'a>,
    scope: Scope<'a>,
    callback: Callback<'_, 'a>,
    work: impl FnOnce(&mut Traversal<'_, 'a>),
) -> Answer<'a, ()> {
    let mut traversal = Traversal {
        sema,
        callback,
        scope,
        consumer: None,
        is_evaluated: true,
        outcome: Ok(()),
    };
    work(&mut traversal);
    traversal.outcome
}

/// Reports each subterm of a piece, with its scope.
pub(crate) fn traverse<'a>(sema: &Sema<'a>, piece: Piece<'a>, callback: Callback<'_, 'a>) -> Answer<'a, ()> {
    let Piece { span, scope, .. } = piece;
    match piece.kind {
        _ if span.is_empty() => Ok(()),
        PieceKind::Initializer(member) => traverse_initializer(sema, member.initializer, scope, callback),
        _ if let Some(declaration) = statement::piece_declaration(sema, piece)? => {
            traverse_declaration(sema, declaration, scope, callback)
        }
        _ => traverse_initializer(sema, ast::Initializer::Equals(span), scope, callback),
    }
}

pub(crate) fn traverse_initializer<'a>(
    sema: &Sema<'a>,
    initializer: ast::Initializer,
    scope: Scope<'a>,
    callback: Callback<'_, 'a>,
) -> Answer<'a, ()> {
    traverse_with(sema, scope, callback, |traversal| traversal.initializer(initializer))
}

pub(crate) fn traverse_declaration<'a>(
    sema: &Sema<'a>,
    declaration: &'a ast::Declaration<'a>,
    scope: Scope<'a>,
    callback: Callback<'_, 'a>,
) -> Answer<'a, ()> {
    traverse_with(sema, scope, callback, |traversal| traversal.declaration(declaration))
}
