//! Lexemes of raw bytes, \[lex.pptoken\].
//!
//! The text is never copied to remove line splices. Between tokens a splice is a lexeme of its own. The rare token
//! that a splice cuts is lexed again from a clean copy of its surroundings:
//!
//! ```cpp
//! unsig\
//! ned n; // one keyword
//! ```

use logos::Logos;
use memchr::{memchr, memmem};
use usn_base::{Symbol, sym};

#[derive(Logos, Clone, Copy, PartialEq, Eq, Debug)]
#[logos(utf8 = false)]
#[logos(skip br"[ \t\r\x0b\x0c\x00]+")]
pub enum Kind {
    #[regex(br"\n[ \t\r\n]*")]
    Newline,
    #[regex(br"\\[ \t\r]*\n")]
    Splice,
    #[token("//")]
    LineComment,
    #[token("/*")]
    BlockComment,
    #[regex(br"[A-Za-z_$][A-Za-z0-9_$]*", priority = 3)]
    Word,
    /// A word with bytes beyond ASCII or with a universal character name.
    #[regex(br"([A-Za-z_$\x80-\xff]|\\[uU])([A-Za-z0-9_$\x80-\xff]|\\[uU])*", priority = 2)]
    WideWord,
    #[regex(br"\.?[0-9]([0-9A-Za-z_.]|[eEpP][+-]|'[0-9A-Za-z_]|[\xc2-\xf4][\x80-\xbf]+)*")]
    Number,
    #[regex(br"(u8|u|U|L)?'([^'\\\n]|\\[^\n])+'")]
    Character,
    #[regex(br#"(u8|u|U|L)?"([^"\\\n]|\\[^\n])*""#)]
    String,
    #[regex(br#"(u8|u|U|L)?R""#)]
    RawString,
    /// A quote that its line does not close, with the rest of that line; a comment or raw string with no end.
    #[regex(br#"(u8|u|U|L)?["']"#)]
    Unclosed,
    #[token("(", |_| sym::L_PAREN)]
    #[token(")", |_| sym::R_PAREN)]
    #[token("[", |_| sym::L_BRACKET)]
    #[token("]", |_| sym::R_BRACKET)]
    #[token("{", |_| sym::L_BRACE)]
    #[token("}", |_| sym::R_BRACE)]
    #[token(";", |_| sym::SEMI)]
    #[token(",", |_| sym::COMMA)]
    #[token(":", |_| sym::COLON)]
    #[token("::", |_| sym::SCOPE)]
    #[token("...", |_| sym::ELLIPSIS)]
    #[token(".", |_| sym::DOT)]
    #[token("->", |_| sym::ARROW)]
    #[token(".*", |_| sym::DOT_STAR)]
    #[token("->*", |_| sym::ARROW_STAR)]
    #[token("?", |_| sym::QUESTION)]
    #[token("+", |_| sym::PLUS)]
    #[token("-", |_| sym::MINUS)]
    #[token("*", |_| sym::STAR)]
    #[token("/", |_| sym::SLASH)]
    #[token("%", |_| sym::PERCENT)]
    #[token("^", |_| sym::CARET)]
    #[token("&", |_| sym::AMP)]
    #[token("|", |_| sym::PIPE)]
    #[token("~", |_| sym::TILDE)]
    #[token("!", |_| sym::BANG)]
    #[token("=", |_| sym::ASSIGN)]
    #[token("<", |_| sym::LT)]
    #[token(">", |_| sym::GT)]
    #[token("<=", |_| sym::LE)]
    #[token(">=", |_| sym::GE)]
    #[token("==", |_| sym::EQ)]
    #[token("!=", |_| sym::NE)]
    #[token("<=>", |_| sym::SPACESHIP)]
    #[token("&&", |_| sym::AMP_AMP)]
    #[token("||", |_| sym::PIPE_PIPE)]
    #[token("<<", |_| sym::SHL)]
    #[token(">>", |_| sym::SHR)]
    #[token("+=", |_| sym::PLUS_ASSIGN)]
    #[token("-=", |_| sym::MINUS_ASSIGN)]
    #[token("*=", |_| sym::STAR_ASSIGN)]
    #[token("/=", |_| sym::SLASH_ASSIGN)]
    #[token("%=", |_| sym::PERCENT_ASSIGN)]
    #[token("^=", |_| sym::CARET_ASSIGN)]
    #[token("&=", |_| sym::AMP_ASSIGN)]
    #[token("|=", |_| sym::PIPE_ASSIGN)]
    #[token("<<=", |_| sym::SHL_ASSIGN)]
    #[token(">>=", |_| sym::SHR_ASSIGN)]
    #[token("++", |_| sym::PLUS_PLUS)]
    #[token("--", |_| sym::MINUS_MINUS)]
    #[token("#", |_| sym::HASH)]
    #[token("##", |_| sym::HASH_HASH)]
    Punctuator(Symbol),
    /// Another spelling of a punctuator, \[lex.digraph\].
    #[token(":>", |_| sym::R_BRACKET)]
    #[token("<%", |_| sym::L_BRACE)]
    #[token("%>", |_| sym::R_BRACE)]
    #[token("%:", |_| sym::HASH)]
    #[token("%:%:", |_| sym::HASH_HASH)]
    Digraph(Symbol),
    /// `[`, or the `<` of `<::`.
    #[token("<:")]
    LessColon,
    /// A byte that starts no token.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub kind: Kind,
    pub start: usize,
    pub end: usize,
    /// Whether a splice may lie inside.
    pub is_spliced: bool,
}

