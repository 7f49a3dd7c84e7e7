//! The builtins that make, classify and compare floating values.

use usn_model::{Builtin, Type};

use super::is_variant;
use crate::memory::Datum;

/// `last` is the type of the last argument.
pub(super) fn float_builtin<'a>(name: &str, values: &[Datum<'a>], last: Option<Type<'a>>) -> Option<Datum<'a>> {
    let is = |stem| is_variant(name, stem);
    let is_normal = |value: f64| {
        if last.is_some_and(|ty| ty.is(Builtin::Float)) { (value as f32).is_normal() } else { value.is_normal() }
    };
    Some(match *values {
        [] if is("huge_val") || is("inf") => Datum::Float(f64::INFINITY),
        // `nans` would also pass for `nan` with a suffix.
        [Datum::Pointer(_)] if is("nans") => Datum::Float(f64::from_bits(0x7ff4 << 48)),
        [Datum::Pointer(_)] if is("nan") => Datum::Float(f64::NAN),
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
            let classes = [value.is_nan(), value.is_infinite(), is_normal(value), value != 0.0, true];
            values[classes.iter().position(|holds| *holds)?].clone()
        }
        _ => return None,
    })
}
