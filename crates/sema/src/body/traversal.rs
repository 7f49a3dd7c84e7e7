//! The names, lambdas and local types of a piece, in the order in which the compiler meets them.

use usn_base::{Operator, Pos, Span, sym};
use usn_model::{Answer, Bound, Decl, DeclFlags};
use usn_syntax::ast;
use usn_syntax::ast::visit::{self, Visitor};
use usn_syntax::index::lambda_introducers;

use super::statement;
use super::walk::{Piece, PieceKind};
use crate::context::{Few, Scope, ScopeKind, Sema};
use crate::{attributes, constraints, dependence, expr, lambdas, parse, templates, types};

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
    Stray(Pos),
    Tag(&'a ast::Tag<'a>),
    /// An array's bound, which is evaluated if it is no constant.
    Bound(&'a ast::Expr<'a>),
    /// GNU `({ … })`.
    Statements(Span),
}

type Callback<'t, 'a> = &'t mut dyn FnMut(Subterm<'a>, Scope<'a>) -> Answer<'a, ()>;

struct Traversal<'t, 'a> {
    sema: &'t Sema<'a>,
    callback: Callback<'t, 'a>,
    scope: Scope<'a>,
    consumer: Option<(&'a ast::Expr<'a>, Scope<'a>)>,
    is_evaluated: bool,
    outcome: Answer<'a, ()>,
}

impl<'a> Traversal<'_, 'a> {
    fn run(&mut self, work: impl FnOnce(&mut Self) -> Answer<'a, ()>) {
        if self.outcome.is_ok() {
            let outcome = work(self);
            self.outcome = self.outcome.and(outcome);
        }
    }

    fn show(&mut self, subterm: Subterm<'a>) {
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
        self.show(Subterm::Constant(expr));
    }