/// The lexeme at or after an offset.
#[inline(always)]
pub fn lexeme(text: &[u8], at: usize) -> Lexeme {
    let found = plain_lexeme(text, at);
    let is_whole = matches!(found.kind, Kind::Word | Kind::Punctuator(_)) && text.get(found.end) != Some(&b'\\');
    if is_whole || found.kind == Kind::Newline {
        found
    } else {
        complete(text, found)
    }
}

#[inline(always)]
fn plain_lexeme(text: &[u8], at: usize) -> Lexeme {
    let mut lexer = Kind::lexer(text.get(at..).unwrap_or_default());
    let (kind, start, end) = match lexer.next() {
        Some(kind) => (
            kind.unwrap_or(Kind::Stray),
            at + lexer.span().start,
            at + lexer.span().end,
        ),
        None => (Kind::End, text.len(), text.len()),
    };
    Lexeme {
        kind,
        start,
        end,
        is_spliced: false,
    }
}

/// Finds the end of a lexeme of which the automaton saw only the start.
#[inline(never)]
fn complete(text: &[u8], mut found: Lexeme) -> Lexeme {
    let goes_on = |end| splice_length(text, end).is_some_and(|length| !is_blank(text, end + length));
    match found.kind {
        Kind::Splice | Kind::LineComment | Kind::BlockComment | Kind::RawString => {}
        kind if kind == Kind::Unclosed || goes_on(found.end) => found = across_splices(text, found.start),
        _ => {}
    }
    let Lexeme { kind, start, end, .. } = found;
    let closed = |end: Option<usize>| end.map_or((Kind::Unclosed, text.len()), |end| (kind, end));
    (found.kind, found.end) = match kind {
        Kind::LineComment | Kind::Unclosed => (kind, line_end(text, end)),
        Kind::BlockComment => closed(comment_end(text, end)),
        Kind::RawString => closed(raw_string_end(text, end).map(|end| suffix_end(text, end))),
        Kind::String | Kind::Character => (kind, suffix_end(text, end)),
        // [lex.pptoken]/3: `<::` is `<` and `::`, unless `:` or `>` follows.
        Kind::LessColon if text.get(end) == Some(&b':') && !matches!(text.get(end + 1), Some(b':' | b'>')) => {
            (Kind::Punctuator(sym::LT), start + 1)
        }
        Kind::LessColon => (Kind::Digraph(sym::L_BRACKET), end),
        _ => (kind, end),
    };
    found
}

