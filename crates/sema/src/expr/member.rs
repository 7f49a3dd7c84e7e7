//! Member access, \[expr.ref\].

use crate::decl::key_of_id;
use crate::prelude::*;

/// The longest chain of `operator->`.
const ARROW_LIMIT: usize = 256;

impl<'a> Sema<'a> {
    /// What the member is looked up in.
    pub(crate) fn member_object(
        &self,
        mut object: &'a Expr<'a>,
        is_arrow: bool,
        scope: Scope<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        if !is_arrow {
            return Ok(object);
        }
        let site = Site { scope, at: object.at };
        for _ in 0..ARROW_LIMIT {
            if !object.ty.is_class() {
                return self.dereference(self.prvalue(object));
            }
            object = self.call_overloads(
                &self.member_functions(object, Key::Operator(Operator::Arrow), site)?,
                &[],
                false,
            )?;
        }
        self.fatal(
            Code::Limit,
            site.at,
            "more than 256 calls of `operator->` follow each other",
            (),
        )
    }

    /// The set is empty if the object has no such member.
    pub(super) fn member_functions(&self, object: &'a Expr<'a>, key: Key, site: Site<'a>) -> Answer<'a, Overloads<'a>> {
        let naming = object.ty.class();
        let functions = match naming {
            Some(class) if self.is_complete(class)? => {
                self.lookup_member(class, key, Wanted::Any, site.at)?.functions()
            }
            _ => &[],
        };
        Ok(Overloads {
            object: Some(object),
            naming,
            ..Overloads::new(functions, key, site)
        })
    }

    pub(super) fn member(
        &self,
        object: &'a ast::Expr<'a>,
        is_arrow: bool,
        name: &'a ast::Name<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Operand<'a>> {
        let (object, site) = (
            self.member_object(self.expr(object, scope)?, is_arrow, scope)?,
            Site { scope, at: name.at },
        );
        let Some(class) = object.ty.class() else {
            return self.swizzle(object, site).map(Operand::Expr);
        };
        let naming = name
            .qualifier
            .map_or(Ok(class), |qualifier| self.qualifying_class(class, qualifier, site))?;
        let found = match name.id {
            ast::Id::Conversion(target) => self.named_conversions(naming, self.read_type(target, scope)?, site)?,
            id => self.lookup_member(naming, key_of_id(id), Wanted::Any, site.at)?,
        };
        match found {
            Found::Functions(functions) => Ok(Operand::Overloads(self.alloc(Overloads {
                object: Some(object),
                naming: Some(naming),
                ..self.overloads(functions, name, scope)?
            }))),
            Found::Decl(member) => {
                self.check_access(member, Some(naming), site.at, scope)?;
                match member.kind {
                    DeclKind::Field => {
                        self.check_object_access(member, class, site)?;
                        self.field_access(self.as_base(object, naming, site)?, member, site)
                    }
                    _ => self.entity(member, name, scope).map(|value| self.beside(object, value)),
                }
                .map(Operand::Expr)
            }
            _ => self.undeclared(name, Some(Home::Type(object.ty))),
        }
    }

    /// A static member's object is evaluated too. One that is only named has nothing to evaluate.
    pub(crate) fn beside(&self, object: &'a Expr<'a>, value: &'a Expr<'a>) -> &'a Expr<'a> {
        match object.kind {
            ExprKind::Variable(_)
            | ExprKind::Field(..)
            | ExprKind::Dereference(Expr {
                kind: ExprKind::This, ..
            }) => value,
            _ => self.after(object, value),
        }
    }

    /// The first name of the qualifier is looked up in the object's class before the scope, \[basic.lookup.classref\].
    fn qualifying_class(
        &self,
        class: Decl<'a>,
        qualifier: &'a ast::Qualifier<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Decl<'a>> {
        if let (
            None,
            ast::QualifierKind::Named {
                name,
                arguments: None,
                at,
            },
        ) = (qualifier.parent, qualifier.kind)
            && !matches!(
                self.lookup(Key::Identifier(name), at, site.scope, Wanted::Types)?,
                Found::Argument(..)
            )
            && let Found::Injected(named) | Found::Decl(named) =
                self.lookup_member(class, Key::Identifier(name), Wanted::Types, at)?
            && let Some(named) = self.type_of(named)?.class()
        {
            return Ok(named);
        }
        match self.home(qualifier, site.scope)? {
            Home::Type(ty) if let Some(named) = ty.class() => Ok(named),
            _ => self.ill(site.at, "this does not name a base of `{}`", class),
        }
    }

    fn named_conversions(&self, class: Decl<'a>, target: Type<'a>, site: Site<'a>) -> Answer<'a, Found<'a>> {
        let mut functions = Few::new();
        for &declared in self.conversion_functions(class)? {
            let function = if declared.kind == DeclKind::Function {
                Some(declared)
            } else {
                self.deduce_conversion(declared, target, site)?
            };
            if let Some(function) = function
                && self.result_type(function)? == target
            {
                functions.push(function);
            }
        }
        Ok(Found::Functions(self.slice(&functions)))
    }

    /// A field of the object's class, of a base, or of an anonymous member of either.
    pub(crate) fn field_access(
        &self,
        object: &'a Expr<'a>,
        field: Decl<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let class = field.parent.unwrap_or(field);
        let holder = match object.ty.class() != Some(class) && self.is_anonymous(class)? {
            true => self.field_access(object, self.anonymous_object(class)?, site)?,
            false => self.as_base(object, class, site)?,
        };
        Ok(self.alloc(Expr {
            at: site.at,
            ..*self.field_of(holder, field)?
        }))
    }

    /// A field of a glvalue of the field's own class.
    pub(crate) fn field_of(&self, object: &'a Expr<'a>, field: Decl<'a>) -> Answer<'a, &'a Expr<'a>> {
        let (ty, kind) = (self.type_of(field)?, ExprKind::Field(object, field));
        if ty.is_reference() {
            return Ok(self.typed(kind, self.store.lvalue_reference(ty), object.at));
        }
        let quals = if field.has(DeclFlags::MUTABLE) {
            object.ty.quals - Quals::CONST
        } else {
            object.ty.quals
        };
        Ok(self.alloc(Expr {
            kind,
            ty: self.store.qualified(ty, quals),
            ..*object
        }))
    }

    /// The object as a glvalue of its own class or of a base.
    pub(crate) fn as_base(&self, object: &'a Expr<'a>, base: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let object = self.glvalue(object);
        match object.ty.class() {
            Some(class) if class != base => {
                let kind = ExprKind::Convert(Conversion::ToBase(self.base_path(class, base, site.at)?), object);
                Ok(self.alloc(Expr {
                    kind,
                    ty: self.store.qualified(self.class_type(base), object.ty.quals),
                    ..*object
                }))
            }
            _ => Ok(object),
        }
    }
}
