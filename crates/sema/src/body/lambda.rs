//! Closure types, \[expr.prim.lambda.closure\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The closure type that a lambda has under a scope.
    pub(crate) fn closure(&self, lambda: &'a ast::Lambda<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
        self.bodies.closures.get_reentrant((scope, lambda.at), || {
            let closure = self.declare(
                DeclKind::Class,
                Name::Unnamed,
                lambda.at,
                DeclFlags::CLOSURE,
                scope,
                Source::Lambda(lambda),
            );
            let is_generic = !self
                .with_invented(lambda.template_parameters, Some(lambda.function))
                .is_empty();
            let mut flags = DeclFlags::INLINE | DeclFlags::CONSTEXPR;
            flags.set(DeclFlags::STATIC, lambda.keywords.contains(ast::Keywords::STATIC));
            let (kind, members) = (
                if is_generic {
                    DeclKind::FunctionTemplate
                } else {
                    DeclKind::Function
                },
                self.owned_scope(scope, ScopeKind::Closure(closure), closure),
            );
            let operator = self.declare(
                kind,
                Name::Operator(Operator::Call),
                lambda.at,
                flags,
                members,
                Source::Lambda(lambda),
            );
            self.bodies.operators.borrow_mut().insert(closure, operator);
            Ok(closure)
        })
    }

    /// The syntax of a closure or of its call operator.
    pub(crate) fn lambda(&self, decl: Decl<'a>) -> Option<&'a ast::Lambda<'a>> {
        if let Source::Lambda(lambda) = self.info(decl).source {
            Some(lambda)
        } else {
            None
        }
    }

    /// Innermost first.
    pub(crate) fn enclosing_lambdas(&self, scope: Scope<'a>) -> impl Iterator<Item = &'a ast::Lambda<'a>> {
        let local =
            enclosing(scope).take_while(|scope| !matches!(scope.kind, ScopeKind::Class(_) | ScopeKind::Namespace));
        local.filter_map(|scope| {
            if let ScopeKind::Closure(closure) = scope.kind {
                self.lambda(closure)
            } else {
                None
            }
        })
    }

    pub(crate) fn call_operator(&self, closure: Decl<'a>) -> Answer<'a, Decl<'a>> {
        let operator = self.bodies.operators.borrow().get(&closure).copied();
        operator.map_or_else(|| self.gap(closure.at, "`{}` is not a closure", closure), Ok)
    }

    pub(crate) fn is_captureless(&self, closure: Decl<'a>) -> bool {
        self.lambda(closure)
            .is_some_and(|lambda| lambda.default == ast::CaptureDefault::None && lambda.captures.is_empty())
    }

    pub(crate) fn lookup_in_closure(&self, closure: Decl<'a>, key: Key) -> Answer<'a, Found<'a>> {
        let operator = self.call_operator(closure)?;
        let function = match key {
            Key::Operator(Operator::Call) => operator,
            Key::Operator(Operator::Assign) => return self.implicit_assignments(closure).map(Found::Functions),
            Key::Conversion if self.is_captureless(closure) && operator.kind == DeclKind::Function => {
                self.pointer_conversion(operator)?
            }
            _ => return Ok(Found::Nothing),
        };
        Ok(Found::Functions(self.slice(&[function])))
    }

    /// The conversion to a pointer to a function that calls this operator.
    fn pointer_conversion(&self, operator: Decl<'a>) -> Answer<'a, Decl<'a>> {
        self.bodies.conversions.get_reentrant(operator, || {
            let own = *self
                .type_of(operator)?
                .function()
                .map_or_else(|| self.signature(operator), Ok)?;
            let result = self.store.pointer(self.store.function(FunctionType {
                quals: Quals::empty(),
                ..own
            }));
            let signature = FunctionType {
                result,
                parameters: &[],
                is_variadic: false,
                quals: Quals::CONST,
                throwing: Throwing::Never,
                ..own
            };
            let conversion = self.declare(
                DeclKind::Function,
                Name::Conversion,
                operator.at,
                DeclFlags::IMPLICIT | DeclFlags::CONSTEXPR,
                self.info(operator).scope,
                Source::Implicit,
            );
            self.info(conversion).signature.set(self.alloc(signature));
            self.bodies.converted.borrow_mut().insert(conversion, operator);
            Ok(conversion)
        })
    }

    /// The conversion by which a closure could become this type. Asking for one deduces the lambda's result.
    pub(crate) fn closure_conversion(
        &self,
        closure: Decl<'a>,
        target: Type<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Option<Decl<'a>>> {
        let (operator, target) = (self.call_operator(closure)?, target.without_reference());
        let operator = match target.pointee().and_then(Type::function) {
            _ if !self.is_captureless(closure) || !(target.is_pointer() || target.is(Builtin::Bool)) => None,
            _ if operator.kind == DeclKind::Function => Some(operator),
            Some(wanted) => self.deduce_from_type(operator, None, Some(wanted), site)?,
            None => None,
        };
        operator.map(|operator| self.pointer_conversion(operator)).transpose()
    }

    /// The call operator stands for the function that would call it.
    pub(crate) fn closure_pointer(
        &self,
        closure: &'a Expr<'a>,
        conversion: Decl<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let (operator, pointer) = (
            self.bodies.converted.borrow().get(&conversion).copied(),
            self.signature(conversion)?.result,
        );
        let (Some(operator), Some(function)) = (operator, pointer.pointee()) else {
            return self.gap(site.at, "this conversion is not understood", ());
        };
        Ok(self.beside(
            closure,
            self.prvalue(self.typed(ExprKind::Function(operator), function, site.at)),
        ))
    }

    pub(crate) fn lookup_init_capture(&self, closure: Decl<'a>, name: Symbol) -> Answer<'a, Found<'a>> {
        let capture = self.lambda(closure).and_then(|lambda| {
            lambda
                .captures
                .iter()
                .find(|capture| capture.name == name && capture.initializer.is_some())
        });
        let Some(capture) = capture else {
            return Ok(Found::Nothing);
        };
        let variables = self.init_captures(closure, capture)?;
        Ok(if capture.is_pack {
            Found::Variables(variables)
        } else {
            Found::Decl(variables[0])
        })
    }

    /// The variable of an init-capture, or one for each element of a pack.
    pub(crate) fn init_captures(&self, closure: Decl<'a>, capture: &'a ast::Capture) -> Answer<'a, &'a [Decl<'a>]> {
        use usn_syntax::ast::visit::Visitor as _;
        self.bodies.init_captures.get_reentrant((closure, capture.at), || {
            let (outer, span) = (
                self.info(closure).scope,
                capture.initializer.map(ast::Initializer::span).unwrap_or_default(),
            );
            let scopes = self.element_scopes(capture.is_pack, |packs| packs.unparsed(span), span, outer)?;
            let flags = DeclFlags::INIT_CAPTURE | DeclFlags::AUTOMATIC;
            let declare = |scope| {
                self.declare(
                    DeclKind::Variable,
                    Name::Identifier(capture.name),
                    capture.at,
                    flags,
                    scope,
                    Source::InitCapture(capture),
                )
            };
            Ok(self.slice(&scopes.into_iter().map(declare).collect::<Few<_>>()))
        })
    }
}
