//! What a lambda captures, \[expr.prim.lambda.capture\], in Clang's order: what it lists, then by first odr-use.
//!
//! To name a local in an evaluated expression is to use it, unless it is a constant whose value alone is read,
//! \[basic.def.odr\]. So only around a constant is the typed expression needed. Clang decides that at the end of the
//! full-expression, and in a generic lambda puts off every variable until then. With `integral_constant<int, 6> n`,
//! `f<n>()` calls a conversion function and captures `n`, while `decltype(n)::value` does not.

use usn_base::{Code, Operator, Pos, Span, sym};
use usn_model::{Answer, Bound, Capture, Conversion, Decl, DeclFlags, DeclKind, Expr, ExprKind, Exprs, Name, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::closure;
use crate::body::{self, Piece, PieceKind, Reader, Subterm};
use crate::context::{Few, Scope, Sema, Site, Source, enclosing};
use crate::decls::key_of_id;
use crate::expr::{self, without_parentheses};
use crate::init::{self, Style};
use crate::lookup::{self, Found, LookupKind};
use crate::value::{self, Operand};
use crate::{classes, cuda, deduction, dependence, functions, parse, properties, special, types, variables};

#[derive(Clone, Copy)]
pub(super) struct Captured<'a> {
    /// None for `this`.
    variable: Option<Decl<'a>>,
    by_reference: bool,
    at: Pos,
}

/// A use whose fate waits for the end of its full-expression.
struct Doubt<'a> {
    variable: Decl<'a>,
    at: Pos,
    consumer: Option<(&'a ast::Expr<'a>, Scope<'a>)>,
}

struct Collector<'s, 'a> {
    sema: &'s Sema<'a>,
    lambda: &'a ast::Lambda<'a>,
    found: Vec<Captured<'a>>,
    /// In a discarded statement outside generic lambdas, naming a variable does not capture it. `this` and the captures
    /// of inner lambdas still count.
    is_passive: bool,
}

