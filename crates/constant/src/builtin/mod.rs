//! The compiler's own functions, as far as Clang evaluates them.
//!
//! Those that need their operands unevaluated come first. For the others, the values of the arguments pick a family,
//! which gives `None` for a name that it does not know. Such a name is a gap, unless Clang leaves it to run time too.

mod bit_cast;
mod float;
mod integer;
mod text;

use usn_base::Symbol;
use usn_model::{Answer, Expr, Exprs, Failure, Type};

use self::float::float_builtin;
use crate::float::Format;
use crate::machine::Machine;
use crate::memory::Datum;

/// Functions that Clang leaves to run time, each also with the suffixes `f` and `l`.
const RUN_TIME: &str = "abort acos acosh alloca asin asinh atan atan2 atanh bzero cabs carg cbrt ccos ceil cexp clog cos \
    cosh cpow csin csqrt erf erfc exp exp10 exp2 expm1 fdim floor fma fmod free frexp hypot ilogb ldexp lgamma llrint \
    llround log log10 log1p log2 logb lrint lround malloc memset modf nearbyint nextafter nexttoward pow powi prefetch \
    printf remainder remquo rint round scalbln scalbn sin sinh sqrt tan tanh tgamma trap trunc unreachable va_arg va_copy \
    va_end va_start vsnprintf";
const RUN_TIME_FAMILIES: [&str; 7] = [
    "__atomic_",
    "__c11_atomic_",
    "__sync_",
    "__spirv_",
    "__nvvm_",
    "amdgcn_",
    "ia32_",
];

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
            ("is_constant_evaluated" | "consteval", _) => return Ok((!self.is_folding).into()),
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
        let values = arguments
            .iter()
            .map(|argument| self.value(argument))
            .collect::<Answer<Vec<_>>>()?;
        self.at = at;
        let format = arguments
            .last()
            .and_then(|last| Format::of(last.ty.builtin()?, self.program.dialect()));
        let result = match (values.as_slice(), arguments) {
            ([Datum::Integer(left), Datum::Integer(right), Datum::Pointer(place)], [first, second, third]) => {
                self.overflow_builtin(name, [(*left, first.ty), (*right, second.ty)], place, third.ty)?
            }
            // A NaN with a payload is not supported.
            ([Datum::Pointer(text)], _) if name.starts_with("nan") && self.read(text)? != Datum::Integer(0) => None,
            ([Datum::Integer(value), rest @ ..], [first, ..]) if !name.starts_with("fpclassify") => {
                self.integer_builtin(name, *value, rest.first(), first.ty)?
            }
            _ => match float_builtin(name, &values, format) {
                None => self.text_builtin(name, &values, arguments)?,
                found => found,
            },
        };
        result.map_or_else(
            || self.not_understood("`{}` is not supported in a constant expression", symbol),
            Ok,
        )
    }

    fn is_known(&mut self, operand: &Expr<'a>) -> Answer<'a, bool> {
        match self.value(operand) {
            Ok(datum) => Ok(matches!(
                datum,
                Datum::Integer(_) | Datum::Float(_) | Datum::Wide(_) | Datum::Null
            )),
            Err(Failure::IllFormed(_)) => Ok(false),
            Err(fatal) => Err(fatal),
        }
    }
}
