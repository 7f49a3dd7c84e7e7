//! Reads a `#define`, \[cpp.replace.general\].

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;
use usn_base::{Symbol, sym};

use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::macros::Definition;
use crate::substitute::closing_parenthesis;
use crate::token::{Flags, Token};
use crate::words;

type Parameters = FxHashMap<Symbol, u16>;

impl Preprocessor<'_> {
    pub fn define(&mut self) -> Outcome {
        let name = self.macro_name()?;
        let file = self.files[self.frame.found.file].fingerprint;
        let number = match self.macros.number_at(file, name.origin.0) {
            Some(number) => number,
            None => {
                let blank = Definition {
                    file,
                    offset: name.origin.0,
                    name: name.symbol,
                    ..Definition::zeroed()
                };
                let definition = self.read_definition(blank)?;
                self.macros.add(definition)
            }
        };
        self.macros.set(name.symbol, number);
        Ok(())
    }

    pub fn macro_name(&mut self) -> Outcome<Token> {
        let name = self.next_in_line();
        if name.is_name() {
            Ok(name)
        } else {
            Err(self.expected("the name of a macro", name))
        }
    }

    fn read_definition(&mut self, mut definition: Definition) -> Outcome<Definition> {
        let mut parameters = Parameters::default();
        let mut token = self.next_in_line();
        if token.symbol == sym::L_PAREN && !token.has(Flags::SPACE) {
            definition.is_function_like = 1;
            definition.is_variadic = self.read_parameters(&mut parameters)?.into();
            definition.parameters = parameters.len() as u16;
            token = self.next_in_line();
        }
        let is_optional = |token: Token| token.symbol == words::VA_OPT && definition.is_variadic != 0;
        let mut body = self.expander.buffer();
        while !token.is_end() {
            if token.symbol == sym::HASH && definition.is_function_like != 0 {
                token = self.next_in_line().spaced_like(token);
                token.flags |= Flags::STRINGIZED;
                if !parameters.contains_key(&token.symbol) && !is_optional(token) {
                    return Err(self.expected("a parameter after `#`", token));
                }
            }
            if let Some(&index) = parameters.get(&token.symbol) {
                token.flags |= Flags::PARAMETER;
                token.parameter = index;
            }
            if self.symbols.bytes(token.symbol).starts_with(b"/*") {
                self.refuse_stray(token)?;
            }
            body.push(token);
            token = self.next_in_line();
        }
        self.check_pastes(&body)?;
        if definition.is_variadic != 0 {
            self.check_optionals(&body)?;
        }
        let is_plain =
            |&token: &Token| !token.has(Flags::PARAMETER) && token.symbol != sym::HASH_HASH && !is_optional(token);
        definition.is_plain = body.iter().all(is_plain).into();
        let tokens = &mut self.macros.definitions.tokens;
        (definition.start, definition.end) = (tokens.len() as u32, (tokens.len() + body.len()) as u32);
        tokens.extend_from_slice(&body);
        self.expander.recycle(body);
        Ok(definition)
    }

    /// Reads up to the closing parenthesis, and says whether the macro is variadic.
    fn read_parameters(&mut self, parameters: &mut Parameters) -> Outcome<bool> {
        loop {
            let token = self.next_in_line();
            let (name, mut next) = match token.symbol {
                sym::R_PAREN if parameters.is_empty() => return Ok(false),
                sym::ELLIPSIS => (words::VA_ARGS, token),
                _ if token.is_name() => (token.symbol, self.next_in_line()),
                _ => return Err(self.expected("the name of a parameter", token)),
            };
            if parameters.len() == usize::from(u16::MAX) {
                return Err(self.over_limit(token.origin, "macro parameter", u16::MAX));
            }
            if parameters.insert(name, parameters.len() as u16).is_some() {
                return Err(self.bad_directive(token.origin, format!("two parameters are named {}", self.show(name))));
            }
            let is_variadic = next.symbol == sym::ELLIPSIS;
            if is_variadic {
                next = self.next_in_line();
            }
            match next.symbol {
                sym::R_PAREN => return Ok(is_variadic),
                sym::COMMA if !is_variadic => {}
                _ => return Err(self.expected("`)`", next)),
            }
        }
    }

    fn check_pastes(&mut self, tokens: &[Token]) -> Outcome {
        match [tokens.first(), tokens.last()]
            .into_iter()
            .flatten()
            .find(|token| token.symbol == sym::HASH_HASH)
        {
            Some(token) => Err(self.bad_directive(token.origin, "`##` needs an operand on each side")),
            None => Ok(()),
        }
    }

    fn check_optionals(&mut self, body: &[Token]) -> Outcome {
        for (at, token) in body
            .iter()
            .enumerate()
            .filter(|(_, token)| token.symbol == words::VA_OPT)
        {
            match closing_parenthesis(body, at + 1).map(|close| &body[at + 2..close]) {
                Some(inside) if inside.iter().all(|token| token.symbol != words::VA_OPT) => {
                    self.check_pastes(inside)?
                }
                _ => {
                    let message = "`__VA_OPT__` needs parentheses with no other `__VA_OPT__` in them";
                    return Err(self.bad_directive(token.origin, message));
                }
            }
        }
        Ok(())
    }
}
