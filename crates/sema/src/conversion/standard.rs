//! Standard conversions, \[conv\].

use usn_base::Operator;
use usn_model::{
    Answer, Bound, Builtin, Conversion, Decl, DeclFlags, Expr, ExprKind, FunctionType, Quals, Throwing, Type, TypeKind,
    Value, attempt,
};

use super::sequence::{Rank, Sequence};
use crate::context::{Sema, Site};
use crate::{attributes, classes, dependence, enums, lookup, value};

/// What a standard conversion does between decaying its operand and adding qualifiers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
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
            sema.builtin(if builtin.size(target) < 4 || builtin.is_signed(target) {
                Builtin::Int
            } else {
                Builtin::UnsignedInt
            })
        }
        TypeKind::Enum(enumeration) if !enumeration.has(DeclFlags::SCOPED) => enums::enum_types(sema, enumeration)?.1,
        _ => ty.bare(),
    })
}

/// Whether a pointer to `from` converts to a pointer to `to` by qualifiers and `noexcept` alone, \[conv.qual\].
pub(crate) fn is_compatible<'a>(sema: &Sema<'a>, to: Type<'a>, from: Type<'a>) -> bool {
    if let (Some(to), Some(from)) = (to.function(), from.function()) {
        let throwing = if to.throwing == Throwing::May {
            Throwing::May
        } else {
            from.throwing
        };
        return *to
            == FunctionType {
                throwing,
                is_noreturn: to.is_noreturn && from.is_noreturn,
                ..*from
            };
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

/// Whether they differ only in qualifiers, at any level.
pub(crate) fn is_similar<'a>(sema: &Sema<'a>, first: Type<'a>, second: Type<'a>) -> bool {
    match next_level(sema, first, second) {
        Some((first, second)) => is_similar(sema, first, second),
        None => sema.store.unqualified(first) == sema.store.unqualified(second),
    }
}

fn next_level<'a>(sema: &Sema<'a>, to: Type<'a>, from: Type<'a>) -> Option<(Type<'a>, Type<'a>)> {
    match (to.kind, from.kind) {
        (TypeKind::Pointer(to), TypeKind::Pointer(from)) => Some((to, from)),
        (
            TypeKind::MemberPointer { class, pointee: to },
            TypeKind::MemberPointer {
                class: other,
                pointee: from,
            },
        ) if class == other => Some((to, from)),
        (TypeKind::Array(to, bound), TypeKind::Array(from, other))
            if bound == other || bound == Bound::Unknown && sema.is_cxx20() =>
        {
            Some((to, from))
        }
        _ => None,
    }
}

/// To a type that is no class and no reference.
pub(crate) fn standard_conversion<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    expr: &Expr<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let without_atomic = |ty: Type<'a>| {
        if let TypeKind::Atomic(value) = ty.kind {
            value
        } else {
            ty
        }
    };
    let (to, from) = (
        without_atomic(target.bare()),
        without_atomic(sema.store.decayed(expr.ty)),
    );
    let Some(step) = (if to == from {
        Some(Step::Identity)
    } else {
        conversion_step(sema, to, from, expr)?
    }) else {
        return Ok(None);
    };
    let rank = match step {
        Step::Identity | Step::WritableString => Rank::Exact,
        Step::Underlying | Step::Promotion => Rank::Promotion,
        _ => Rank::Conversion,
    };
    Ok(Some(Sequence {
        rank,
        step,
        ..Sequence::identity(from, to)
    }))
}

fn conversion_step<'a>(sema: &Sema<'a>, to: Type<'a>, from: Type<'a>, expr: &Expr<'a>) -> Answer<'a, Option<Step>> {
    use TypeKind as K;
    Ok(Some(match (to.kind, from.kind) {
        (K::Pointer(_) | K::MemberPointer { .. } | K::Builtin(Builtin::Nullptr), _) if is_null_constant(expr) => {
            Step::Null
        }
        (K::Builtin(Builtin::Bool), K::Pointer(_) | K::MemberPointer { .. }) => Step::PointerToBool,
        (K::Pointer(to), K::Pointer(from)) => match () {
            () if is_compatible(sema, to, from) => Step::Identity,
            () if matches!(expr.kind, ExprKind::String(_)) && to == from.bare() => Step::WritableString,
            () if !includes(to.cv(), from.cv()) => return Ok(None),
            () if to.is_void() && !from.is_function() => Step::ToVoid,
            () if classes::is_derived(sema, to, from)? => {
                dependence::refuse_later_class(sema, from, expr.at).map(|()| Step::ToBase)?
            }
            () => return Ok(None),
        },
        (
            K::MemberPointer { class, pointee },
            K::MemberPointer {
                class: base,
                pointee: from,
            },
        ) if is_compatible(sema, pointee, from) => match () {
            () if class == base => Step::Identity,
            () if classes::is_derived(sema, base, class)? => Step::MemberPointer,
            () => return Ok(None),
        },
        (K::Vector { is_extended: true, .. }, _) if from.is_arithmetic() => Step::Splat,
        (K::Vector { is_extended, .. }, K::Vector { is_extended: other, .. })
            if !(is_extended && other)
                && attributes::size_of(sema, to, expr.at)? == attributes::size_of(sema, from, expr.at)? =>
        {
            Step::Vector
        }
        (K::Complex(_), _) if is_number(from) => {
            if from.is_arithmetic() {
                Step::Splat
            } else {
                Step::Arithmetic
            }
        }
        _ if !to.is_arithmetic() || !is_number(from) => return Ok(None),
        (_, K::Enum(enumeration))
            if enumeration.has(DeclFlags::FIXED) && enums::underlying_type(sema, enumeration)? == to =>
        {
            Step::Underlying
        }
        (K::Builtin(Builtin::Bool), _) => Step::Bool,
        (_, K::Complex(_)) => return Ok(None),
        (K::Builtin(Builtin::Double), K::Builtin(Builtin::Float))
        | (K::Builtin(Builtin::Float), K::Builtin(Builtin::Half)) => Step::Promotion,
        _ if promoted_operand_type(sema, expr)? == to => Step::Promotion,
        _ => Step::Arithmetic,
    }))
}

