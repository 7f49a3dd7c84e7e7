//! \[expr.prim.lambda.capture\] What a lambda captures, in Clang's order: what it lists, then by first odr-use.
//!
//! Clang decides about a constant at the end of its full-expression, and in a generic lambda puts off every variable
//! until then.
//!
//! ```cpp
//! int add(const int &, int);
//! void f(int b) { const int a = 1; [=] { return add(a, b); }; }  // captures `b` and then `a`
//! ```

use usn_base::{Code, Pos, Span, sym};
use usn_model::{Answer, Bound, Capture, Conversion, Decl, DeclFlags, DeclKind, ExprKind, Exprs, Name, TypeKind};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::closure;
use super::odr_use::PotentialCapture;
use crate::body::{self, Piece, PieceKind, Reader, Subterm};
use crate::context::{ExprResult, Few, Scope, Sema, Site, Source, enclosing};
use crate::decls::key_of_id;
use crate::expr::{self, without_parentheses};
use crate::lookup::{self, Found, LookupKind, Query};
use crate::{classes, dependence, functions, init, parse, special, types, value, variables};

#[derive(Clone, Copy)]
pub(super) struct Captured<'a> {
    /// None for `this`.
    pub variable: Option<Decl<'a>>,
    by_reference: bool,
    at: Pos,
}

struct Collector<'s, 'a> {
    sema: &'s Sema<'a>,
    lambda: &'a ast::Lambda<'a>,
    found: Vec<Captured<'a>>,
    /// In a discarded statement outside generic lambdas, naming a variable does not capture it. `this` and the captures
    /// of inner lambdas still count.
    is_discarded: bool,
}

impl<'a> Collector<'_, 'a> {
    /// Whether it lies outside the lambda, and is not captured yet.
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
        undecided: &mut Vec<PotentialCapture<'a>>,
    ) -> Answer<'a, ()> {
        use DeclKind::{Binding, Parameter, Variable};
        let (sema, site) = (self.sema, Site::new(scope, name.at));
        let (found, element) = match name.qualifier {
            None => lookup::unqualified_local(sema, Query::any(key_of_id(name.id), name.at), scope)?,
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
            (Found::Decl(variable), _) if matches!(variable.kind, Variable | Parameter | Binding) => {
                Few::from_slice(&[variable])
            }
            (Found::Functions(functions), _)
                if let Some(class) = functions.iter().find(|it| it.takes_object()).and_then(|it| it.class()) =>
            {
                let is_static = match consumer {
                    Some((call, scope))
                        if functions.iter().any(|function| !function.takes_object())
                            && !dependence::is_dependent_text(sema, call.span, scope)? =>
                    {
                        let call = expr::check(sema, call, scope)?;
                        matches!(call.kind, ExprKind::Call { function, .. } if !function.takes_object())
                    }
                    _ => false,
                };
                return if is_static { Ok(()) } else { self.member_of(class, site) };
            }
            _ => return Ok(()),
        };
        for variable in variables {
            if self.is_discarded || !self.is_new(Some(variable)) {
                continue;
            }
            let at = name.at;
            if scope.is_dependent || variables::constant_value(sema, variable)?.is_some() {
                undecided.push(PotentialCapture { variable, at, consumer });
            } else {
                self.add(Some(variable), at);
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
        for span in self.lambda.attributes.iter().filter_map(|it| it.arguments) {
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

    /// Naming a member captures `this`, unless the class is local to the lambda and has a `this` of its own.
    fn member_of(&mut self, class: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
        if expr::implicit_object(self.sema, class, site)?.is_some() {
            self.add(None, site.at);
        }
        Ok(())
    }

    /// The end of a full-expression.
    fn settle(&mut self, undecided: Vec<PotentialCapture<'a>>, piece: Piece<'a>) -> Answer<'a, ()> {
        for potential in undecided {
            if self.is_new(Some(potential.variable)) && potential.is_odr_use(self.sema, piece)? {
                self.add(Some(potential.variable), potential.at);
            }
        }
        Ok(())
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
        let (sema, mut undecided) = (self.sema, Vec::new());
        let was_passive = self.is_discarded;
        self.is_discarded |= piece.is_discarded && !piece.scope.is_dependent && !sema.dialect.captures_as_gcc;
        body::traverse(sema, piece, &mut |subterm, scope| {
            match subterm {
                Subterm::Name(name, consumer) => self.name(name, consumer, scope, &mut undecided)?,
                Subterm::This(at) => self.add(None, at),
                Subterm::Closure(inner) => captured(sema, inner)?.iter().for_each(|&it| self.pass_on(it)),
                Subterm::Statements(body) => body::walk_block(sema, body, scope, self)?,
                Subterm::Constant(value) => {
                    let mut constant = Piece { scope, ..piece };
                    (constant.kind, constant.span) = (PieceKind::Constant(value), value.span);
                    let own = undecided.extract_if(.., |it| value.span.contains(it.at)).collect();
                    self.settle(own, constant)?;
                }
                Subterm::UnvisitedLambda(_) | Subterm::Tag(_) | Subterm::Bound(_) => {}
            }
            Ok(())
        })?;
        self.is_discarded = was_passive;
        self.settle(undecided, piece)
    }
}

/// This types only what depends on no parameter, so it also serves a lambda within a generic lambda's own pattern.
pub(super) fn captured<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, &'a [Captured<'a>]> {
    let Some(lambda) = closure::lambda(sema, closure) else {
        return Ok(&[]);
    };
    let collect = || {
        let mut collector = Collector {
            sema,
            lambda,
            found: Vec::new(),
            is_discarded: false,
        };
        for capture in lambda.captures {
            let captured = |variable| Captured {
                variable,
                by_reference: capture.by_reference,
                at: capture.at,
            };
            if capture.name == sym::THIS {
                collector.found.push(captured(None));
                continue;
            }
            let variables = listed_variables(sema, closure, capture)?.iter();
            collector.found.extend(variables.map(|&it| captured(Some(it))));
        }
        if lambda.default != ast::CaptureDefault::None {
            collector.attribute_arguments(closure)?;
            let prototype = functions::prototype(sema, closure::call_operator(sema, closure)?)?;
            body::walk_block(sema, lambda.body, prototype, &mut collector)?;
        }
        Ok(sema.slice(&collector.found))
    };
    sema.instantiating_once(&sema.lambdas.captured, closure, collect)
}

