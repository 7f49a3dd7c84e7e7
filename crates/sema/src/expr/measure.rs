//! `sizeof`, `alignof` and `offsetof`, \[expr.sizeof\] and \[expr.alignof\].

use crate::decl::key_of_id;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// `sizeof` and `alignof`.
    pub(super) fn measure(
        &self,
        operand: ast::TypeOrExpr<'a>,
        is_alignment: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let (ty, expr) = match operand {
            ast::TypeOrExpr::Type(ty) => (self.read_type(ty, site.scope)?.without_reference(), None),
            ast::TypeOrExpr::Expr(operand) => self
                .unevaluated_expr(operand, site.scope)
                .map(|expr| (expr.ty, Some(expr)))?,
        };
        if ty.is_function() {
            return self.ill(site.at, "a function has no size", ());
        }
        if self.is_probing.get() {
            if expr.map_or(Ok(None), |expr| self.designated_width(expr))?.is_some() {
                return self.ill(site.at, "a bit-field has no size", ());
            }
            self.refuse_later_class(ty, site.at)?;
        }
        let bytes = match ty.kind {
            _ if is_alignment => {
                self.require_complete(ty.innermost_element(), site.at)?;
                let realigned = match operand {
                    ast::TypeOrExpr::Type(ty) => self.realigned_specifiers(ty.specifiers, site.scope)?,
                    ast::TypeOrExpr::Expr(operand) => self.realigned_operand(operand, site.scope)?,
                };
                let is_field = expr.is_some_and(|expr| matches!(expr.kind, ExprKind::Field(..)));
                let of_type = || match self.tokens.at(site.at) {
                    sym::GNU_ALIGNOF if !is_field => self.layouts.preferred_align_of(self.program(), ty, site.at),
                    _ => self.align_of(ty, site.at),
                };
                let natural = self.alignment_for(realigned, ty).map_or_else(of_type, Ok)?;
                match expr.map(|expr| expr.kind) {
                    Some(ExprKind::Variable(decl) | ExprKind::Field(_, decl)) => {
                        self.declared_alignment(decl, natural)?
                    }
                    _ => natural,
                }
            }
            // The text of `__PRETTY_FUNCTION__` is a constant, though it is not worked out.
            TypeKind::Array(_, Bound::Variable)
                if let Some(&Expr {
                    kind: kind @ ExprKind::Builtin(..),
                    ..
                }) = expr =>
            {
                return Ok(self.typed(kind, self.size_type(), site.at));
            }
            TypeKind::Array(_, Bound::Variable) => {
                return Ok(self.runtime(sym::SIZEOF, &[], self.size_type(), site.at));
            }
            _ => self
                .require_complete(ty, site.at)
                .and_then(|()| self.size_of(ty, site.at))?,
        };
        Ok(self.integer(self.size_type(), bytes.into(), site.at))
    }

    /// The offset and the type of the member that `offsetof` names.
    pub(super) fn offset_of(
        &self,
        ty: Type<'a>,
        member: &'a ast::Expr<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, (i128, Type<'a>)> {
        let ((mut offset, outer), name) = match member.kind {
            ast::ExprKind::Name(name) => ((0, ty), name),
            ast::ExprKind::Member { object, name, .. } => (self.offset_of(ty, object, scope)?, name),
            ast::ExprKind::Binary(Operator::Index, array, index)
                if let (offset, array) = self.offset_of(ty, array, scope)?
                    && let Some(element) = array.element() =>
            {
                return Ok((
                    offset
                        + self.integer_constant(index, scope)? * i128::from(self.size_of(element, member.span.start)?),
                    element,
                ));
            }
            _ => return self.gap(member.span.start, "this member is not understood", ()),
        };
        let Found::Decl(field) = self.lookup_in(Home::Type(outer), key_of_id(name.id), name.at, Wanted::Any)? else {
            return self.undeclared(name, Some(Home::Type(outer)));
        };
        let access = self.field_access(
            self.stand_in(self.store.lvalue_reference(outer), name.at),
            field,
            Site { scope, at: name.at },
        )?;
        let mut part = access;
        loop {
            match part.kind {
                ExprKind::Field(object, field) => {
                    (offset, part) = (
                        offset + i128::from(self.layouts.offset_of(self.program(), field)?),
                        object,
                    )
                }
                ExprKind::Convert(Conversion::ToBase(path), object) => {
                    for (class, &base) in object.ty.class().iter().chain(path).zip(path) {
                        offset += i128::from(
                            self.layouts
                                .record(self.program(), *class, name.at)?
                                .base_offset(base)
                                .unwrap_or_default(),
                        );
                    }
                    part = object;
                }
                _ => return Ok((offset, access.ty)),
            }
        }
    }
}
