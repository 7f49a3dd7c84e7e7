//! Just enough of C++'s shape to find declarations in a text without comments.

use std::ops::Range;

/// The position after the brace or parenthesis that closes the one at `open`.
pub fn after_partner(text: &str, open: usize) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(matches!(byte, b'{' | b'(')) - i32::from(matches!(byte, b'}' | b')'));
        depth == 0
    };
    text.bytes().skip(open).position(closes).map(|length| open + length + 1)
}

/// The declarations that stand directly in a range, each up to its semicolon or the end of its body.
pub fn declarations(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let (mut found, mut start, mut at) = (Vec::new(), range.start, range.start);
    while at < range.end {
        let byte = text.as_bytes()[at];
        at = if matches!(byte, b'{' | b'(') {
            after_partner(text, at).unwrap_or(range.end)
        } else {
            at + 1
        };
        let goes_on = || text[at..].trim_start().starts_with([';', ',', '{', '(']);
        if byte == b';' || byte == b'{' && !goes_on() {
            found.push(start..at);
            start = at;
        }
    }
    found
}

pub fn without_comments(text: &str) -> String {
    pattern!(r"//[^\n]*").replace_all(text, "").into_owned()
}

pub fn spliced(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}