impl<'a> Collector<'_, 'a> {
    fn is_new(&self, variable: Option<Decl<'a>>) -> bool {
        variable.is_none_or(|variable| variable.has(DeclFlags::AUTOMATIC) && variable.at < self.lambda.at)
            && self.found.iter().all(|known| known.variable != variable)
    }

    fn add(&mut self, variable: Option<Decl<'a>>, at: Pos) {
        if self.is_new(variable) {
            self.found.push(Captured {
                variable,
                by_reference: variable.is_none() || self.lambda.default == ast::CaptureDefault::Reference,
                at,
            });
        }
    }

    /// What an inner lambda captures. For its `*this`, Clang copies the object here too.
    fn pass_on(&mut self, inner: Captured<'a>) {
        match inner.variable {
            None if self.is_new(None) => self.found.push(inner),
            variable => self.add(variable, inner.at),
        }
    }

    fn name(
        &mut self,
        name: &'a ast::Name<'a>,
        consumer: Option<(&'a ast::Expr<'a>, Scope<'a>)>,
        scope: Scope<'a>,
        doubts: &mut Vec<Doubt<'a>>,
    ) -> Answer<'a, ()> {
        let (sema, site) = (self.sema, Site::new(scope, name.at));
        let (found, element) = match name.qualifier {
            None => lookup::unqualified_local(sema, key_of_id(name.id), name.at, scope)?,
            Some(qualifier)
                if self.is_new(None)
                    && expr::this(sema, site)?.is_some()
                    && !dependence::is_dependent_text(sema, qualifier.span, scope)? =>
            {
                (lookup::name(sema, name, scope, LookupKind::Any)?, None)
            }
            Some(_) => return Ok(()),
        };
        let variables = match (found, element) {
            (Found::Variables(pack), Some(Some(index))) => pack.get(index as usize).into_iter().copied().collect(),
            (Found::Variables(pack), _) => Few::from_slice(pack),
            (Found::Decl(field), _) if field.kind == DeclKind::Field => match expr::named_class(sema, field)? {
                union if union.has(DeclFlags::ANONYMOUS) => Few::from_slice(&[classes::anonymous_object(sema, union)?]),
                class => return self.member_of(class, site),
            },
            (Found::Decl(variable), _)
                if matches!(
                    variable.kind,
                    DeclKind::Variable | DeclKind::Parameter | DeclKind::Binding
                ) =>
            {
                Few::from_slice(&[variable])
            }
            (Found::Functions(functions), _)
                if let Some(class) = functions
                    .iter()
                    .find(|function| function.is_method())
                    .and_then(|method| method.class()) =>
            {
                let is_static = match consumer {
                    Some((call, scope))
                        if functions.iter().any(|function| !function.is_method())
                            && !dependence::is_dependent_text(sema, call.span, scope)? =>
                    {
                        matches!(
                            expr::check(sema, call, scope)?.kind,
                            ExprKind::Call { object: None, .. }
                        )
                    }
                    _ => false,
                };
                return if is_static { Ok(()) } else { self.member_of(class, site) };
            }
            _ => return Ok(()),
        };
        for variable in variables {
            if self.is_passive || !self.is_new(Some(variable)) {
            } else if scope.is_dependent || variables::constant_value(sema, variable)?.is_some() {
                doubts.push(Doubt {
                    variable,
                    at: name.at,
                    consumer,
                });
            } else {
                self.add(Some(variable), name.at);
            }
        }
        Ok(())
    }

    /// Outside templates, DPC++ captures a constant that is a whole argument of an attribute, as in
    /// `[[sycl::reqd_sub_group_size(width)]]`, since nothing there reads its value.
    fn attribute_arguments(&mut self, closure: Decl<'a>) -> Answer<'a, ()> {
        let (sema, scope) = (self.sema, self.sema.info(closure).scope);
        if scope.is_templated
            || sema.is_cuda()
            || closure::call_operator(sema, closure)?.kind == DeclKind::FunctionTemplate
        {
            return Ok(());
        }
        for span in self
            .lambda
            .attributes
            .iter()
            .filter_map(|attribute| attribute.arguments)
        {
            for argument in parse::arguments(sema, span, scope)? {
                if let ast::ExprKind::Name(name @ ast::Name { qualifier: None, .. }) =
                    without_parentheses(argument).kind
                    && let Found::Decl(variable) = lookup::name(sema, name, scope, LookupKind::Any)?
                {
                    self.add(Some(variable), name.at);
                }
            }
        }
        Ok(())
    }

    /// A member of a class that is local to the lambda has a `this` of its own.
    fn member_of(&mut self, class: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
        if expr::implicit_object(self.sema, class, site)?.is_some() {
            self.add(None, site.at);
        }
        Ok(())
    }

    /// The end of a full-expression.
    fn settle(&mut self, doubts: Vec<Doubt<'a>>, piece: Piece<'a>) -> Answer<'a, ()> {
        for doubt in doubts {
            if self.is_new(Some(doubt.variable)) && self.is_odr_use(&doubt, piece)? {
                self.add(Some(doubt.variable), doubt.at);
            }
        }
        Ok(())
    }

    fn is_odr_use(&self, doubt: &Doubt<'a>, piece: Piece<'a>) -> Answer<'a, bool> {
        let sema = self.sema;
        if sema.info(doubt.variable).scope.is_dependent || variables::constant_value(sema, doubt.variable)?.is_none() {
            return Ok(true);
        }
        if types::of_decl(sema, doubt.variable)?.is_reference() {
            return Ok(false);
        }
        if dependence::is_dependent_text(sema, piece.span, piece.scope)?
            || properties::has_mutable_part(sema, types::of_decl(sema, doubt.variable)?)?
        {
            return Ok(true);
        }
        // In a pattern, nothing converts what is returned to a result that is still to be deduced.
        if matches!(piece.kind, PieceKind::Return) && doubt.consumer.is_none() && piece.scope.is_dependent {
            let result = functions::signature(sema, piece.scope.owner)?.result;
            if result.is_dependent || deduction::placeholder(result).is_some() {
                return Ok(true);
            }
        }
        let exprs = match doubt.consumer {
            Some((consumer, scope)) => Few::from_slice(&[expr::check(sema, consumer, scope)?]),
            None => body::type_piece(sema, piece)?.1,
        };
        let (mut is_seen, mut is_used) = (false, false);
        for expr in exprs {
            self.find_use(expr, doubt, false, &mut |is_read| {
                (is_seen, is_used) = (true, is_used || !is_read)
            })?;
        }
        is_used |= cuda::is_shared_capture(sema, doubt.variable, doubt.at);
        // What typing leaves out is the object of a static member.
        Ok(is_used || !is_seen && sema.tokens.at(doubt.at + 1) == sym::DOT)
    }

    /// Reports whether the name is a potential result of something that is only read, \[basic.def.odr\].
    fn find_use(
        &self,
        expr: &'a Expr<'a>,
        doubt: &Doubt<'a>,
        is_read: bool,
        report: &mut dyn FnMut(bool),
    ) -> Answer<'a, ()> {
        let mut operands: Few<(&'a Expr<'a>, bool)> = Few::new();
        match expr.kind {
            ExprKind::Variable(variable) if variable == doubt.variable && expr.at == doubt.at => report(is_read),
            ExprKind::Convert(Conversion::Load, operand) => operands.push((operand, true)),
            ExprKind::Field(operand, _) | ExprKind::Convert(Conversion::ToBase(_) | Conversion::Adjust, operand) => {
                operands.push((operand, is_read))
            }
            ExprKind::Conditional(test, then, otherwise) => {
                operands.extend([(test, false), (then, is_read), (otherwise, is_read)])
            }
            ExprKind::Binary(Operator::Comma, left, right) => operands.extend([(left, false), (right, is_read)]),
            ExprKind::Dereference(&Expr {
                kind:
                    ExprKind::Binary(
                        Operator::Plus,
                        &Expr {
                            kind: ExprKind::Convert(Conversion::ArrayToPointer, array),
                            ..
                        },
                        index,
                    ),
                at,
                ..
            }) if self.sema.tokens.at(at) == sym::L_BRACKET => {
                operands.extend([(array, is_read), (index, false)]);
            }
            ExprKind::Lambda(closure) => {
                for captured in captured(self.sema, closure)?
                    .iter()
                    .filter_map(|captured| captured.variable)
                    .filter(|variable| variable.at > closure.at)
                {
                    operands
                        .extend(variables::initializer(self.sema, captured)?.map(|initializer| (initializer, false)));
                }
            }
            _ => expr.for_each_operand(|operand| operands.push((operand, false))),
        }
        operands
            .into_iter()
            .try_for_each(|(operand, is_read)| self.find_use(operand, doubt, is_read, report))
    }
}

