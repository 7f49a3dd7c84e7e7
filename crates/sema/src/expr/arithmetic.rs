//! \[expr.compound\] The built-in operators, once overload resolution has left an expression to them.
//!
//! ```cpp
//! unsigned u; long l; auto sum = u + l;  // `long` if that holds every `unsigned`, or else `unsigned long`
//! int **a; const int **b; bool same = a == b;  // compared as `const int *const *`
//! ```

use usn_base::{Code, Operator, Pos};
use usn_model::{Answer, Builtin, Category, Conversion, Expr, ExprKind, Quals, Type, TypeKind, attempt};

use super::{member, typing, vector};
use crate::context::{ExprResult, Few, Sema, Site};
use crate::conversion::{self, is_null_constant, is_number, is_unscoped_enum};
use crate::value::{self, Operand, Pair};
use crate::{classes, init, lookup, types};

fn is_integral(ty: Type<'_>) -> bool {
    match ty.kind {
        TypeKind::Vector { element, .. } => element.is_integer(),
        _ => ty.is_integer() || is_unscoped_enum(ty),
    }
}

fn is_operand(ty: Type<'_>) -> bool {
    is_number(ty) || ty.is_vector()
}

fn invalid_operands<'a, T>(sema: &Sema<'a>, operand: &Expr<'a>, site: Site<'a>) -> Answer<'a, T> {
    sema.ill(site.at, "this operator does not take `{}`", operand.ty)
}

pub(crate) fn dereference<'a>(sema: &Sema<'a>, pointer: &'a Expr<'a>) -> ExprResult<'a> {
    match pointer.ty.pointee() {
        Some(pointee) if !pointee.is_void() => {
            Ok(value::lvalue(sema, ExprKind::Dereference(pointer), pointee, pointer.at))
        }
        _ => sema.ill(pointer.at, "`{}` does not point to an object", pointer.ty),
    }
}

fn is_modifiable(expr: &Expr) -> bool {
    expr.is_lvalue() && !expr.ty.cv().contains(Quals::CONST) && !expr.ty.is_array() && !expr.ty.is_function()
}

/// \[expr.unary.op\], \[expr.pre.incr\] and \[expr.post.incr\].
pub(super) fn builtin_unary<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    operand: &'a Expr<'a>,
    is_postfix: bool,
    site: Site<'a>,
) -> ExprResult<'a> {
    let (kind, ty) = match operator {
        Operator::Star => return dereference(sema, value::prvalue(sema, operand)),
        Operator::Amp if operand.is_lvalue() && conversion::designated_width(sema, operand)?.is_none() => {
            (ExprKind::AddressOf(operand), sema.store.pointer(operand.ty))
        }
        Operator::Not if operand.ty.is_vector() => {
            let mask = vector::mask_type(sema, operand.ty, site)?;
            (ExprKind::Unary(operator, value::prvalue(sema, operand)), mask)
        }
        Operator::Not => {
            let test = init::condition(sema, operand, site)?;
            (ExprKind::Unary(operator, test), sema.bool())
        }
        Operator::Increment | Operator::Decrement => {
            let value = value::prvalue(sema, operand).ty;
            if !is_modifiable(operand)
                || value.is(Builtin::Bool)
                || value.is_enum()
                || !(is_operand(value) || allows_arithmetic(sema, value)?)
            {
                return invalid_operands(sema, operand, site);
            }
            let kind = ExprKind::IncDec {
                is_increment: operator == Operator::Increment,
                is_postfix,
                operand,
            };
            let lvalue = || sema.store.lvalue_reference(operand.ty);
            (kind, if is_postfix { value } else { lvalue() })
        }
        Operator::Plus if sema.store.decayed(operand.ty).is_pointer() => return Ok(value::prvalue(sema, operand)),
        Operator::Plus | Operator::Minus | Operator::Tilde
            if is_operand(value::prvalue(sema, operand).ty)
                && (operator != Operator::Tilde || !operand.ty.is_floating()) =>
        {
            let value = promote(sema, operand)?;
            (ExprKind::Unary(operator, value), value.ty)
        }
        _ => return invalid_operands(sema, operand, site),
    };
    Ok(value::typed(sema, kind, ty, site.at))
}

