//! \[expr.cast\] Casts. One in C's style is the first of `const_cast`, `static_cast` and `reinterpret_cast` that is
//! valid.
//!
//! ```cpp
//! struct A { int a; }; struct B { int b; }; class C : A, B {};
//! B *base(C *c) { return (B *)c; }  // a `static_cast` that ignores access, so the address moves
//! ```

use usn_base::sym;
use usn_model::{Answer, Builtin, Conversion, Expr, ExprKind, Failure, Quals, Type, TypeKind};
use usn_syntax::ast::CastKind;

use super::typing;
use crate::context::{ExprResult, Sema, Site, any};
use crate::conversion::{self, includes};
use crate::init::{self, Style};
use crate::value::{self, List, Operand};
use crate::{classes, deduction, special, types};

/// \[expr.type.conv\]. A braced list is the one operand.
pub(crate) fn functional_cast<'a>(
    sema: &Sema<'a>,
    declared: Type<'a>,
    operands: &[Operand<'a>],
    is_braced: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    let ty = deduction::deduce_placeholder(sema, declared, operands, Style::Direct, site)?;
    let value = match operands {
        [] | [Operand::List(List { elements: [], .. })] if ty.is_void() => {
            return Ok(value::typed(sema, ExprKind::Zero, ty, site.at));
        }
        &[list] if is_braced => init::direct(sema, ty, list, site)?,
        &[only] if !ty.is_class() && !ty.is_array() => return check(sema, CastKind::CStyle, ty, only, site),
        _ if ty.is_array() && operands.is_empty() && sema.is_probing.get() => {
            return sema.ill(site.at, "an array cannot be made with `()`", ());
        }
        _ => init::construct(sema, ty, operands, Style::Direct, site)?,
    };
    check_temporary(sema, ty, site)?;
    Ok(as_result(sema, value, ty))
}

/// An object that cannot be made or destroyed is a substitution failure.
pub(crate) fn check_temporary<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, ()> {
    match ty.innermost_element().class().filter(|_| sema.is_probing.get()) {
        Some(class) if classes::is_abstract(sema, types::class_type(sema, class))? => {
            sema.ill(site.at, "`{}` is abstract", class)
        }
        Some(class) => special::destruction(sema, class, site).map(drop),
        None => Ok(()),
    }
}

/// An initialization's result with just the type that was asked for.
fn as_result<'a>(sema: &Sema<'a>, value: &'a Expr<'a>, ty: Type<'a>) -> &'a Expr<'a> {
    match value.kind {
        _ if ty.is_reference() => value::convert(sema, Conversion::Adjust, value, ty),
        _ if ty.is_array() || value.ty == ty => value,
        kind => value::typed(sema, kind, ty, value.at),
    }
}

pub(super) fn check<'a>(
    sema: &Sema<'a>,
    kind: CastKind,
    ty: Type<'a>,
    operand: Operand<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let cast = match kind {
        CastKind::Static => return static_cast(sema, ty, operand, false, site),
        CastKind::Const => const_cast(sema, ty, typing::resolved(sema, operand)?),
        CastKind::Reinterpret => reinterpret_cast(sema, ty, typing::resolved(sema, operand)?, false),
        CastKind::Dynamic => dynamic_cast(sema, ty, typing::resolved(sema, operand)?, site)?,
        CastKind::CStyle => match (operand, static_cast(sema, ty, operand, true, site)) {
            (Operand::Expr(expr), _) if let Some(adjusted) = const_cast(sema, ty, expr) => Some(adjusted),
            (_, Err(Failure::IllFormed(_))) if !ty.is_class() => {
                reinterpret_cast(sema, ty, typing::resolved(sema, operand)?, true)
            }
            (_, cast) => return cast,
        },
    };
    cast.map_or_else(|| sema.ill(site.at, "this cannot be cast to `{}`", ty), Ok)
}

/// \[expr.dynamic.cast\]
fn dynamic_cast<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    operand: &'a Expr<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let objects = match ty.referent() {
        Some(referent) => Some((referent, operand.ty)),
        None => ty.pointee().zip(sema.store.decayed(operand.ty).pointee()),
    };
    let Some((to, from)) = objects.filter(|(to, from)| (to.is_class() || to.is_void()) && includes(to.cv(), from.cv()))
    else {
        return Ok(None);
    };
    if classes::is_derived(sema, to, from)? {
        return Ok(Some(as_result(sema, init::direct(sema, ty, operand, site)?, ty)));
    }
    let is_polymorphic = any(from.class(), |class| classes::is_polymorphic(sema, class))?;
    let operand = if ty.is_reference() {
        value::glvalue(sema, operand)
    } else {
        value::prvalue(sema, operand)
    };
    Ok(is_polymorphic.then(|| value::runtime(sema, sym::DYNAMIC_CAST, &[operand], ty, site.at)))
}

/// \[expr.const.cast\]
fn const_cast<'a>(sema: &Sema<'a>, ty: Type<'a>, operand: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
    let can_bind = operand.is_lvalue() || !ty.is_lvalue_reference() && (operand.is_glvalue() || operand.ty.is_class());
    let (to, from, value) = match ty.referent() {
        Some(referent) if can_bind => (referent, operand.ty, value::glvalue(sema, operand)),
        None if ty.is_pointer() || ty.is_member_pointer() => {
            (ty, sema.store.decayed(operand.ty), value::prvalue(sema, operand))
        }
        _ => return None,
    };
    conversion::is_similar(sema, to, from).then(|| value::convert(sema, Conversion::Adjust, value, ty))
}

