//! The compiler's own functions, as far as Clang evaluates them.

use usn_base::{Operator, Symbol};
use usn_model::{Answer, Builtin, Expr, Exprs, Failure, Type};

use crate::machine::Machine;
use crate::memory::Datum;
use crate::wrap_integer;

/// Functions that Clang leaves to run time, each also with the suffixes `f` and `l`.
const RUN_TIME: &str = "abort acos acosh alloca asin asinh atan atan2 atanh bzero cabs carg cbrt ccos ceil cexp clog cos \
    cosh cpow csin csqrt erf erfc exp exp10 exp2 expm1 fdim floor fma fmod free frexp hypot ilogb ldexp lgamma llrint \
    llround log log10 log1p log2 logb lrint lround malloc memset modf nearbyint nextafter nexttoward pow powi prefetch \
    printf remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh tgamma trap trunc unreachable va_arg va_copy \
    va_end va_start vsnprintf";
const RUN_TIME_FAMILIES: [&str; 7] =
    ["__atomic_", "__c11_atomic_", "__sync_", "__spirv_", "__nvvm_", "amdgcn_", "ia32_"];

/// Whether a name is the stem with one of the suffixes that tell its argument types.
fn is_variant(name: &str, stem: &str) -> bool {
    matches!(
        name.strip_prefix(stem),
        Some("" | "f" | "l" | "ll" | "s" | "g" | "f16" | "f128" | "8" | "16" | "32" | "64")
    )
}

impl<'a> Machine<'a, '_> {
    pub fn builtin(&mut self, symbol: Symbol, arguments: Exprs<'a>, ty: Type<'a>) -> Answer<'a, Datum<'a>> {
        let (spelling, at) = (self.program.tokens().text(symbol), self.at);
        let name = spelling.strip_prefix("__builtin_").unwrap_or(spelling);
        match (name, arguments) {
            ("is_constant_evaluated", _) => return Ok(true.into()),
            ("assume", _) => return Ok(Datum::Indeterminate),
            ("constant_p", [operand]) => return self.is_known(operand).map(Datum::from),
            ("expect" | "expect_with_probability" | "unpredictable", [operand, ..])
            | ("addressof" | "launder" | "assume_aligned", [operand, ..]) => return self.value(operand),
            ("bit_cast", [operand]) => return self.bit_cast(operand, ty),
            ("__atomic_always_lock_free" | "__atomic_is_lock_free" | "__c11_atomic_is_lock_free", [size, ..]) => {
                let is_word = matches!(self.integer(size)?, 1 | 2 | 4 | 8);
                if is_word || name == "__atomic_always_lock_free" {
                    return Ok(is_word.into());
                }
            }
            _ => {}
        }
        if RUN_TIME_FAMILIES.iter().any(|family| name.starts_with(family))
            || RUN_TIME.split(' ').any(|stem| is_variant(name, stem))
            || (name.starts_with("operator_") && self.program.dialect().standard < 2020)
        {
            return self.not_constant("`{}` is not evaluated in a constant expression", symbol);
        }
        let values = arguments.iter().map(|argument| self.value(argument)).collect::<Answer<Vec<_>>>()?;
        self.at = at;
        let result = match (values.as_slice(), arguments) {
            ([Datum::Integer(left), Datum::Integer(right), Datum::Pointer(place)], [first, second, third]) => {
                let operands = [(*left, self.format(first.ty)?.1), (*right, self.format(second.ty)?.1)];
                match (overflowing(name, operands), third.ty.pointee()) {
                    (Some((wrapped, exact)), Some(ty)) => {
                        let result = self.wrapped(wrapped, ty)?;
                        let is_negative = self.format(ty)?.1 && result < 0;
                        self.write(place, Datum::Integer(result))?;
                        Some((exact != Some((magnitude(result, is_negative), is_negative))).into())
                    }
                    _ => None,
                }
            }
            ([Datum::Integer(value), rest @ ..], [first, ..]) if !name.starts_with("fpclassify") => {
                self.integer_builtin(name, *value, rest.first(), first.ty)?
            }
            _ => match float_builtin(name, &values, arguments.last().map(|last| last.ty)) {
                None => self.text_builtin(name, &values, arguments)?,
                found => found,
            },
        };
        result.map_or_else(|| self.not_understood("`{}` is not supported in a constant expression", symbol), Ok)
    }

    fn is_known(&mut self, operand: &Expr<'a>) -> Answer<'a, bool> {
        match self.value(operand) {
            Ok(datum) => Ok(matches!(datum, Datum::Integer(_) | Datum::Float(_) | Datum::Null)),
            Err(Failure::IllFormed(_)) => Ok(false),
            Err(fatal) => Err(fatal),
        }
    }

    fn integer_builtin(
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
            _ if is("clrsb") => ((if value < 0 { !value } else { value }).leading_zeros() - spare - 1).into(),
            _ if is("ffs") => (if bits == 0 { 0 } else { bits.trailing_zeros() + 1 }).into(),
            _ if is("popcount") => bits.count_ones().into(),
            _ if is("parity") => (bits.count_ones() % 2).into(),
            _ if is("bswap") => bits.swap_bytes() >> spare,
            _ if is("bitreverse") => bits.reverse_bits() >> spare,
            Some(&Datum::Integer(count)) if is("rotateleft") || is("rotateright") => {
                let left = (if is("rotateleft") { count } else { -count }).rem_euclid(width.into()) as u32;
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
    if is_negative { value.unsigned_abs() } else { value as u128 }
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
    let [(first, _), (second, _)] = operands;
    let (wrapped, exact) = match () {
        () if operation.contains("add") => (first.wrapping_add(second), sum(right_sign)),
        () if operation.contains("sub") => (first.wrapping_sub(second), sum(!right_sign)),
        () if operation.contains("mul") => {
            (first.wrapping_mul(second), left.checked_mul(right).map(|product| (product, left_sign != right_sign)))
        }
        () => return None,
    };
    Some((wrapped, exact.map(|(magnitude, is_negative)| (magnitude, is_negative && magnitude != 0))))
}

/// `last` is the type of the last argument.
fn float_builtin<'a>(name: &str, values: &[Datum<'a>], last: Option<Type<'a>>) -> Option<Datum<'a>> {
    let is = |stem| is_variant(name, stem);
    let is_normal = |value: f64| {
        if last.is_some_and(|ty| ty.is(Builtin::Float)) { (value as f32).is_normal() } else { value.is_normal() }
    };
    Some(match *values {
        [] if is("huge_val") || is("inf") => Datum::Float(f64::INFINITY),
        [Datum::Pointer(_)] if is("nan") => Datum::Float(f64::NAN),
        [Datum::Pointer(_)] if is("nans") => Datum::Float(f64::from_bits(0x7ff4 << 48)),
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