    /// A lambda's instantiation captures nothing for the constants in such a type.
    fn is_settled(&self, parts: &[Span]) -> Answer<'a, bool> {
        let is_settled = |so_far: bool, &part: &Span| {
            Ok(so_far
                && lambda_introducers(self.sema.tokens, part).next().is_none()
                && dependence::is_settled_type(self.sema, part, self.scope)?)
        };
        parts.iter().try_fold(
            self.scope
                .owner
                .class()
                .is_some_and(|class| class.has(DeclFlags::CLOSURE)),
            is_settled,
        )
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
            parse::arguments(traversal.sema, arguments, traversal.scope)?
                .iter()
                .take(1)
                .for_each(|test| traversal.constant(test));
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
                    self.strays([simple.specifiers.span]);
                }
                self.specifiers(simple.specifiers);
                for init in simple.declarators {
                    self.declarator(simple.specifiers.span, &init.declarator);
                    init.initializer
                        .into_iter()
                        .for_each(|initializer| self.initializer(initializer));
                }
            }
            ast::Declaration::Bindings {
                initializer: Some(initializer),
                ..
            } => self.initializer(initializer),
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
        self.show(Subterm::Tag(tag));
        self.unevaluated(|traversal| tag.name.into_iter().for_each(|name| traversal.name(name)));
        if matches!(tag.key, ast::TagKey::Enum | ast::TagKey::ScopedEnum) {
            self.strays(
                tag.bases
                    .into_iter()
                    .chain(tag.body.filter(|_| self.scope.is_templated)),
            );
        }
    }

    fn declarator(&mut self, specifiers: Span, declarator: &'a ast::Declarator<'a>) {
        self.attributes(declarator.attributes);
        for derivation in declarator.derivations {
            match *derivation {
                ast::Derivation::Array(Some(bound)) => {
                    if self.is_evaluated {
                        self.show(Subterm::Bound(bound));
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
                ast::Derivation::Function(suffix) => {
                    let test = if let ast::Noexcept::If(test) = suffix.noexcept {
                        Some(test)
                    } else {
                        None
                    };
                    self.strays(
                        suffix
                            .parameters
                            .iter()
                            .filter_map(|parameter| parameter.default)
                            .chain(test),
                    );
                    let prototype = self
                        .sema
                        .scope(self.scope, ScopeKind::Prototype { suffix, function: None });
                    let types = suffix
                        .parameters
                        .iter()
                        .filter(|it| !it.ty.declarator.is_pack)
                        .map(|it| it.ty)
                        .chain(suffix.trailing_return);
                    let has_lambda = |ty: &ast::TypeId| lambda_introducers(self.sema.tokens, ty.span).next().is_some();
                    for (scope, ty) in types
                        .map(|ty| (if has_lambda(ty) { self.scope } else { prototype }, ty))
                        .collect::<Few<_>>()
                    {
                        self.under(scope, |traversal| traversal.type_id(ty));
                    }
                }
                _ => {}
            }
        }
    }

    /// For the lambdas in them.
    fn attributes(&mut self, attributes: &'a [ast::Attribute]) {
        for attribute in attributes {
            let Some(span) = attribute.arguments else { continue };
            if !matches!(attributes::attribute_name(self.sema, attribute), "alignas" | "aligned") {
                self.strays([span]);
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

    fn strays(&mut self, spans: impl IntoIterator<Item = Span>) {
        let tokens = self.sema.tokens;
        if let Some(at) = spans
            .into_iter()
            .find_map(|span| lambda_introducers(tokens, span).next())
        {
            self.show(Subterm::Stray(at));
        }
    }

    /// A lambda's or a requires-expression's.
    fn parameters(&mut self, parameters: &'a [ast::Parameter<'a>]) {
        let has_decltype = |span: &Span| self.sema.tokens.slice(*span).contains(&sym::DECLTYPE);
        let types: Few<_> = parameters
            .iter()
            .map(|parameter| parameter.ty.span)
            .filter(has_decltype)
            .collect();
        self.strays(
            types
                .into_iter()
                .chain(parameters.iter().filter_map(|parameter| parameter.default)),
        );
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
        self.strays(
            lambda
                .template_parameters
                .iter()
                .filter_map(|parameter| parameter.default),
        );
        self.parameters(lambda.function.parameters);
        self.show(Subterm::Closure(closure));
        Ok(())
    }

    fn each(&mut self, pattern: &'a ast::Expr<'a>, scopes: Few<Scope<'a>>) {
        scopes
            .into_iter()
            .for_each(|scope| self.under(scope, |traversal| traversal.expr(pattern)));
    }
}

impl<'a> Visitor<'a> for Traversal<'_, 'a> {
    fn expr(&mut self, expr: &'a ast::Expr<'a>) {
        use ast::ExprKind as K;
        let sema = self.sema;

        match expr.kind {
            K::Name(name) => {
                if self.is_evaluated {
                    self.show(Subterm::Name(name, self.consumer));
                }
                self.name(name);
            }
            // A pointer to a member needs no object.
            K::Prefix(
                Operator::Amp,
                &ast::Expr {
                    kind: K::Name(name), ..
                },
            ) if name.qualifier.is_some() => self.name(name),
            K::This if self.is_evaluated => self.show(Subterm::This(expr.span.start)),
            K::Lambda(lambda) => self.run(|traversal| traversal.lambda(lambda)),
            K::Statements(body) => self.show(Subterm::Statements(body)),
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
                new.placement
                    .iter()
                    .chain(new.arguments.unwrap_or_default())
                    .for_each(|operand| traversal.expr(operand));
            }),
            K::Requires { parameters, .. } => {
                self.parameters(parameters);
                // Only the constant expressions in it can capture.
                if lambda_introducers(sema.tokens, expr.span).next().is_none()
                    && !sema.tokens.slice(expr.span).contains(&sym::ELLIPSIS)
                {
                    let scope = constraints::requirement_scope(sema, parameters, self.scope).1;
                    self.under(scope, |traversal| {
                        traversal.unevaluated(|traversal| visit::walk_expr(traversal, expr))
                    });
                }
            }
            K::Generic {
                controlling,
                associations,
            } => {
                self.unevaluated(|traversal| traversal.expr(controlling));
                associations.iter().for_each(|association| self.expr(association.value));
            }
            K::Builtin { name, arguments } if sema.text(name).ends_with("stable_name") => {
                self.unevaluated(|traversal| {
                    arguments
                        .iter()
                        .for_each(|it| visit::walk_template_argument(traversal, it))
                })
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
                templates::element_scopes(sema, true, |packs| packs.expr(pattern), pattern.span, traversal.scope)
                    .map(|scopes| traversal.each(pattern, scopes))
            }),
            K::Fold { left, right, .. } => self.consuming(Some(expr), |traversal| {
                traversal.run(|traversal| {
                    let fold = expr::fold_parts(sema, left, right, traversal.scope)?;
                    fold.initial.into_iter().for_each(|initial| traversal.expr(initial));
                    traversal.each(fold.pattern, fold.scopes);
                    Ok(())
                });
            }),
            K::Conditional { .. }
            | K::Binary(Operator::Comma | Operator::Index, ..)
            | K::Parenthesized(_)
            | K::Braced(_)
            | K::Designated(..)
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
