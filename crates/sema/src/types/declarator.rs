//! Pointers, references, arrays and functions, \[dcl.meaning\].

use usn_syntax::ast::visit::Visitor as _;

use crate::prelude::*;

pub(crate) fn quals_of(keywords: ast::Keywords) -> Quals {
    let mut quals = Quals::empty();
    quals.set(Quals::CONST, keywords.contains(ast::Keywords::CONST));
    quals.set(Quals::VOLATILE, keywords.contains(ast::Keywords::VOLATILE));
    quals.set(Quals::RESTRICT, keywords.contains(ast::Keywords::RESTRICT));
    quals
}

impl<'a> Sema<'a> {
    pub(crate) fn declared_type(
        &self,
        specifiers: &'a ast::Specifiers<'a>,
        declarator: &ast::Declarator<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Type<'a>> {
        let mut ty = self.specified_type(specifiers, scope)?;
        let site = Site {
            scope,
            at: specifiers.span.start,
        };
        if specifiers.attributes.is_empty() && declarator.attributes.is_empty() {
            return self.derive(ty, declarator.derivations, (Convention::Default, false), site);
        }
        let attributes = || specifiers.attributes.iter().chain(declarator.attributes);
        for attribute in attributes() {
            ty = self.attributed_type(ty, attribute, scope)?;
        }
        self.derive(
            ty,
            declarator.derivations,
            (self.convention(attributes()), self.has_gnu_noreturn(attributes())),
            site,
        )
    }

