//! \[conv\] Standard conversions: which one takes a value to a type that is no class, and the expression that does it.
//!
//! ```cpp
//! int **p; const int *const *q = p;  // `const` may be added only below levels that are all `const`
//! struct S { unsigned n : 3; } s; auto sum = +s.n;  // a narrow bit-field promotes to `int`
//! ```

use usn_base::Operator;
use usn_model::{
    Answer, Bound, Builtin, Conversion, Decl, DeclFlags, Expr, ExprKind, Quals, Throwing, Type, TypeKind, Value,
    attempt,
};

use super::sequence::{Rank, Sequence};
use crate::context::{ExprResult, Sema, Site};
use crate::{attributes, classes, dependence, enums, lookup, value};

/// What a standard conversion does between decaying its operand and adding qualifiers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Identity,
    /// Of an enumeration to its fixed underlying type, which beats any further promotion.
    Underlying,
    Promotion,
    Arithmetic,
    Bool,
    PointerToBool,
    Null,
    ToVoid,
    /// Of a pointer or of a class.
    ToBase,
    MemberPointer,
    /// C++11 forbids a string literal to become a `char *`, and Clang allows it as a last resort.
    WritableString,
    Splat,
    Vector,
}

const SPACES: Quals = Quals::all().difference(Quals::CV).difference(Quals::RESTRICT);

/// Whether what is qualified with `to` may refer to what is qualified with `from`.
pub(crate) fn includes(to: Quals, from: Quals) -> bool {
    let (to_space, from_space) = (to & SPACES, from & SPACES);
    let holds_space = to_space == from_space
        || to_space.is_empty() && from_space != Quals::CONSTANT && !from_space.intersects(Quals::NUMBERED)
        || to_space == Quals::GLOBAL && from_space.intersects(Quals::GLOBAL_DEVICE | Quals::GLOBAL_HOST);
    holds_space && (to - SPACES).contains(from - SPACES)
}

/// Whether it is a null pointer constant, \[conv.ptr\].
pub(crate) fn is_null_constant(expr: &Expr<'_>) -> bool {
    matches!(expr.kind, ExprKind::NullLiteral) || expr.ty.is(Builtin::Nullptr)
}

pub(crate) fn is_unscoped_enum(ty: Type<'_>) -> bool {
    ty.enumeration()
        .is_some_and(|enumeration| !enumeration.has(DeclFlags::SCOPED))
}

/// An arithmetic type, or an enumeration that converts to one.
pub(crate) fn is_number(ty: Type<'_>) -> bool {
    ty.is_arithmetic() || is_unscoped_enum(ty) || matches!(ty.kind, TypeKind::Complex(_))
}

/// \[conv.prom\]. Any other type is its own promotion.
pub(crate) fn promoted<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, Type<'a>> {
    let target = &sema.dialect.target;
    Ok(match ty.kind {
        TypeKind::Builtin(builtin) if builtin.is_integer() && builtin < Builtin::Int => {
            int_type(sema, builtin.size(target) < 4 || builtin.is_signed(target))
        }
        TypeKind::Enum(enumeration) if !enumeration.has(DeclFlags::SCOPED) => {
            enums::underlying_and_promoted(sema, enumeration)?.1
        }
        _ => ty.bare(),
    })
}

fn int_type<'a>(sema: &Sema<'a>, is_signed: bool) -> Type<'a> {
    sema.builtin(if is_signed { Builtin::Int } else { Builtin::UnsignedInt })
}

/// Whether a pointer to `from` converts to a pointer to `to` by qualifiers and `noexcept` alone, \[conv.qual\].
pub(crate) fn is_compatible<'a>(sema: &Sema<'a>, to: Type<'a>, from: Type<'a>) -> bool {
    if let (Some(to), Some(from)) = (to.function(), from.function()) {
        let mut converted = *from;
        converted.is_noreturn &= to.is_noreturn;
        if to.throwing == Throwing::May {
            converted.throwing = Throwing::May;
        }
        return *to == converted;
    }
    let (mut to, mut from, mut is_const_above) = (to, from, true);
    loop {
        if !includes(to.cv(), from.cv()) || to.cv() != from.cv() && !is_const_above {
            return false;
        }
        is_const_above &= to.cv().contains(Quals::CONST);
        (to, from) = match next_level(sema, to, from) {
            Some(level) => level,
            None => return sema.store.unqualified(to) == sema.store.unqualified(from),
        };
    }
}

/// Whether they differ only in qualifiers, at any level, \[conv.qual\].
pub(crate) fn is_similar<'a>(sema: &Sema<'a>, first: Type<'a>, second: Type<'a>) -> bool {
    match next_level(sema, first, second) {
        Some((first, second)) => is_similar(sema, first, second),
        None => sema.store.unqualified(first) == sema.store.unqualified(second),
    }
}

