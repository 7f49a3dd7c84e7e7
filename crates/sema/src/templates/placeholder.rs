//! Types that are deduced from an initializer, \[dcl.spec.auto\].

use super::Deducer;
use crate::prelude::*;

/// The depth of the parameter that stands for a variable's `auto`.
const PLACEHOLDER: Param = Param {
    depth: u16::MAX,
    index: 0,
    is_pack: false,
};

impl<'a> Sema<'a> {
    /// The `auto` or the template's name that a declared type is built on.
    pub(crate) fn placeholder(&self, ty: Type<'a>) -> Option<Type<'a>> {
        match ty.kind {
            TypeKind::Auto { .. } | TypeKind::Deduced(_) => Some(ty),
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Array(inner, _)
            | TypeKind::MemberPointer { pointee: inner, .. } => self.placeholder(inner),
            TypeKind::Function(function) => self.placeholder(function.result),
            _ => None,
        }
    }

    fn replace_placeholder(&self, ty: Type<'a>, with: Type<'a>) -> Type<'a> {
        let (store, inner) = (&self.store, |inner| self.replace_placeholder(inner, with));
        let replaced = match ty.kind {
            TypeKind::Pointer(pointee) => store.pointer(inner(pointee)),
            TypeKind::LvalueReference(referent) => store.lvalue_reference(inner(referent)),
            TypeKind::RvalueReference(referent) => store.rvalue_reference(inner(referent)),
            TypeKind::Array(element, bound) => store.ty(TypeKind::Array(inner(element), bound)),
            TypeKind::MemberPointer { class, pointee } => store.ty(TypeKind::MemberPointer {
                class,
                pointee: inner(pointee),
            }),
            TypeKind::Function(function) => store.function(FunctionType {
                result: inner(function.result),
                ..*function
            }),
            _ => with,
        };
        store.qualified(replaced, ty.quals)
    }

    /// \[dcl.type.auto.deduct\] and \[dcl.type.class.deduct\]. A type with no placeholder stays as it is.
    pub(crate) fn deduce_placeholder(
        &self,
        declared: Type<'a>,
        operands: &[Operand<'a>],
        style: Style,
        site: Site<'a>,
    ) -> Answer<'a, Type<'a>> {
        let Some(placeholder) = self.placeholder(declared) else {
            return Ok(declared);
        };
        if let TypeKind::Deduced(template) = placeholder.kind {
            return Ok(self
                .store
                .qualified(self.deduce_class(template, operands, style, site)?, declared.quals));
        }
        let mut stand_in = self.store.ty(TypeKind::Param(PLACEHOLDER));
        let mut list_template = None;
        let operand = match (operands, style) {
            ([Operand::List(List { elements: [only], .. })], Style::Direct) => *only,
            ([list @ Operand::List(_)], _) => {
                let Some(template) = self.lookup_std("initializer_list")? else {
                    return self.ill(site.at, "`auto` from braces needs <initializer_list>", ());
                };
                (stand_in, list_template) = (
                    self.class_specialization(template, self.slice(&[Arg::Type(stand_in)]))?,
                    Some(template),
                );
                *list
            }
            ([only], _) => *only,
            _ => return self.ill(site.at, "`auto` needs one expression", ()),
        };
        let formals = self.slice(&[Formal {
            name: None,
            is_pack: false,
            origin: super::Origin::Invented(site.at, None),
        }]);
        let mut deducer = Deducer::with_formals(self, PLACEHOLDER.depth, formals);
        let is_deduced = deducer.operand(self.replace_placeholder(declared, stand_in), operand, 0)?;
        let (true, Some(Arg::Type(mut deduced))) = (is_deduced, deducer.slots[0]) else {
            return self.ill(site.at, "`{}` cannot be deduced from this", declared);
        };
        if let Some(template) = list_template {
            deduced = self.class_specialization(template, self.slice(&[Arg::Type(deduced)]))?;
        }
        if let (
            true,
            TypeKind::Auto {
                constraint: Some((concept, rest)),
                ..
            },
        ) = (self.is_probing.get(), placeholder.kind)
            && !self.constrains(concept, deduced, rest, site)?
        {
            return self.ill(site.at, "`{}` is not satisfied", concept);
        }
        Ok(self.replace_placeholder(declared, deduced))
    }

    pub(crate) fn deduce_from_expression(
        &self,
        declared: Type<'a>,
        expr: &'a ast::Expr<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Type<'a>> {
        match declared.kind {
            TypeKind::Auto { is_decltype: true, .. } => self.decltype(expr, scope),
            _ => self.deduce_placeholder(
                declared,
                &[self.operand(expr, scope)?],
                Style::Copy,
                Site {
                    scope,
                    at: expr.span.start,
                },
            ),
        }
    }

    pub(crate) fn deduce_from_typed(
        &self,
        declared: Type<'a>,
        expr: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Type<'a>> {
        match declared.kind {
            TypeKind::Auto { is_decltype: true, .. } => Ok(self.type_with_category(expr)),
            _ => self.deduce_placeholder(declared, &[Operand::Expr(expr)], Style::Copy, site),
        }
    }
}