/// The variable that one capture of the list names or declares, or each one of a pack.
fn listed_variables<'a>(sema: &Sema<'a>, closure: Decl<'a>, capture: &'a ast::Capture) -> Answer<'a, &'a [Decl<'a>]> {
    if capture.initializer.is_some() {
        return closure::init_captures(sema, closure, capture);
    }
    let (key, scope) = (Key::Identifier(capture.name), sema.info(closure).scope);
    match lookup::unqualified_pack(sema, Query::any(key, capture.at), scope)? {
        (Found::Variables(pack), Some(Some(index))) if !capture.is_pack => {
            Ok(pack.get(index as usize..=index as usize).unwrap_or_default())
        }
        (Found::Variables(pack), _) => Ok(pack),
        (Found::Decl(variable), _) => Ok(sema.slice(&[variable])),
        _ => sema.fatal(Code::Undeclared, capture.at, "`{}` is not declared", capture.name),
    }
}

/// Each capture, with the closure's field for it.
pub(crate) fn captures<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, &'a [Capture<'a>]> {
    sema.lambdas.captures.get_reentrant(closure, || {
        let mut captures = Vec::new();
        for captured @ &Captured { variable, at, .. } in captured(sema, closure)? {
            let source = captured_value(sema, closure, *captured)?.ty;
            if matches!(source.kind, TypeKind::Array(_, Bound::Variable)) {
                return sema.gap(at, "an array whose length is not constant cannot be captured", ());
            }
            let ty = match variable {
                None => source,
                Some(variable) if variable.has(DeclFlags::INIT_CAPTURE) && variable.at > closure.at => {
                    types::of_decl(sema, variable)?
                }
                Some(_) if captured.by_reference || source.is_function() => sema.store.lvalue_reference(source),
                Some(variable) => types::of_decl(sema, variable)?.without_reference(),
            };
            let name = Name::Identifier(variable.and_then(Decl::identifier).unwrap_or(sym::THIS));
            let flags = DeclFlags::IMPLICIT | DeclFlags::PRIVATE;
            let members = special::member_scope(sema, closure)?;
            let field = sema.declare(DeclKind::Field, name, at, flags, members, Source::Implicit);
            sema.info(field).ty.set(ty);
            captures.push(Capture { variable, field, at });
        }
        Ok(sema.slice(&captures))
    })
}

/// What is captured, as seen from where the lambda stands.
fn captured_value<'a>(sema: &Sema<'a>, closure: Decl<'a>, captured: Captured<'a>) -> ExprResult<'a> {
    let site = Site::new(sema.info(closure).scope, captured.at);
    match (captured.variable, expr::this(sema, site)?) {
        (Some(binding), _) if binding.kind == DeclKind::Binding => Ok(variables::binding(sema, binding)?.0),
        (Some(variable), _) => expr::variable(sema, variable, site),
        (None, Some(this)) if captured.by_reference => Ok(this),
        (None, Some(this)) => expr::dereference(sema, this),
        (None, None) => sema.ill(site.at, "there is no `this` here", ()),
    }
}

/// What initializes each field of the closure.
pub(crate) fn capture_initializers<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, Exprs<'a>> {
    let mut initializers = Few::new();
    for (&captured, capture) in captured(sema, closure)?.iter().zip(captures(sema, closure)?) {
        let ty = types::of_decl(sema, capture.field)?;
        let site = Site::new(sema.info(closure).scope, capture.at);
        let own = match capture.variable {
            Some(init_capture) if init_capture.at > closure.at => variables::initializer(sema, init_capture)?,
            _ => None,
        };
        initializers.push(match (own, captured_value(sema, closure, captured)?) {
            (Some(initializer), _) => initializer,
            (None, array) if ty.is_array() => value::convert(sema, Conversion::Load, array, ty),
            (None, value) => init::direct(sema, ty, value, site)?,
        });
    }
    Ok(sema.slice(&initializers))
}
