//! A preprocessing token, \[lex.pptoken\], as it passes through macros.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use usn_base::{Symbol, Symbols, sym};

use crate::locations::Origin;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Flags(u16);

bitflags! {
    impl Flags: u16 {
        /// White space comes before it.
        const SPACE = 1;
        const LINE_START = 1 << 1;
        /// A macro name that was met during its own expansion, and is no longer available for replacement.
        const NO_EXPAND = 1 << 2;
        /// No token of C++, such as `@` or an unclosed quote. It is an error only if it reaches the output.
        const STRAY = 1 << 3;
        /// In a definition: a parameter.
        const PARAMETER = 1 << 4;
        /// In a definition: the operand of `#`.
        const STRINGIZED = 1 << 5;
        /// An empty operand of `##`.
        const PLACEMARKER = 1 << 6;
        /// Among pending tokens: the end of an expansion. The origin is the number of the definition.
        const END_OF_MACRO = 1 << 7;
        /// It was written as a digraph, which only `#` and `##` can tell.
        const DIGRAPH = 1 << 8;
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Token {
    pub symbol: Symbol,
    pub origin: Origin,
    pub flags: Flags,
    /// Which parameter, with [`Flags::PARAMETER`].
    pub parameter: u16,
}

impl Token {
    #[inline]
    pub fn new(symbol: Symbol, origin: Origin, flags: Flags) -> Self {
        Self {
            symbol,
            origin,
            flags,
            parameter: 0,
        }
    }

    /// The end of a file, of a directive or of an argument.
    pub fn end(origin: Origin) -> Self {
        Self::new(sym::EOF, origin, Flags::empty())
    }

    #[inline]
    pub fn is_end(self) -> bool {
        self.symbol == sym::EOF
    }

    #[inline]
    pub fn has(self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    #[inline]
    pub fn starts_directive(self) -> bool {
        self.symbol == sym::HASH && self.has(Flags::LINE_START)
    }

    /// Whether this can name a macro.
    pub fn is_name(self) -> bool {
        self.symbol.is_identifier_or_keyword() && !self.has(Flags::STRAY)
    }

    /// The text as it was written.
    pub fn spelling(self, symbols: &Symbols) -> &[u8] {
        match self.symbol {
            symbol if !self.has(Flags::DIGRAPH) => symbols.bytes(symbol),
            sym::L_BRACKET => b"<:",
            sym::R_BRACKET => b":>",
            sym::L_BRACE => b"<%",
            sym::R_BRACE => b"%>",
            sym::HASH => b"%:",
            _ => b"%:%:",
        }
    }

    pub fn at(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    #[inline]
    pub fn spaced_like(mut self, other: Token) -> Self {
        self.flags.set(Flags::SPACE, other.has(Flags::SPACE));
        self
    }
}

/// The tokens' text, with one space where they had any.
pub fn spell(symbols: &Symbols, tokens: &[Token]) -> Vec<u8> {
    let mut text = Vec::new();
    for token in tokens {
        if token.has(Flags::SPACE) && !text.is_empty() {
            text.push(b' ');
        }
        text.extend_from_slice(token.spelling(symbols));
    }
    text
}

/// The index of the match of the `(` at an index.
pub fn closing_parenthesis(tokens: &[Token], open: usize) -> Option<usize> {
    tokens.get(open).filter(|token| token.symbol == sym::L_PAREN)?;
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        depth += i32::from(tokens[at].symbol == sym::L_PAREN) - i32::from(tokens[at].symbol == sym::R_PAREN);
        depth == 0
    })
}
