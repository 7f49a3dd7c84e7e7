//! Character and string literals, \[lex.ccon\] and \[lex.string\].

use usn_base::{Dialect, Quoted};
use usn_model::Builtin;

use crate::wrap_integer;

/// The value and the type of a character literal, and its suffix for a literal operator.
pub fn character<'t>(text: &'t [u8], dialect: &Dialect) -> Option<(i128, Builtin, &'t str)> {
    let (quoted, target) = (Quoted::cut(text, b'\'')?, &dialect.target);
    let ty = unit_type(quoted.encoding, dialect)?;
    let mut units = Vec::new();
    quoted.decode(ty.size(target), &mut units)?;
    let (value, ty) = match units[..] {
        [unit] => (unit, ty),
        [_, _, ..] if quoted.encoding.is_empty() => {
            (units.iter().fold(0, |value, unit| value << 8 | unit), Builtin::Int)
        }
        _ => return None,
    };
    let value = wrap_integer(value.into(), 8 * ty.size(target) as u32, ty.is_signed(target));
    Some((value, ty, quoted.suffix))
}

/// The code units of adjacent string literals **with the terminator**, their type, and the suffix for a literal operator.
pub fn strings<'t>(
    pieces: impl IntoIterator<Item = &'t [u8]>,
    dialect: &Dialect,
) -> Option<(Vec<u32>, Builtin, &'t str)> {
    let cut = |piece| Quoted::cut(piece, b'"');
    let pieces: Vec<_> = pieces.into_iter().map(cut).collect::<Option<_>>()?;
    let ty = unit_type(agreed(pieces.iter().map(|piece| piece.encoding))?, dialect)?;
    let suffix = agreed(pieces.iter().map(|piece| piece.suffix))?;
    let mut units = Vec::new();
    for piece in &pieces {
        piece.decode(ty.size(&dialect.target), &mut units)?;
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

fn unit_type(encoding: &[u8], dialect: &Dialect) -> Option<Builtin> {
    Some(match encoding {
        b"u8" if dialect.has_char8 => Builtin::Char8,
        b"" | b"u8" => Builtin::Char,
        b"u" => Builtin::Char16,
        b"U" => Builtin::Char32,
        b"L" => Builtin::Wchar,
        _ => return None,
    })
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
        assert_eq!(
            joined(&[r#""a\0""#, r#""\1011""#]),
            Some((vec![97, 0, 65, 49, 0], Builtin::Char, ""))
        );
        assert_eq!(
            joined(&[r#""\U0001F600""#, r#"u""s"#]),
            Some((vec![0xd83d, 0xde00, 0], Builtin::Char16, "s"))
        );
        assert_eq!(joined(&["R\"x(\\\r\n)x\""]), Some((vec![92, 10, 0], Builtin::Char, "")));
        assert_eq!(joined(&[r#"u"a""#, r#"L"b""#]), None);
    }
}
