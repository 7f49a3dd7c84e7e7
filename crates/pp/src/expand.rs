//! Macro calls and rescanning, \[cpp.replace\].
//!
//! Tokens that wait to be rescanned lie on one stack, with a marker under each expansion. A macro is active until
//! its marker is popped, and a name met while its macro is active is frozen for good, so `#define N N + 1` ends.
//! An argument or a directive is expanded alone by putting it on the stack over an end token, which is never popped
//! by reading.

use std::ops::Range;

use smallvec::SmallVec;
use usn_base::{Code, sym};

use crate::builtin::BUILTIN_COUNT;
use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::macros::{Definition, UNDEFINED};
use crate::origin::{Expansion, History, Origin};
use crate::token::{Flags, Token};

pub struct Expander {
    /// The next token is the last.
    pub pending: Vec<Token>,
    pub expansions: Vec<Expansion>,
    /// For each expansion of the current segment, the last token of the call.
    pub call_ends: Vec<Origin>,
    next_origin: Origin,
    /// How many arguments are being expanded, one within the other.
    pub argument_depth: u32,
    /// Whether a macro that expanded to nothing had a space before it.
    owes_space: bool,
    pub work: u64,
    pub created_bytes: u64,
    buffers: Vec<Vec<Token>>,
}

impl Default for Expander {
    fn default() -> Self {
        Self {
            pending: Vec::new(),
            expansions: Vec::new(),
            call_ends: Vec::new(),
            next_origin: Origin::FIRST_EXPANDED,
            argument_depth: 0,
            owes_space: false,
            work: 0,
            created_bytes: 0,
            buffers: Vec::new(),
        }
    }
}

impl Expander {
    pub fn history(&self) -> History<'_> {
        History(&self.expansions[self.expansions.len() - self.call_ends.len()..])
    }

    /// Hands out `length` origins, and notes what they stand for.
    #[inline]
    pub fn allot(&mut self, length: u32, end: Origin, explain: impl FnOnce(Origin) -> Expansion) -> Origin {
        let first = self.next_origin;
        self.next_origin = first.plus(length);
        self.expansions.push(explain(first));
        self.call_ends.push(end);
        first
    }

    pub fn checkpoint(&self) -> (usize, Origin) {
        (self.call_ends.len(), self.next_origin)
    }

    /// Forgets the expansions since a checkpoint, when no token of theirs lives on.
    pub fn forget_since(&mut self, (count, next_origin): (usize, Origin)) {
        self.expansions
            .truncate(self.expansions.len() - (self.call_ends.len() - count));
        self.call_ends.truncate(count);
        self.next_origin = next_origin;
    }

    pub fn end_segment(&mut self) {
        self.call_ends.clear();
        self.next_origin = Origin::FIRST_EXPANDED;
    }

    pub fn buffer(&mut self) -> Vec<Token> {
        self.buffers.pop().unwrap_or_default()
    }

    pub fn recycle(&mut self, mut buffer: Vec<Token>) {
        buffer.clear();
        self.buffers.push(buffer);
    }

    /// Makes these tokens, and then an end, all that can be read until [`Self::end_isolation`].
    pub fn isolate(&mut self, tokens: &[Token], end: Origin) {
        self.pending.push(Token::end(end));
        self.pending.extend(tokens.iter().rev());
    }

    /// To be called once the end has been read.
    pub fn end_isolation(&mut self) {
        self.pending.pop();
        self.owes_space = false;
    }
}

/// One use of a macro.
pub struct Call {
    pub definition: Definition,
    /// The origin of the first token of the replacement list.
    pub first: Origin,
    /// The arguments as written, then those that have been expanded.
    pub tokens: Vec<Token>,
    pub arguments: SmallVec<[Argument; 6]>,
}

#[derive(Clone)]
pub struct Argument {
    pub written: Range<usize>,
    pub expanded: Option<Range<usize>>,
}