impl<'a> Reader<'a> for Collector<'_, 'a> {
    fn wants(&mut self, _: Span, _: Scope<'a>) -> Answer<'a, bool> {
        Ok(true)
    }

    /// A generic lambda's captures are settled from its own text, unless that is instantiated.
    fn reads_uninstantiated(&self, _: Span, scope: Scope<'a>) -> bool {
        let is_instance = |scope: Scope<'a>| scope.is_templated && !scope.is_dependent;
        self.sema.dialect.captures_as_gcc || !enclosing(scope).any(is_instance)
    }

    fn read(&mut self, piece: Piece<'a>) -> Answer<'a, ()> {
        let (sema, mut doubts) = (self.sema, Vec::new());
        let was_passive = self.is_passive;
        self.is_passive |= piece.is_discarded && !piece.scope.is_dependent && !sema.dialect.captures_as_gcc;
        body::traverse(sema, piece, &mut |subterm, scope| {
            match subterm {
                Subterm::Name(name, consumer) => self.name(name, consumer, scope, &mut doubts)?,
                Subterm::This(at) => self.add(None, at),
                Subterm::Closure(inner) => captured(sema, inner)?
                    .iter()
                    .for_each(|&captured| self.pass_on(captured)),
                Subterm::Statements(body) => body::walk_block(sema, body, scope, self)?,
                Subterm::Constant(value) => {
                    let own = doubts.extract_if(.., |doubt| value.span.contains(doubt.at)).collect();
                    self.settle(
                        own,
                        Piece {
                            kind: PieceKind::Constant(value),
                            span: value.span,
                            scope,
                            ..piece
                        },
                    )?;
                }
                Subterm::Stray(_) | Subterm::Tag(_) | Subterm::Bound(_) => {}
            }
            Ok(())
        })?;
        self.is_passive = was_passive;
        self.settle(doubts, piece)
    }
}

/// This needs no types, so it also serves a lambda within a generic lambda's own pattern.
fn captured<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, &'a [Captured<'a>]> {
    let Some(lambda) = closure::lambda(sema, closure) else {
        return Ok(&[]);
    };
    let collect = || {
        let mut collector = Collector {
            sema,
            lambda,
            found: Vec::new(),
            is_passive: false,
        };
        for capture in lambda.captures {
            let captured = |variable| Captured {
                variable,
                by_reference: capture.by_reference,
                at: capture.at,
            };
            let variables = match capture.initializer {
                _ if capture.name == sym::THIS => {
                    collector.found.push(captured(None));
                    continue;
                }
                Some(_) => closure::init_captures(sema, closure, capture)?,
                None => match lookup::unqualified_pack(
                    sema,
                    Key::Identifier(capture.name),
                    capture.at,
                    sema.info(closure).scope,
                    LookupKind::Any,
                )? {
                    (Found::Variables(pack), Some(Some(index))) if !capture.is_pack => {
                        pack.get(index as usize..=index as usize).unwrap_or_default()
                    }
                    (Found::Variables(pack), _) => pack,
                    (Found::Decl(variable), _) => sema.slice(&[variable]),
                    _ => return sema.fatal(Code::Undeclared, capture.at, "`{}` is not declared", capture.name),
                },
            };
            collector
                .found
                .extend(variables.iter().map(|&variable| captured(Some(variable))));
        }
        if lambda.default != ast::CaptureDefault::None {
            collector.attribute_arguments(closure)?;
            body::walk_block(
                sema,
                lambda.body,
                functions::prototype(sema, closure::call_operator(sema, closure)?)?,
                &mut collector,
            )?;
        }
        Ok(sema.slice(&collector.found))
    };
    sema.lambdas
        .captured
        .get(closure, || sema.cycle(closure), || sema.instantiating(closure, collect))
}

pub(crate) fn captures<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, &'a [Capture<'a>]> {
    sema.lambdas.captures.get_reentrant(closure, || {
        let mut captures = Vec::new();
        for &captured in captured(sema, closure)? {
            let source = captured_value(sema, closure, captured)?.ty;
            if matches!(source.kind, TypeKind::Array(_, Bound::Variable)) {
                return sema.gap(
                    captured.at,
                    "an array whose length is not constant cannot be captured",
                    (),
                );
            }
            let ty = match captured.variable {
                None => source,
                Some(variable) if variable.has(DeclFlags::INIT_CAPTURE) && variable.at > closure.at => {
                    types::of_decl(sema, variable)?
                }
                Some(_) if captured.by_reference || source.is_function() => sema.store.lvalue_reference(source),
                Some(variable) => types::of_decl(sema, variable)?.without_reference(),
            };
            let name = Name::Identifier(captured.variable.and_then(Decl::identifier).unwrap_or(sym::THIS));
            let field = sema.declare(
                DeclKind::Field,
                name,
                captured.at,
                DeclFlags::IMPLICIT | DeclFlags::PRIVATE,
                special::member_scope(sema, closure)?,
                Source::Implicit,
            );
            sema.info(field).ty.set(ty);
            captures.push(Capture {
                variable: captured.variable,
                field,
                at: captured.at,
            });
        }
        Ok(sema.slice(&captures))
    })
}

