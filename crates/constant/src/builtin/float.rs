//! The builtins that make, classify and compare floating values.

use usn_model::Dyadic;

use super::is_variant;
use crate::memory::Datum;
use crate::wide::Format;

/// `format` is that of the last argument, if it is floating.
pub(super) fn float_builtin<'a>(name: &str, values: &[Datum<'a>], format: Option<Format>) -> Option<Datum<'a>> {
    let is = |stem| is_variant(name, stem);
    let least_normal = 2f64.powi(1 - format.unwrap_or(Format::DOUBLE).max_exponent);
    let is_normal = |value: f64| value.is_finite() && value != 0.0 && value.abs() >= least_normal;
    Some(match *values {
        [] if is("huge_val") || is("inf") => Datum::Float(f64::INFINITY),
        // Only a `double` keeps the bits that make a NaN signal.
        [Datum::Pointer(_)] if name == "nans" => Datum::Float(f64::from_bits(0x7ff4 << 48)),
        [Datum::Pointer(_)] if is("nan") => Datum::Float(f64::NAN),
        [Datum::Wide(ref number)] => match name {
            "isnan" | "isinf" | "isinf_sign" => false.into(),
            "isfinite" => true.into(),
            _ if is("signbit") => number.is_negative.into(),
            _ if is("fabs") => Datum::Wide(Box::new(Dyadic {
                is_negative: false,
                ..**number
            })),
            _ => return None,
        },
        [Datum::Float(value)] => match name {
            "isnan" => value.is_nan().into(),
            "isinf" => value.is_infinite().into(),
            "isinf_sign" => Datum::Integer(if value.is_infinite() { value.signum() as i128 } else { 0 }),
            "isfinite" => value.is_finite().into(),
            "isnormal" => is_normal(value).into(),
            _ if is("signbit") => value.is_sign_negative().into(),
            _ if is("fabs") => Datum::Float(value.abs()),
            _ => return None,
        },
        [Datum::Float(left), Datum::Float(right)] => match name {
            "isgreater" => (left > right).into(),
            "isgreaterequal" => (left >= right).into(),
            "isless" => (left < right).into(),
            "islessequal" => (left <= right).into(),
            "islessgreater" => left.partial_cmp(&right).is_some_and(|order| order.is_ne()).into(),
            "isunordered" => left.partial_cmp(&right).is_none().into(),
            "complex" => Datum::Aggregate(values.to_vec()),
            _ if is("copysign") => Datum::Float(left.copysign(right)),
            _ if is("fmax") => Datum::Float(left.max(right)),
            _ if is("fmin") => Datum::Float(left.min(right)),
            _ => return None,
        },
        [_, _, _, _, _, Datum::Float(value)] if name == "fpclassify" => {
            let classes = [
                value.is_nan(),
                value.is_infinite(),
                is_normal(value),
                value != 0.0,
                true,
            ];
            values[classes.iter().position(|holds| *holds)?].clone()
        }
        _ => return None,
    })
}
