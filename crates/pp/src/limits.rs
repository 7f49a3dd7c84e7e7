//! Bounds on what one unit can ask of the preprocessor. Each lies far above what real code needs.

use usn_base::{Symbol, SymbolClass};

use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::origin::Origin;
use crate::token::Token;

pub const FILE_BYTES: u64 = 256 << 20;
/// The text of all inclusions together.
pub const UNIT_BYTES: u64 = 512 << 20;
pub const INCLUDE_DEPTH: usize = 200;
pub const INCLUSIONS: usize = 200_000;
/// The tokens that macros take and give, those of intermediate steps included.
const EXPANDED_TOKENS: u64 = 40_000_000;
/// The text that `#`, `##` and `__FILE__` make.
const CREATED_BYTES: u64 = 64 << 20;
/// Macro calls within the arguments of macro calls, and brackets and operators within one `#if`.
pub const NESTING: u32 = 256;
const UNIT_TOKENS: usize = 50_000_000;
/// How often a unit is read again because the compiler's answers led to new questions.
pub const READINGS: u32 = 32;

impl Preprocessor<'_> {
    pub fn check_size(&mut self, at: Origin) -> Outcome {
        if self.expander.work > EXPANDED_TOKENS {
            return Err(self.over_limit(at, "macro expansion", format!("{} tokens", EXPANDED_TOKENS)));
        }
        if self.output.spellings.len() > UNIT_TOKENS {
            return Err(self.over_limit(at, "unit size", format!("{} tokens", UNIT_TOKENS)));
        }
        Ok(())
    }

    /// Interns the text of a token that no file spells, within the limit on such text.
    pub fn create(&mut self, text: &[u8], class: SymbolClass, at: Origin) -> Outcome<Symbol> {
        self.charge_text(text.len(), at)?;
        Ok(self.symbols.intern(text, class))
    }

    pub fn charge_text(&mut self, length: usize, at: Origin) -> Outcome {
        self.expander.created_bytes += length as u64;
        if self.expander.created_bytes > CREATED_BYTES {
            return Err(self.over_limit(at, "macro expansion", format!("{} MiB", CREATED_BYTES >> 20)));
        }
        Ok(())
    }

    /// The text of a directive's tokens, within the same limit.
    pub fn spell(&mut self, tokens: &[Token], at: Origin) -> Outcome<Vec<u8>> {
        self.charge_text(
            tokens.iter().map(|token| self.symbols.bytes(token.symbol).len()).sum(),
            at,
        )?;
        Ok(crate::token::spell(&self.symbols, tokens))
    }

    /// Does some work one level of `argument_depth` further in.
    #[inline]
    pub fn nested<T>(&mut self, at: Origin, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.expander.argument_depth >= NESTING {
            return Err(self.over_limit(at, "macro nesting", NESTING));
        }
        self.expander.argument_depth += 1;
        let outcome = work(self);
        self.expander.argument_depth -= 1;
        outcome
    }
}