/// What both point to or hold, if they do so in the same way.
fn next_level<'a>(sema: &Sema<'a>, to: Type<'a>, from: Type<'a>) -> Option<(Type<'a>, Type<'a>)> {
    use TypeKind::{Array, MemberPointer, Pointer};
    match (to.kind, from.kind) {
        (Pointer(to), Pointer(from)) => Some((to, from)),
        (MemberPointer { class, pointee }, _) => Some((pointee, from.member_pointer().filter(|it| it.0 == class)?.1)),
        (Array(to, bound), Array(from, other)) if bound == other || bound == Bound::Unknown && sema.is_cxx20() => {
            Some((to, from))
        }
        _ => None,
    }
}

/// The sequence to a type that is no class and no reference, \[over.ics.scs\].
pub(crate) fn standard_sequence<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    expr: &Expr<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let without_atomic = |ty: Type<'a>| match ty.kind {
        TypeKind::Atomic(value) => value,
        _ => ty,
    };
    let to = without_atomic(target.bare());
    let from = without_atomic(sema.store.decayed(expr.ty));
    let Some(kind) = conversion_kind(sema, to, from, expr)? else {
        return Ok(None);
    };
    let rank = match kind {
        Kind::Identity | Kind::WritableString => Rank::Exact,
        Kind::Underlying | Kind::Promotion => Rank::Promotion,
        _ => Rank::Conversion,
    };
    let identity = Sequence::identity(from, to);
    Ok(Some(Sequence { rank, kind, ..identity }))
}

fn conversion_kind<'a>(sema: &Sema<'a>, to: Type<'a>, from: Type<'a>, expr: &Expr<'a>) -> Answer<'a, Option<Kind>> {
    use TypeKind as K;
    Ok(Some(match (to.kind, from.kind) {
        _ if to == from => Kind::Identity,
        (K::Pointer(_) | K::MemberPointer { .. } | K::Builtin(Builtin::Nullptr), _) if is_null_constant(expr) => {
            Kind::Null
        }
        (K::Builtin(Builtin::Bool), K::Pointer(_) | K::MemberPointer { .. }) => Kind::PointerToBool,
        (K::Pointer(to), K::Pointer(from)) => match () {
            () if is_compatible(sema, to, from) => Kind::Identity,
            () if matches!(expr.kind, ExprKind::String(_)) && to == from.bare() => Kind::WritableString,
            () if !includes(to.cv(), from.cv()) => return Ok(None),
            () if to.is_void() && !from.is_function() => Kind::ToVoid,
            () if classes::is_derived(sema, to, from)? => {
                dependence::refuse_later_class(sema, from, expr.at).map(|()| Kind::ToBase)?
            }
            () => return Ok(None),
        },
        (K::MemberPointer { class, pointee }, _) => match from.member_pointer() {
            Some((_, member)) if !is_compatible(sema, pointee, member) => return Ok(None),
            Some((base, _)) if class == base => Kind::Identity,
            Some((base, _)) if classes::is_derived(sema, base, class)? => Kind::MemberPointer,
            _ => return Ok(None),
        },
        (K::Vector { is_extended: true, .. }, _) if from.is_arithmetic() => Kind::Splat,
        (K::Vector { is_extended, .. }, K::Vector { is_extended: other, .. })
            if !(is_extended && other)
                && attributes::size_of(sema, to, expr.at)? == attributes::size_of(sema, from, expr.at)? =>
        {
            Kind::Vector
        }
        (K::Complex(_), _) if from.is_arithmetic() => Kind::Splat,
        (K::Complex(_), _) if is_number(from) => Kind::Arithmetic,
        _ if !to.is_arithmetic() || !is_number(from) => return Ok(None),
        (_, K::Enum(enumeration))
            if enumeration.has(DeclFlags::FIXED) && enums::underlying_type(sema, enumeration)? == to =>
        {
            Kind::Underlying
        }
        (K::Builtin(Builtin::Bool), _) => Kind::Bool,
        (_, K::Complex(_)) => return Ok(None),
        (K::Builtin(Builtin::Double), K::Builtin(Builtin::Float))
        | (K::Builtin(Builtin::Float), K::Builtin(Builtin::Half)) => Kind::Promotion,
        _ if promoted_operand_type(sema, expr)? == to => Kind::Promotion,
        _ => Kind::Arithmetic,
    }))
}

/// \[conv.prom\] for an operand: a narrow bit-field promotes to `int`, whatever its type.
pub(crate) fn promoted_operand_type<'a>(sema: &Sema<'a>, expr: &Expr<'a>) -> Answer<'a, Type<'a>> {
    match (designated_width(sema, expr)?, expr.ty.builtin()) {
        (Some(..32), Some(_)) => Ok(sema.builtin(Builtin::Int)),
        (Some(32), Some(own)) => Ok(int_type(sema, own.is_signed(&sema.dialect.target))),
        _ => promoted(sema, expr.ty),
    }
}

