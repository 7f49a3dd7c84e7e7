//! Character and string literals, \[lex.ccon\] and \[lex.string\].

use usn_base::Dialect;
use usn_model::Builtin;

use crate::wrap_integer;

/// A literal cut at its quotes.
struct Quoted<'t> {
    encoding: &'t [u8],
    is_raw: bool,
    body: &'t [u8],
    suffix: &'t str,
}

/// The value and the type of a character literal, and its suffix for a literal operator.
pub fn character<'t>(text: &'t [u8], dialect: &Dialect) -> Option<(i128, Builtin, &'t str)> {
    let (quoted, target) = (cut(text, b'\'')?, &dialect.target);
    let ty = unit_type(quoted.encoding, dialect)?;
    let mut units = Vec::new();
    decode(&quoted, ty.size(target), &mut units)?;
    let (value, ty) = match units[..] {
        [unit] => (unit, ty),
        [_, _, ..] if quoted.encoding.is_empty() => {
            (units.iter().fold(0, |value, unit| value << 8 | unit), Builtin::Int)
        }
        _ => return None,
    };
    Some((wrap_integer(value.into(), 8 * ty.size(target) as u32, ty.is_signed(target)), ty, quoted.suffix))
}

/// The code units of adjacent string literals **with the terminator**, their type, and the suffix for a literal operator.
pub fn strings<'t>(
    pieces: impl IntoIterator<Item = &'t [u8]>,
    dialect: &Dialect,
) -> Option<(Vec<u32>, Builtin, &'t str)> {
    let pieces = pieces.into_iter().map(|piece| cut(piece, b'"')).collect::<Option<Vec<_>>>()?;
    let ty = unit_type(agreed(pieces.iter().map(|piece| piece.encoding))?, dialect)?;
    let suffix = agreed(pieces.iter().map(|piece| piece.suffix))?;
    let mut units = Vec::new();
    for piece in &pieces {
        decode(piece, ty.size(&dialect.target), &mut units)?;
    }
    units.push(0);
    Some((units, ty, suffix))
}

/// The prefix or suffix that all pieces have, if they have any.
fn agreed<T: Default + PartialEq>(marks: impl Iterator<Item = T>) -> Option<T> {
    let mut marks = marks.filter(|mark| *mark != T::default());
    let first = marks.next().unwrap_or_default();
    marks.all(|mark| mark == first).then_some(first)
}

fn cut(text: &[u8], quote: u8) -> Option<Quoted<'_>> {
    let (open, close) = (text.iter().position(|byte| *byte == quote)?, text.iter().rposition(|byte| *byte == quote)?);
    let (prefix, body) = (&text[..open], text.get(open + 1..close)?);
    let suffix = std::str::from_utf8(&text[close + 1..]).ok()?;
    let Some(encoding) = prefix.strip_suffix(b"R") else {
        return Some(Quoted { encoding: prefix, is_raw: false, body, suffix });
    };
    let fence = body.iter().position(|byte| *byte == b'(')? + 1;
    Some(Quoted { encoding, is_raw: true, body: body.get(fence..body.len() - fence)?, suffix })
}

fn unit_type(encoding: &[u8], dialect: &Dialect) -> Option<Builtin> {
    Some(match encoding {
        b"u8" if dialect.standard >= 2020 => Builtin::Char8,
        b"" | b"u8" => Builtin::Char,
        b"u" => Builtin::Char16,
        b"U" => Builtin::Char32,
        b"L" => Builtin::Wchar,
        _ => return None,
    })
}

/// Appends the code units, of `size` bytes each.
fn decode(quoted: &Quoted<'_>, size: u64, units: &mut Vec<u32>) -> Option<()> {
    let mut rest = quoted.body;
    while let [first, after @ ..] = rest {
        rest = match first {
            b'\\' if !quoted.is_raw => escape(after, size, units)?,
            b'\r' if after.starts_with(b"\n") => after,
            _ if size == 1 || first.is_ascii() => {
                units.push((*first).into());
                after
            }
            _ => {
                let (bytes, after) = rest.split_at_checked(first.leading_ones() as usize)?;
                encode(std::str::from_utf8(bytes).ok()?.chars().next()?, size, units);
                after
            }
        };
    }
    Some(())
}