/// A narrow bit-field promotes to `int`, whatever its type.
pub(crate) fn promoted_operand_type<'a>(sema: &Sema<'a>, expr: &Expr<'a>) -> Answer<'a, Type<'a>> {
    match (designated_width(sema, expr)?, expr.ty.builtin()) {
        (Some(..32), Some(_)) => Ok(sema.builtin(Builtin::Int)),
        (Some(32), Some(own)) => Ok(sema.builtin(if own.is_signed(&sema.dialect.target) {
            Builtin::Int
        } else {
            Builtin::UnsignedInt
        })),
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
            | ExprKind::Update { left: inner, .. }
            | ExprKind::Step {
                is_postfix: false,
                operand: inner,
                ..
            } => inner,
            _ => return Ok(None),
        };
    }
}

pub(crate) fn apply_standard<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    step: Step,
    expr: &'a Expr<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let (value, to) = (value::prvalue(sema, expr), target.bare());
    let conversion = match step {
        Step::Identity if value.ty == to && !matches!(value.kind, ExprKind::NullLiteral) => return Ok(value),
        Step::Identity | Step::ToVoid | Step::WritableString => Conversion::Adjust,
        Step::Underlying | Step::Promotion | Step::Arithmetic => Conversion::Arithmetic,
        Step::Bool | Step::PointerToBool => Conversion::ToBool,
        Step::Null => Conversion::ToNull,
        Step::MemberPointer => {
            if let (TypeKind::MemberPointer { class: base, .. }, TypeKind::MemberPointer { class, .. }) =
                (value.ty.kind, to.kind)
                && let Some((derived, base)) = class.class().zip(base.class())
            {
                accessible_path(sema, derived, base, site)?;
                if classes::is_virtual_base_of(sema, base, derived)? {
                    return sema.ill(site.at, "`{}` is a virtual base", base);
                }
            }
            Conversion::MemberPointer
        }
        Step::Vector => Conversion::Reinterpret,
        Step::ToBase => match (
            value.ty.pointee().and_then(Type::class),
            to.pointee().and_then(Type::class),
        ) {
            (Some(derived), Some(base)) => Conversion::ToBase(accessible_path(sema, derived, base, site)?),
            _ => Conversion::Adjust,
        },
        Step::Splat => {
            let (TypeKind::Vector { element, .. } | TypeKind::Complex(element)) = to.kind else {
                return Ok(value);
            };
            return Ok(value::convert(
                sema,
                Conversion::Splat,
                value::convert(sema, Conversion::Arithmetic, value, element),
                to,
            ));
        }
    };
    Ok(value::convert(sema, conversion, value, to))
}

pub(crate) fn accessible_path<'a>(
    sema: &Sema<'a>,
    derived: Decl<'a>,
    base: Decl<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a [Decl<'a>]> {
    lookup::check_base_access(sema, derived, base, site.at, site.scope)?;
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
    let fits = || {
        let (Some(before), Some(after)) = (
            attempt(value::evaluate(sema, value))?,
            attempt(value::evaluate(sema, converted))?,
        ) else {
            return Ok(false);
        };
        Ok(match (before, after) {
            (Value::Integer(before), Value::Float(after)) => f64::from_bits(after) as i128 == before,
            (Value::Float(_) | Value::Wide(_), Value::Float(_)) | (_, Value::Wide(_)) => true,
            _ => before == after,
        })
    };
    if may_lose && !fits()? {
        sema.ill(value.at, "this is narrowed to `{}`", to)
    } else {
        Ok(())
    }
}

/// Whether one integer format, a width and a signedness, has every value of another.
pub(crate) fn holds_all_values((to, to_signed): (u32, bool), (from, from_signed): (u32, bool)) -> bool {
    (to_signed || !from_signed) && from + u32::from(!from_signed && to_signed) <= to
}