    fn derive(
        &self,
        mut ty: Type<'a>,
        derivations: &'a [ast::Derivation<'a>],
        (convention, is_noreturn): (Convention, bool),
        site: Site<'a>,
    ) -> Answer<'a, Type<'a>> {
        let is_qualified_function = |ty: Type<'a>| {
            ty.function()
                .is_some_and(|function| !function.quals.is_empty() || function.reference != Reference::None)
        };
        for derivation in derivations {
            ty = match *derivation {
                _ if matches!(ty.kind, TypeKind::Deduced(_)) && self.is_probing.get() => {
                    return self.ill(site.at, "`{}` needs template arguments", ty);
                }
                ast::Derivation::Pointer { .. } if ty.is_reference() || is_qualified_function(ty) => {
                    return self.ill(site.at, "nothing can point to `{}`", ty);
                }
                ast::Derivation::Pointer { qualifiers, attributes } => {
                    let pointer = self.store.qualified(self.store.pointer(ty), quals_of(qualifiers));
                    attributes
                        .iter()
                        .try_fold(pointer, |ty, attribute| self.attributed_type(ty, attribute, site.scope))?
                }
                ast::Derivation::MemberPointer { class, qualifiers } => match self.home(class, site.scope)? {
                    Home::Type(class)
                        if (class.is_class() || class.is_dependent) && !ty.is_reference() && !ty.is_void() =>
                    {
                        self.store.qualified(
                            self.store.ty(TypeKind::MemberPointer { class, pointee: ty }),
                            quals_of(qualifiers),
                        )
                    }
                    _ => return self.ill(site.at, "this cannot point to a member of type `{}`", ty),
                },
                ast::Derivation::LvalueReference | ast::Derivation::RvalueReference
                    if ty.is_void() || is_qualified_function(ty) =>
                {
                    return self.ill(site.at, "nothing can refer to `{}`", ty);
                }
                ast::Derivation::LvalueReference => self.store.lvalue_reference(ty),
                ast::Derivation::RvalueReference => self.store.rvalue_reference(ty),
                ast::Derivation::Array(_)
                    if !ty.is_object() || matches!(ty.kind, TypeKind::Array(_, Bound::Unknown)) =>
                {
                    return self.ill(site.at, "there is no array of `{}`", ty);
                }
                ast::Derivation::Array(bound) => self.store.ty(TypeKind::Array(
                    ty,
                    bound.map_or(Ok(Bound::Unknown), |bound| self.bound(bound, site.scope))?,
                )),
                ast::Derivation::Function(suffix) => {
                    let prototype = self.scope(site.scope, ScopeKind::Prototype { suffix, function: None });
                    let function = self.function_type(
                        ty,
                        suffix,
                        Site {
                            scope: prototype,
                            ..site
                        },
                    )?;
                    self.refuse_noescape(suffix)?;
                    self.store.function(FunctionType {
                        convention,
                        is_noreturn,
                        throwing: self.throwing(suffix, prototype)?,
                        ..function
                    })
                }
            };
        }
        Ok(ty)
    }

    /// What a function's specifiers and the declarator around its parameters say that it returns.
    pub(crate) fn leading_result(&self, declared: crate::decl::Declared<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
        let declarator = declared.init.declarator;
        if let Some(ast::Name {
            id: ast::Id::Conversion(target),
            ..
        }) = declarator.name
        {
            return self.read_type(target, scope);
        }
        let derivations = declarator.derivations.split_last().map_or(&[][..], |(_, outer)| outer);
        self.declared_type(
            declared.specifiers,
            &ast::Declarator {
                derivations,
                ..declarator
            },
            scope,
        )
    }

    pub(crate) fn bound(&self, bound: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Bound<'a>> {
        if self.is_dependent_text(bound.span, scope)? {
            return Ok(Bound::Dependent(self.symbolic(bound, scope)?));
        }
        let may_vary = !self.is_probing.get() && scope.owner.kind == DeclKind::Function;
        let length = self.integer_operand(self.expr(bound, scope)?, scope)?;
        match self.evaluate(length) {
            Ok(Value::Integer(length)) if length > 0 || length == 0 && !self.is_probing.get() => {
                Ok(Bound::Fixed(length as u64))
            }
            Ok(_) => self.ill(bound.span.start, "an array's length must be positive", ()),
            Err(Failure::IllFormed(_)) if may_vary => Ok(Bound::Variable),
            Err(failure) => Err(failure),
        }
    }

    /// A conditional `noexcept` counts as absent. The site's scope is the prototype.
    pub(crate) fn function_type(
        &self,
        leading: Type<'a>,
        suffix: &'a ast::FunctionSuffix<'a>,
        site: Site<'a>,
    ) -> Answer<'a, FunctionType<'a>> {
        let (parameters, is_variadic) = self.parameter_types(suffix, site.scope)?;
        let result = suffix
            .trailing_return
            .map_or(Ok(leading), |result| self.read_type(result, site.scope))?;
        if result.is_array() || result.is_function() {
            return self.ill(site.at, "a function cannot return `{}`", result);
        }
        let reference = match suffix.reference {
            ast::RefQualifier::None => Reference::None,
            ast::RefQualifier::Lvalue => Reference::Lvalue,
            ast::RefQualifier::Rvalue => Reference::Rvalue,
        };
        let throwing = if matches!(suffix.noexcept, ast::Noexcept::Always) {
            Throwing::Never
        } else {
            Throwing::May
        };
        Ok(FunctionType {
            result,
            parameters,
            is_variadic,
            quals: quals_of(suffix.qualifiers),
            reference,
            throwing,
            convention: Convention::Default,
            is_noreturn: false,
        })
    }

    pub(crate) fn throwing(
        &self,
        suffix: &'a ast::FunctionSuffix<'a>,
        prototype: Scope<'a>,
    ) -> Answer<'a, Throwing<'a>> {
        Ok(match suffix.noexcept {
            ast::Noexcept::Absent => Throwing::May,
            ast::Noexcept::Always => Throwing::Never,
            ast::Noexcept::If(span) => match self.parse_expression(span, prototype)? {
                condition if self.is_dependent_text(span, prototype)? => {
                    Throwing::Unless(self.symbolic(condition, prototype)?)
                }
                condition if self.bool_constant(condition, prototype)? => Throwing::Never,
                _ => Throwing::May,
            },
        })
    }

    /// The adjusted types, and whether an ellipsis ends them.
    pub(crate) fn parameter_types(
        &self,
        suffix: &'a ast::FunctionSuffix<'a>,
        prototype: Scope<'a>,
    ) -> Answer<'a, (&'a [Type<'a>], bool)> {
        let (mut types, mut is_variadic) = (Few::new(), suffix.is_variadic);
        for parameter in suffix.parameters {
            is_variadic |= parameter.ty.declarator.is_pack && !self.is_parameter_pack(parameter, prototype)?;
            self.each_parameter_type(parameter, prototype, |ty| types.push(self.adjusted(ty)))?;
        }
        match types[..] {
            [only] if only.is_void() && !self.is_templated_text(suffix.parameters[0].ty.span, prototype)? => {
                types.clear()
            }
            _ if types.iter().any(|ty| ty.is_void()) => {
                return self.ill(suffix.parameters[0].ty.span.start, "a parameter cannot be `void`", ());
            }
            _ => {}
        }
        Ok((self.slice(&types), is_variadic))
    }

    /// `int...` is a parameter and an ellipsis.
    pub(crate) fn is_parameter_pack(&self, parameter: &'a ast::Parameter<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
        Ok(parameter.ty.declarator.is_pack
            && !self
                .unexpanded_packs(|packs| packs.type_id(parameter.ty), parameter.ty.span, scope)?
                .is_empty())
    }

    /// The declared type of a parameter, or of each element of a pack of them.
    pub(crate) fn each_parameter_type(
        &self,
        parameter: &'a ast::Parameter<'a>,
        prototype: Scope<'a>,
        mut add: impl FnMut(Type<'a>),
    ) -> Answer<'a, ()> {
        let is_pack = self.is_parameter_pack(parameter, prototype)?;
        for scope in self.element_scopes(
            is_pack,
            |packs| packs.type_id(parameter.ty),
            parameter.ty.span,
            prototype,
        )? {
            let ty = self.read_type(parameter.ty, scope)?;
            add(if is_pack && crate::templates::is_open(scope) {
                self.store.ty(TypeKind::Expansion(ty))
            } else {
                ty
            });
        }
        Ok(())
    }

    fn adjusted(&self, ty: Type<'a>) -> Type<'a> {
        match ty.kind {
            TypeKind::Expansion(pattern) => self.store.ty(TypeKind::Expansion(self.store.decayed(pattern))),
            _ => self.store.decayed(ty),
        }
    }
}
