//! Casts, \[expr.static.cast\] to \[expr.cast\].

use ast::CastKind;

use crate::init::includes;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// \[expr.type.conv\]. A braced list is the one operand.
    pub(super) fn functional_cast(
        &self,
        declared: Type<'a>,
        operands: &[Operand<'a>],
        is_braced: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let ty = self.deduce_placeholder(declared, operands, Style::Direct, site)?;
        let value = match operands {
            [] | [Operand::List(List { elements: [], .. })] if ty.is_void() => {
                return Ok(self.typed(ExprKind::Zero, ty, site.at));
            }
            &[list] if is_braced => self.initialize(ty, list, Style::Direct, site)?,
            &[only] if !ty.is_class() && !ty.is_array() => return self.cast(CastKind::CStyle, ty, only, site),
            _ if ty.is_array() && operands.is_empty() && self.is_probing.get() => {
                return self.ill(site.at, "an array cannot be made with `()`", ());
            }
            _ => self.construct(ty, operands, Style::Direct, site)?,
        };
        self.check_temporary(ty, site)?;
        Ok(self.as_result(value, ty))
    }

    /// An object that cannot be made or destroyed is a substitution failure.
    pub(super) fn check_temporary(&self, ty: Type<'a>, site: Site<'a>) -> Answer<'a, ()> {
        match ty.innermost_element().class().filter(|_| self.is_probing.get()) {
            Some(class) if self.is_abstract(self.class_type(class))? => self.ill(site.at, "`{}` is abstract", class),
            Some(class) => self.destruction(class, site).map(drop),
            None => Ok(()),
        }
    }

    /// An initialization's result with just the type that was asked for.
    fn as_result(&self, value: &'a Expr<'a>, ty: Type<'a>) -> &'a Expr<'a> {
        match value.kind {
            _ if ty.is_reference() => self.convert(Conversion::Adjust, value, ty),
            _ if ty.is_array() || value.ty == ty => value,
            kind => self.typed(kind, ty, value.at),
        }
    }

    pub(super) fn cast(
        &self,
        kind: CastKind,
        ty: Type<'a>,
        operand: Operand<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let cast = match kind {
            CastKind::Static => return self.static_cast(ty, operand, false, site),
            CastKind::Const => self.const_cast(ty, self.resolved(operand)?),
            CastKind::Reinterpret => self.reinterpret_cast(ty, self.resolved(operand)?, false),
            CastKind::Dynamic => self.dynamic_cast(ty, self.resolved(operand)?, site)?,
            CastKind::CStyle => match (operand, self.static_cast(ty, operand, true, site)) {
                (Operand::Expr(expr), _) if let Some(adjusted) = self.const_cast(ty, expr) => Some(adjusted),
                (_, Err(Failure::IllFormed(_))) if !ty.is_class() => {
                    self.reinterpret_cast(ty, self.resolved(operand)?, true)
                }
                (_, cast) => return cast,
            },
        };
        cast.map_or_else(|| self.ill(site.at, "this cannot be cast to `{}`", ty), Ok)
    }

    fn dynamic_cast(&self, ty: Type<'a>, operand: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        let objects = match ty.referent() {
            Some(referent) => Some((referent, operand.ty)),
            None => ty.pointee().zip(self.store.decayed(operand.ty).pointee()),
        };
        let Some((to, from)) =
            objects.filter(|(to, from)| (to.is_class() || to.is_void()) && includes(to.cv(), from.cv()))
        else {
            return Ok(None);
        };
        if self.is_derived(to, from)? {
            return Ok(Some(self.as_result(
                self.initialize(ty, Operand::Expr(operand), Style::Direct, site)?,
                ty,
            )));
        }
        let is_polymorphic = from.class().map_or(Ok(false), |class| self.is_polymorphic(class))?;
        Ok(is_polymorphic.then(|| self.runtime(sym::DYNAMIC_CAST, &[operand], ty, site.at)))
    }

    fn const_cast(&self, ty: Type<'a>, operand: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
        let (value, fits) = match ty.referent() {
            Some(referent) => (
                self.glvalue(operand),
                (operand.is_lvalue() || !ty.is_lvalue_reference() && (operand.is_glvalue() || operand.ty.is_class()))
                    && self.is_similar(referent, operand.ty),
            ),
            None => (
                self.prvalue(operand),
                (ty.is_pointer() || ty.is_member_pointer()) && self.is_similar(ty, self.store.decayed(operand.ty)),
            ),
        };
        fits.then(|| self.convert(Conversion::Adjust, value, ty))
    }

    /// In a C-style cast, qualifiers may be lost and access is not checked.
    fn static_cast(
        &self,
        ty: Type<'a>,
        operand: Operand<'a>,
        is_loose: bool,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        if ty.is_void() {
            return Ok(self.convert(Conversion::ToVoid, self.resolved(operand)?, ty));
        }
        if let (Some(referent), Operand::Expr(expr)) = (ty.referent(), operand)
            && (expr.is_lvalue() || !ty.is_lvalue_reference() && expr.is_glvalue())
            && (is_loose || includes(referent.cv(), expr.ty.cv()))
        {
            if self.is_compatible(referent, expr.ty) {
                return Ok(self.convert(Conversion::Adjust, expr, ty));
            }
            if let Some(conversion) = self.along_hierarchy(referent, expr.ty, is_loose, site)? {
                return Ok(self.convert(conversion, expr, ty));
            }
        }
        let (failure, expr) = match (self.initialize(ty, operand, Style::Direct, site), operand) {
            (Ok(value), _) => return Ok(self.as_result(value, ty)),
            (Err(failure @ Failure::IllFormed(_)), Operand::Expr(expr)) => (failure, expr),
            (Err(failure), _) => return Err(failure),
        };
        let value = self.prvalue(expr);
        let is_numeric = |ty: Type<'a>| ty.is_arithmetic() || ty.is_enum();
        let conversion = match (ty.kind, value.ty.kind) {
            (TypeKind::Builtin(Builtin::Bool), TypeKind::Enum(_)) => Some(Conversion::ToBool),
            _ if is_numeric(ty) && is_numeric(value.ty) => Some(Conversion::Arithmetic),
            (TypeKind::Pointer(to), TypeKind::Pointer(from))
                if is_loose || includes(to.cv() & Quals::CV, from.cv() & Quals::CV) =>
            {
                match () {
                    () if from.is_void() && !to.is_function() => Some(Conversion::Reinterpret),
                    () => self.along_hierarchy(to, from, is_loose, site)?,
                }
            }
            (
                TypeKind::MemberPointer { class, pointee },
                TypeKind::MemberPointer {
                    class: derived,
                    pointee: from,
                },
            ) => (self.is_similar(pointee, from) && self.is_derived(class, derived)?)
                .then_some(Conversion::MemberPointer),
            _ => None,
        };
        conversion
            .map(|conversion| self.convert(conversion, value, ty))
            .ok_or(failure)
    }

    /// The way to a base class or back from one.
    fn along_hierarchy(
        &self,
        to: Type<'a>,
        from: Type<'a>,
        is_loose: bool,
        site: Site<'a>,
    ) -> Answer<'a, Option<Conversion<'a>>> {
        let path = |derived, base| {
            if is_loose {
                self.base_path(derived, base, site.at)
            } else {
                self.accessible_path(derived, base, site)
            }
        };
        Ok(match to.class().zip(from.class()) {
            Some((to, from)) if self.is_base_of(to, from)? => Some(Conversion::ToBase(path(from, to)?)),
            Some((to, from)) if self.is_base_of(from, to)? && !self.is_virtual_base_of(from, to)? => {
                Some(Conversion::ToDerived(path(to, from)?))
            }
            _ => None,
        })
    }

    fn reinterpret_cast(&self, ty: Type<'a>, operand: &'a Expr<'a>, is_loose: bool) -> Option<&'a Expr<'a>> {
        let keeps_quals = |to: Type<'a>, from: Type<'a>| is_loose || to.cv().contains(from.cv() & Quals::CV);
        if let Some(referent) = ty.referent() {
            return (operand.is_glvalue() && keeps_quals(referent, operand.ty))
                .then(|| self.convert(Conversion::Reinterpret, operand, ty));
        }
        let value = self.prvalue(operand);
        let (to, from) = (ty.bare(), value.ty);
        let is_handle = |ty: Type<'a>| matches!(ty.kind, TypeKind::Opaque(_));
        let fits = match (to.pointee(), from.pointee()) {
            (Some(to), Some(from)) => keeps_quals(to, from),
            (Some(_), None) => from.is_integer() || from.is_enum(),
            (None, Some(_)) => {
                let target = &self.dialect.target;
                let is_narrow = to
                    .builtin()
                    .is_some_and(|to| to.size(target) < target.pointer_size.into());
                to.is_integer() && !(is_narrow && self.is_probing.get())
            }
            _ => {
                to == from && !to.is_class()
                    || to.is_integer() && from.is(Builtin::Nullptr)
                    || to.is_member_pointer() && from.is_member_pointer()
                    || to.is_vector()
                    || from.is_vector()
            }
        };
        (fits || is_handle(to) || is_handle(from)).then(|| self.convert(Conversion::Reinterpret, value, to))
    }
}
