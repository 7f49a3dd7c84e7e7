//! Standard conversions, \[conv\].

use super::sequence::{Rank, Sequence};
use crate::prelude::*;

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

impl<'a> Sema<'a> {
    /// \[conv.prom\]. Any other type is its own promotion.
    pub(crate) fn promoted(&self, ty: Type<'a>) -> Answer<'a, Type<'a>> {
        let target = &self.dialect.target;
        Ok(match ty.kind {
            TypeKind::Builtin(builtin) if builtin.is_integer() && builtin < Builtin::Int => {
                self.builtin(if builtin.size(target) < 4 || builtin.is_signed(target) {
                    Builtin::Int
                } else {
                    Builtin::UnsignedInt
                })
            }
            TypeKind::Enum(enumeration) if !enumeration.has(DeclFlags::SCOPED) => self.enum_types(enumeration)?.1,
            _ => ty.bare(),
        })
    }

    /// Whether a pointer to `from` converts to a pointer to `to` by qualifiers and `noexcept` alone, \[conv.qual\].
    pub(crate) fn is_compatible(&self, to: Type<'a>, from: Type<'a>) -> bool {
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
            (to, from) = match self.next_level(to, from) {
                Some(level) => level,
                None => return self.store.unqualified(to) == self.store.unqualified(from),
            };
        }
    }

    /// Whether they differ only in qualifiers, at any level.
    pub(crate) fn is_similar(&self, first: Type<'a>, second: Type<'a>) -> bool {
        match self.next_level(first, second) {
            Some((first, second)) => self.is_similar(first, second),
            None => self.store.unqualified(first) == self.store.unqualified(second),
        }
    }

    fn next_level(&self, to: Type<'a>, from: Type<'a>) -> Option<(Type<'a>, Type<'a>)> {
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
                if bound == other || bound == Bound::Unknown && self.is_cxx20() =>
            {
                Some((to, from))
            }
            _ => None,
        }
    }

    /// To a type that is no class and no reference.
    pub(crate) fn standard_conversion(&self, target: Type<'a>, expr: &Expr<'a>) -> Answer<'a, Option<Sequence<'a>>> {
        let without_atomic = |ty: Type<'a>| {
            if let TypeKind::Atomic(value) = ty.kind {
                value
            } else {
                ty
            }
        };
        let (to, from) = (
            without_atomic(target.bare()),
            without_atomic(self.store.decayed(expr.ty)),
        );
        let Some(step) = (if to == from {
            Some(Step::Identity)
        } else {
            self.conversion_step(to, from, expr)?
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

    fn conversion_step(&self, to: Type<'a>, from: Type<'a>, expr: &Expr<'a>) -> Answer<'a, Option<Step>> {
        use TypeKind as K;
        Ok(Some(match (to.kind, from.kind) {
            (K::Pointer(_) | K::MemberPointer { .. } | K::Builtin(Builtin::Nullptr), _) if is_null_constant(expr) => {
                Step::Null
            }
            (K::Builtin(Builtin::Bool), K::Pointer(_) | K::MemberPointer { .. }) => Step::PointerToBool,
            (K::Pointer(to), K::Pointer(from)) => match () {
                () if self.is_compatible(to, from) => Step::Identity,
                () if matches!(expr.kind, ExprKind::String(_)) && to == from.bare() => Step::WritableString,
                () if !includes(to.cv(), from.cv()) => return Ok(None),
                () if to.is_void() && !from.is_function() => Step::ToVoid,
                () if self.is_derived(to, from)? => self.refuse_later_class(from, expr.at).map(|()| Step::ToBase)?,
                () => return Ok(None),
            },
            (
                K::MemberPointer { class, pointee },
                K::MemberPointer {
                    class: base,
                    pointee: from,
                },
            ) if self.is_compatible(pointee, from) => match () {
                () if class == base => Step::Identity,
                () if self.is_derived(base, class)? => Step::MemberPointer,
                () => return Ok(None),
            },
            (K::Vector { is_extended: true, .. }, _) if from.is_arithmetic() => Step::Splat,
            (K::Vector { is_extended, .. }, K::Vector { is_extended: other, .. })
                if !(is_extended && other) && self.size_of(to, expr.at)? == self.size_of(from, expr.at)? =>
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
                if enumeration.has(DeclFlags::FIXED) && self.underlying_type(enumeration)? == to =>
            {
                Step::Underlying
            }
            (K::Builtin(Builtin::Bool), _) => Step::Bool,
            (_, K::Complex(_)) => return Ok(None),
            (K::Builtin(Builtin::Double), K::Builtin(Builtin::Float))
            | (K::Builtin(Builtin::Float), K::Builtin(Builtin::Half)) => Step::Promotion,
            _ if self.promoted_operand_type(expr)? == to => Step::Promotion,
            _ => Step::Arithmetic,
        }))
    }

    /// A narrow bit-field promotes to `int`, whatever its type.
    pub(crate) fn promoted_operand_type(&self, expr: &Expr<'a>) -> Answer<'a, Type<'a>> {
        match (self.designated_width(expr)?, expr.ty.builtin()) {
            (Some(..32), Some(_)) => Ok(self.builtin(Builtin::Int)),
            (Some(32), Some(own)) => Ok(self.builtin(if own.is_signed(&self.dialect.target) {
                Builtin::Int
            } else {
                Builtin::UnsignedInt
            })),
            _ => self.promoted(expr.ty),
        }
    }

    /// The width of the bit-field that an expression designates, if it does.
    pub(crate) fn designated_width(&self, mut expr: &Expr<'a>) -> Answer<'a, Option<u64>> {
        loop {
            expr = match expr.kind {
                _ if !expr.ty.is_integer() && !expr.ty.is_enum() => return Ok(None),
                ExprKind::Field(_, field) => return self.bit_width(field),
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

    pub(super) fn apply_standard(
        &self,
        target: Type<'a>,
        step: Step,
        expr: &'a Expr<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let (value, to) = (self.prvalue(expr), target.bare());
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
                    self.accessible_path(derived, base, site)?;
                    if self.is_virtual_base_of(base, derived)? {
                        return self.ill(site.at, "`{}` is a virtual base", base);
                    }
                }
                Conversion::MemberPointer
            }
            Step::Vector => Conversion::Reinterpret,
            Step::ToBase => match (
                value.ty.pointee().and_then(Type::class),
                to.pointee().and_then(Type::class),
            ) {
                (Some(derived), Some(base)) => Conversion::ToBase(self.accessible_path(derived, base, site)?),
                _ => Conversion::Adjust,
            },
            Step::Splat => {
                let (TypeKind::Vector { element, .. } | TypeKind::Complex(element)) = to.kind else {
                    return Ok(value);
                };
                return Ok(self.convert(
                    Conversion::Splat,
                    self.convert(Conversion::Arithmetic, value, element),
                    to,
                ));
            }
        };
        Ok(self.convert(conversion, value, to))
    }

    pub(crate) fn accessible_path(
        &self,
        derived: Decl<'a>,
        base: Decl<'a>,
        site: Site<'a>,
    ) -> Answer<'a, &'a [Decl<'a>]> {
        self.check_base_access(derived, base, site.at, site.scope)?;
        self.base_path(derived, base, site.at)
    }

    /// Rejects a narrowing conversion where that can matter, \[dcl.init.list\].
    pub(super) fn check_narrowing(&self, converted: &'a Expr<'a>) -> Answer<'a, ()> {
        let value = match converted.kind {
            ExprKind::Materialize(value) => return self.check_narrowing(value),
            ExprKind::Convert(Conversion::Arithmetic | Conversion::ToBool, value) if self.is_probing.get() => value,
            _ => return Ok(()),
        };
        let (from, to) = (value.ty, converted.ty);
        let may_lose = match (self.program().integer_format(from)?, self.program().integer_format(to)?) {
            (Some(from), Some(to)) => !holds_all_values(to, from),
            (Some(_), None) => true,
            (None, Some(_)) => return self.ill(value.at, "this is narrowed to `{}`", to),
            (None, None) => from.builtin() > to.builtin(),
        };
        let fits = || {
            let (Some(before), Some(after)) = (attempt(self.evaluate(value))?, attempt(self.evaluate(converted))?)
            else {
                return Ok(false);
            };
            Ok(match (before, after) {
                (Value::Integer(before), Value::Float(after)) => f64::from_bits(after) as i128 == before,
                (Value::Float(_) | Value::Wide(_), Value::Float(_)) | (_, Value::Wide(_)) => true,
                _ => before == after,
            })
        };
        if may_lose && !fits()? {
            self.ill(value.at, "this is narrowed to `{}`", to)
        } else {
            Ok(())
        }
    }
}

/// Whether one integer format, a width and a signedness, has every value of another.
pub(crate) fn holds_all_values((to, to_signed): (u32, bool), (from, from_signed): (u32, bool)) -> bool {
    (to_signed || !from_signed) && from + u32::from(!from_signed && to_signed) <= to
}
