//! Reads a `#define`, \[cpp.replace.general\].
//!
//! Parameters are resolved here, once, so that an expansion compares no names. Only a `(` that touches the name opens
//! a parameter list:
//!
//! ```cpp
//! #define F(x) x  // function-like
//! #define G (x) x // object-like
//! ```

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;
use usn_base::{Symbol, sym};
use usn_image::Column;

use super::{Definition, MacroTable};
use crate::input::{Input, Outcome};
use crate::lex::{Flags, Token, closing_parenthesis, words};

type Parameters = FxHashMap<Symbol, u16>;

/// Reads what follows `#define`, and puts it in force.
pub fn define(input: &mut Input, macros: &mut MacroTable) -> Outcome {
    let name = macro_name(input)?;
    let (file, offset) = (input.file().fingerprint, name.origin.0);
    let number = match macros.number_at(file, offset) {
        Some(number) => number,
        None => {
            let mut definition = Definition::zeroed();
            (definition.file, definition.offset, definition.name) = (file, offset, name.symbol);
            read_definition(input, &mut definition, &mut macros.definitions.tokens)?;
            macros.add(definition)
        }
    };
    macros.set(name.symbol, number);
    Ok(())
}

pub fn macro_name(input: &mut Input) -> Outcome<Token> {
    match input.next_in_line() {
        name if name.is_name() => Ok(name),
        other => Err(input.expected("the name of a macro", other)),
    }
}

/// Reads the parameters, and appends the replacement list to `tokens`.
fn read_definition(input: &mut Input, definition: &mut Definition, tokens: &mut Column<Token>) -> Outcome {
    let mut parameters = Parameters::default();
    let mut token = input.next_in_line();
    let is_function_like = token.symbol == sym::L_PAREN && !token.has(Flags::SPACE);
    let is_variadic = is_function_like && read_parameters(input, &mut parameters)?;
    if is_function_like {
        token = input.next_in_line();
    }
    let is_va_opt = |token: Token| is_variadic && token.symbol == words::VA_OPT;
    let start = tokens.len();
    while !token.is_end() {
        if token.symbol == sym::HASH && is_function_like {
            token = input.next_in_line().spaced_like(token);
            token.flags |= Flags::STRINGIZED;
            if !parameters.contains_key(&token.symbol) && !is_va_opt(token) {
                return Err(input.expected("a parameter after `#`", token));
            }
        }
        if let Some(&index) = parameters.get(&token.symbol) {
            token.flags |= Flags::PARAMETER;
            token.parameter = index;
        }
        if token.has(Flags::STRAY) && input.symbols.bytes(token.symbol).starts_with(b"/*") {
            return Err(input.stray_token(token));
        }
        tokens.push(token);
        token = input.next_in_line();
    }
    let replacement = &tokens[start..];
    check_pastes(input, replacement)?;
    if is_variadic {
        check_va_opts(input, replacement)?;
    }
    let is_plain = |&token: &Token| !token.has(Flags::PARAMETER) && token.symbol != sym::HASH_HASH && !is_va_opt(token);
    definition.is_plain = replacement.iter().all(is_plain).into();
    (definition.is_function_like, definition.is_variadic) = (is_function_like.into(), is_variadic.into());
    definition.parameters = parameters.len() as u16;
    (definition.start, definition.end) = (start as u32, tokens.len() as u32);
    Ok(())
}

/// Reads up to the closing parenthesis, and says whether the macro is variadic.
fn read_parameters(input: &mut Input, parameters: &mut Parameters) -> Outcome<bool> {
    loop {
        let token = input.next_in_line();
        let (name, mut next) = match token.symbol {
            sym::R_PAREN if parameters.is_empty() => return Ok(false),
            sym::ELLIPSIS => (words::VA_ARGS, token),
            _ if token.is_name() => (token.symbol, input.next_in_line()),
            _ => return Err(input.expected("the name of a parameter", token)),
        };
        if parameters.len() == usize::from(u16::MAX) {
            return Err(input.over_limit(token.origin, "macro parameter", u16::MAX));
        }
        if parameters.insert(name, parameters.len() as u16).is_some() {
            return Err(input.bad_directive(token.origin, format!("two parameters are named {}", input.show(name))));
        }
        let is_variadic = next.symbol == sym::ELLIPSIS;
        if is_variadic {
            next = input.next_in_line();
        }
        match next.symbol {
            sym::R_PAREN => return Ok(is_variadic),
            sym::COMMA if !is_variadic => {}
            _ => return Err(input.expected("`)`", next)),
        }
    }
}

fn check_pastes(input: &mut Input, tokens: &[Token]) -> Outcome {
    let mut ends = tokens.first().into_iter().chain(tokens.last());
    match ends.find(|token| token.symbol == sym::HASH_HASH) {
        Some(token) => Err(input.bad_directive(token.origin, "`##` needs an operand on each side")),
        None => Ok(()),
    }
}

fn check_va_opts(input: &mut Input, replacement: &[Token]) -> Outcome {
    let is_va_opt = |token: &Token| token.symbol == words::VA_OPT;
    for (at, token) in replacement.iter().enumerate().filter(|(_, token)| is_va_opt(token)) {
        let inside = closing_parenthesis(replacement, at + 1).map(|close| &replacement[at + 2..close]);
        let Some(inside) = inside.filter(|inside| !inside.iter().any(is_va_opt)) else {
            let message = "`__VA_OPT__` needs parentheses with no other `__VA_OPT__` in them";
            return Err(input.bad_directive(token.origin, message));
        };
        check_pastes(input, inside)?;
    }
    Ok(())
}
