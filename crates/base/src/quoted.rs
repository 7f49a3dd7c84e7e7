//! The parts and the escapes of a character or string literal, \[lex.ccon\] and \[lex.string\].
//!
//! The preprocessor and the evaluator read these alike, and each gives the code units a type of its own.

/// A literal cut at its quotes.
pub struct Quoted<'t> {
    /// The prefix, without any `R`.
    pub encoding: &'t [u8],
    pub is_raw: bool,
    /// Without the delimiters of a raw string.
    pub body: &'t [u8],
    pub suffix: &'t str,
}

impl<'t> Quoted<'t> {
    pub fn cut(text: &'t [u8], quote: u8) -> Option<Self> {
        let is_quote = |byte: &u8| *byte == quote;
        let (open, close) = (text.iter().position(is_quote)?, text.iter().rposition(is_quote)?);
        let (prefix, mut body) = (&text[..open], text.get(open + 1..close)?);
        let suffix = std::str::from_utf8(&text[close + 1..]).ok()?;
        let (encoding, is_raw) = prefix.strip_suffix(b"R").map_or((prefix, false), |rest| (rest, true));
        if is_raw {
            let fence = body.iter().position(|byte| *byte == b'(')? + 1;
            body = body.get(fence..body.len() - fence)?;
        }
        Some(Self {
            encoding,
            is_raw,
            body,
            suffix,
        })
    }

    /// Appends the code units, of `size` bytes each. Gives `None` for a malformed escape or character.
    pub fn decode(&self, size: u64, units: &mut Vec<u32>) -> Option<()> {
        let mut rest = self.body;
        while let [first, after @ ..] = rest {
            rest = match first {
                b'\\' if !self.is_raw => escape(after, size, units)?,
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
    let (text, most, closer) = match text.strip_prefix(b"{") {
        Some(inner) => (inner, usize::MAX, "}"),
        None => (text, most, ""),
    };
    let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix);
    let (number, rest) = text.split_at(text.iter().take(most).take_while(is_digit).count());
    let value = u32::from_str_radix(std::str::from_utf8(number).ok()?, radix).ok()?;
    Some((value, rest.strip_prefix(closer.as_bytes())?))
}
