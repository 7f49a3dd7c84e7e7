//! Floating-point values in the target's formats, \[basic.fundamental\], by LLVM's own arithmetic.
//!
//! A value that an `f64` holds is kept as one, and any other as a `Quad`, which holds every format exactly. Each
//! operation is done in the format of its type, since rounding through a wider one can give another result:
//!
//! ```cpp
//! static_assert((1 + 0x1p-63L) + 0x1.fffffffffffffffep-65L == 1 + 0x1p-63L); // x86
//! ```

#![expect(clippy::disallowed_methods, reason = "only text is parsed here")]

use rustc_apfloat::ieee::{self, Double, Quad};
use rustc_apfloat::{Float, FloatConvert, Round, Status};
use usn_base::{Dialect, Language, Operator, Processor, Side};
use usn_model::{Answer, Builtin, Type};

use crate::arithmetic::compared;
use crate::evaluator::Evaluator;
use crate::memory::Datum;

/// A longer literal is not understood. Reading one takes quadratic time.
const DIGIT_LIMIT: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Half,
    BFloat,
    Single,
    Double,
    X87,
    Quad,
}

/// Calls a function that is generic over the type which implements a format.
macro_rules! in_format {
    ($format:expr, $function:ident($($argument:expr),*)) => {
        match $format {
            Format::Half => $function::<ieee::HalfS>($($argument),*),
            Format::BFloat => $function::<ieee::BFloatS>($($argument),*),
            Format::Single => $function::<ieee::SingleS>($($argument),*),
            Format::Double => $function::<ieee::DoubleS>($($argument),*),
            Format::X87 => $function::<ieee::X87DoubleExtendedS>($($argument),*),
            Format::Quad => $function::<ieee::QuadS>($($argument),*),
        }
    };
}

impl Format {
    /// None for POWER's `long double`, which the compiler's build makes a pair of doubles or a quadruple.
    pub fn of(ty: Builtin, dialect: &Dialect) -> Option<Self> {
        let is_gpu = dialect.language != Language::Sycl && dialect.side == Side::Device;
        Some(match (ty, dialect.target.processor) {
            (Builtin::LongDouble, _) if is_gpu || dialect.target.long_double_size == 8 => Self::Double,
            (Builtin::LongDouble, Processor::X86) => Self::X87,
            (Builtin::LongDouble, Processor::Power) => return None,
            (Builtin::LongDouble | Builtin::Float128, _) => Self::Quad,
            _ => Self::at_most_double(ty),
        })
    }

    pub fn at_most_double(ty: Builtin) -> Self {
        match ty {
            Builtin::Half | Builtin::Float16 => Self::Half,
            Builtin::Bfloat16 => Self::BFloat,
            Builtin::Float => Self::Single,
            _ => Self::Double,
        }
    }

    /// The value of a floating literal without its suffix.
    pub fn literal<'a>(self, text: &str) -> Option<Datum<'a>> {
        fn parse<S: ieee::Semantics>(text: &str) -> Option<Quad> {
            let parsed = ieee::IeeeFloat::<S>::from_str_r(text, Round::NearestTiesToEven);
            Some(convert(parsed.ok()?.value))
        }
        let text = Some(text.replace('\'', "")).filter(|text| text.len() <= DIGIT_LIMIT)?;
        in_format!(self, parse(&text)).map(Datum::from)
    }

    pub fn is_normal(self, value: Quad) -> bool {
        fn is_normal<S: ieee::Semantics>(value: Quad) -> bool {
            convert::<_, ieee::IeeeFloat<S>>(value).is_normal()
        }
        in_format!(self, is_normal(value))
    }
}

/// The nearest value, or on a tie the even one.
fn convert<From: FloatConvert<To>, To: Float>(value: From) -> To {
    value.convert(&mut false).value
}

fn round<S: ieee::Semantics>(value: Quad) -> Quad {
    convert(convert::<_, ieee::IeeeFloat<S>>(value))
}

