//! The compiler's own functions, as far as Clang evaluates them.
//!
//! Those that need their operands unevaluated come first. For the others, the values of the arguments pick a family,
//! which gives `None` for a name that it does not know. Such a name is a gap, unless Clang leaves it to run time too.

mod bit_cast;
mod float;
mod integer;
mod text;

use usn_base::{BuiltinFlags, Symbol};
use usn_model::{Answer, Expr, Exprs, Type, attempt};

use self::float::float_builtin;
use crate::evaluator::Evaluator;
use crate::float::Format;
use crate::memory::Datum;

/// Whether a name is the stem with one of the suffixes that tell its argument types.
fn is_variant(name: &str, stem: &str) -> bool {
    matches!(
        name.strip_prefix(stem),
        Some("" | "f" | "l" | "ll" | "s" | "g" | "f16" | "f128" | "8" | "16" | "32" | "64")
    )
}

impl<'a> Evaluator<'a, '_> {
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
        let is_allocation = name.starts_with("operator_");
        if BuiltinFlags::RUN_TIME.holds_for(spelling) || (is_allocation && !self.has_heap()) {
            return self.not_constant("`{}` is not evaluated in a constant expression", symbol);
        }
        let values: Vec<_> = arguments.iter().map(|it| self.value(it)).collect::<Answer<_>>()?;
        self.at = at;
        let last_type = arguments.last().and_then(|last| last.ty.builtin());
        let format = last_type.and_then(|ty| Format::of(ty, self.program.dialect()));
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
        match result {
            Some(datum) => Ok(datum),
            None => self.not_understood("`{}` is not supported in a constant expression", symbol),
        }
    }

    fn is_known(&mut self, operand: &Expr<'a>) -> Answer<'a, bool> {
        let is_number = |datum| {
            matches!(
                datum,
                Datum::Integer(_) | Datum::Float(_) | Datum::Wide(_) | Datum::Null
            )
        };
        Ok(attempt(self.value(operand))?.is_some_and(is_number))
    }
}
