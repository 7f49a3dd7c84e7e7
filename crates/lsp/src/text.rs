//! A file's text, for turning the library's places into the protocol's.
//!
//! The library counts lines and bytes from 1, and leaves out a byte-order mark. The protocol counts lines and UTF-16
//! code units from 0. In both, a line ends with LF, CRLF or a lone CR.

use std::sync::Arc;

use gen_lsp_types::{Position, Range};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Text {
    bytes: Arc<[u8]>,
    line_starts: Vec<usize>,
}

impl Text {
    /// An editor's text. If it has a byte-order mark, the editor counts that.
    pub fn new(bytes: &[u8]) -> Self {
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let later_starts = (0..bytes.len()).filter(ends_line).map(|at| at + 1);
        Self {
            line_starts: [0].into_iter().chain(later_starts).collect(),
            bytes: bytes.into(),
        }
    }

    /// The text that an editor would show for a file.
    pub fn saved(bytes: &[u8]) -> Self {
        Self::new(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes))
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    pub fn position(&self, line: u32, column: u32) -> Position {
        let (before, _) = self.split(line, column);
        Position::new(line.saturating_sub(1), width(before))
    }

    /// What starts at a place: a word, a lambda's captures, a directive, or else one character.
    pub fn mark(&self, line: u32, column: u32) -> Range {
        let start = self.position(line, column);
        let rest = String::from_utf8_lossy(self.split(line, column).1);
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = match rest.chars().next() {
            None => 0,
            Some('#') => rest.trim_end().len(),
            Some('[') => rest.find(']').map_or(1, |at| at + 1),
            Some(first) if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
            Some(first) => first.len_utf8(),
        };
        let end = Position::new(start.line, start.character + width(rest[..length].as_bytes()));
        Range::new(start, end)
    }

    /// The line of a place without its ending, before the place and from it on.
    fn split(&self, line: u32, column: u32) -> (&[u8], &[u8]) {
        let index = line.saturating_sub(1) as usize;
        let rest = self.line_starts.get(index).map_or(&[][..], |&at| &self.bytes[at..]);
        let whole = rest.split(|byte| b"\r\n".contains(byte)).next().unwrap_or(rest);
        let has_mark = index == 0 && whole.starts_with(BYTE_ORDER_MARK);
        let uncounted = if has_mark { BYTE_ORDER_MARK.len() } else { 0 };
        whole.split_at(whole.len().min(uncounted + column.saturating_sub(1) as usize))
    }
}

fn width(bytes: &[u8]) -> u32 {
    String::from_utf8_lossy(bytes).encode_utf16().count() as u32
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn places_are_counted_as_the_editor_does() {
        for (text, (line, column), marked) in [
            ("a\r\n\tname(1)\r\n", (2, 2), (1, 1, 5)),
            ("a\rb\r[x, &y] {}", (3, 1), (2, 0, 7)),
            ("/* é😀 */ größe;", (1, 14), (0, 10, 15)),
            ("\u{feff}#if A \r\n", (1, 1), (0, 1, 6)),
            ("a", (1, 9), (0, 1, 1)),
            ("", (4, 2), (3, 0, 0)),
        ] {
            let range = Text::new(text.as_bytes()).mark(line, column);
            let found = (range.start.line, range.start.character, range.end.character);
            assert_eq!(found, marked, "{text:?}");
        }
        assert_eq!(Text::saved("\u{feff}ab".as_bytes()).position(1, 2).character, 1);
    }
}