/// What is captured, as seen from where the lambda stands.
fn captured_value<'a>(sema: &Sema<'a>, closure: Decl<'a>, captured: Captured<'a>) -> Answer<'a, &'a Expr<'a>> {
    let site = Site::new(sema.info(closure).scope, captured.at);
    match (captured.variable, expr::this(sema, site)?) {
        (Some(binding), _) if binding.kind == DeclKind::Binding => Ok(variables::binding(sema, binding)?.0),
        (Some(variable), _) => expr::variable(sema, variable, site),
        (None, Some(this)) => {
            if captured.by_reference {
                Ok(this)
            } else {
                expr::dereference(sema, this)
            }
        }
        (None, None) => sema.ill(site.at, "there is no `this` here", ()),
    }
}

pub(crate) fn capture_initializers<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, Exprs<'a>> {
    let mut initializers = Few::new();
    for (&captured, capture) in captured(sema, closure)?.iter().zip(captures(sema, closure)?) {
        let (ty, site) = (
            types::of_decl(sema, capture.field)?,
            Site::new(sema.info(closure).scope, capture.at),
        );
        let own = capture
            .variable
            .filter(|variable| variable.at > closure.at)
            .map(|variable| variables::initializer(sema, variable))
            .transpose()?
            .flatten();
        initializers.push(match (own, captured_value(sema, closure, captured)?) {
            (Some(initializer), _) => initializer,
            (None, array) if ty.is_array() => value::convert(sema, Conversion::Load, array, ty),
            (None, value) => init::initialize(sema, ty, Operand::Expr(value), Style::Direct, site)?,
        });
    }
    Ok(sema.slice(&initializers))
}