/// The width of the bit-field that an expression designates, if it does.
pub(crate) fn designated_width<'a>(sema: &Sema<'a>, mut expr: &Expr<'a>) -> Answer<'a, Option<u64>> {
    loop {
        expr = match expr.kind {
            _ if !expr.ty.is_integer() && !expr.ty.is_enum() => return Ok(None),
            ExprKind::Field(_, field) => return classes::bit_width(sema, field),
            ExprKind::Binary(Operator::Comma, _, inner)
            | ExprKind::Assign(inner, _)
            | ExprKind::CompoundAssign { left: inner, .. }
            | ExprKind::IncDec {
                is_postfix: false,
                operand: inner,
                ..
            } => inner,
            _ => return Ok(None),
        };
    }
}

/// The expression that performs a standard conversion.
pub(crate) fn apply_standard<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    kind: Kind,
    expr: &'a Expr<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    let (value, to) = (value::prvalue(sema, expr), target.bare());
    let conversion = match kind {
        Kind::Identity if value.ty == to && !matches!(value.kind, ExprKind::NullLiteral) => return Ok(value),
        Kind::Identity | Kind::ToVoid | Kind::WritableString => Conversion::Adjust,
        Kind::Underlying | Kind::Promotion | Kind::Arithmetic => Conversion::Arithmetic,
        Kind::Bool | Kind::PointerToBool => Conversion::ToBool,
        Kind::Null => Conversion::ToNull,
        Kind::MemberPointer => {
            let class = |pointer: Type<'a>| pointer.member_pointer()?.0.class();
            if let Some((derived, base)) = class(to).zip(class(value.ty)) {
                accessible_path(sema, derived, base, site)?;
                if classes::is_virtual_base_of(sema, base, derived)? {
                    return sema.ill(site.at, "`{}` is a virtual base", base);
                }
            }
            Conversion::MemberPointer
        }
        Kind::Vector => Conversion::Reinterpret,
        Kind::ToBase => match [value.ty, to].map(|pointer| pointer.pointee()?.class()) {
            [Some(derived), Some(base)] => Conversion::ToBase(accessible_path(sema, derived, base, site)?),
            _ => Conversion::Adjust,
        },
        Kind::Splat => {
            let (TypeKind::Vector { element, .. } | TypeKind::Complex(element)) = to.kind else {
                return Ok(value);
            };
            let lane = value::convert(sema, Conversion::Arithmetic, value, element);
            return Ok(value::convert(sema, Conversion::Splat, lane, to));
        }
    };
    Ok(value::convert(sema, conversion, value, to))
}

/// The path from a class to a base, which must be accessible at the site.
pub(crate) fn accessible_path<'a>(
    sema: &Sema<'a>,
    derived: Decl<'a>,
    base: Decl<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a [Decl<'a>]> {
    lookup::check_base_access(sema, derived, base, site)?;
    classes::base_path(sema, derived, base, site.at)
}

/// Rejects a narrowing conversion where that can matter, \[dcl.init.list\].
pub(crate) fn check_narrowing<'a>(sema: &Sema<'a>, converted: &'a Expr<'a>) -> Answer<'a, ()> {
    let value = match converted.kind {
        ExprKind::Materialize(value) => return check_narrowing(sema, value),
        ExprKind::Convert(Conversion::Arithmetic | Conversion::ToBool, value) if sema.is_probing.get() => value,
        _ => return Ok(()),
    };
    let (from, to) = (value.ty, converted.ty);
    let may_lose = match (sema.program().integer_format(from)?, sema.program().integer_format(to)?) {
        (Some(from), Some(to)) => !holds_all_values(to, from),
        (Some(_), None) => true,
        (None, Some(_)) => return sema.ill(value.at, "this is narrowed to `{}`", to),
        (None, None) => from.builtin() > to.builtin(),
    };
    let is_preserved = || {
        let before = attempt(value::evaluate(sema, value))?;
        Ok(match before.zip(attempt(value::evaluate(sema, converted))?) {
            None => false,
            Some((Value::Integer(before), Value::Float(after))) => f64::from_bits(after) as i128 == before,
            Some((Value::Float(_) | Value::Wide(_), Value::Float(_)) | (_, Value::Wide(_))) => true,
            Some((before, after)) => before == after,
        })
    };
    if may_lose && !is_preserved()? {
        return sema.ill(value.at, "this is narrowed to `{}`", to);
    }
    Ok(())
}

/// Whether one integer format, a width and a signedness, has every value of another.
pub(crate) fn holds_all_values((to, to_signed): (u32, bool), (from, from_signed): (u32, bool)) -> bool {
    (to_signed || !from_signed) && from + u32::from(!from_signed && to_signed) <= to
}