/// Whether it is a pointer that can be added to, \[expr.add\].
fn allows_arithmetic<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    Ok(match ty.pointee() {
        Some(pointee) if sema.is_probing.get() => {
            pointee.is_object() && attempt(types::require_complete(sema, pointee, 0))?.is_some()
        }
        pointee => pointee.is_some(),
    })
}

pub(super) fn builtin_binary<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    left: &'a Expr<'a>,
    right: Operand<'a>,
    site: Site<'a>,
) -> ExprResult<'a> {
    if (operator == Operator::Assign || operator.compounded().is_some()) && !is_modifiable(left) {
        return sema.ill(site.at, "this `{}` cannot be assigned to", left.ty);
    }
    if operator == Operator::Assign {
        let right = init::by_copy(sema, left.ty.bare(), right, site)?;
        return Ok(value::lvalue(sema, ExprKind::Assign(left, right), left.ty, site.at));
    }
    let right = typing::resolved(sema, right)?;
    match operator {
        Operator::Comma => Ok(value::after(sema, left, right)),
        Operator::And | Operator::Or if !left.ty.is_vector() => {
            let test = |operand| init::condition(sema, operand, site);
            let kind = ExprKind::Binary(operator, test(left)?, test(right)?);
            Ok(value::typed(sema, kind, sema.bool(), site.at))
        }
        Operator::Index => subscript(sema, left, right, site),
        Operator::DotStar => pointed_member(sema, left, value::prvalue(sema, right), site),
        Operator::ArrowStar => {
            let object = dereference(sema, value::prvalue(sema, left))?;
            pointed_member(sema, object, value::prvalue(sema, right), site)
        }
        Operator::And | Operator::Or | Operator::Spaceship => comparison(sema, operator, (left, right), site),
        _ if operator.is_equality() || operator.is_relational() => comparison(sema, operator, (left, right), site),
        // [expr.ass]: `a += b` works in the type of `a + b`.
        _ if let Some(operation) = operator.compounded() => {
            let result = arithmetic(sema, operation, (left, right), site)?;
            match result.kind {
                ExprKind::Binary(_, converted, right)
                    if !left.ty.is_enum() && result.ty.is_pointer() == left.ty.is_pointer() =>
                {
                    let kind = ExprKind::CompoundAssign {
                        operator,
                        through: converted.ty,
                        left,
                        right,
                    };
                    Ok(value::lvalue(sema, kind, left.ty, site.at))
                }
                _ => invalid_operands(sema, left, site),
            }
        }
        _ => arithmetic(sema, operator, (left, right), site),
    }
}

/// \[expr.sub\] An element of an array that is an rvalue is an xvalue.
fn subscript<'a>(sema: &Sema<'a>, left: &'a Expr<'a>, right: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    if let TypeKind::Vector { element, .. } = left.ty.kind {
        return Ok(vector::lane(sema, left, promote(sema, right)?, element));
    }
    let element = dereference(sema, arithmetic(sema, Operator::Plus, (left, right), site)?)?;
    if [left, right].iter().all(|it| !it.ty.is_array() || it.is_lvalue()) {
        return Ok(element);
    }
    let category = Category::Xvalue;
    Ok(sema.alloc(Expr { category, ..*element }))
}

/// \[expr.mptr.oper\]. For a function, the result can only be called.
fn pointed_member<'a>(sema: &Sema<'a>, object: &'a Expr<'a>, pointer: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    match pointer.ty.kind {
        TypeKind::MemberPointer { class, pointee } if classes::is_derived(sema, class, object.ty)? => {
            let base = sema
                .store
                .reference(sema.store.qualified(class, object.ty.quals), object.is_lvalue());
            let object = init::by_copy(sema, base, object, site)?;
            Ok(member::part_of(
                sema,
                object,
                ExprKind::PointerToMember(object, pointer),
                pointee,
            ))
        }
        _ => invalid_operands(sema, pointer, site),
    }
}

