//! Finds directives without making tokens: for the branches that an `#if` skips.

use memchr::memchr3;
use usn_base::sym;

use super::lexer::{Kind, Lexeme, lexeme, splice_before, without_splices};

/// What a directive does to the nesting of conditional groups.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Nesting {
    Opens,
    /// `#elif` and its kin, and `#else`.
    Branches,
    Closes,
}

#[derive(Clone, Copy, Debug)]
pub struct ConditionalDirective {
    pub nesting: Nesting,
    /// The offset of the `#`.
    pub hash: usize,
    pub name: Lexeme,
}

/// The next conditional directive on a line that starts at or after an offset.
pub fn next_conditional(text: &[u8], mut at: usize) -> Option<ConditionalDirective> {
    loop {
        let hash = next_directive(text, at)?;
        let name = significant(text, hash.end);
        if let Some(nesting) = nesting_of(text, name) {
            let hash = hash.start;
            return Some(ConditionalDirective { nesting, hash, name });
        }
        at = hash.end;
    }
}

/// The `#` of the next directive on a line that starts at or after an offset.
pub fn next_directive(text: &[u8], mut at: usize) -> Option<Lexeme> {
    if at > 0 {
        at = line_end(text, at) + 1;
    }
    loop {
        at += text.get(at..)?.iter().position(|&byte| byte > b' ')?;
        if matches!(text[at], b'#' | b'%' | b'/' | b'\\') {
            let first = significant(text, at);
            if matches!(first.kind, Kind::Punctuator(sym::HASH) | Kind::Digraph(sym::HASH)) {
                return Some(first);
            }
            at = first.start;
        }
        at = line_end(text, at) + 1;
    }
}

fn nesting_of(text: &[u8], name: Lexeme) -> Option<Nesting> {
    let classify = |word: &[u8]| match word {
        b"if" | b"ifdef" | b"ifndef" => Some(Nesting::Opens),
        b"elif" | b"elifdef" | b"elifndef" | b"else" => Some(Nesting::Branches),
        b"endif" => Some(Nesting::Closes),
        _ => None,
    };
    let word = &text[name.start..name.end];
    if name.is_spliced {
        return classify(&without_splices(word, 0).map(|(_, byte)| byte).collect::<Vec<_>>());
    }
    classify(word)
}

/// The next lexeme that is no comment or splice.
#[inline(never)]
fn significant(text: &[u8], mut at: usize) -> Lexeme {
    loop {
        let found = lexeme(text, at);
        if !matches!(found.kind, Kind::LineComment | Kind::BlockComment | Kind::Splice) {
            return found;
        }
        at = found.end;
    }
}

/// The offset of the newline that ends a logical line. Only a line that may hold a comment or a raw string is lexed.
pub fn line_end(text: &[u8], start: usize) -> usize {
    let mut at = start.min(text.len());
    loop {
        let Some(distance) = memchr3(b'\n', b'/', b'"', &text[at..]) else {
            return text.len();
        };
        at += distance;
        match text[at] {
            b'\n' if splice_before(text, at).is_none() => return at,
            b'\n' => at += 1,
            _ => break,
        }
    }
    at = start;
    loop {
        let found = significant(text, at);
        if matches!(found.kind, Kind::Newline | Kind::End) {
            return found.start;
        }
        at = found.end;
    }
}

/// The offset of the first token at or after an offset, or the length of the text.
pub fn next_token(text: &[u8], mut at: usize) -> usize {
    loop {
        let found = significant(text, at);
        if found.kind != Kind::Newline {
            return found.start;
        }
        at = found.end;
    }
}
