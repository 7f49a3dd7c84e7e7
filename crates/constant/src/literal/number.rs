//! Integer and floating literals, \[lex.icon\] and \[lex.fcon\].

#![expect(clippy::disallowed_methods, reason = "only text is parsed here")]

use usn_base::Target;
use usn_model::Builtin;

use crate::float::Format;
use crate::memory::Datum;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Number<'t> {
    Integer(i128, Builtin),
    /// For a type wider than `double`, the value is only near; see [`evaluate_wide_literal`](crate::evaluate_wide_literal).
    Float(f64, Builtin),
    /// GNU `2.0fi`, `2j` and the like. The suffixes `i`, `if` and `il` are the standard library's, so they are `User`.
    Imaginary,
    /// With a suffix for a literal operator. `cooked` is absent for an integer too large for `unsigned long long`.
    User {
        digits: &'t str,
        suffix: &'t str,
        cooked: Option<Cooked>,
    },
}

/// The argument of a literal operator that takes a number.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Cooked {
    Integer(i128),
    /// The digits give its value, as a `long double`.
    Float,
}

/// The meaning of a preprocessing number.
pub fn number<'t>(text: &'t str, target: &Target) -> Option<Number<'t>> {
    let (radix, start) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, 2),
        _ => (10, 0),
    };
    let (end, is_float) = end_of_digits(text.as_bytes(), start, radix);
    let (digits, suffix) = text.split_at(end);
    let body = digits[start..].replace('\'', "");
    const STANDARD_SUFFIXES: [&str; 11] = ["h", "min", "s", "ms", "us", "ns", "d", "y", "i", "if", "il"];
    let is_user = suffix.starts_with('_') || STANDARD_SUFFIXES.contains(&suffix);
    let user = |cooked| Some(Number::User { digits, suffix, cooked });
    if is_float && radix == 2 {
        return None;
    }
    if is_float {
        let ty = float_type(suffix);
        let value = float_value(digits, ty.unwrap_or(Builtin::Double))?;
        if is_user {
            return user(Some(Cooked::Float));
        }
        return match ty {
            Some(ty) => Some(Number::Float(value, ty)),
            None => float_type(without_imaginary(suffix)?).map(|_| Number::Imaginary),
        };
    }
    let radix = if radix == 10 && body.starts_with('0') { 8 } else { radix };
    let value = u64::from_str_radix(&body, radix).ok().map(i128::from);
    if is_user {
        return user(value.map(Cooked::Integer));
    }
    match integer_type(value?, suffix, radix == 10, target) {
        Some(ty) => Some(Number::Integer(value?, ty)),
        None => integer_type(value?, without_imaginary(suffix)?, true, target).map(|_| Number::Imaginary),
    }
}

/// Where the suffix starts, and whether there is a point or an exponent before it.
fn end_of_digits(text: &[u8], start: usize, radix: u32) -> (usize, bool) {
    let run = |from: usize, radix| {
        let is_digit = |byte: &&u8| **byte == b'\'' || char::from(**byte).is_digit(radix);
        from + text[from..].iter().take_while(is_digit).count()
    };
    let whole = run(start, radix);
    let mut end = whole;
    if text.get(whole) == Some(&b'.') {
        end = run(whole + 1, radix);
    }
    let exponent_mark = if radix == 16 { b'p' } else { b'e' };
    if text.get(end).map(u8::to_ascii_lowercase) == Some(exponent_mark) {
        let digits = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'+' | b'-')));
        if text.get(digits).is_some_and(u8::is_ascii_digit) {
            end = run(digits, 10);
        }
    }
    (end, end > whole)
}

fn float_value(digits: &str, ty: Builtin) -> Option<f64> {
    // Rust reads the common forms, many times faster.
    match Format::at_most_double(ty) {
        Format::Double if let Ok(value) = digits.parse() => Some(value),
        Format::Single if let Ok(value) = digits.parse::<f32>() => Some(value.into()),
        format => match format.literal(digits)? {
            Datum::Float(value) => Some(value),
            _ => None,
        },
    }
}

fn without_imaginary(suffix: &str) -> Option<&str> {
    const MARKS: [char; 4] = ['i', 'I', 'j', 'J'];
    suffix.strip_suffix(MARKS).or(suffix.strip_prefix(MARKS))
}

fn float_type(suffix: &str) -> Option<Builtin> {
    Some(match suffix {
        "" => Builtin::Double,
        "f" | "F" => Builtin::Float,
        "l" | "L" => Builtin::LongDouble,
        "f16" | "F16" => Builtin::Float16,
        "bf16" | "BF16" => Builtin::Bfloat16,
        "q" | "Q" => Builtin::Float128,
        _ => return None,
    })
}

fn integer_type(value: i128, suffix: &str, is_decimal: bool, target: &Target) -> Option<Builtin> {
    const SIGNED: [Builtin; 3] = [Builtin::Int, Builtin::Long, Builtin::LongLong];
    let length = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U']));
    let is_unsigned = length.is_some();
    let candidates = match length.unwrap_or(suffix) {
        "" => &SIGNED[..],
        "l" | "L" => &SIGNED[1..],
        "ll" | "LL" => &SIGNED[2..],
        "z" | "Z" => &[Builtin::sized(target, true)],
        _ => return None,
    };
    let fits = |ty: &Builtin| value >> (8 * ty.size(target) - u64::from(ty.is_signed(target))) == 0;
    let allowed = |ty: &Builtin| match ty.is_signed(target) {
        true => !is_unsigned,
        false => is_unsigned || !is_decimal,
    };
    let mut types = candidates.iter().flat_map(|ty| [*ty, ty.to_unsigned()]).filter(allowed);
    // Clang takes a decimal literal that no signed type holds as unsigned.
    Some(types.find(fits).unwrap_or(Builtin::UnsignedLongLong))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Number<'_>> {
        number(text, &Target::X86_64_LINUX)
    }

    #[test]
    fn an_integer_takes_the_first_type_that_holds_it() {
        for (text, value, ty) in [
            ("0", 0, Builtin::Int),
            ("017", 15, Builtin::Int),
            ("0b1'01u", 5, Builtin::UnsignedInt),
            ("2147483648", 1 << 31, Builtin::Long),
            ("0x80000000", 1 << 31, Builtin::UnsignedInt),
            ("0xeLLu", 14, Builtin::UnsignedLongLong),
            ("9223372036854775808", 1 << 63, Builtin::UnsignedLongLong),
        ] {
            assert_eq!(read(text), Some(Number::Integer(value, ty)), "{text}");
        }
    }

    #[test]
    fn a_float_is_rounded_to_its_type() {
        assert_eq!(read(".1f"), Some(Number::Float(0.1f32.into(), Builtin::Float)));
        assert_eq!(read("09.e-1"), Some(Number::Float(0.9, Builtin::Double)));
        assert_eq!(read("0x1.8p1L"), Some(Number::Float(3.0, Builtin::LongDouble)));
        assert_eq!(read("0.1f16"), Some(Number::Float(0.0999755859375, Builtin::Float16)));
    }

    #[test]
    fn other_suffixes_are_told_apart() {
        assert_eq!(
            read("12_km"),
            Some(Number::User {
                digits: "12",
                suffix: "_km",
                cooked: Some(Cooked::Integer(12))
            })
        );
        assert_eq!(read("1.0fi"), Some(Number::Imaginary));
        for text in [
            "09",
            "1lL",
            "1.0u",
            "0x",
            "0x1.8",
            "0b1.1",
            "18446744073709551616",
            "1.2.3",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