/// \[expr.mul\], \[expr.add\], \[expr.shift\] and the bitwise operators.
fn arithmetic<'a>(sema: &Sema<'a>, operator: Operator, (left, right): Pair<'a>, site: Site<'a>) -> ExprResult<'a> {
    use Operator::*;
    let (first, second) = (value::prvalue(sema, left), value::prvalue(sema, right));
    let result =
        |(left, right): Pair<'a>, ty| Ok(value::typed(sema, ExprKind::Binary(operator, left, right), ty, site.at));
    match operator {
        Plus | Minus if allows_arithmetic(sema, first.ty)? && is_integral(second.ty) => {
            result((first, promote(sema, right)?), first.ty)
        }
        Plus if allows_arithmetic(sema, second.ty)? && is_integral(first.ty) => {
            result((second, promote(sema, left)?), second.ty)
        }
        Minus if allows_arithmetic(sema, first.ty)? && conversion::is_similar(sema, first.ty, second.ty) => {
            result((first, second), sema.ptrdiff_type())
        }
        _ if !is_operand(first.ty) => invalid_operands(sema, left, site),
        _ if !is_operand(second.ty) => invalid_operands(sema, right, site),
        Percent | Amp | Pipe | Caret | ShiftLeft | ShiftRight if !is_integral(first.ty) || !is_integral(second.ty) => {
            invalid_operands(sema, left, site)
        }
        ShiftLeft | ShiftRight if !first.ty.is_vector() && !second.ty.is_vector() => {
            promote(sema, left).and_then(|left| result((left, promote(sema, right)?), left.ty))
        }
        _ => usual_conversions(sema, (left, right), site).and_then(|pair| result(pair, pair.0.ty)),
    }
}

/// \[expr.rel\], \[expr.eq\] and \[expr.spaceship\], and `&&` and `||` on vectors.
fn comparison<'a>(sema: &Sema<'a>, operator: Operator, (left, right): Pair<'a>, site: Site<'a>) -> ExprResult<'a> {
    let (first, second) = (value::prvalue(sema, left), value::prvalue(sema, right));
    let (left, right) = match () {
        () if is_operand(first.ty) && is_operand(second.ty) => usual_conversions(sema, (left, right), site)?,
        () if first.ty.is_enum() && first.ty == second.ty => (first, second),
        () if !(operator.is_equality() || first.ty.is_pointer() && second.ty.is_pointer()) => {
            return invalid_operands(sema, left, site);
        }
        () => composite_pointers(sema, (first, second), site)?,
    };
    let ty = match operator {
        Operator::Spaceship if left.ty.is_floating() => ordering_type(sema, "partial_ordering", site.at)?,
        Operator::Spaceship => ordering_type(sema, "strong_ordering", site.at)?,
        _ if left.ty.is_vector() => vector::mask_type(sema, left.ty, site)?,
        _ => sema.bool(),
    };
    Ok(value::typed(sema, ExprKind::Binary(operator, left, right), ty, site.at))
}

/// A comparison category such as `std::strong_ordering`.
pub(crate) fn ordering_type<'a>(sema: &Sema<'a>, name: &str, at: Pos) -> Answer<'a, Type<'a>> {
    lookup::std_type(sema, name)?.map_or_else(|| sema.fatal(Code::Undeclared, at, "`<=>` needs <compare>", ()), Ok)
}

/// The operand's value after the integral promotions.
fn promote<'a>(sema: &Sema<'a>, operand: &'a Expr<'a>) -> ExprResult<'a> {
    let value = value::prvalue(sema, operand);
    let ty = if value.ty.is(Builtin::Half) {
        sema.builtin(Builtin::Float)
    } else if value.ty == operand.ty.bare() {
        conversion::promoted_operand_type(sema, operand)?
    } else {
        conversion::promoted(sema, value.ty)?
    };
    if ty == value.ty {
        return Ok(value);
    }
    Ok(value::convert(sema, Conversion::Arithmetic, value, ty))
}