fn from_integer<S: ieee::Semantics>(value: i128, is_signed: bool) -> Quad {
    let rounded = match is_signed {
        true => ieee::IeeeFloat::<S>::from_i128(value),
        false => ieee::IeeeFloat::<S>::from_u128(value as u128),
    };
    convert(rounded.value)
}

fn apply<S: ieee::Semantics>(operator: Operator, operands: [Quad; 2]) -> Option<Quad> {
    let [left, right] = operands.map(convert::<_, ieee::IeeeFloat<S>>);
    let result = match operator {
        Operator::Plus => left + right,
        Operator::Minus => left - right,
        Operator::Star => left * right,
        Operator::Slash => left / right,
        _ => return None,
    };
    Some(convert(result.value))
}

impl From<Quad> for Datum<'_> {
    fn from(value: Quad) -> Self {
        let mut is_inexact = false;
        let double: Double = value.convert(&mut is_inexact).value;
        if is_inexact && !value.is_nan() {
            Self::Wide(value.to_bits())
        } else {
            Self::Float(f64::from_bits(double.to_bits() as u64))
        }
    }
}

impl Datum<'_> {
    pub fn floating(&self) -> Option<Quad> {
        match *self {
            Self::Float(value) => Some(convert(Double::from_bits(value.to_bits().into()))),
            Self::Wide(bits) => Some(Quad::from_bits(bits)),
            _ => None,
        }
    }

    /// Changes only the sign, so a signaling NaN stays one.
    pub fn with_sign(&self, is_negative: bool) -> Self {
        match *self {
            Self::Float(value) => Self::Float(value.copysign(if is_negative { -1.0 } else { 1.0 })),
            Self::Wide(bits) => Self::Wide(bits << 1 >> 1 | u128::from(is_negative) << 127),
            _ => self.clone(),
        }
    }
}

impl<'a> Evaluator<'a, '_> {
    pub fn floating_format(&self, ty: Type<'a>) -> Answer<'a, Format> {
        match ty.builtin().and_then(|ty| Format::of(ty, self.program.dialect())) {
            Some(format) => Ok(format),
            None => self.not_understood("`{}` is not supported in a constant expression on this target", ty),
        }
    }

    pub fn floating_binary(&self, operator: Operator, operands: [Quad; 2], ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        if let Some(result) = compared(operator, operands[0].partial_cmp(&operands[1])) {
            return Ok(result);
        }
        if operator == Operator::Slash && operands[1].is_zero() {
            return self.not_constant("this divides by zero", ());
        }
        match in_format!(self.floating_format(ty)?, apply(operator, operands)) {
            Some(result) if result.is_nan() => self.not_constant("the result is not a number", ()),
            Some(result) => Ok(result.into()),
            None => self.mismatch(),
        }
    }

    /// \[conv.double\]
    pub fn round_floating(&self, value: Quad, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        let exact = Datum::from(value);
        // Whatever its format, a `long double` holds every `double`.
        if to.is(Builtin::LongDouble) && matches!(exact, Datum::Float(_)) {
            return Ok(exact);
        }
        Ok(in_format!(self.floating_format(to)?, round(value)).into())
    }

    /// \[conv.fpint\]
    pub fn integer_to_floating(&self, value: i128, from: Type<'a>, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        let (_, is_signed) = self.format(from)?;
        Ok(in_format!(self.floating_format(to)?, from_integer(value, is_signed)).into())
    }

    /// \[conv.fpint\]
    pub fn floating_to_integer(&self, value: Quad, to: Type<'a>) -> Answer<'a, Datum<'a>> {
        let truncated = match self.format(to)? {
            (width, true) => value.to_i128(width as usize),
            (width, false) => value.to_u128(width as usize).map(|integer| integer as i128),
        };
        if truncated.status.contains(Status::INVALID_OP) {
            return self.not_constant("the value does not fit in `{}`", to);
        }
        Ok(Datum::Integer(truncated.value))
    }
}
