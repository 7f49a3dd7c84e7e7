//! The builtins that count and move bits, and those that tell whether arithmetic overflows.

use usn_base::Operator;
use usn_model::{Answer, Type};

use super::is_variant;
use crate::evaluator::Evaluator;
use crate::lvalue::Lvalue;
use crate::memory::Datum;
use crate::wrap_integer;

impl<'a> Evaluator<'a, '_> {
    /// `__builtin_add_overflow` and its kin, which store the result through a pointer.
    pub(super) fn overflow_builtin(
        &mut self,
        name: &str,
        [(left, left_type), (right, right_type)]: [(i128, Type<'a>); 2],
        place: &Lvalue<'a>,
        pointer: Type<'a>,
    ) -> Answer<'a, Option<Datum<'a>>> {
        let operands = [(left, self.format(left_type)?.1), (right, self.format(right_type)?.1)];
        let (Some((wrapped, exact)), Some(ty)) = (overflowing(name, operands), pointer.pointee()) else {
            return Ok(None);
        };
        let result = self.wrapped(wrapped, ty)?;
        let is_negative = self.format(ty)?.1 && result < 0;
        self.write(place, Datum::Integer(result))?;
        let overflows = exact != Some((magnitude(result, is_negative), is_negative));
        Ok(Some(overflows.into()))
    }

    pub(super) fn integer_builtin(
        &self,
        name: &str,
        value: i128,
        second: Option<&Datum<'a>>,
        ty: Type<'a>,
    ) -> Answer<'a, Option<Datum<'a>>> {
        let (width, _) = self.format(ty)?;
        let (bits, spare) = (wrap_integer(value, width, false) as u128, 128 - width);
        let is = |stem| is_variant(name, stem);
        let result: u128 = match second {
            Some(fallback) if bits == 0 && (is("clz") || is("ctz")) => return Ok(Some(fallback.clone())),
            None if bits == 0 && (is("clz") || is("ctz")) => return self.not_constant("zero has no set bit", ()),
            _ if is("clz") => (bits.leading_zeros() - spare).into(),
            _ if is("ctz") => bits.trailing_zeros().into(),
            _ if is("clrsb") => {
                let signed = wrap_integer(value, width, true);
                (signed.max(!signed).leading_zeros() - spare - 1).into()
            }
            _ if is("ffs") => (if bits == 0 { 0 } else { bits.trailing_zeros() + 1 }).into(),
            _ if is("popcount") => bits.count_ones().into(),
            _ if is("parity") => (bits.count_ones() % 2).into(),
            _ if is("bswap") => bits.swap_bytes() >> spare,
            _ if is("bitreverse") => bits.reverse_bits() >> spare,
            Some(&Datum::Integer(count)) if is("rotateleft") || is("rotateright") => {
                let left =
                    (if is("rotateleft") { count } else { count.wrapping_neg() }).rem_euclid(width.into()) as u32;
                wrap_integer((bits << left | bits.unbounded_shr(width - left)) as i128, width, false) as u128
            }
            None if matches!(name, "abs" | "labs" | "llabs") => {
                let sign = if value < 0 { Operator::Minus } else { Operator::Plus };
                return self.unary(sign, Datum::Integer(value), ty).map(Some);
            }
            _ => return Ok(None),
        };
        Ok(Some(Datum::Integer(result as i128)))
    }
}

fn magnitude(value: i128, is_negative: bool) -> u128 {
    if is_negative {
        value.unsigned_abs()
    } else {
        value as u128
    }
}

/// For `__builtin_add_overflow` and its kin, given each operand and whether its type is signed: the result modulo
/// 2 to the 128, and its exact magnitude and sign if that magnitude fits in as many bits.
fn overflowing(name: &str, operands: [(i128, bool); 2]) -> Option<(i128, Option<(u128, bool)>)> {
    let operation = name.strip_suffix("_overflow")?;
    let [(left, left_sign), (right, right_sign)] =
        operands.map(|(value, is_signed)| (magnitude(value, is_signed && value < 0), is_signed && value < 0));
    let sum = |right_sign: bool| match left_sign == right_sign {
        true => left.checked_add(right).map(|sum| (sum, left_sign)),
        false => Some((left.abs_diff(right), if left > right { left_sign } else { right_sign })),
    };
    let product = left.checked_mul(right).zip(Some(left_sign != right_sign));
    let [(first, _), (second, _)] = operands;
    let (wrapped, exact) = match () {
        () if operation.contains("add") => (first.wrapping_add(second), sum(right_sign)),
        () if operation.contains("sub") => (first.wrapping_sub(second), sum(!right_sign)),
        () if operation.contains("mul") => (first.wrapping_mul(second), product),
        () => return None,
    };
    let exact = exact.map(|(magnitude, is_negative)| (magnitude, is_negative && magnitude != 0));
    Some((wrapped, exact))
}
