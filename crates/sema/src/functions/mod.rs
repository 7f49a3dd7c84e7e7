//! Functions, \[dcl.fct\]: their types and parameters.

mod definition;
mod exceptions;
mod initializers;

pub(crate) use definition::Definition;

use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Tables<'a> {
    prototypes: Table<'a, Decl<'a>, Scope<'a>>,
    parameters: Table<'a, (Scope<'a>, usize), &'a [Decl<'a>]>,
    all_parameters: Table<'a, Decl<'a>, &'a [Decl<'a>]>,
    firsts: Table<'a, Decl<'a>, Decl<'a>>,
    definitions: Table<'a, Decl<'a>, Option<&'a Definition<'a>>>,
    specialized: Table<'a, (Scope<'a>, Pos), Option<Decl<'a>>>,
    results: Table<'a, Decl<'a>, Type<'a>>,
    nothrow: Table<'a, Decl<'a>, bool>,
    initializers: Table<'a, Decl<'a>, &'a [MemberInit<'a>]>,
    pub(crate) conversions: Table<'a, crate::init::ConversionKey<'a>, Option<crate::init::Sequence<'a>>>,
    pub(crate) builtins: Table<'a, Symbol, &'a [Decl<'a>]>,
    pub(crate) targets: Table<'a, Decl<'a>, Space>,
    pub(crate) named_outright: RefCell<FxHashSet<(Decl<'a>, Pos)>>,
    /// Uses of constants that a lambda captures whichever function is chosen.
    pub(crate) shared_captures: RefCell<FxHashSet<(Decl<'a>, Pos)>>,
}

impl<'a> Sema<'a> {
    /// A new scope for a function's parameters, within one that binds its template's.
    pub(crate) fn new_prototype(
        &self,
        function: Decl<'a>,
        outer: Scope<'a>,
    ) -> Answer<'a, (&'a ast::FunctionSuffix<'a>, Scope<'a>)> {
        let Some(suffix) = self.suffix(function)? else {
            return self.gap(function.at, "the parameters of `{}` are not understood", function);
        };
        Ok((
            suffix,
            self.owned_scope(
                outer,
                ScopeKind::Prototype {
                    suffix,
                    function: Some(function),
                },
                function,
            ),
        ))
    }

    /// The scope of the parameters of this declaration. A template's has each template parameter as itself.
    pub(crate) fn prototype(&self, function: Decl<'a>) -> Answer<'a, Scope<'a>> {
        self.functions.prototypes.get_reentrant(function, || {
            Ok(self.new_prototype(function, self.declaration_scope(function)?)?.1)
        })
    }

    fn declaration_scope(&self, function: Decl<'a>) -> Answer<'a, Scope<'a>> {
        Ok(if function.kind == DeclKind::FunctionTemplate {
            self.template(function)?.identity
        } else {
            self.info(function).scope
        })
    }

    pub(crate) fn signature(&self, function: Decl<'a>) -> Answer<'a, &'a FunctionType<'a>> {
        self.step(function.at)?;
        let read = || self.read_signature(function, self.declaration_scope(function)?);
        self.info(function).signature.get(
            || self.cycle(function),
            || {
                if function.parent.is_some_and(|parent| self.is_shadow(parent)) {
                    read()
                } else {
                    self.instantiating(function, read)
                }
            },
        )
    }

    pub(crate) fn read_signature(&self, function: Decl<'a>, scope: Scope<'a>) -> Answer<'a, &'a FunctionType<'a>> {
        let (suffix, prototype) = self.new_prototype(function, scope)?;
        let site = Site {
            scope: prototype,
            at: function.at,
        };
        if let Source::Lambda(lambda) = self.info(function).source {
            let quals = if lambda
                .keywords
                .intersects(ast::Keywords::MUTABLE | ast::Keywords::STATIC)
            {
                Quals::empty()
            } else {
                Quals::CONST
            };
            let leading = self.store.auto();
            return Ok(self.alloc(FunctionType {
                quals,
                ..self.function_type(leading, suffix, site)?
            }));
        }
        let declared = self.declarator(function)?;
        let attributes = || {
            declared
                .specifiers
                .attributes
                .iter()
                .chain(declared.init.declarator.attributes)
        };
        Ok(self.alloc(FunctionType {
            convention: self.convention(attributes()),
            is_noreturn: self.has_gnu_noreturn(attributes()),
            ..self.function_type(self.leading_result(declared, prototype)?, suffix, site)?
        }))
    }

    pub(crate) fn unique_layers(&self, template: Decl<'a>) -> Answer<'a, &'a [usize]> {
        let Source::Entry(_) = self.info(template).source else {
            return Ok(&[]);
        };
        let (declared, prototype) = (self.declarator(template)?, self.prototype(template)?);
        let Some(suffix) = declared.suffix() else {
            return Ok(&[]);
        };
        let layers = |ty: Type<'a>, specifiers: &'a ast::Specifiers<'a>, derivations: &[ast::Derivation<'a>]| {
            let ast::TypeSpecifier::Named(name) = specifiers.ty else {
                return Ok(0);
            };
            let arguments = Span::new(
                name.at,
                name.arguments
                    .and_then(<[_]>::last)
                    .map_or(name.at, |last| last.span.end),
            );
            if ty.is_dependent || !self.is_dependent_text(arguments, prototype)? {
                return Ok(0);
            }
            let is_alias = matches!(self.lookup_name(name, prototype, Wanted::Types)?, Found::Decl(it) if it.kind == DeclKind::AliasTemplate);
            let is_indirection = |it: &ast::Derivation| {
                !matches!(
                    it,
                    ast::Derivation::Array(_) | ast::Derivation::Function(_) | ast::Derivation::MemberPointer { .. }
                )
            };
            let named = self.specified_type(specifiers, prototype)?;
            let is_simple = named.builtin().is_some()
                || named.is_enum()
                || named.class().is_some_and(|it| it.specializes.is_none());
            match is_alias && is_simple && derivations.iter().all(is_indirection) {
                true => Ok(derivations.len()),
                false => self.gap(
                    name.at,
                    "a type that drops its template parameter in this way cannot be mangled",
                    (),
                ),
            }
        };
        let outer = declared
            .init
            .declarator
            .derivations
            .split_last()
            .map_or(&[][..], |(_, outer)| outer);
        let (specifiers, derivations) = suffix.trailing_return.map_or((declared.specifiers, outer), |ty| {
            (ty.specifiers, ty.declarator.derivations)
        });
        let mut all = Few::from_slice(&[layers(self.signature(template)?.result, specifiers, derivations)?]);
        for (index, syntax) in suffix.parameters.iter().enumerate() {
            for &parameter in self.parameter_decls(prototype, index)? {
                all.push(layers(
                    self.type_of(parameter)?,
                    syntax.ty.specifiers,
                    syntax.ty.declarator.derivations,
                )?);
            }
        }
        Ok(self.slice(&all))
    }

    /// With its result deduced and its exception specification worked out.
    pub(crate) fn function_type_of(&self, function: Decl<'a>) -> Answer<'a, Type<'a>> {
        self.suffix(function)?
            .map_or(Ok(()), |suffix| self.refuse_noescape(suffix))?;
        let throwing = if self.is_nothrow(function)? {
            Throwing::Never
        } else {
            Throwing::May
        };
        Ok(self.store.function(FunctionType {
            result: self.result_type(function)?,
            throwing,
            ..*self.signature(function)?
        }))
    }

    pub(crate) fn result_type(&self, function: Decl<'a>) -> Answer<'a, Type<'a>> {
        let declared = self.signature(function)?.result;
        if self.placeholder(declared).is_none() {
            return Ok(declared);
        }
        self.functions.results.get(
            function,
            || {
                self.reject(
                    Code::Cycle,
                    function.at,
                    "`{}` is used before its return type is deduced",
                    function,
                )
            },
            || {
                let Some(definition) = self
                    .definition(function)?
                    .filter(|definition| definition.body.is_some())
                else {
                    return match function.has(DeclFlags::DEFAULTED) {
                        true => self.comparison_category(function),
                        false => self.ill(function.at, "`{}` has no body to deduce its return type from", function),
                    };
                };
                self.mark_instantiated(function);
                self.instantiating(function, || match self.first_return(definition)? {
                    Some((Some(value), scope)) => {
                        self.deduce_from_expression(declared, self.parse_expression(value, scope)?, scope)
                    }
                    _ => Ok(self.store.qualified(self.builtin(Builtin::Void), declared.quals)),
                })
            },
        )
    }

    /// The declarations for one parameter as written: one, or one for each element of a pack.
    pub(crate) fn parameter_decls(&self, prototype: Scope<'a>, index: usize) -> Answer<'a, &'a [Decl<'a>]> {
        let ScopeKind::Prototype { suffix, .. } = prototype.kind else {
            return Ok(&[]);
        };
        self.functions.parameters.get_reentrant((prototype, index), || {
            let syntax = &suffix.parameters[index];
            let (name, at) = syntax
                .ty
                .declarator
                .name
                .map_or((Name::Unnamed, syntax.ty.span.start), |name| {
                    (Name::Identifier(self.tokens.at(name.at)), name.at)
                });
            let mut decls = Few::new();
            self.each_parameter_type(syntax, prototype, |ty| {
                let decl = self.declare(
                    DeclKind::Parameter,
                    name,
                    at,
                    DeclFlags::AUTOMATIC,
                    prototype,
                    Source::Parameter {
                        syntax,
                        index: index as u16,
                    },
                );
                self.info(decl).ty.set(if ty.is_array() || ty.is_function() {
                    self.store.decayed(ty)
                } else {
                    ty
                });
                decls.extend((!ty.is_void()).then_some(decl));
            })?;
            Ok(self.slice(&decls))
        })
    }

    /// Those of the definition, if there is one.
    pub(crate) fn parameters(&self, function: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.functions.all_parameters.get_reentrant(function, || {
            let mut decls: Few<Decl<'a>> = Few::new();
            if let Source::Implicit | Source::Inherited(_) = self.info(function).source {
                let scope = self.owned_scope(
                    self.info(function).scope,
                    ScopeKind::Template {
                        formals: &[],
                        args: &[],
                    },
                    function,
                );
                for &ty in self.signature(function)?.parameters {
                    decls.push(self.declare(
                        DeclKind::Parameter,
                        Name::Unnamed,
                        function.at,
                        DeclFlags::AUTOMATIC,
                        scope,
                        Source::Implicit,
                    ));
                    self.info(decls[decls.len() - 1]).ty.set(ty);
                }
                return Ok(self.slice(&decls));
            }
            let prototype = self
                .definition(function)?
                .map_or_else(|| self.prototype(function), |definition| Ok(definition.prototype))?;
            if let ScopeKind::Prototype { suffix, .. } = prototype.kind {
                for index in 0..suffix.parameters.len() {
                    decls.extend_from_slice(self.parameter_decls(prototype, index)?);
                }
            }
            Ok(self.slice(&decls))
        })
    }

    /// Whether a call could have this many arguments, as far as the syntax tells.
    pub(crate) fn accepts_count(&self, function: Decl<'a>, count: usize) -> Answer<'a, bool> {
        let suffix = match self.info(function).source {
            Source::Inherited(base) => return self.accepts_count(base, count),
            _ => self.suffix(function)?,
        };
        let Some(suffix) = suffix else {
            let signature = self.signature(function)?;
            return Ok(
                count == signature.parameters.len() || count > signature.parameters.len() && signature.is_variadic
            );
        };
        let has_pack = suffix
            .parameters
            .iter()
            .any(|parameter| parameter.ty.declarator.is_pack);
        let required = suffix
            .parameters
            .iter()
            .filter(|parameter| parameter.default.is_none() && !parameter.ty.declarator.is_pack)
            .count();
        let may_be_void = matches!(suffix.parameters, [only] if only.ty.declarator.name.is_none() && only.ty.declarator.derivations.is_empty());
        if function.kind == DeclKind::Function && (has_pack || may_be_void) && !self.info(function).scope.is_dependent {
            let signature = self.signature(function)?;
            let defaults = suffix
                .parameters
                .iter()
                .filter(|parameter| parameter.default.is_some())
                .count();
            return Ok(count + defaults >= signature.parameters.len()
                && (count <= signature.parameters.len() || signature.is_variadic));
        }
        Ok((count >= required || may_be_void) && (count <= suffix.parameters.len() || has_pack || suffix.is_variadic))
    }

    /// Those of this declaration, which have its default arguments.
    pub(crate) fn declared_parameters(&self, function: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
        let (mut parameters, count) = (
            Few::new(),
            self.suffix(function)?.map_or(0, |suffix| suffix.parameters.len()),
        );
        for index in 0..count {
            parameters.extend_from_slice(self.parameter_decls(self.prototype(function)?, index)?);
        }
        Ok(parameters)
    }

    pub(crate) fn default_count(&self, function: Decl<'a>) -> Answer<'a, usize> {
        Ok(self.suffix(function)?.map_or(0, |suffix| {
            suffix
                .parameters
                .iter()
                .filter(|parameter| parameter.default.is_some())
                .count()
        }))
    }

    /// The default arguments for a call that gives `count` of its own.
    pub(crate) fn default_arguments(&self, function: Decl<'a>, count: usize, at: Pos) -> Answer<'a, Few<&'a Expr<'a>>> {
        let (mut arguments, missing) = (
            Few::new(),
            self.signature(function)?.parameters.len().saturating_sub(count),
        );
        if missing > 0 {
            let (prototype, written) = (
                self.prototype(function)?,
                self.suffix(function)?.map_or(0, |suffix| suffix.parameters.len()),
            );
            for index in (0..written).rev() {
                for &parameter in self
                    .parameter_decls(prototype, index)?
                    .iter()
                    .take(missing - arguments.len())
                {
                    arguments.insert(
                        0,
                        self.typed(ExprKind::Default(parameter), self.type_of(parameter)?, at),
                    );
                }
            }
        }
        Ok(arguments)
    }

    pub(crate) fn is_explicit(&self, function: Decl<'a>) -> Answer<'a, bool> {
        let Source::Entry(_) = self.info(function).source else {
            return Ok(false);
        };
        let (specifiers, scope) = (self.declarator(function)?.specifiers, self.info(function).scope);
        match specifiers.explicit_condition {
            Some(span) if function.kind == DeclKind::Function => {
                self.bool_constant(self.parse_expression(span, scope)?, scope)
            }
            _ => Ok(specifiers.keywords.contains(ast::Keywords::EXPLICIT)),
        }
    }

    /// Rejects a deleted or an inaccessible function, where that can matter.
    pub(crate) fn check_usable(&self, function: Decl<'a>, naming: Option<Decl<'a>>, site: Site<'a>) -> Answer<'a, ()> {
        if self.is_probing.get() && self.is_deleted(function)? {
            return self.ill(site.at, "`{}` is deleted", function);
        }
        self.check_access(function, naming, site.at, site.scope)
    }
}