impl Preprocessor<'_> {
    /// Expands a name that the file spells, and emits all that comes of it.
    #[inline(never)]
    pub fn emit_expansion(&mut self, name: Token) -> Outcome {
        let (checkpoint, count) = (self.expander.checkpoint(), self.output.spellings.len());
        self.expander.pending.push(name);
        while let Some(token) = self.next_pending() {
            if let Some(token) = self.expand(token)? {
                self.emit(token)?;
            }
        }
        self.expander.owes_space = false;
        if self.output.spellings.len() == count {
            self.expander.forget_since(checkpoint);
        }
        Ok(())
    }

    #[inline]
    fn next_pending(&mut self) -> Option<Token> {
        let token = self.peek_pending()?;
        if !token.is_end() {
            self.expander.pending.pop();
        }
        Some(token)
    }

    #[inline]
    fn peek_pending(&mut self) -> Option<Token> {
        loop {
            let token = *self.expander.pending.last()?;
            if !token.has(Flags::END_OF_MACRO) {
                return Some(token);
            }
            self.macros.active[token.origin.0 as usize] = false;
            self.expander.pending.pop();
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
            let token = self.frame.reader.next_apart(&mut self.symbols);
            if !token.starts_directive() {
                return Ok(token);
            }
            if let Some(action) = self.directive(token)? {
                self.stop_recording();
                self.perform(action)?;
            }
        }
    }

    pub fn next_expanded(&mut self) -> Outcome<Token> {
        loop {
            let mut token = self.next_unexpanded()?;
            if std::mem::take(&mut self.expander.owes_space) {
                token.flags |= Flags::SPACE;
            }
            if let Some(token) = self.expand(token)? {
                return Ok(token);
            }
        }
    }

    /// Appends the full expansion of some tokens, which can take no token from beyond them.
    pub fn expand_alone(&mut self, tokens: &[Token], end: Origin, result: &mut Vec<Token>) -> Outcome {
        self.expander.isolate(tokens, end);
        loop {
            let token = self.next_expanded()?;
            if token.is_end() {
                self.expander.end_isolation();
                return Ok(());
            }
            result.push(token);
        }
    }

    /// Gives a token back if it is final. Otherwise what replaces it is pending.
    #[inline]
    fn expand(&mut self, mut token: Token) -> Outcome<Option<Token>> {
        let number = self.macros.definition_of(token.symbol);
        if number == UNDEFINED || token.has(Flags::FROZEN) {
            return Ok(Some(token));
        }
        if self.macros.active[number as usize] {
            token.flags |= Flags::FROZEN;
            return Ok(Some(token));
        }
        if number <= BUILTIN_COUNT {
            self.expand_builtin(token, number)
        } else {
            self.call(token, number)
        }
    }

    fn call(&mut self, name: Token, number: u32) -> Outcome<Option<Token>> {
        let definition = self.macros.definitions.get(number);
        if definition.is_function_like != 0 && !self.take_opening_parenthesis() {
            return Ok(Some(name));
        }
        let mut call = Call {
            definition,
            first: name.origin,
            tokens: self.expander.buffer(),
            arguments: SmallVec::new(),
        };
        let end = if definition.is_function_like != 0 {
            self.read_arguments(name, &mut call)?
        } else {
            name.origin
        };
        let length = definition.end - definition.start;
        self.expander.work += u64::from(length) + call.tokens.len() as u64 + 1;
        self.check_size(name.origin)?;
        if length > 0 {
            call.first = self
                .expander
                .allot(length, end, |first| Expansion::body(first, name.origin, number));
        }
        let mut result = self.expander.buffer();
        self.substitute(&mut call, &mut result)?;
        match result.first_mut() {
            Some(first) => {
                *first = first.spaced_like(name);
                self.macros.active[number as usize] = true;
                self.expander
                    .pending
                    .push(Token::new(sym::EOF, Origin(number), Flags::END_OF_MACRO));
                self.expander.pending.extend(result.iter().rev());
            }
            None => self.expander.owes_space |= name.has(Flags::SPACE),
        }
        self.expander.recycle(result);
        self.expander.recycle(call.tokens);
        Ok(None)
    }

    fn take_opening_parenthesis(&mut self) -> bool {
        if let Some(token) = self.peek_pending() {
            return token.symbol == sym::L_PAREN && self.expander.pending.pop().is_some();
        }
        let reader = &mut self.frame.reader;
        let before = reader.at;
        let found = reader.next_apart(&mut self.symbols).symbol == sym::L_PAREN;
        if !found {
            reader.at = before;
        }
        found
    }

    /// Reads up to the closing parenthesis, and returns its origin.
    fn read_arguments(&mut self, name: Token, call: &mut Call) -> Outcome<Origin> {
        let (wanted, is_variadic) = (
            usize::from(call.definition.parameters),
            call.definition.is_variadic != 0,
        );
        let (mut depth, mut start) = (0, 0);
        let end = loop {
            let mut token = self.next_unexpanded()?;
            match token.symbol {
                sym::EOF => {
                    let message = format!("the call of macro {} has no closing `)`", self.show(name.symbol));
                    return Err(self.error(Code::UnbalancedBracket, name.origin, message));
                }
                sym::L_PAREN => depth += 1,
                sym::R_PAREN if depth == 0 => break token.origin,
                sym::R_PAREN => depth -= 1,
                sym::COMMA if depth == 0 && !(is_variadic && call.arguments.len() + 1 == wanted) => {
                    call.arguments.push(Argument {
                        written: start..call.tokens.len(),
                        expanded: None,
                    });
                    start = call.tokens.len();
                    continue;
                }
                symbol => {
                    let number = self.macros.definition_of(symbol);
                    if self.macros.active[number as usize] {
                        token.flags |= Flags::FROZEN;
                    }
                }
            }
            call.tokens.push(token);
        };
        let count = call.tokens.len();
        if wanted > 0 || count > 0 || !call.arguments.is_empty() {
            call.arguments.push(Argument {
                written: start..count,
                expanded: None,
            });
        }
        if is_variadic && call.arguments.len() + 1 == wanted {
            call.arguments.push(Argument {
                written: count..count,
                expanded: None,
            });
        }
        if call.arguments.len() != wanted {
            let (macro_name, given) = (self.show(name.symbol), call.arguments.len());
            let takes = if is_variadic {
                format!("at least {}", wanted - 1)
            } else {
                wanted.to_string()
            };
            let message = format!("wrong number of arguments for macro {macro_name}: it takes {takes}, not {given}");
            return Err(self.bad_directive(name.origin, message));
        }
        Ok(end)
    }

    /// Where in `call.tokens` the full expansion of an argument lies, \[cpp.subst\].
    pub fn expanded_argument(&mut self, call: &mut Call, index: usize) -> Outcome<Range<usize>> {
        let Argument { written, expanded } = call.arguments[index].clone();
        if let Some(range) = expanded {
            return Ok(range);
        }
        let mut range = written.clone();
        if call.tokens[written.clone()]
            .iter()
            .any(|token| self.macros.definition_of(token.symbol) != UNDEFINED)
        {
            let mut result = self.expander.buffer();
            self.nested(call.first, |this| {
                this.expand_alone(&call.tokens[written], call.first, &mut result)
            })?;
            range = call.tokens.len()..call.tokens.len() + result.len();
            call.tokens.extend_from_slice(&result);
            self.expander.recycle(result);
        }
        call.arguments[index].expanded = Some(range.clone());
        Ok(range)
    }
}