/// \[expr.arith.conv\].
pub(super) fn usual_conversions<'a>(sema: &Sema<'a>, (left, right): Pair<'a>, site: Site<'a>) -> Answer<'a, Pair<'a>> {
    let (left, right) = (promote(sema, left)?, promote(sema, right)?);
    let common = common_arithmetic(sema, left.ty, right.ty)?;
    let convert = |operand: &'a Expr<'a>| match operand.ty {
        ty if ty == common => Ok(operand),
        ty if common.is_vector() && ty.is_vector() => {
            Ok(value::convert(sema, Conversion::Reinterpret, operand, common))
        }
        _ if common.is_vector() => Ok(value::convert(sema, Conversion::Splat, operand, common)),
        _ => init::by_copy(sema, common, operand, site),
    };
    Ok((convert(left)?, convert(right)?))
}

fn common_arithmetic<'a>(sema: &Sema<'a>, left: Type<'a>, right: Type<'a>) -> Answer<'a, Type<'a>> {
    let real = |ty: Type<'a>| match ty.kind {
        TypeKind::Complex(part) => part,
        _ => ty,
    };
    let format = |ty| sema.program().integer_format(ty);
    Ok(match (format(left)?, format(right)?) {
        _ if left == right || left.is_vector() => left,
        _ if right.is_vector() => right,
        _ if real(left) != left || real(right) != right => {
            let part = common_arithmetic(sema, real(left), real(right))?;
            sema.store.ty(TypeKind::Complex(part))
        }
        (Some(first), Some(second)) => {
            let is_left = (first.0, left.builtin()) > (second.0, right.builtin());
            let (higher, (width, is_signed), (lower_width, is_lower_signed)) = match is_left {
                true => (left, first, second),
                false => (right, second, first),
            };
            match higher.builtin() {
                Some(builtin) if is_signed && !is_lower_signed && width == lower_width => {
                    sema.builtin(builtin.to_unsigned())
                }
                _ => higher,
            }
        }
        _ => std::cmp::max_by_key(left, right, |ty| ty.builtin()),
    })
}

/// Both prvalues as their composite pointer type, \[expr.type\].
pub(super) fn composite_pointers<'a>(sema: &Sema<'a>, (left, right): Pair<'a>, site: Site<'a>) -> Answer<'a, Pair<'a>> {
    let is_pointer = |ty: Type<'a>| ty.is_pointer() || ty.is_member_pointer() || ty.is(Builtin::Nullptr);
    let mut targets = Few::from_slice(&[left.ty, right.ty]);
    if let (Some(first), Some(second)) = (left.ty.pointee(), right.ty.pointee()) {
        let quals = (first.cv() | second.cv()) & Quals::CV;
        let widened = |ty| sema.store.qualified(ty, quals);
        let pointees = [widened(first), widened(second), cv_combined(sema, first, second)];
        targets.extend(pointees.map(|pointee| sema.store.pointer(pointee)));
    }
    let converts = |target, operand: &'a Expr<'a>| {
        Ok(conversion::standard_sequence(sema, target, operand)?.is_some()
            && (is_null_constant(operand) || !matches!(operand.kind, ExprKind::String(_))))
    };
    for target in targets.into_iter().filter(|&target| is_pointer(target)) {
        if converts(target, left)? && converts(target, right)? {
            let convert = |operand| init::by_copy(sema, target, operand, site);
            return Ok((convert(left)?, convert(right)?));
        }
    }
    sema.ill(site.at, "`{}` has no type in common with the other operand", left.ty)
}

/// The qualifiers of both at each level, with `const` above any level that changes, \[conv.qual\].
fn cv_combined<'a>(sema: &Sema<'a>, first: Type<'a>, second: Type<'a>) -> Type<'a> {
    let quals = (first.cv() | second.cv()) & Quals::CV;
    match first.pointee().zip(second.pointee()) {
        Some((first, second)) if first != second => {
            let pointer = sema.store.pointer(cv_combined(sema, first, second));
            sema.store.qualified(pointer, quals | Quals::CONST)
        }
        _ => sema.store.qualified(first, quals),
    }
}
