//! Finding where a construct ends without parsing it or looking a name up. The index and the parser share these rules.

mod angles;
mod attributes;
mod clauses;
mod declarations;
mod declarators;
mod lambdas;
mod names;

pub(crate) use clauses::List;
pub use declarations::{EntryKind, may_declare_type};
pub(crate) use declarations::{Specifier, is_declared_between, keyword};
pub(crate) use declarators::{DeclaratorId, Ending};
pub(crate) use lambdas::is_introducer;
pub use names::Key;
pub(crate) use names::NameShape;
use usn_base::{Pos, Span, Symbol, Tokens, sym};

/// The tokens up to a limit, past which every token is [`sym::EOF`].
#[derive(Clone, Copy)]
pub(crate) struct Text<'t> {
    pub tokens: &'t Tokens,
    spellings: &'t [Symbol],
}

impl<'t> Text<'t> {
    pub fn new(tokens: &'t Tokens, end: Pos) -> Self {
        let spellings = tokens.spellings.get(..end as usize).unwrap_or(&tokens.spellings);
        Self { tokens, spellings }
    }

    pub fn end(self) -> Pos {
        self.spellings.len() as Pos
    }

    /// The same text, cut off at the match of an opening bracket.
    pub fn within(self, open: Pos) -> Self {
        Self::new(self.tokens, self.tokens.partner(open))
    }

    #[inline]
    pub fn at(self, at: Pos) -> Symbol {
        self.spellings.get(at as usize).copied().unwrap_or(sym::EOF)
    }

    #[inline]
    pub fn before(self, at: Pos) -> Symbol {
        self.tokens.before(at)
    }

    /// The next position at the same nesting level.
    #[inline]
    pub fn skip(self, at: Pos) -> Pos {
        if self.at(at).is_opening_bracket() {
            self.tokens.partner(at) + 1
        } else {
            at + 1
        }
    }

    /// The position after `symbol` or the group that it opens, if it stands here.
    #[inline]
    pub fn skip_if(self, at: Pos, symbol: Symbol) -> Pos {
        if self.at(at) == symbol { self.skip(at) } else { at }
    }

    pub fn inside(self, open: Pos) -> Span {
        self.tokens.inside(open)
    }

    /// The positions of one nesting level, from here to the limit.
    pub fn level(self, from: Pos) -> impl Iterator<Item = Pos> {
        std::iter::successors(Some(from), move |&at| Some(self.skip(at))).take_while(move |&at| at < self.end())
    }

    /// The first `symbol` at this nesting level, or the limit.
    pub fn find(self, from: Pos, symbol: Symbol) -> Pos {
        self.level(from).find(|&at| self.at(at) == symbol).unwrap_or(self.end())
    }
}

pub(crate) fn is_class_key(symbol: Symbol) -> bool {
    matches!(symbol, sym::CLASS | sym::STRUCT | sym::UNION)
}

pub(crate) fn is_cv(symbol: Symbol) -> bool {
    matches!(symbol, sym::CONST | sym::VOLATILE | sym::RESTRICT)
}

pub(crate) fn is_pointer_operator(symbol: Symbol) -> bool {
    matches!(symbol, sym::STAR | sym::AMP | sym::AMP_AMP)
}

pub(crate) fn is_closing_angle(symbol: Symbol) -> bool {
    matches!(symbol, sym::GT | sym::GT_JOINED)
}
