//! Fills in a replacement list: arguments, `#`, `##` and `__VA_OPT__`, \[cpp.subst\].

use std::ops::Range;

use usn_base::{Code, SymbolClass, sym};

use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::expand::Call;
use crate::origin::{Expansion, Origin};
use crate::reader::single_token;
use crate::token::{Flags, Token};
use crate::words;

/// Tokens of an argument share one [`Expansion`] while their origins lie at most this far apart.
const NEARBY: u32 = 32;

impl Preprocessor<'_> {
    pub fn substitute(&mut self, call: &mut Call, result: &mut Vec<Token>) -> Outcome {
        let body = call.definition.start as usize..call.definition.end as usize;
        if call.definition.is_plain != 0 {
            let tokens = self.macros.definitions.tokens[body].iter().zip(0..);
            result.extend(tokens.map(|(&token, index)| Token {
                origin: call.first.plus(index),
                ..token
            }));
            return Ok(());
        }
        self.substitute_part(call, body, result)?;
        result.retain(|token| !token.has(Flags::PLACEMARKER));
        Ok(())
    }

    /// Substitutes the whole replacement list, or the inside of a `__VA_OPT__`.
    fn substitute_part(&mut self, call: &mut Call, part: Range<usize>, result: &mut Vec<Token>) -> Outcome {
        let (mut at, mut follows_paste, mut owes_space) = (part.start, false, false);
        while at < part.end {
            let origin = call.first.plus(at as u32 - call.definition.start);
            let item = Token {
                origin,
                ..self.macros.definitions.tokens[at]
            };
            at += 1;
            if item.symbol == sym::HASH_HASH {
                follows_paste = true;
                continue;
            }
            let mut is_pasted = std::mem::take(&mut follows_paste);
            let is_optional = item.symbol == words::VA_OPT && call.definition.is_variadic != 0;
            let open = at;
            if is_optional {
                at = closing_parenthesis(&self.macros.definitions.tokens[..part.end], open)
                    .map_or(at, |close| close + 1);
            }
            let is_operand =
                is_pasted || (at < part.end && self.macros.definitions.tokens[at].symbol == sym::HASH_HASH);
            let mut start = result.len();
            if is_optional {
                self.substitute_optional(call, item, open + 1..at - 1, result)?;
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

    fn substitute_optional(
        &mut self,
        call: &mut Call,
        item: Token,
        inside: Range<usize>,
        result: &mut Vec<Token>,
    ) -> Outcome {
        let start = result.len();
        if !self.expanded_argument(call, call.arguments.len() - 1)?.is_empty() {
            self.substitute_part(call, inside, result)?;
        }
        if item.has(Flags::STRINGIZED) {
            let tokens: Vec<Token> = result
                .drain(start..)
                .filter(|token| !token.has(Flags::PLACEMARKER))
                .collect();
            result.push(self.stringize(&tokens, item.origin)?);
        }
        Ok(())
    }

    fn substitute_argument(
        &mut self,
        call: &mut Call,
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
        self.expander.work += range.len() as u64;
        self.check_size(item.origin)?;
        let is_near = |one: &Token, next: &Token| next.origin.0.wrapping_sub(one.origin.0) <= NEARBY;
        for run in call.tokens[range].chunk_by(is_near) {
            let (from, to) = (run[0].origin, run[run.len() - 1].origin);
            let explain = |first| Expansion::argument(first, item.origin, from);
            let first = self.expander.allot(to.0 - from.0 + 1, item.origin, explain);
            result.extend(run.iter().map(|&token| Token {
                origin: first.plus(token.origin.0 - from.0),
                ..token
            }));
        }
        Ok(())
    }

    /// \[cpp.stringize\]
    fn stringize(&mut self, tokens: &[Token], origin: Origin) -> Outcome<Token> {
        self.charge_text(
            tokens.iter().map(|token| self.symbols.bytes(token.symbol).len()).sum(),
            origin,
        )?;
        let mut text = vec![b'"'];
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && token.has(Flags::SPACE) {
                text.push(b' ');
            }
            let spelling = token.spelling(&self.symbols);
            if token.symbol.is_literal() && spelling != b"\\" {
                escape(spelling, &mut text);
            } else {
                text.extend_from_slice(spelling);
            }
        }
        text.push(b'"');
        Ok(Token::new(
            self.symbols.intern(&text, SymbolClass::String),
            origin,
            Flags::empty(),
        ))
    }

    /// \[cpp.concat\]
    fn paste(&mut self, left: Token, right: Token) -> Outcome<Token> {
        if left.has(Flags::PLACEMARKER) {
            return Ok(right.spaced_like(left));
        }
        if right.has(Flags::PLACEMARKER) {
            return Ok(left);
        }
        let text = [left.spelling(&self.symbols), right.spelling(&self.symbols)].concat();
        self.charge_text(text.len(), left.origin)?;
        match single_token(&text, &mut self.symbols) {
            Some((symbol, flags)) => Ok(Token::new(symbol, left.origin, flags | (left.flags & Flags::SPACE))),
            None => {
                let (first, second) = (self.show(left.symbol), self.show(right.symbol));
                Err(self.error(
                    Code::BadToken,
                    left.origin,
                    format!("pasting {first} and {second} gives no token"),
                ))
            }
        }
    }
}

fn is_comma_before_variadic(call: &Call, item: Token, result: &[Token]) -> bool {
    let is_variadic = call.definition.is_variadic != 0 && item.parameter + 1 == call.definition.parameters;
    is_variadic && !item.has(Flags::STRINGIZED) && result.last().is_some_and(|token| token.symbol == sym::COMMA)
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
