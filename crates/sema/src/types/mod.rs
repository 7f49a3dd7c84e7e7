//! From the syntax of a type to the type, \[dcl.type\] and \[dcl.meaning\].

mod alignment;
mod attributes;
mod declarator;
mod transform;
mod typedef_alignment;

pub(crate) use declarator::quals_of;

use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(crate) fn read_type(&self, id: &'a ast::TypeId<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
        self.declared_type(id.specifiers, &id.declarator, scope)
    }

    /// The type that a declaration has, or is.
    pub(crate) fn type_of(&self, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
        self.step(decl.at)?;
        self.info(decl).ty.get(
            || self.cycle(decl),
            || match decl.kind {
                DeclKind::Class | DeclKind::Enum => self.tag_type(decl),
                DeclKind::Enumerator => self.type_of(decl.parent.unwrap_or(decl)),
                DeclKind::Function => self.function_type_of(decl),
                DeclKind::Alias if decl.parent.is_some_and(|parent| self.is_shadow(parent)) => {
                    self.aliased_type(decl, self.info(decl).scope)
                }
                DeclKind::Alias => self.instantiating(decl, || self.aliased_type(decl, self.info(decl).scope)),
                DeclKind::Variable | DeclKind::Binding => self.instantiating(decl, || self.variable_type(decl)),
                DeclKind::Field => {
                    let ty = self.instantiating(decl, || self.variable_type(decl))?;
                    decl.class()
                        .map_or(Ok(()), |class| self.nest_subobject(class, ty))
                        .map(|()| ty)
                }
                _ => self.ill(decl.at, "`{}` has no type", decl),
            },
        )
    }

    pub(crate) fn aliased_type(&self, alias: Decl<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
        let declared = self.declarator(alias)?;
        self.declared_type(declared.specifiers, &declared.init.declarator, scope)
    }

    fn tag_type(&self, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
        if let (true, Some((template, args))) = (self.is_shadow(decl), decl.specializes) {
            return self.class_specialization(template, args);
        }
        if let (Some(shadow), Some(name)) = (decl.parent.filter(|&parent| self.is_shadow(parent)), decl.identifier()) {
            let qualifier = self.type_of(shadow)?;
            return match self.lookup_in(Home::Type(qualifier), Key::Identifier(name), decl.at, Wanted::Types)? {
                Found::Decl(member) => self.type_of(member),
                _ => Ok(self.store.ty(TypeKind::Member {
                    qualifier,
                    name,
                    arguments: None,
                })),
            };
        }
        // A class in a template's own text is another in each instantiation, [temp.dep.type].
        if self.info(decl).scope.is_dependent && decl.specializes.is_none() && !decl.has(DeclFlags::CLOSURE) {
            return Ok(self.unknown_dependent_type(decl.at));
        }
        Ok(self.store.ty(if decl.kind == DeclKind::Class {
            TypeKind::Class(decl)
        } else {
            TypeKind::Enum(decl)
        }))
    }

    /// A type of which only its dependence is known. It cannot be mangled.
    pub(crate) fn unknown_dependent_type(&self, at: Pos) -> Type<'a> {
        self.store.ty(TypeKind::Decltype(self.alloc(Symbolic::Opaque(at))))
    }

    pub(crate) fn is_shadow(&self, class: Decl<'a>) -> bool {
        class.specializes.is_some() && matches!(self.info(class).source, Source::Shadow)
    }

    pub(crate) fn class_type(&self, class: Decl<'a>) -> Type<'a> {
        match self.type_of(class) {
            Ok(ty) => ty,
            // Only a class in a template's own text can fail, and whatever needs this type of it fails too.
            Err(_) => self.unknown_dependent_type(class.at),
        }
    }

    pub(crate) fn specified_type(&self, specifiers: &'a ast::Specifiers<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
        let site = Site {
            scope,
            at: specifiers.span.start,
        };
        let ty = match specifiers.ty {
            ast::TypeSpecifier::None => self.builtin(Builtin::Void),
            ast::TypeSpecifier::Builtin(keywords) => self.keyword_type(keywords),
            ast::TypeSpecifier::BitInt { is_unsigned, width } => self.store.ty(TypeKind::BitInt {
                width: self.integer_constant(width, scope)? as u32,
                is_signed: !is_unsigned,
            }),
            ast::TypeSpecifier::Named(name) => self.named_type(name, scope)?,
            ast::TypeSpecifier::Decltype(operand) => self.decltype(operand, scope)?,
            ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Type(ty)) => self.read_type(ty, scope)?,
            ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Expr(operand)) => self
                .decltype(
                    if scope.is_dependent {
                        operand
                    } else {
                        crate::expr::without_parentheses(operand)
                    },
                    scope,
                )?
                .without_reference(),
            ast::TypeSpecifier::Auto {
                is_decltype,
                constraint,
                at,
            } => match self.invented_argument(at, scope)? {
                Some(ty) => ty,
                None => self.store.ty(TypeKind::Auto {
                    is_decltype,
                    constraint: constraint.map(|name| self.type_constraint(name, scope)).transpose()?,
                }),
            },
            ast::TypeSpecifier::Transform { name, arguments } => {
                self.transform(name, self.plain_arguments(arguments, scope)?, site)?
            }
            ast::TypeSpecifier::Tag(tag) => self.tag_specifier(tag, scope)?,
        };
        Ok(self.store.qualified(ty, quals_of(specifiers.keywords)))
    }

    pub(crate) fn keyword_type(&self, keywords: &[Symbol]) -> Type<'a> {
        let has = |keyword| keywords.contains(&keyword);
        let longs = keywords.iter().filter(|&&keyword| keyword == sym::LONG).count();
        let named = keywords.iter().find_map(|&keyword| {
            Some(match keyword {
                sym::VOID => Builtin::Void,
                sym::BOOL => Builtin::Bool,
                sym::CHAR if has(sym::SIGNED) => Builtin::SignedChar,
                sym::CHAR => Builtin::Char,
                sym::WCHAR_T => Builtin::Wchar,
                sym::CHAR8_T => Builtin::Char8,
                sym::CHAR16_T => Builtin::Char16,
                sym::CHAR32_T => Builtin::Char32,
                sym::SHORT => Builtin::Short,
                sym::FLOAT => Builtin::Float,
                sym::DOUBLE if longs > 0 => Builtin::LongDouble,
                sym::DOUBLE => Builtin::Double,
                sym::INT128 => Builtin::Int128,
                sym::FLOAT128 => Builtin::Float128,
                sym::FLOAT16 => Builtin::Float16,
                sym::FP16 => Builtin::Half,
                sym::BF16 => Builtin::Bfloat16,
                sym::COMPLEX if keywords.len() == 1 => Builtin::Double,
                _ => return None,
            })
        });
        let builtin = named.unwrap_or([Builtin::Int, Builtin::Long, Builtin::LongLong][longs.min(2)]);
        let ty = self.builtin(if has(sym::UNSIGNED) {
            builtin.to_unsigned()
        } else {
            builtin
        });
        if has(sym::COMPLEX) {
            self.store.ty(TypeKind::Complex(ty))
        } else {
            ty
        }
    }

    pub(crate) fn named_type(&self, name: &ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
        let (found, home) = self.lookup_name_in(name, scope, Wanted::Any)?;
        self.found_type(found, home, name, scope)
    }

    /// The type that a name stands for once it is looked up. A template with no arguments is a placeholder.
    pub(crate) fn found_type(
        &self,
        found: Found<'a>,
        home: Option<Home<'a>>,
        name: &ast::Name<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Type<'a>> {
        let (spelling, site) = (self.tokens.at(name.at), Site { scope, at: name.at });
        let template = match (found, home) {
            (Found::Decl(decl), _)
                if matches!(decl.kind, DeclKind::Class | DeclKind::Enum | DeclKind::Alias)
                    && name.arguments.is_none() =>
            {
                return self.type_of(decl);
            }
            (Found::Decl(decl), _) if matches!(decl.kind, DeclKind::ClassTemplate | DeclKind::AliasTemplate) => {
                match decl.parent {
                    Some(shadow) if decl.kind == DeclKind::ClassTemplate && self.info(decl).scope.is_dependent => {
                        TemplateName::Member(self.type_of(shadow)?, spelling)
                    }
                    _ => TemplateName::Decl(decl),
                }
            }
            (Found::Injected(class), _) if self.is_template_pattern(class) && name.arguments.is_some() => {
                let outer = crate::scope::declaring(self.info(class).scope);
                let found = self.lookup(Key::Identifier(spelling), Pos::MAX - 1, outer, Wanted::Types)?;
                return self.found_type(found, None, name, scope);
            }
            (Found::Injected(class), _) => match (class.template(), name.arguments) {
                (Some(template), Some(_)) => TemplateName::Decl(template),
                _ => return self.type_of(class),
            },
            (Found::Argument(_, Arg::Type(ty)), _) => return Ok(ty),
            (Found::Argument(_, Arg::Template(template)), _) => *template,
            (Found::Argument(_, arg @ Arg::Symbolic(_)), _) => {
                return Ok(self.store.ty(TypeKind::KnownPack(self.slice(&[arg]))));
            }
            (Found::Dependent, Some(Home::Type(qualifier))) => {
                let arguments = name
                    .arguments
                    .map(|arguments| self.spelled_arguments(arguments, scope))
                    .transpose()?;
                return Ok(self.store.ty(TypeKind::Member {
                    qualifier,
                    name: spelling,
                    arguments,
                }));
            }

            (Found::Nothing, None | Some(Home::Namespace(_))) => {
                return match (self.compiler_type(spelling), name.arguments) {
                    (Some(ty), None) => Ok(ty),
                    (_, Some(arguments)) if self.is_builtin_template(spelling) => {
                        self.transform(spelling, self.plain_arguments(arguments, scope)?, site)
                    }
                    _ => self.undeclared(name, home),
                };
            }
            _ => return self.undeclared(name, home),
        };
        match name.arguments {
            Some(arguments) => self.specialized_type(template, &self.written_arguments(arguments, scope)?, site),
            None => Ok(self.store.ty(TypeKind::Deduced(template))),
        }
    }

    /// \[dcl.type.decltype\].
    pub(crate) fn decltype(&self, operand: &'a ast::Expr<'a>, scope: Scope<'a>) -> Answer<'a, Type<'a>> {
        if self.is_dependent_text(operand.span, scope)? {
            return Ok(self.store.ty(TypeKind::Decltype(self.symbolic(operand, scope)?)));
        }
        let (ast::ExprKind::Name(name) | ast::ExprKind::Member { name, .. }) = operand.kind else {
            // Only `decltype((x))` of a variable has the type that a capture would give `x`.
            let is_variable = match crate::expr::without_parentheses(operand).kind {
                ast::ExprKind::Name(name) => {
                    !matches!(self.lookup_name(name, scope, Wanted::Any)?, Found::Decl(decl) if decl.kind == DeclKind::Binding)
                }
                _ => false,
            };
            let typed = if is_variable {
                self.expr(operand, scope)?
            } else {
                self.unevaluated_expr(operand, scope)?
            };
            return Ok(self.type_with_category(typed));
        };
        if matches!(operand.kind, ast::ExprKind::Name(_)) {
            match self.lookup_name(name, scope, Wanted::Any)? {
                Found::Decl(decl)
                    if matches!(
                        decl.kind,
                        DeclKind::Variable | DeclKind::Parameter | DeclKind::Binding | DeclKind::Field
                    ) && !self.is_probing_member(decl) =>
                {
                    return self.type_at(decl, Site { scope, at: name.at });
                }
                Found::Argument(_, Arg::Value(constant)) => return Ok(constant.ty),
                _ => {}
            }
        }
        let typed = self.unevaluated_expr(operand, scope)?;
        match typed.kind {
            ExprKind::Variable(decl) | ExprKind::Field(_, decl) => self.type_of(decl),
            _ => Ok(typed.ty),
        }
    }

    /// Naming a member may be a substitution failure, by access.
    fn is_probing_member(&self, decl: Decl<'a>) -> bool {
        self.is_probing.get() && decl.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED)
    }

    /// A reference for a glvalue.
    pub(crate) fn type_with_category(&self, expr: &Expr<'a>) -> Type<'a> {
        match expr.category {
            Category::Prvalue => expr.ty,
            Category::Lvalue => self.store.lvalue_reference(expr.ty),
            Category::Xvalue => self.store.rvalue_reference(expr.ty),
        }
    }

    /// Rejects a type of which no object can be made.
    pub(crate) fn require_complete(&self, ty: Type<'a>, at: Pos) -> Answer<'a, ()> {
        let is_complete = match ty.kind {
            TypeKind::Array(_, Bound::Unknown) => false,
            TypeKind::Array(element, _) => return self.require_complete(element, at),
            TypeKind::Class(class) => self.is_complete(class)?,
            _ => !ty.is_void(),
        };
        if is_complete {
            Ok(())
        } else {
            self.ill(at, "`{}` is incomplete", ty)
        }
    }
}
