//! Fills in a replacement list: arguments, `#`, `##` and `__VA_OPT__`, \[cpp.subst\].
//!
//! An argument is expanded first, unless it is an operand of `#` or `##`. There an empty one leaves a placemarker:
//!
//! ```cpp
//! #define CAT(a, b) a ## b
//! CAT(, __LINE__) CAT(x, __LINE__) // 2 x__LINE__
//! ```

use std::ops::Range;

use usn_base::{Code, SymbolClass, sym};

use super::Expander;
use super::invocation::Invocation;
use crate::input::Outcome;
use crate::lex::{Flags, Token, closing_parenthesis, single_token, words};
use crate::locations::{Expansion, Origin};

/// Tokens of an argument share one [`Expansion`] while their origins lie at most this far apart.
const NEARBY: u32 = 32;

impl Expander<'_> {
    pub(super) fn substitute(&mut self, call: &mut Invocation, result: &mut Vec<Token>) -> Outcome {
        let body = call.definition.start as usize..call.definition.end as usize;
        if call.definition.is_plain != 0 {
            let tokens = self.macros.definitions().tokens[body].iter().zip(0..);
            result.extend(tokens.map(|(&token, index)| token.at(call.first.plus(index))));
            return Ok(());
        }
        self.substitute_part(call, body, result)?;
        if result.iter().any(|token| token.has(Flags::PLACEMARKER)) {
            result.retain(|token| !token.has(Flags::PLACEMARKER));
        }
        Ok(())
    }

    /// Substitutes the whole replacement list, or the inside of a `__VA_OPT__`.
    fn substitute_part(&mut self, call: &mut Invocation, part: Range<usize>, result: &mut Vec<Token>) -> Outcome {
        let (mut at, mut follows_paste, mut owes_space) = (part.start, false, false);
        while at < part.end {
            let origin = call.first.plus(at as u32 - call.definition.start);
            let item = self.macros.definitions().tokens[at].at(origin);
            at += 1;
            if item.symbol == sym::HASH_HASH {
                follows_paste = true;
                continue;
            }
            let mut is_pasted = std::mem::take(&mut follows_paste);
            let is_va_opt = item.symbol == words::VA_OPT && call.definition.is_variadic != 0;
            let open = at;
            let replacement = &self.macros.definitions().tokens[..part.end];
            if is_va_opt {
                at = closing_parenthesis(replacement, open).map_or(at, |close| close + 1);
            }
            let is_operand = is_pasted || replacement.get(at).is_some_and(|next| next.symbol == sym::HASH_HASH);
            let mut start = result.len();
            if is_va_opt {
                self.substitute_va_opt(call, item, open + 1..at - 1, result)?;
            } else if !item.has(Flags::PARAMETER) {
                result.push(item);
            } else if is_pasted && is_comma_before_variadic(call, item, result) {
                // [GNU] `, ## __VA_ARGS__` pastes nothing, and loses its comma when there are no such arguments.
                is_pasted = false;
                self.substitute_argument(call, item, true, result)?;
                if result.len() == start {
                    start -= 1;
                    result.pop();
                }
            } else {
                self.substitute_argument(call, item, is_operand, result)?;
            }
            if result.len() == start && is_operand {
                result.push(Token::new(sym::EOF, origin, Flags::PLACEMARKER));
            }
            owes_space |= item.has(Flags::SPACE) && !is_pasted;
            if let Some(first) = result.get_mut(start) {
                first.flags.set(Flags::SPACE, std::mem::take(&mut owes_space));
            }
            if is_pasted && start > 0 {
                let right = result.remove(start);
                result[start - 1] = self.paste(result[start - 1], right)?;
            }
        }
        Ok(())
    }

    fn substitute_va_opt(
        &mut self,
        call: &mut Invocation,
        item: Token,
        inside: Range<usize>,
        result: &mut Vec<Token>,
    ) -> Outcome {
        let start = result.len();
        if !self.expanded_argument(call, call.arguments.len() - 1)?.is_empty() {
            self.substitute_part(call, inside, result)?;
        }
        if item.has(Flags::STRINGIZED) {
            let mut tokens = result.split_off(start);
            tokens.retain(|token| !token.has(Flags::PLACEMARKER));
            result.push(self.stringize(&tokens, item.origin)?);
        }
        Ok(())
    }

    fn substitute_argument(
        &mut self,
        call: &mut Invocation,
        item: Token,
        as_written: bool,
        result: &mut Vec<Token>,
    ) -> Outcome {
        let index = usize::from(item.parameter);
        let written = call.arguments[index].written.clone();
        if item.has(Flags::STRINGIZED) {
            result.push(self.stringize(&call.tokens[written], item.origin)?);
            return Ok(());
        }
        let range = if as_written {
            written
        } else {
            self.expanded_argument(call, index)?
        };
        self.charge_tokens(range.len(), item.origin)?;
        let is_near = |one: &Token, next: &Token| next.origin.0.wrapping_sub(one.origin.0) <= NEARBY;
        for run in call.tokens[range].chunk_by(is_near) {
            let (from, to) = (run[0].origin, run[run.len() - 1].origin);
            let explain = |first| Expansion::argument(first, item.origin, from);
            let first = self.input.locations.allot(to.0 - from.0 + 1, item.origin, explain);
            result.extend(run.iter().map(|&token| token.at(first.plus(token.origin.0 - from.0))));
        }
        Ok(())
    }

    /// \[cpp.stringize\]
    fn stringize(&mut self, tokens: &[Token], origin: Origin) -> Outcome<Token> {
        self.charge_spelling(tokens, origin)?;
        let mut text = vec![b'"'];
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && token.has(Flags::SPACE) {
                text.push(b' ');
            }
            let spelling = token.spelling(&self.input.symbols);
            if token.symbol.is_literal() && spelling != b"\\" {
                escape(spelling, &mut text);
            } else {
                text.extend_from_slice(spelling);
            }
        }
        text.push(b'"');
        let literal = self.input.symbols.intern(&text, SymbolClass::String);
        Ok(Token::new(literal, origin, Flags::empty()))
    }

    /// \[cpp.concat\]
    fn paste(&mut self, left: Token, right: Token) -> Outcome<Token> {
        if left.has(Flags::PLACEMARKER) {
            return Ok(right.spaced_like(left));
        }
        if right.has(Flags::PLACEMARKER) {
            return Ok(left);
        }
        let text = [left.spelling(&self.input.symbols), right.spelling(&self.input.symbols)].concat();
        self.charge_text(text.len(), left.origin)?;
        match single_token(&text, &mut self.input.symbols) {
            Some((symbol, flags)) => Ok(Token::new(symbol, left.origin, flags | (left.flags & Flags::SPACE))),
            None => {
                let (first, second) = (self.input.show(left.symbol), self.input.show(right.symbol));
                let message = format!("pasting {first} and {second} gives no token");
                Err(self.input.error(Code::BadToken, left.origin, message))
            }
        }
    }
}

fn is_comma_before_variadic(call: &Invocation, item: Token, result: &[Token]) -> bool {
    let is_variadic = call.definition.is_variadic != 0 && item.parameter + 1 == call.definition.parameters;
    is_variadic && !item.has(Flags::STRINGIZED) && result.last().is_some_and(|token| token.symbol == sym::COMMA)
}

/// Appends bytes as they are written inside a string literal.
pub fn escape(bytes: &[u8], text: &mut Vec<u8>) {
    for &byte in bytes {
        match byte {
            b'"' | b'\\' => text.extend([b'\\', byte]),
            b'\n' => text.extend(b"\\n"),
            _ => text.push(byte),
        }
    }
}
