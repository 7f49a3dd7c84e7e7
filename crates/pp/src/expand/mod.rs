//! Macro replacement and rescanning, \[cpp.rescan\]: from the input's tokens to the output's.
//!
//! Tokens that wait to be rescanned lie on one stack, with a marker under each expansion. A macro is active until
//! its marker is popped, and a name met while its macro is active is never replaced:
//!
//! ```cpp
//! #define N N + 1
//! int n = N; // N + 1
//! ```
//!
//! An argument or a directive is expanded alone by putting it on the stack over an end token, which is never popped
//! by reading.

mod builtin;
mod invocation;
mod substitute;

use serde::{Deserialize, Serialize};
use usn_base::{Symbol, SymbolClass, sym};
use usn_toolchain::Features;

pub use self::builtin::destringize;
use self::builtin::{BUILTIN_COUNT, Builtins};
use crate::input::{Input, Outcome};
use crate::lex::{Flags, Token, spell};
use crate::limits;
use crate::locations::Origin;
use crate::macros::{MacroTable, UNDEFINED};
use crate::output::Output;

/// The two places where the language leads from an expansion back to directives, which are built on this part.
pub struct Callbacks {
    /// Obeys the directive that starts at a `#` among the arguments of a macro.
    pub directive: fn(&mut Expander, Token) -> Outcome,
    /// Obeys the tokens of a `_Pragma`.
    pub pragma: fn(&mut Expander, &[Token], Origin) -> Outcome,
}

/// What counts toward the limits on expansion.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Cost {
    pub tokens: u64,
    pub bytes: u64,
}

pub struct Expander<'a> {
    pub input: Input<'a>,
    pub macros: MacroTable,
    pub output: Output,
    pub cost: Cost,
    /// The next value of `__COUNTER__`.
    pub counter: u64,
    callbacks: Callbacks,
    builtins: Builtins<'a>,
    /// A stack, with the next token on top.
    pending: Vec<Token>,
    /// How many arguments are being expanded, one within the other.
    argument_depth: u32,
    /// Whether a macro that expanded to nothing had a space before it.
    owes_space: bool,
    spare_buffers: Vec<Vec<Token>>,
}

impl<'a> Expander<'a> {
    pub fn new(mut input: Input<'a>, mut macros: MacroTable, features: &'a Features, callbacks: Callbacks) -> Self {
        Self {
            output: Output::new(input.configuration, &mut input.symbols),
            builtins: Builtins::define(&mut input, &mut macros, features),
            input,
            macros,
            cost: Cost::default(),
            counter: 0,
            callbacks,
            pending: Vec::new(),
            argument_depth: 0,
            owes_space: false,
            spare_buffers: Vec::new(),
        }
    }

    /// Expands and emits text lines, up to the `#` of a directive or the end of the file. It gives that token.
    pub fn emit_text(&mut self) -> Outcome<Token> {
        loop {
            let token = self.input.current.reader.next(&mut self.input.symbols);
            if token.starts_directive() || token.is_end() {
                return Ok(token);
            } else if self.macros.definition_of(token.symbol) == UNDEFINED {
                self.output.emit(&mut self.input, token)?;
            } else {
                self.emit_expansion(token)?;
            }
        }
    }

    #[inline(never)]
    fn emit_expansion(&mut self, name: Token) -> Outcome {
        let (checkpoint, count) = (self.input.locations.checkpoint(), self.output.spellings().len());
        self.pending.push(name);
        while let Some(token) = self.next_pending() {
            match self.expand(token)? {
                Some(token) if token.symbol == sym::HASH && self.is_before_expanded_pragma() => {
                    self.obey_expanded_pragma(token)?;
                }
                Some(token) => self.output.emit(&mut self.input, token)?,
                None => {}
            }
        }
        self.owes_space = false;
        if self.output.spellings().len() == count {
            self.input.locations.forget_since(checkpoint);
        }
        Ok(())
    }

    /// nvcc's front end reads the preprocessor's output as text, so `#define UNROLL #pragma unroll` makes a directive.
    fn is_before_expanded_pragma(&mut self) -> bool {
        self.input.configuration.dialect.is_nvcc
            && (self.peek_pending()).is_some_and(|next| self.input.symbols.bytes(next.symbol) == b"pragma")
    }

    /// The directive is the rest of the expansion.
    fn obey_expanded_pragma(&mut self, hash: Token) -> Outcome {
        self.next_pending();
        let mut tokens = Vec::new();
        while let Some(token) = self.next_pending() {
            tokens.extend(self.expand(token)?);
        }
        (self.callbacks.pragma)(self, &tokens, hash.origin)
    }

    #[inline]
    fn next_pending(&mut self) -> Option<Token> {
        let token = self.peek_pending()?;
        if !token.is_end() {
            self.pending.pop();
        }
        Some(token)
    }

    #[inline]
    fn peek_pending(&mut self) -> Option<Token> {
        loop {
            let token = *self.pending.last()?;
            if !token.has(Flags::END_OF_MACRO) {
                return Some(token);
            }
            self.macros.set_active(token.origin.0, false);
            self.pending.pop();
        }
    }

    /// The next token as it stands. Directives on the way are obeyed.
    #[inline]
    pub fn next_unexpanded(&mut self) -> Outcome<Token> {
        match self.next_pending() {
            Some(token) => Ok(token),
            None => self.next_in_file(),
        }
    }

    #[inline(never)]
    fn next_in_file(&mut self) -> Outcome<Token> {
        loop {
            let token = self.input.current.reader.next_uninlined(&mut self.input.symbols);
            if !token.starts_directive() {
                return Ok(token);
            }
            (self.callbacks.directive)(self, token)?;
        }
    }

