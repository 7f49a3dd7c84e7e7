//! Collects the tokens of the unit, \[lex.phases\]/7, with the files and the pragmas that hold for them.

mod brackets;
mod respell;

use serde::{Deserialize, Serialize};
use usn_base::{FileRun, Partners, Pos, Pragma, Symbol, Symbols, Tokens, sym};
use usn_image::Column;
use usn_toolchain::Configuration;

use self::brackets::Brackets;
use self::respell::{Respelling, Respellings};
use crate::input::{Input, Outcome};
use crate::lex::{Flags, Token};
use crate::locations::{Origin, Storage};

/// The pragmas that push and pop.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PragmaStacks {
    pub packing: Option<u32>,
    /// The labels and packings that `pack(push)` saved.
    pub saved_packings: Vec<(Option<Symbol>, Option<u32>)>,
    pub host_device_depth: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Output {
    pub pragma_stacks: PragmaStacks,
    spellings: Column<Symbol>,
    /// Only of the tokens that did not come from the cache.
    origins: Column<Origin>,
    runs: Vec<FileRun>,
    pragmas: Vec<(Pos, Pragma)>,
    respellings: Respellings,
    brackets: Brackets,
}

impl Output {
    pub fn new(configuration: &Configuration, symbols: &mut Symbols) -> Self {
        Self {
            pragma_stacks: PragmaStacks::default(),
            spellings: Column::default(),
            origins: Column::default(),
            runs: Vec::new(),
            pragmas: Vec::new(),
            respellings: Respellings::new(configuration, symbols),
            brackets: Brackets::default(),
        }
    }

    pub fn spellings(&self) -> &[Symbol] {
        &self.spellings
    }

    pub fn origins(&self) -> &[Origin] {
        &self.origins
    }

    /// The operator that a word such as `and` stands for; any other symbol itself.
    pub fn operator(&self, symbol: Symbol) -> Symbol {
        match *self.respellings.of(symbol) {
            Respelling::One(usual) if !usual.is_identifier_or_keyword() => usual,
            _ => symbol,
        }
    }

    #[inline(always)]
    pub fn emit(&mut self, input: &mut Input, token: Token) -> Outcome {
        if matches!(self.respellings.of(token.symbol), Respelling::Keep) && !token.has(Flags::STRAY) {
            self.push(token.symbol, token.origin);
            return Ok(());
        }
        self.emit_respelled(input, token)
    }

    #[inline(never)]
    fn emit_respelled(&mut self, input: &mut Input, token: Token) -> Outcome {
        if token.has(Flags::STRAY) {
            return Err(input.stray_token(token));
        }
        let in_attribute = matches!(self.spellings.last(), Some(&(sym::L_PAREN | sym::COMMA | sym::SCOPE)));
        match *self.respellings.of(token.symbol) {
            Respelling::Drop => {}
            Respelling::DropSpecifier if !in_attribute => {}
            Respelling::Keep | Respelling::DropSpecifier => self.push(token.symbol, token.origin),
            Respelling::One(symbol) => self.push(symbol, token.origin),
            Respelling::Two(first, second) => {
                self.push(first, token.origin);
                self.push(second, token.origin);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, symbol: Symbol, origin: Origin) {
        self.spellings.push(symbol);
        self.origins.push(origin);
    }

    /// Appends tokens whose origins stay in the cache.
    pub fn emit_cached(&mut self, spellings: &[Symbol]) {
        self.spellings.extend_from_slice(spellings);
    }

    /// A pragma holds from the next token on.
    pub fn emit_pragma(&mut self, pragma: Pragma) {
        self.pragmas.push((self.spellings.len() as Pos, pragma));
    }

    /// Notes where the tokens from `first` on came from.
    pub fn end_segment(&mut self, input: &mut Input, first: usize, storage: Storage) {
        if first == self.spellings.len() {
            return;
        }
        let (start, file, is_system) = (first as Pos, input.current.found.file.0, input.current.found.is_system);
        input.locations.add_segment(start, input.current.inclusion, storage);
        let continues = |run: &FileRun| (run.file, run.is_system) == (file, is_system);
        if !self.runs.last().is_some_and(continues) {
            self.runs.push(FileRun { start, file, is_system });
        }
    }

    /// Takes back the tokens from `first` on, which were read in this run.
    pub fn discard_from(&mut self, first: usize) {
        let count = self.spellings.len() - first;
        self.spellings.truncate(first);
        self.origins.truncate(self.origins.len() - count);
    }

    pub fn forget_pragmas(&mut self) {
        self.pragmas.clear();
        self.pragma_stacks = PragmaStacks::default();
    }

    /// What it holds, and the tokens so far as a unit of their own. `None` unless their brackets are balanced.
    pub fn save(&self, input: &Input) -> Option<(Self, Tokens)> {
        let mut saved = self.clone();
        saved.brackets = saved.brackets.extended(&saved.spellings, input).ok()?;
        let tokens = Tokens {
            symbols: input.symbols.clone(),
            spellings: saved.spellings.clone(),
            partners: saved.brackets.closed()?.clone(),
            pragmas: saved.pragmas.clone(),
            files: saved.runs.clone(),
        };
        Some((saved, tokens))
    }

    pub fn match_brackets(&mut self, input: &Input) -> Outcome<Partners> {
        std::mem::take(&mut self.brackets).finish(&self.spellings, input)
    }

    /// The tokens, whose brackets are yet to be matched, and their origins.
    pub fn finish(self, symbols: Symbols) -> (Tokens, Column<Origin>) {
        let tokens = Tokens {
            symbols,
            spellings: self.spellings,
            partners: Partners::default(),
            pragmas: self.pragmas,
            files: self.runs,
        };
        (tokens, self.origins)
    }
}
