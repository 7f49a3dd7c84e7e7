//! `long double` and `__float128`. Each result is worked out exactly and then rounded to the target's format.
//!
//! A value that an `f64` holds stays one, so zeros, infinities and NaNs need no other form.

#![expect(clippy::disallowed_methods, reason = "only text is parsed here")]

mod exact;
mod natural;

use usn_base::{Dialect, Language, Operator, Processor, Side};
use usn_model::{Answer, Builtin, Dyadic, Type};

use self::exact::Exact;
pub(crate) use self::exact::Format;
use self::natural::Natural;
use crate::arithmetic::compared;
use crate::machine::Machine;
use crate::memory::Datum;

/// A literal with more digits is not understood.
const DIGIT_LIMIT: usize = 20_000;

impl Format {
    /// None for POWER's `long double`, which the compiler's build makes a pair of doubles or a quadruple.
    pub fn of(ty: Builtin, dialect: &Dialect) -> Option<Self> {
        let is_gpu = dialect.language != Language::Sycl && dialect.side == Side::Device;
        let (precision, max_exponent) = match (ty, dialect.target.processor) {
            (Builtin::Half | Builtin::Float16, _) => (11, 15),
            (Builtin::Bfloat16, _) => (8, 127),
            (Builtin::Float, _) => (24, 127),
            (Builtin::LongDouble, _) if is_gpu || dialect.target.long_double_size == 8 => return Some(Self::DOUBLE),
            (Builtin::LongDouble, Processor::X86) => (64, 16383),
            (Builtin::LongDouble, Processor::Power) => return None,
            (Builtin::LongDouble | Builtin::Float128, _) => (113, 16383),
            _ => return Some(Self::DOUBLE),
        };
        Some(Self {
            precision,
            max_exponent,
        })
    }
}

pub(crate) fn is_wide(ty: Type<'_>) -> bool {
    matches!(ty.builtin(), Some(Builtin::LongDouble | Builtin::Float128))
}

/// A finite number that is not zero.
fn dyadic(datum: &Datum<'_>) -> Option<Dyadic> {
    match *datum {
        Datum::Wide(ref number) => Some(**number),
        Datum::Float(float) if float.is_finite() && float != 0.0 => {
            let (field, fraction) = (
                (float.to_bits() >> 52 & 0x7ff) as i32,
                float.to_bits() & ((1 << 52) - 1),
            );
            let mantissa = u128::from(fraction) | u128::from(field > 0) << 52;
            let zeros = mantissa.trailing_zeros();
            let exponent = field.max(1) - 1075 + zeros as i32;
            Some(Dyadic {
                is_negative: float < 0.0,
                mantissa: mantissa >> zeros,
                exponent,
            })
        }
        _ => None,
    }
}

pub(crate) fn negated(number: Dyadic) -> Dyadic {
    Dyadic {
        is_negative: !number.is_negative,
        ..number
    }
}

/// The value of a floating literal without its suffix.
pub(crate) fn literal<'a>(text: &str, format: Format) -> Option<Datum<'a>> {
    let text = text.replace('\'', "").to_ascii_lowercase();
    let (radix, mark, text) = text
        .strip_prefix("0x")
        .map_or((10, 'e', &*text), |rest| (16, 'p', rest));
    let (digits, scale) = text.split_once(mark).unwrap_or((text, "0"));
    if digits.len() > DIGIT_LIMIT {
        return None;
    }
    // Beyond this, every such literal is zero or infinite.
    let scale = scale.parse::<i32>().ok()?.clamp(-100_000, 100_000);
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let mut numerator = Natural::default();
    for digit in digits.chars().filter(|digit| *digit != '.') {
        numerator = numerator
            .times(&u128::from(radix).into())
            .plus(&u128::from(digit.to_digit(radix)?).into());
    }
    let (fives, exponent) = if radix == 16 {
        (0, scale - 4 * places)
    } else {
        (scale - places, scale - places)
    };
    let power = |exponent: i32| Natural::from(5).power(exponent.max(0) as u32);
    let (numerator, denominator) = (numerator.times(&power(fives)), power(-fives));
    Some(
        Exact {
            is_negative: false,
            numerator,
            denominator,
            exponent,
        }
        .rounded(format),
    )
}

impl<'a> Machine<'a, '_> {
    pub fn floating_format(&self, ty: Type<'a>) -> Answer<'a, Format> {
        let format = ty
            .builtin()
            .and_then(|builtin| Format::of(builtin, self.program.dialect()));
        format.map_or_else(
            || self.not_understood("`{}` is not supported in a constant expression on this target", ty),
            Ok,
        )
    }

    pub fn wide_binary(
        &self,
        operator: Operator,
        left: Datum<'a>,
        right: Datum<'a>,
        ty: Type<'a>,
    ) -> Answer<'a, Datum<'a>> {
        let is_sum = matches!(operator, Operator::Plus | Operator::Minus);
        let (first, second) = match (dyadic(&left), dyadic(&right)) {
            (Some(first), Some(second)) => (first, second),
            (Some(_), None) if is_sum && right == Datum::Float(0.0) => return Ok(left),
            (None, Some(_)) if is_sum && left == Datum::Float(0.0) => return self.unary(operator, right, ty),
            // Beside a zero, an infinity or a NaN, only the sign of a number matters.
            _ => {
                let sign = |datum| match datum {
                    Datum::Wide(number) => Ok(if number.is_negative { -1.0 } else { 1.0 }),
                    Datum::Float(float) => Ok(float),
                    _ => self.mismatch(),
                };
                return self.floats(operator, sign(left)?, sign(right)?, ty);
            }
        };
        let result = match operator {
            Operator::Plus => Exact::sum(first, second),
            Operator::Minus => Exact::sum(first, negated(second)),
            Operator::Star => Exact::product(first, second),
            Operator::Slash => Exact::quotient(first, second),
            _ => {
                let order = Exact::sum(first, negated(second)).sign();
                return compared(operator, Some(order)).map_or_else(|| self.mismatch(), Ok);
            }
        };
        Ok(result.rounded(self.floating_format(ty)?))
    }

    /// An integer or a wide number as a value of a floating type.
    pub fn round_to(&self, number: Dyadic, ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        Ok(Exact::from(number).rounded(self.floating_format(ty)?))
    }

    pub fn truncate_to(&self, number: Dyadic, ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        let ((width, is_signed), shift) = (self.format(ty)?, number.exponent.unsigned_abs());
        let magnitude = match number.exponent {
            ..0 => Some(number.mantissa.checked_shr(shift).unwrap_or(0)),
            _ => (shift <= number.mantissa.leading_zeros()).then(|| number.mantissa << shift),
        };
        let greatest = u128::MAX >> (128 - width) >> u32::from(is_signed);
        let most = if !number.is_negative {
            greatest
        } else if is_signed {
            greatest + 1
        } else {
            0
        };
        match magnitude
            .filter(|magnitude| *magnitude <= most)
            .map(|magnitude| magnitude as i128)
        {
            Some(value) => Ok(Datum::Integer(if number.is_negative {
                value.wrapping_neg()
            } else {
                value
            })),
            None => self.not_constant("the value does not fit in `{}`", ty),
        }
    }
}
