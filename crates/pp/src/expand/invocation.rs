//! One invocation of a macro, and its arguments, \[cpp.replace.general\].
//!
//! The `(` and the arguments may lie beyond the expansion that gave the name:
//!
//! ```cpp
//! #define G F
//! G(1, (2, 3)) // invokes F with two arguments
//! ```

use std::ops::Range;

use smallvec::SmallVec;
use usn_base::{Code, sym};

use super::Expander;
use crate::input::Outcome;
use crate::lex::{Flags, Token};
use crate::locations::{Expansion, Origin};
use crate::macros::{Definition, UNDEFINED};

pub struct Invocation {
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
    expanded: Option<Range<usize>>,
}

impl Invocation {
    /// Makes an argument of the tokens since the last one.
    fn end_argument(&mut self) {
        let start = self.arguments.last().map_or(0, |last| last.written.end);
        self.arguments.push(Argument {
            written: start..self.tokens.len(),
            expanded: None,
        });
    }
}

impl Expander<'_> {
    /// Puts the replacement of a macro among the pending tokens, or gives back a function-like name with no `(`.
    pub(super) fn invoke(&mut self, name: Token, number: u32) -> Outcome<Option<Token>> {
        let definition = self.macros.definitions().get(number);
        if definition.is_function_like != 0 && !self.take_opening_parenthesis() {
            return Ok(Some(name));
        }
        let mut invocation = Invocation {
            definition,
            first: name.origin,
            tokens: self.buffer(),
            arguments: SmallVec::new(),
        };
        let mut end = name.origin;
        if definition.is_function_like != 0 {
            end = self.read_arguments(name, &mut invocation)?;
        }
        let length = definition.end - definition.start;
        self.charge_tokens(length as usize + invocation.tokens.len() + 1, name.origin)?;
        if length > 0 {
            let explain = |first| Expansion::body(first, name.origin, number);
            invocation.first = self.input.locations.allot(length, end, explain);
        }
        let mut result = self.buffer();
        self.substitute(&mut invocation, &mut result)?;
        match result.first_mut() {
            Some(first) => {
                *first = first.spaced_like(name);
                self.macros.set_active(number, true);
                let marker = Token::new(sym::EOF, Origin(number), Flags::END_OF_MACRO);
                self.pending.push(marker);
                self.pending.extend(result.iter().rev());
            }
            None => self.owes_space |= name.has(Flags::SPACE),
        }
        self.recycle(result);
        self.recycle(invocation.tokens);
        Ok(None)
    }

    fn take_opening_parenthesis(&mut self) -> bool {
        if let Some(token) = self.peek_pending() {
            return token.symbol == sym::L_PAREN && self.pending.pop().is_some();
        }
        let reader = &mut self.input.current.reader;
        let before = reader.at;
        let found = reader.next_uninlined(&mut self.input.symbols).symbol == sym::L_PAREN;
        if !found {
            reader.at = before;
        }
        found
    }

    /// Reads up to the closing parenthesis, and returns its origin.
    fn read_arguments(&mut self, name: Token, invocation: &mut Invocation) -> Outcome<Origin> {
        let wanted = usize::from(invocation.definition.parameters);
        let is_variadic = invocation.definition.is_variadic != 0;
        let variadic_is_next = |invocation: &Invocation| is_variadic && invocation.arguments.len() + 1 == wanted;
        let mut depth = 0;
        let end = loop {
            self.take_inner_tokens(&mut depth, &mut invocation.tokens);
            let mut token = self.next_unexpanded()?;
            match token.symbol {
                sym::EOF => {
                    let message = format!("the call of macro {} has no closing `)`", self.input.show(name.symbol));
                    return Err(self.input.error(Code::UnbalancedBracket, name.origin, message));
                }
                sym::L_PAREN => depth += 1,
                sym::R_PAREN if depth == 0 => break token.origin,
                sym::R_PAREN => depth -= 1,
                sym::COMMA if depth == 0 && !variadic_is_next(invocation) => {
                    invocation.end_argument();
                    continue;
                }
                symbol => {
                    let number = self.macros.definition_of(symbol);
                    if self.macros.is_active(number) {
                        token.flags |= Flags::NO_EXPAND;
                    }
                }
            }
            invocation.tokens.push(token);
        };
        // `F()` has one empty argument, unless `F` has no parameters.
        if wanted > 0 || !invocation.tokens.is_empty() || !invocation.arguments.is_empty() {
            invocation.end_argument();
        }
        if variadic_is_next(invocation) {
            invocation.end_argument();
        }
        let given = invocation.arguments.len();
        if given != wanted {
            let (name_text, least) = (self.input.show(name.symbol), if is_variadic { "at least " } else { "" });
            let count = wanted - usize::from(is_variadic);
            let message =
                format!("wrong number of arguments for macro {name_text}: it takes {least}{count}, not {given}");
            return Err(self.input.bad_directive(name.origin, message));
        }
        Ok(end)
    }

    /// Moves at once the pending tokens that neither end an argument nor need a mark. Macros such as `NV_IF_TARGET` hand
    /// whole blocks of code down through ten levels.
    #[inline]
    fn take_inner_tokens(&mut self, depth: &mut u32, tokens: &mut Vec<Token>) {
        let (macros, mut inner) = (&mut self.macros, *depth);
        let needs_care = |token: &Token| {
            let symbol = token.symbol;
            let ends_argument = (inner == 0) & ((symbol == sym::R_PAREN) | (symbol == sym::COMMA));
            let number = macros.definition_of(symbol);
            if ends_argument | (symbol == sym::EOF) | macros.is_active(number) {
                return true;
            }
            inner = inner + u32::from(symbol == sym::L_PAREN) - u32::from(symbol == sym::R_PAREN);
            false
        };
        let rest = self.pending.iter().rposition(needs_care).map_or(0, |at| at + 1);
        tokens.extend(self.pending.drain(rest..).rev());
        *depth = inner;
    }

    /// Where in `invocation.tokens` the full expansion of an argument lies, \[cpp.subst\].
    pub(super) fn expanded_argument(&mut self, invocation: &mut Invocation, index: usize) -> Outcome<Range<usize>> {
        let Argument { written, expanded } = invocation.arguments[index].clone();
        if let Some(range) = expanded {
            return Ok(range);
        }
        let (mut range, tokens) = (written.clone(), &invocation.tokens[written]);
        let is_macro = |token: &Token| self.macros.definition_of(token.symbol) != UNDEFINED;
        if tokens.iter().any(is_macro) {
            let result = self.nested(invocation.first, |this| this.expand_alone(tokens, invocation.first))?;
            range = invocation.tokens.len()..invocation.tokens.len() + result.len();
            invocation.tokens.extend_from_slice(&result);
            self.recycle(result);
        }
        invocation.arguments[index].expanded = Some(range.clone());
        Ok(range)
    }
}
