//! Names in expressions, \[expr.prim.id\], and `this`.

use crate::decl::key_of_id;
use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(crate) fn named(&self, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Operand<'a>> {
        let (found, home) = self.lookup_name_in(name, scope, Wanted::Any)?;
        self.found_operand(found, home, name, scope)
    }

    pub(super) fn found_operand(
        &self,
        found: Found<'a>,
        home: Option<Home<'a>>,
        name: &'a ast::Name<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Operand<'a>> {
        let site = Site { scope, at: name.at };
        Ok(Operand::Expr(match found {
            Found::Argument(_, Arg::Value(constant)) => self.constant_expr(constant, site.at),
            Found::Functions(functions) => {
                let naming = if let Some(Home::Type(ty)) = home {
                    ty.class()
                } else {
                    None
                };
                let object = match functions
                    .iter()
                    .find(|function| function.is_method())
                    .and_then(|method| naming.or(method.class()))
                {
                    Some(class) => self.implicit_object(class, site)?,
                    None => None,
                };
                let naming = naming.or(object.and_then(|object| object.ty.class()));
                return Ok(Operand::Overloads(self.alloc(Overloads {
                    object,
                    naming,
                    ..self.overloads(functions, name, scope)?
                })));
            }
            Found::Decl(field) if field.kind == DeclKind::Field => self.unqualified_field(field, site)?,
            Found::Decl(decl) => self.entity(decl, name, scope)?,
            Found::Dependent | Found::Argument(_, Arg::Symbolic(_)) => {
                return self.gap(site.at, "`{}` depends on a template parameter", self.tokens.at(site.at));
            }
            Found::Nothing
                if home.is_none()
                    && let Some(predefined) = self.predefined(site)? =>
            {
                predefined
            }
            _ => return self.undeclared(name, home),
        }))
    }

    pub(super) fn overloads(
        &self,
        functions: &'a [Decl<'a>],
        name: &'a ast::Name<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Overloads<'a>> {
        let explicit = name
            .arguments
            .map(|arguments| self.written_arguments(arguments, scope))
            .transpose()?
            .map(|written| self.slice(&written));
        Ok(Overloads {
            explicit,
            is_qualified: name.qualifier.is_some(),
            ..Overloads::new(functions, key_of_id(name.id), Site { scope, at: name.at })
        })
    }

    /// Anything with a name that needs no object.
    pub(super) fn entity(&self, decl: Decl<'a>, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, &'a Expr<'a>> {
        let site = Site { scope, at: name.at };
        let written = || self.written_arguments(name.arguments.unwrap_or_default(), scope);
        match decl.kind {
            DeclKind::Variable | DeclKind::Parameter => self.variable(decl, site),
            DeclKind::VariableTemplate => self.variable(self.variable_specialization(decl, &written()?, site)?, site),
            DeclKind::Binding => {
                let bound = self.binding(decl)?.0;
                Ok(self.alloc(Expr {
                    ty: self.as_captured(decl, bound.ty, site),
                    category: Category::Lvalue,
                    at: site.at,
                    ..*bound
                }))
            }
            DeclKind::Enumerator => {
                let (value, early) = self.enumerator_value(decl)?;
                let is_early = enclosing(scope)
                    .any(|scope| matches!(scope.kind, ScopeKind::Enum(own) if Some(own) == decl.parent));
                Ok(self.integer(if is_early { early } else { self.type_of(decl)? }, value, site.at))
            }
            DeclKind::Concept => Ok(self.boolean(self.concept_holds(decl, &written()?, site)?, site.at)),
            _ => self.ill(site.at, "`{}` is not a value", decl),
        }
    }

    pub(crate) fn variable(&self, variable: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let ty = self.type_at(variable, site)?.without_reference();
        self.mark_variable(variable, ty);
        if self.unevaluated.get().contains(site.at) {
            self.mark_type_needed(variable)?;
        }
        Ok(self.typed(
            ExprKind::Variable(variable),
            self.store.lvalue_reference(self.as_captured(variable, ty, site)),
            site.at,
        ))
    }

    /// The copy that a lambda holds is `const` in it, unless it is `mutable`, \[expr.prim.id.unqual\]. In an
    /// unevaluated operand, Clang sees the variable itself.
    fn as_captured(&self, variable: Decl<'a>, ty: Type<'a>, site: Site<'a>) -> Type<'a> {
        let Some(name) = variable.identifier().filter(|_| variable.has(DeclFlags::AUTOMATIC)) else {
            return ty;
        };
        let operand = self.unevaluated.get();
        if operand.contains(site.at)
            && self
                .enclosing_lambdas(site.scope)
                .next()
                .is_none_or(|lambda| lambda.at < operand.start)
        {
            return ty;
        }
        let crossed = self
            .enclosing_lambdas(site.scope)
            .filter(|lambda| lambda.body.contains(site.at))
            .take_while(|lambda| {
                variable.at < lambda.at || lambda.captures.iter().any(|capture| capture.at == variable.at)
            });
        let copies = |lambda: &&ast::Lambda| {
            lambda
                .captures
                .iter()
                .find(|capture| capture.name == name)
                .map_or(lambda.default == ast::CaptureDefault::Copy, |capture| {
                    !capture.by_reference
                })
        };
        let is_const = crossed
            .into_iter()
            .find(copies)
            .is_some_and(|lambda| !lambda.keywords.contains(ast::Keywords::MUTABLE));
        if is_const {
            self.store.qualified(ty, Quals::CONST)
        } else {
            ty
        }
    }

    /// None outside a non-static member function and a default member initializer.
    pub(crate) fn this(&self, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let mut copied = None;
        for scope in enclosing(site.scope) {
            let (class, quals) = match scope.kind {
                ScopeKind::Prototype {
                    function: Some(function),
                    suffix,
                } => match (self.info(function).source, function.class()) {
                    (Source::Lambda(lambda), _) => {
                        if lambda
                            .captures
                            .iter()
                            .any(|capture| capture.name == sym::THIS && !capture.by_reference)
                        {
                            copied.get_or_insert(if lambda.keywords.contains(ast::Keywords::MUTABLE) {
                                Quals::empty()
                            } else {
                                Quals::CONST
                            });
                        }
                        continue;
                    }
                    (_, Some(class)) if function.is_method() => {
                        (class, crate::types::quals_of(suffix.qualifiers) & Quals::CV)
                    }
                    _ => break,
                },
                ScopeKind::Context(Context::Initializer(field)) if field.kind == DeclKind::Field => {
                    (scope.owner, Quals::empty())
                }
                ScopeKind::Class(_) | ScopeKind::Namespace => break,
                _ => continue,
            };
            let object = self
                .store
                .qualified(self.class_type(class), quals | copied.unwrap_or_default());
            return Ok(Some(self.typed(ExprKind::This, self.store.pointer(object), site.at)));
        }
        Ok(None)
    }

    /// `*this`, if that has the members of this class, \[class.mfct.non.static\].
    pub(crate) fn implicit_object(&self, class: Decl<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let Some(object) = self.this(site)?.map(|this| self.dereference(this)).transpose()? else {
            return Ok(None);
        };
        Ok(self.is_derived(self.class_type(class), object.ty)?.then_some(object))
    }

    /// With no object in sight, a field can still be named in an unevaluated operand.
    fn unqualified_field(&self, field: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let class = self.named_class(field)?;
        let object = match self.implicit_object(class, site)? {
            _ if class.has(DeclFlags::ANONYMOUS) => self.variable(self.anonymous_object(class)?, site)?,
            Some(object) => object,
            None => self.stand_in(self.store.lvalue_reference(self.class_type(class)), site.at),
        };
        self.field_access(object, field, site)
    }

    /// The class whose member a field counts as: the outermost one, through anonymous members.
    pub(crate) fn named_class(&self, field: Decl<'a>) -> Answer<'a, Decl<'a>> {
        let mut class = field.parent.unwrap_or(field);
        while let Some(outer) = class.class()
            && self.is_anonymous(class)?
        {
            class = outer;
        }
        Ok(class)
    }

    /// The function that a set stands for, or its address.
    pub(crate) fn function_expr(&self, function: Decl<'a>, overloads: &Overloads<'a>) -> Answer<'a, &'a Expr<'a>> {
        let site = overloads.site;
        self.check_usable(function, overloads.naming, site)?;
        self.names_outright(
            if overloads.functions.len() == 1 {
                std::slice::from_ref(&function)
            } else {
                overloads.functions
            },
            site,
        )?;
        let ty = self.type_of(function)?;
        let designator = self.typed(ExprKind::Function(function), ty, site.at);
        match function.class().filter(|_| function.is_method()) {
            Some(class) if overloads.is_address => Ok(self.member_pointer(class, function, ty, site.at)),
            Some(_) => self.ill(site.at, "the member function `{}` must be called", function),
            None if overloads.is_address => {
                Ok(self.typed(ExprKind::AddressOf(designator), self.store.pointer(ty), site.at))
            }
            None => Ok(designator),
        }
    }

    fn member_pointer(&self, class: Decl<'a>, member: Decl<'a>, pointee: Type<'a>, at: Pos) -> &'a Expr<'a> {
        self.typed(
            ExprKind::Constant(self.alloc(Value::Member(member))),
            self.store.ty(TypeKind::MemberPointer {
                class: self.class_type(class),
                pointee,
            }),
            at,
        )
    }

    /// \[expr.unary.op\].
    pub(super) fn address_of(&self, operand: &'a ast::Expr<'a>, site: Site<'a>) -> Answer<'a, Operand<'a>> {
        if let ast::ExprKind::Name(name @ ast::Name { qualifier: Some(_), .. }) = operand.kind
            && let Found::Decl(field) = self.lookup_name(name, site.scope, Wanted::Any)?
            && field.kind == DeclKind::Field
        {
            return match self.type_of(field)? {
                ty if ty.is_reference() => self.ill(site.at, "nothing can point to the reference `{}`", field),
                ty => Ok(Operand::Expr(self.member_pointer(
                    self.named_class(field)?,
                    field,
                    ty,
                    site.at,
                ))),
            };
        }
        match self.operand_or_set(operand, site.scope)? {
            Operand::Overloads(overloads) => Ok(Operand::Overloads(self.alloc(Overloads {
                is_address: true,
                object: None,
                ..*overloads
            }))),
            operand => self.unary(Operator::Amp, operand, false, site).map(Operand::Expr),
        }
    }
}