fn encode(character: char, size: u64, units: &mut Vec<u32>) {
    match size {
        1 => units.extend(character.encode_utf8(&mut [0; 4]).bytes().map(u32::from)),
        2 => units.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| u32::from(*unit))),
        _ => units.push(character.into()),
    }
}

/// Appends what follows a backslash, and gives the rest.
fn escape<'t>(text: &'t [u8], size: u64, units: &mut Vec<u32>) -> Option<&'t [u8]> {
    let (first, after) = text.split_first()?;
    let (unit, rest) = match first {
        b'0'..=b'7' => digits(text, 8, 3)?,
        b'o' if after.starts_with(b"{") => digits(after, 8, usize::MAX)?,
        b'x' => digits(after, 16, usize::MAX)?,
        b'u' | b'U' => {
            let (code, rest) = digits(after, 16, if *first == b'u' { 4 } else { 8 })?;
            encode(char::from_u32(code)?, size, units);
            return Some(rest);
        }
        b'N' => return None,
        b'a' => (7, after),
        b'b' => (8, after),
        b't' => (9, after),
        b'n' => (10, after),
        b'v' => (11, after),
        b'f' => (12, after),
        b'r' => (13, after),
        b'e' | b'E' => (27, after),
        other => ((*other).into(), after),
    };
    units.push(unit);
    (u64::from(unit) >> (8 * size) == 0).then_some(rest)
}

/// A number of at most so many digits, or of any number of them in braces.
fn digits(text: &[u8], radix: u32, most: usize) -> Option<(u32, &[u8])> {
    if let Some(inner) = text.strip_prefix(b"{") {
        let (value, rest) = digits(inner.first().filter(|byte| **byte != b'{').and(Some(inner))?, radix, usize::MAX)?;
        return Some((value, rest.strip_prefix(b"}")?));
    }
    let (number, rest) =
        text.split_at(text.iter().take(most).take_while(|byte| char::from(**byte).is_digit(radix)).count());
    Some((u32::from_str_radix(std::str::from_utf8(number).ok()?, radix).ok()?, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined<'t>(pieces: &[&'t str]) -> Option<(Vec<u32>, Builtin, &'t str)> {
        strings(pieces.iter().map(|piece| piece.as_bytes()), &Dialect::default())
    }

    #[test]
    fn characters_have_the_sign_of_their_type() {
        let read = |text: &'static str| character(text.as_bytes(), &Dialect::default());
        assert_eq!(read(r"'\xff'"), Some((-1, Builtin::Char, "")));
        assert_eq!(read(r"'\''_c"), Some((39, Builtin::Char, "_c")));
        assert_eq!(read("'ab'"), Some((0x6162, Builtin::Int, "")));
        assert_eq!(read("u'é'"), Some((0xe9, Builtin::Char16, "")));
        assert_eq!(read("''"), None);
        assert_eq!(read(r"'\x100'"), None);
    }

    #[test]
    fn adjacent_strings_share_an_encoding() {
        assert_eq!(joined(&[r#""a\0""#, r#""\1011""#]), Some((vec![97, 0, 65, 49, 0], Builtin::Char, "")));
        assert_eq!(joined(&[r#""\U0001F600""#, r#"u""s"#]), Some((vec![0xd83d, 0xde00, 0], Builtin::Char16, "s")));
        assert_eq!(joined(&["R\"x(\\\r\n)x\""]), Some((vec![92, 10, 0], Builtin::Char, "")));
        assert_eq!(joined(&[r#"u"a""#, r#"L"b""#]), None);
    }
}
