//! Tokens that another thread has lexed.
//!
//! What the lexer gives depends only on the text and the offset. So each token is kept under the offset at which the
//! reading of it began, and a reader that comes to any other offset lexes for itself.

use std::ops::Range;

use usn_base::{Symbol, Symbols, sym};

use super::token::{Flags, Token};
use crate::locations::Origin;

/// Some tokens of one text, in order.
#[derive(Clone, Default)]
pub struct Lexed {
    tokens: Vec<LexedToken>,
    /// How many the reader has passed.
    passed: usize,
}

#[derive(Clone, Copy)]
struct LexedToken {
    from: u32,
    symbol: Symbol,
    /// The bytes of white space and comments before it.
    gap: u16,
    length: u8,
    flags: u8,
}

/// For each symbol of the other thread, this thread's, or [`sym::EOF`] before its first use.
#[derive(Default)]
pub struct Translation(Vec<Symbol>);

impl Lexed {
    /// Keeps the token that some bytes gave, if it is spelled as it is written. Any other spelling is shorter, as that of
    /// a digraph or of a token with a line splice in it.
    #[inline]
    pub fn add(&mut self, token: Token, Range { start: from, end }: Range<usize>, symbols: &Symbols) {
        let start = token.origin.0 as usize;
        let is_plain = symbols.bytes(token.symbol).len() == end - start && !token.has(Flags::STRAY) && !token.is_end();
        if let (true, Ok(gap), Ok(length)) = (is_plain, (start - from).try_into(), (end - start).try_into()) {
            self.tokens.push(LexedToken {
                from: from as u32,
                symbol: token.symbol,
                gap,
                length,
                flags: token.flags.bits() as u8,
            });
        }
    }

    /// Gives the tokens the symbols of this thread's table.
    pub fn translate(&mut self, text: &[u8], Translation(known): &mut Translation, symbols: &mut Symbols) {
        for token in &mut self.tokens {
            let index = token.symbol.index();
            if index >= known.len() {
                known.resize(index + 1024, sym::EOF);
            }
            if known[index] == sym::EOF {
                let spelling = &text[token.from as usize + usize::from(token.gap)..][..token.length.into()];
                known[index] = symbols.intern(spelling, token.symbol.class());
            }
            token.symbol = known[index];
        }
    }

    /// The token that is read from an offset, and its end.
    #[inline(always)]
    pub fn take(&mut self, at: usize) -> Option<(Token, usize)> {
        let mut next = self.tokens.get(self.passed)?;
        while (next.from as usize) < at {
            self.passed += 1;
            next = self.tokens.get(self.passed)?;
        }
        if next.from as usize != at {
            return None;
        }
        self.passed += 1;
        let (start, flags) = (
            next.from + u32::from(next.gap),
            Flags::from_bits_retain(next.flags.into()),
        );
        let end = start as usize + usize::from(next.length);
        Some((Token::new(next.symbol, Origin(start), flags), end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lex::Reader;

    #[test]
    fn a_reader_gives_the_same_tokens_with_them_from_any_offset() {
        let long = format!("{} /*{}*/ far", "w".repeat(300), " ".repeat(70_000));
        let start = "a -\\\n> b->c in\\\nt int <: [ <::x %:%: \\u00e9 é R\"(\r\n)\" \"s\"_u 'c' 1e+3 @ // z\n # d >> ";
        let text = std::sync::Arc::new(format!("{start}{long} 'open").into_bytes());
        let reader = |at, lexed| Reader {
            text: text.clone(),
            at,
            lexed,
        };
        let (mut scout, mut lexed, mut others) = (reader(0, Lexed::default()), Lexed::default(), Symbols::default());
        while !scout.lex_text(&mut others, &mut lexed).is_end() {}
        let mut symbols = Symbols::default();
        symbols.intern(b"first", usn_base::SymbolClass::Word);
        lexed.translate(&text, &mut Translation::default(), &mut symbols);
        assert!(lexed.tokens.len() > 10);

        let mut read = |mut reader: Reader| {
            let tokens = std::iter::repeat_with(|| (reader.next(&mut symbols), reader.at));
            let tokens = tokens.take_while(|(token, _)| !token.is_end());
            Vec::from_iter(tokens.map(|(token, end)| (token.symbol, token.origin, token.flags, end)))
        };
        for at in 0..start.len() {
            assert_eq!(
                read(reader(at, lexed.clone())),
                read(reader(at, Lexed::default())),
                "from {at}"
            );
        }
    }
}
