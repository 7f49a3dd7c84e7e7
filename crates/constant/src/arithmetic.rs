//! The built-in operators on numbers, \[expr.compound\]. Undefined behavior is no constant expression.
//!
//! ```cpp
//! constexpr int n = 3 << 31; // a constant only since C++20
//! ```

use std::cmp::Ordering;

use rustc_apfloat::Float;
use usn_base::Operator;
use usn_model::{Answer, Type, TypeKind};

use crate::evaluator::Evaluator;
use crate::lvalue::elements_of;
use crate::memory::Datum;
use crate::wrap_integer;

/// The result of a comparison, if the operator is one. No order means unordered.
pub(crate) fn compared<'a>(operator: Operator, order: Option<Ordering>) -> Option<Datum<'a>> {
    let holds = match operator {
        Operator::Equal => Ordering::is_eq,
        Operator::NotEqual => return Some((order != Some(Ordering::Equal)).into()),
        Operator::Less => Ordering::is_lt,
        Operator::LessEqual => Ordering::is_le,
        Operator::Greater => Ordering::is_gt,
        Operator::GreaterEqual => Ordering::is_ge,
        Operator::Spaceship => {
            let sign = order.map_or(2, |order| order as i128);
            return Some(Datum::Aggregate(vec![Datum::Integer(sign)]));
        }
        _ => return None,
    };
    Some(order.is_some_and(holds).into())
}

fn is_comparison(operator: Operator) -> bool {
    operator.is_equality() || operator.is_relational()
}

impl<'a> Evaluator<'a, '_> {
    pub fn unary(&self, operator: Operator, operand: Datum<'a>, ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        Ok(match (operator, operand) {
            (Operator::Plus, operand) => operand,
            (Operator::Not, operand) => (!self.is_nonzero(&operand)?).into(),
            (Operator::Minus, operand) if let Some(value) = operand.floating() => {
                operand.with_sign(!value.is_negative())
            }
            (Operator::Minus, Datum::Integer(integer)) => self.integers(operator, 0, integer, ty)?,
            (Operator::Tilde, Datum::Integer(integer)) => Datum::Integer(self.wrapped(!integer, ty)?),
            (_, Datum::Aggregate(lanes)) if ty.is_vector() || operator == Operator::Minus => {
                let element = elements_of(ty).map_or(ty, |(element, _)| element);
                let lanes = lanes.into_iter().map(|lane| self.unary(operator, lane, element));
                Datum::Aggregate(lanes.collect::<Answer<_>>()?)
            }
            _ => return self.mismatch(),
        })
    }

    /// `ty` is the type of the left operand.
    pub fn binary(&self, operator: Operator, operands: (Datum<'a>, Datum<'a>), ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        match operands {
            (Datum::Integer(left), Datum::Integer(right)) => self.integers(operator, left, right, ty),
            (Datum::Aggregate(left), Datum::Aggregate(right)) => self.lanewise(operator, left, right, ty),
            (left, right) => match (left.floating(), right.floating()) {
                (Some(left), Some(right)) => self.floating_binary(operator, [left, right], ty),
                _ => self.pointers(operator, left, right),
            },
        }
    }

    fn integers(&self, operator: Operator, left: i128, right: i128, ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        let (width, is_signed) = self.format(ty)?;
        let order = if is_signed {
            left.cmp(&right)
        } else {
            (left as u128).cmp(&(right as u128))
        };
        if let Some(result) = compared(operator, Some(order)) {
            return Ok(result);
        }
        let fits = |value: &i128| wrap_integer(*value, width, true) == *value;
        let result = match operator {
            Operator::Slash | Operator::Percent if right == 0 => return self.not_constant("this divides by zero", ()),
            Operator::ShiftLeft | Operator::ShiftRight if !(0..width.into()).contains(&right) => {
                return self.not_constant("this shifts by more bits than `{}` has", ty);
            }
            Operator::Amp => Some(left & right),
            Operator::Pipe => Some(left | right),
            Operator::Caret => Some(left ^ right),
            Operator::ShiftLeft => {
                // Before C++20 a signed value may reach the sign bit, and no further.
                let loses_bits = left < 0 || (left as u128).leading_zeros() < 128 - width + right as u32;
                (!(is_signed && loses_bits && self.program.dialect().standard < 2020)).then(|| left << right)
            }
            Operator::ShiftRight if is_signed => Some(left >> right),
            Operator::Plus if is_signed => left.checked_add(right).filter(fits),
            Operator::Minus if is_signed => left.checked_sub(right).filter(fits),
            Operator::Star if is_signed => left.checked_mul(right).filter(fits),
            Operator::Slash if is_signed => left.checked_div(right).filter(fits),
            Operator::Percent if is_signed => left.checked_div(right).filter(fits).map(|_| left % right),
            Operator::ShiftRight => Some((left as u128 >> right) as i128),
            Operator::Plus => Some(left.wrapping_add(right)),
            Operator::Minus => Some(left.wrapping_sub(right)),
            Operator::Star => Some(left.wrapping_mul(right)),
            Operator::Slash => Some((left as u128 / right as u128) as i128),
            Operator::Percent => Some((left as u128 % right as u128) as i128),
            _ => return self.mismatch(),
        };
        match result {
            Some(result) => Ok(Datum::Integer(wrap_integer(result, width, is_signed))),
            None => self.not_constant("this overflows `{}`", ty),
        }
    }

    fn lanewise(
        &self,
        operator: Operator,
        left: Vec<Datum<'a>>,
        right: Vec<Datum<'a>>,
        ty: Type<'a>,
    ) -> Answer<'a, Datum<'a>> {
        let element = match (ty.kind, operator) {
            (TypeKind::Vector { element, .. }, _) | (TypeKind::Complex(element), Operator::Plus | Operator::Minus) => {
                element
            }
            (TypeKind::Complex(_), Operator::Equal) => return Ok((left == right).into()),
            (TypeKind::Complex(_), Operator::NotEqual) => return Ok((left != right).into()),
            (TypeKind::Complex(element), Operator::Star) if left.len() == 2 && right.len() == 2 => {
                let product = |i: usize, j: usize| self.binary(operator, (left[i].clone(), right[j].clone()), element);
                let real = self.binary(Operator::Minus, (product(0, 0)?, product(1, 1)?), element)?;
                let imaginary = self.binary(Operator::Plus, (product(0, 1)?, product(1, 0)?), element)?;
                return Ok(Datum::Aggregate(vec![real, imaginary]));
            }
            _ => return self.mismatch(),
        };
        let lane = |operands| match self.binary(operator, operands, element)? {
            Datum::Integer(truth) if is_comparison(operator) => Ok(Datum::Integer(-truth)),
            other => Ok(other),
        };
        let lanes = left.into_iter().zip(right).map(lane);
        Ok(Datum::Aggregate(lanes.collect::<Answer<_>>()?))
    }
}