    pub fn next_expanded(&mut self) -> Outcome<Token> {
        loop {
            let mut token = self.next_unexpanded()?;
            if std::mem::take(&mut self.owes_space) {
                token.flags |= Flags::SPACE;
            }
            if let Some(token) = self.expand(token)? {
                return Ok(token);
            }
        }
    }

    /// The full expansion of some tokens, which can take no token from beyond them.
    pub fn expand_alone(&mut self, tokens: &[Token], end: Origin) -> Outcome<Vec<Token>> {
        self.expand_alone_with(tokens, end, |expander, token, result| {
            result.push(token);
            expander.take_final_tokens(result);
            Ok(())
        })
    }

    /// As [`Self::expand_alone`], where `add` puts each token into the result, and may read further ones.
    #[inline]
    pub fn expand_alone_with(
        &mut self,
        tokens: &[Token],
        end: Origin,
        add: impl Fn(&mut Self, Token, &mut Vec<Token>) -> Outcome,
    ) -> Outcome<Vec<Token>> {
        let mut result = self.buffer();
        self.pending.push(Token::end(end));
        self.pending.extend(tokens.iter().rev());
        loop {
            let token = self.next_expanded()?;
            if token.is_end() {
                self.pending.pop();
                self.owes_space = false;
                return Ok(result);
            }
            add(self, token, &mut result)?;
        }
    }

    /// Moves at once the pending tokens up to the next name of a macro, or the end of an expansion.
    #[inline]
    fn take_final_tokens(&mut self, result: &mut Vec<Token>) {
        let needs_care = |token: &Token| token.is_end() | (self.macros.definition_of(token.symbol) != UNDEFINED);
        if !self.owes_space {
            let rest = self.pending.iter().rposition(needs_care).map_or(0, |at| at + 1);
            result.extend(self.pending.drain(rest..).rev());
        }
    }

    /// Gives a token back if it is final. Otherwise what replaces it is pending.
    #[inline]
    fn expand(&mut self, mut token: Token) -> Outcome<Option<Token>> {
        let number = self.macros.definition_of(token.symbol);
        if number == UNDEFINED || token.has(Flags::NO_EXPAND) {
            return Ok(Some(token));
        }
        if self.macros.is_active(number) {
            token.flags |= Flags::NO_EXPAND;
            return Ok(Some(token));
        }
        if number <= BUILTIN_COUNT {
            self.expand_builtin(token, number)
        } else {
            self.invoke(token, number)
        }
    }

    /// The header name that some tokens spell, \[cpp.include\]/4.
    pub fn header_name(&mut self, tokens: &[Token], end: Origin) -> Outcome<Symbol> {
        let first = tokens.first().copied().unwrap_or(Token::end(end));
        if let [b'"', .., b'"'] = self.input.symbols.bytes(first.symbol) {
            return Ok(first.symbol);
        }
        match tokens.iter().position(|token| token.symbol == sym::GT) {
            Some(close) if first.symbol == sym::LT => {
                let text = self.spell(&tokens[..=close], end)?;
                Ok(self.input.symbols.intern(&text, SymbolClass::String))
            }
            _ => Err(self.input.expected("`<header>` or `\"header\"`", first)),
        }
    }

    /// An empty vector, with the room of one that was recycled.
    pub fn buffer(&mut self) -> Vec<Token> {
        self.spare_buffers.pop().unwrap_or_default()
    }

    pub fn recycle(&mut self, mut buffer: Vec<Token>) {
        buffer.clear();
        self.spare_buffers.push(buffer);
    }

    /// Counts tokens toward the limit on expansion.
    pub fn charge_tokens(&mut self, count: usize, at: Origin) -> Outcome {
        self.cost.tokens += count as u64;
        let (name, limit) = if self.cost.tokens > limits::EXPANDED_TOKENS {
            ("macro expansion", limits::EXPANDED_TOKENS)
        } else if self.output.spellings().len() > limits::UNIT_TOKENS {
            ("unit size", limits::UNIT_TOKENS as u64)
        } else {
            return Ok(());
        };
        Err(self.input.over_limit(at, name, format!("{limit} tokens")))
    }

    /// Counts text that no file spells toward the limit on such text.
    fn charge_text(&mut self, length: usize, at: Origin) -> Outcome {
        self.cost.bytes += length as u64;
        if self.cost.bytes > limits::CREATED_BYTES {
            let limit = format!("{} MiB", limits::CREATED_BYTES >> 20);
            return Err(self.input.over_limit(at, "macro expansion", limit));
        }
        Ok(())
    }

    fn charge_spelling(&mut self, tokens: &[Token], at: Origin) -> Outcome {
        let lengths = tokens.iter().map(|token| self.input.symbols.bytes(token.symbol).len());
        self.charge_text(lengths.sum(), at)
    }

    /// The text of some tokens, within the same limit.
    pub fn spell(&mut self, tokens: &[Token], at: Origin) -> Outcome<Vec<u8>> {
        self.charge_spelling(tokens, at)?;
        Ok(spell(&self.input.symbols, tokens))
    }

    /// Does some work one level of `argument_depth` further in.
    #[inline]
    fn nested<T>(&mut self, at: Origin, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        if self.argument_depth >= limits::NESTING {
            return Err(self.input.over_limit(at, "macro nesting", limits::NESTING));
        }
        self.argument_depth += 1;
        let outcome = work(self);
        self.argument_depth -= 1;
        outcome
    }
}
