//! The builtins that make, classify and compare floating values.

use std::cmp::Ordering;

use rustc_apfloat::Float;

use super::is_variant;
use crate::float::Format;
use crate::memory::Datum;

/// `format` is that of the last argument, if it is floating.
pub(super) fn float_builtin<'a>(name: &str, values: &[Datum<'a>], format: Option<Format>) -> Option<Datum<'a>> {
    let is = |stem| is_variant(name, stem);
    let is_normal = |value| format.unwrap_or(Format::Double).is_normal(value);
    Some(match values {
        [] if is("huge_val") || is("inf") => Datum::Float(f64::INFINITY),
        // Only a `double` keeps the bits that make a NaN signal.
        [Datum::Pointer(_)] if name == "nans" => Datum::Float(f64::from_bits(0x7ff4 << 48)),
        [Datum::Pointer(_)] if is("nan") => Datum::Float(f64::NAN),
        [only] if let Some(value) = only.floating() => match name {
            "isnan" => value.is_nan().into(),
            "isinf" => value.is_infinite().into(),
            "isinf_sign" => Datum::Integer(i128::from(value.is_pos_infinity()) - i128::from(value.is_neg_infinity())),
            "isfinite" => value.is_finite().into(),
            "isnormal" => is_normal(value).into(),
            _ if is("signbit") => value.is_negative().into(),
            _ if is("fabs") => only.with_sign(false),
            _ => return None,
        },
        [first, second] if let (Some(left), Some(right)) = (first.floating(), second.floating()) => match name {
            "isgreater" => (left > right).into(),
            "isgreaterequal" => (left >= right).into(),
            "isless" => (left < right).into(),
            "islessequal" => (left <= right).into(),
            "islessgreater" => left.partial_cmp(&right).is_some_and(Ordering::is_ne).into(),
            "isunordered" => left.partial_cmp(&right).is_none().into(),
            "complex" => Datum::Aggregate(values.to_vec()),
            _ if is("copysign") => first.with_sign(right.is_negative()),
            // A NaN gives way to a number, and -0 counts as less than +0.
            _ if (is("fmax") || is("fmin")) && (left.is_nan() || right.is_nan()) => left.max(right).into(),
            _ if is("fmax") => left.maximum(right).into(),
            _ if is("fmin") => left.minimum(right).into(),
            _ => return None,
        },
        [nan, infinite, normal, subnormal, zero, last] if name == "fpclassify" => match last.floating()? {
            value if value.is_nan() => nan.clone(),
            value if value.is_infinite() => infinite.clone(),
            value if value.is_zero() => zero.clone(),
            value if is_normal(value) => normal.clone(),
            _ => subnormal.clone(),
        },
        _ => return None,
    })
}
