//! The preprocessed text of a translation unit, in flat arrays.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use usn_image::Column;

use crate::{Partners, Symbol, Symbols, sym};

/// The index of a token. Positions order declarations: a lookup sees what lies before it.
pub type Pos = u32;

/// Where a token came from, macro history included. The preprocessor's source map decodes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub struct Loc(pub u32);

/// The tokens `start..end`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub start: Pos,
    pub end: Pos,
}

impl Span {
    pub fn new(start: Pos, end: Pos) -> Self {
        Self { start, end }
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn contains(self, at: Pos) -> bool {
        self.start <= at && at < self.end
    }

    pub fn positions(self) -> std::ops::Range<Pos> {
        self.start..self.end
    }
}

/// A pragma's effect on the declarations after it, with any push and pop already worked out.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Pragma {
    /// The greatest alignment of a member from here on.
    Pack(Option<u32>),
    /// Whether `#pragma ms_struct` is on from here on.
    MicrosoftLayout(bool),
    /// Whether `#pragma clang force_cuda_host_device` is in force from here on.
    ForceHostDevice(bool),
}

/// Consecutive tokens that were read from one file, or expanded from macros used in it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct FileRun {
    pub start: Pos,
    /// The same for every run of one file.
    pub file: u32,
    pub is_system: bool,
}

/// What the preprocessor hands on.
///
/// Brackets are balanced. `>>` is [`sym::GT_JOINED`] then [`sym::GT`]. Digraphs and the other spellings of a keyword
/// or an operator (`and`, `__const__`, `__thread`) are the usual one, and `__extension__` is gone.
/// A keyword that the dialect lacks is an identifier.
#[derive(Clone, Default)]
pub struct Tokens {
    pub symbols: Symbols,
    pub spellings: Column<Symbol>,
    pub partners: Partners,
    pub pragmas: Vec<(Pos, Pragma)>,
    pub files: Vec<FileRun>,
}

impl Tokens {
    /// The token at a position, or [`sym::EOF`] outside the unit.
    #[inline]
    pub fn at(&self, at: Pos) -> Symbol {
        self.spellings.get(at as usize).copied().unwrap_or(sym::EOF)
    }

    /// The token before a position, or [`sym::EOF`] at the start.
    #[inline]
    pub fn before(&self, at: Pos) -> Symbol {
        self.at(at.wrapping_sub(1))
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.spellings.len() as Pos)
    }

    pub fn slice(&self, span: Span) -> &[Symbol] {
        &self.spellings[span.start as usize..span.end as usize]
    }

    #[inline]
    pub fn partner(&self, bracket: Pos) -> Pos {
        self.partners.of(bracket)
    }

    /// The tokens between an opening bracket and its match.
    pub fn inside(&self, open: Pos) -> Span {
        Span::new(open + 1, self.partner(open))
    }

    /// The next position at the same nesting level: past the whole group if one opens here.
    #[inline]
    pub fn skip(&self, at: Pos) -> Pos {
        if self.at(at).is_opening_bracket() {
            self.partner(at) + 1
        } else {
            at + 1
        }
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.symbols.text(symbol)
    }

    /// The place of the token at a position, or of the last one beyond the end.
    pub fn loc(&self, at: Pos) -> Option<Loc> {
        Some(Loc(at.min(self.whole().end.checked_sub(1)?)))
    }

    pub fn file_run(&self, at: Pos) -> Option<FileRun> {
        self.files[..self.files.partition_point(|run| run.start <= at)]
            .last()
            .copied()
    }

    pub fn is_system(&self, at: Pos) -> bool {
        self.file_run(at).is_some_and(|run| run.is_system)
    }

    /// The pragmas before a position, latest first.
    pub fn pragmas_before(&self, at: Pos) -> impl Iterator<Item = Pragma> {
        self.pragmas[..self.pragmas.partition_point(|(start, _)| *start <= at)]
            .iter()
            .rev()
            .map(|(_, pragma)| *pragma)
    }
}