fn is_blank(text: &[u8], at: usize) -> bool {
    text.get(at).is_none_or(u8::is_ascii_whitespace)
}

/// Lexes one token from ever longer clean copies of its line, until one holds all of it.
#[cold]
fn across_splices(text: &[u8], start: usize) -> Lexeme {
    const LOOKAHEAD: usize = 4;
    let mut bytes = without_splices(text, start).take_while(|&(_, byte)| byte != b'\n');
    let (mut offsets, mut clean) = (Vec::new(), Vec::new());
    loop {
        let wanted = 2 * clean.len() + 32;
        for (offset, byte) in bytes.by_ref().take(wanted - clean.len()) {
            offsets.push(offset);
            clean.push(byte);
        }
        let Lexeme { kind, end, .. } = plain_lexeme(&clean, 0);
        if clean.len() < wanted || (kind != Kind::Unclosed && end + LOOKAHEAD < clean.len()) {
            let end = offsets.get(end.wrapping_sub(1)).map_or(start + 1, |last| last + 1);
            return Lexeme {
                kind,
                start,
                end,
                is_spliced: true,
            };
        }
    }
}

/// The bytes from an offset on, each with its own offset.
pub fn without_splices(text: &[u8], mut at: usize) -> impl Iterator<Item = (usize, u8)> {
    std::iter::from_fn(move || {
        while let Some(length) = splice_length(text, at) {
            at += length;
        }
        at += 1;
        Some((at - 1, *text.get(at - 1)?))
    })
}

fn splice_length(text: &[u8], at: usize) -> Option<usize> {
    let rest = text.get(at..)?.strip_prefix(b"\\")?;
    let blanks = rest.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))?;
    (rest[blanks] == b'\n').then_some(blanks + 2)
}

/// The offset of the backslash, if the newline at an offset is spliced.
#[inline]
pub fn splice_before(text: &[u8], newline: usize) -> Option<usize> {
    text[..newline]
        .iter()
        .rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r'))
        .filter(|&at| text[at] == b'\\')
}

/// The start of the splices that end at an offset, or else that offset.
pub fn before_splices(text: &[u8], mut at: usize) -> usize {
    while text[..at].ends_with(b"\n")
        && let Some(backslash) = splice_before(text, at - 1)
    {
        at = backslash;
    }
    at
}

/// The offset of the next newline that is not spliced.
fn line_end(text: &[u8], mut at: usize) -> usize {
    while let Some(distance) = memchr(b'\n', &text[at..]) {
        if splice_before(text, at + distance).is_none() {
            return at + distance;
        }
        at += distance + 1;
    }
    text.len()
}

fn comment_end(text: &[u8], inside: usize) -> Option<usize> {
    let closes = |&slash: &usize| {
        let at = before_splices(text, slash);
        at > inside && text[at - 1] == b'*'
    };
    memchr::memchr_iter(b'/', &text[inside..])
        .map(|distance| inside + distance)
        .find(closes)
        .map(|slash| slash + 1)
}

fn raw_string_end(text: &[u8], after_quote: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    let rest = &text[after_quote..];
    let length = rest.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(')?;
    let closer = [b")", &rest[..length], b"\""].concat();
    Some(after_quote + length + memmem::find(&rest[length..], &closer)? + closer.len())
}

/// Takes in a literal's suffix. Any other word that touches it, as in `"%"PRId64`, is a token of its own.
fn suffix_end(text: &[u8], at: usize) -> usize {
    const STANDARD: [&[u8]; 12] = [
        b"s", b"sv", b"h", b"min", b"ms", b"us", b"ns", b"i", b"il", b"if", b"d", b"y",
    ];
    let rest = &text[at..];
    let length = rest
        .iter()
        .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80)
        .count();
    if rest.starts_with(b"_") || STANDARD.contains(&&rest[..length]) {
        at + length
    } else {
        at
    }
}