/// \[expr.static.cast\] In a C-style cast, qualifiers may be lost and access is not checked.
fn static_cast<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    operand: Operand<'a>,
    is_c_style: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    if ty.is_void() {
        let value = typing::resolved(sema, operand)?;
        return Ok(value::convert(sema, Conversion::ToVoid, value, ty));
    }
    if let (Some(referent), Operand::Expr(expr)) = (ty.referent(), operand)
        && (expr.is_lvalue() || !ty.is_lvalue_reference() && expr.is_glvalue())
        && (is_c_style || includes(referent.cv(), expr.ty.cv()))
    {
        if conversion::is_compatible(sema, referent, expr.ty) {
            return Ok(value::convert(sema, Conversion::Adjust, expr, ty));
        }
        if let Some(conversion) = along_hierarchy(sema, referent, expr.ty, is_c_style, site)? {
            return Ok(value::convert(sema, conversion, expr, ty));
        }
    }
    let (failure, expr) = match (init::direct(sema, ty, operand, site), operand) {
        (Ok(value), _) => return Ok(as_result(sema, value, ty)),
        (Err(failure @ Failure::IllFormed(_)), Operand::Expr(expr)) => (failure, expr),
        (Err(failure), _) => return Err(failure),
    };
    let value = value::prvalue(sema, expr);
    // What remains are the inverses of the standard conversions.
    let is_numeric = |ty: Type<'a>| ty.is_arithmetic() || ty.is_enum();
    let conversion = match (ty.kind, value.ty.kind) {
        (TypeKind::Builtin(Builtin::Bool), TypeKind::Enum(_)) => Some(Conversion::ToBool),
        _ if is_numeric(ty) && is_numeric(value.ty) => Some(Conversion::Arithmetic),
        (TypeKind::Pointer(to), TypeKind::Pointer(from))
            if is_c_style || includes(to.cv() & Quals::CV, from.cv() & Quals::CV) =>
        {
            match () {
                () if from.is_void() && !to.is_function() => Some(Conversion::Reinterpret),
                () => along_hierarchy(sema, to, from, is_c_style, site)?,
            }
        }
        (TypeKind::MemberPointer { class, pointee }, _) if let Some((derived, from)) = value.ty.member_pointer() => {
            let is_inverse = conversion::is_similar(sema, pointee, from) && classes::is_derived(sema, class, derived)?;
            is_inverse.then_some(Conversion::MemberPointer)
        }
        _ => None,
    };
    Ok(value::convert(sema, conversion.ok_or(failure)?, value, ty))
}

/// The way to a base class or back from one.
fn along_hierarchy<'a>(
    sema: &Sema<'a>,
    to: Type<'a>,
    from: Type<'a>,
    is_c_style: bool,
    site: Site<'a>,
) -> Answer<'a, Option<Conversion<'a>>> {
    let path = |derived, base| match is_c_style {
        true => classes::base_path(sema, derived, base, site.at),
        false => conversion::accessible_path(sema, derived, base, site),
    };
    Ok(match to.class().zip(from.class()) {
        Some((to, from)) if classes::is_base_of(sema, to, from)? => Some(Conversion::ToBase(path(from, to)?)),
        Some((to, from)) if classes::is_base_of(sema, from, to)? && !classes::is_virtual_base_of(sema, from, to)? => {
            Some(Conversion::ToDerived(path(to, from)?))
        }
        _ => None,
    })
}

/// \[expr.reinterpret.cast\]
fn reinterpret_cast<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    operand: &'a Expr<'a>,
    is_c_style: bool,
) -> Option<&'a Expr<'a>> {
    let keeps_quals = |to: Type<'a>, from: Type<'a>| is_c_style || to.cv().contains(from.cv() & Quals::CV);
    if let Some(referent) = ty.referent() {
        return (operand.is_glvalue() && keeps_quals(referent, operand.ty))
            .then(|| value::convert(sema, Conversion::Reinterpret, operand, ty));
    }
    let value = value::prvalue(sema, operand);
    let (to, from) = (ty.bare(), value.ty);
    let is_handle = |ty: Type<'a>| matches!(ty.kind, TypeKind::Opaque(_));
    let is_valid = match (to.pointee(), from.pointee()) {
        (Some(to), Some(from)) => keeps_quals(to, from),
        (Some(_), None) => from.is_integer() || from.is_enum(),
        (None, Some(_)) => {
            let target = &sema.dialect.target;
            let is_narrow = matches!(to.builtin(), Some(to) if to.size(target) < target.pointer_size.into());
            to.is_integer() && !(is_narrow && sema.is_probing.get())
        }
        _ => {
            to == from && !to.is_class()
                || to.is_integer() && from.is(Builtin::Nullptr)
                || to.is_member_pointer() && from.is_member_pointer()
                || to.is_vector()
                || from.is_vector()
        }
    };
    (is_valid || is_handle(to) || is_handle(from)).then(|| value::convert(sema, Conversion::Reinterpret, value, to))
}
