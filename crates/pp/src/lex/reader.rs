//! Turns the lexemes of one text into interned tokens.

use std::sync::Arc;

use usn_base::{Symbol, SymbolClass, Symbols, sym};

use super::lexed::Lexed;
use super::lexer::{Kind, Lexeme, lexeme, without_splices};
use super::skim;
use super::token::{Flags, Token};
use crate::locations::Origin;

#[derive(Clone, Default)]
pub struct Reader {
    pub text: Arc<Vec<u8>>,
    /// Never just after a newline that has been read, so this is all the state there is.
    pub at: usize,
    pub lexed: Lexed,
}

impl Reader {
    /// Moves to the newline that ends the logical line.
    pub fn skip_line(&mut self) {
        if self.text.get(self.at) != Some(&b'\n') {
            self.at = skim::line_end(&self.text, self.at);
        }
    }

    /// The next token of the file.
    #[inline(always)]
    pub fn next(&mut self, symbols: &mut Symbols) -> Token {
        let Some((token, end)) = self.lexed.take(self.at) else {
            return self.read::<false>(symbols);
        };
        self.at = end;
        token
    }

    /// Lexes text lines for another reader, up to the `#` of a directive or the end of the file. It gives that token.
    pub fn lex_text(&mut self, symbols: &mut Symbols, lexed: &mut Lexed) -> Token {
        loop {
            let (from, token) = (self.at, self.read::<false>(symbols));
            lexed.add(token, from..self.at, symbols);
            if token.starts_directive() || token.is_end() {
                return token;
            }
        }
    }

    /// As [`Self::lex_text`], with no token made on the way.
    pub fn skip_text(&mut self, symbols: &mut Symbols) -> Token {
        self.at = skim::next_directive(&self.text, self.at).map_or(self.text.len(), |hash| hash.start);
        self.next_uninlined(symbols)
    }

    /// As [`Self::next`], for callers that are not worth a copy of the lexer.
    #[inline(never)]
    pub fn next_uninlined(&mut self, symbols: &mut Symbols) -> Token {
        self.next(symbols)
    }

    /// The next token of the line. The newline is left unread.
    #[inline(never)]
    pub fn next_in_line(&mut self, symbols: &mut Symbols) -> Token {
        self.read::<true>(symbols)
    }

    #[inline(always)]
    fn read<const IN_LINE: bool>(&mut self, symbols: &mut Symbols) -> Token {
        let text = self.text.as_slice();
        let mut flags = if self.at == 0 && !IN_LINE {
            Flags::LINE_START
        } else {
            Flags::empty()
        };
        loop {
            let found = lexeme(text, self.at);
            let origin = Origin(found.start as u32);
            flags |= Flags::from_bits_retain(u16::from(found.start != self.at) * Flags::SPACE.bits());
            self.at = found.end;
            let symbol = match found.kind {
                Kind::Punctuator(symbol) => symbol,
                Kind::Digraph(symbol) => {
                    flags |= Flags::DIGRAPH;
                    symbol
                }
                Kind::Word if !found.is_spliced => symbols.intern(&text[found.start..found.end], SymbolClass::Word),
                Kind::Newline if IN_LINE => {
                    self.at = found.start;
                    sym::EOF
                }
                Kind::Newline => {
                    flags |= Flags::LINE_START | Flags::SPACE;
                    continue;
                }
                Kind::LineComment | Kind::BlockComment => {
                    flags |= Flags::SPACE;
                    continue;
                }
                Kind::Splice => continue,
                Kind::End => sym::EOF,
                _ => {
                    let (symbol, is_stray) = intern_other(text, found, symbols);
                    flags.set(Flags::STRAY, is_stray);
                    symbol
                }
            };
            return Token::new(symbol, origin, flags);
        }
    }

    /// Reads `<name>` or `"name"`, in which nothing is a comment or an escape, if one comes next.
    pub fn header_name(&mut self, symbols: &mut Symbols) -> Option<Symbol> {
        let mut found = lexeme(&self.text, self.at);
        while matches!(found.kind, Kind::BlockComment | Kind::Splice) {
            found = lexeme(&self.text, found.end);
        }
        let (mut name, closer) = match self.text.get(found.start)? {
            b'<' => (vec![b'<'], b'>'),
            b'"' => (vec![b'"'], b'"'),
            _ => return None,
        };
        for (offset, byte) in without_splices(&self.text, found.start + 1).take_while(|&(_, byte)| byte != b'\n') {
            name.push(byte);
            if byte == closer {
                self.at = offset + 1;
                return Some(symbols.intern(&name, SymbolClass::String));
            }
        }
        None
    }
}

/// The one token that a text spells, as `##` needs it.
pub fn single_token(text: &[u8], symbols: &mut Symbols) -> Option<(Symbol, Flags)> {
    let found = lexeme(text, 0);
    match found.kind {
        _ if found.end != text.len() => None,
        Kind::Punctuator(symbol) => Some((symbol, Flags::empty())),
        Kind::Digraph(symbol) => Some((symbol, Flags::DIGRAPH)),
        Kind::LineComment | Kind::BlockComment => None,
        _ => {
            let (symbol, is_stray) = intern_other(text, found, symbols);
            (!is_stray).then_some((symbol, Flags::empty()))
        }
    }
}

/// The symbol of a literal or of a rare token, and whether it is stray.
#[inline(never)]
fn intern_other(text: &[u8], found: Lexeme, symbols: &mut Symbols) -> (Symbol, bool) {
    let mut spelling = &text[found.start..found.end];
    let clean: Vec<u8>;
    if found.kind == Kind::RawString {
        let ends_line = |at: usize| spelling[at..].starts_with(b"\r\n");
        clean = (0..spelling.len())
            .filter(|&at| !ends_line(at))
            .map(|at| spelling[at])
            .collect();
        spelling = &clean;
    } else if found.is_spliced {
        clean = without_splices(spelling, 0).map(|(_, byte)| byte).collect();
        spelling = &clean;
    }
    match found.kind {
        Kind::Word => (symbols.intern(spelling, SymbolClass::Word), false),
        Kind::Number => (symbols.intern(spelling, SymbolClass::Number), false),
        Kind::Character => (symbols.intern(spelling, SymbolClass::Character), false),
        Kind::String | Kind::RawString => (symbols.intern(spelling, SymbolClass::String), false),
        Kind::WideWord if let Some(word) = decode_word(spelling) => {
            (symbols.intern(word.as_bytes(), SymbolClass::Word), false)
        }
        _ => (symbols.intern(spelling.trim_ascii_end(), SymbolClass::String), true),
    }
}

/// An identifier in UTF-8, with its universal character names replaced, \[lex.name\].
fn decode_word(spelling: &[u8]) -> Option<String> {
    let mut pieces = std::str::from_utf8(spelling).ok()?.split('\\');
    let mut word = pieces.next()?.to_owned();
    for piece in pieces {
        let (digits, rest) = piece
            .get(1..)?
            .split_at_checked(if piece.starts_with('u') { 4 } else { 8 })?;
        word.push(char::from_u32(u32::from_str_radix(digits, 16).ok()?).filter(|letter| !letter.is_ascii())?);
        word.push_str(rest);
    }
    // Clang adds the mathematical profile of UAX #31.
    let is_mathematical = |letter| matches!(letter, '∂' | '∇' | '∞' | '²' | '³' | '¹' | '⁰' | '⁴'..='⁾' | '₀'..='₎');
    word.chars()
        .all(|it| it == '$' || unicode_ident::is_xid_continue(it) || is_mathematical(it))
        .then_some(word)
}
