//! Preprocessing directives, \[cpp.pre\].
//!
//! One whose effect depends only on its text and the macros is obeyed at once. Any other becomes an [`Action`], which
//! ends the segment. Like Clang, this also obeys a directive among the arguments of a macro:
//!
//! ```cpp
//! F(a,
//! #ifdef B
//!   b
//! #endif
//! )
//! ```

mod conditional;
mod evaluate;
mod pragma;

use usn_base::{Code, Symbol, SymbolClass, sym};

use crate::expand::{Callbacks, Expander};
use crate::input::{Input, Outcome};
use crate::lex::{Token, skim, words};
use crate::locations::Origin;
use crate::macros::{self, UNDEFINED};

/// What ends a segment. It is carried out afresh, also when the segment comes from the cache.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    EndOfFile,
    /// The header name has its delimiters.
    Include {
        header: Symbol,
        is_next: bool,
        at: Origin,
    },
    /// The text after `#pragma`.
    Pragma {
        text: Symbol,
        at: Origin,
    },
    Line {
        line: u32,
        name: Option<Symbol>,
    },
}

pub const CALLBACKS: Callbacks = Callbacks {
    directive: |expander, hash| {
        let action = read(expander, hash)?;
        perform_within_segment(expander, action)
    },
    pragma: |expander, tokens, at| {
        let action = pragma::read(expander, tokens, at)?;
        perform_within_segment(expander, action)
    },
};

/// Reads a directive up to its newline. What must end the segment is returned, not done.
#[inline(never)]
pub fn read(expander: &mut Expander, hash: Token) -> Outcome<Option<Action>> {
    let input = &mut expander.input;
    let (checkpoint, at) = (input.locations.checkpoint(), hash.origin);
    let name = input.next_in_line();
    let mut action = None;
    match name.symbol {
        words::DEFINE => macros::define(input, &mut expander.macros)?,
        words::UNDEF => expander.macros.set(macros::macro_name(input)?.symbol, UNDEFINED),
        sym::IF | words::IFDEF | words::IFNDEF => conditional::open_section(expander, hash, name)?,
        sym::ELSE | words::ELIF | words::ELIFDEF | words::ELIFNDEF => conditional::end_group(expander, name)?,
        words::ENDIF => conditional::close_section(input, name)?,
        words::INCLUDE | words::INCLUDE_NEXT => {
            let (header, is_next) = (included_header(expander)?, name.symbol == words::INCLUDE_NEXT);
            action = Some(Action::Include { header, is_next, at });
        }
        words::PRAGMA => {
            let mut tokens = expander.buffer();
            expander.input.rest_of_line(&mut tokens);
            action = pragma::read(expander, &tokens, at)?;
            expander.recycle(tokens);
        }
        words::LINE => action = Some(read_line_control(expander)?),
        words::ERROR | words::WARNING => {
            let reader = &input.current.reader;
            let text = &reader.text[at.0 as usize..skim::line_end(&reader.text, reader.at)];
            let message = String::from_utf8_lossy(text).trim_end().to_owned();
            diagnose(input, name.symbol, message, at)?;
        }
        sym::EOF | words::IDENT | words::SCCS => {}
        // [GNU] A line marker, such as `# 12 "a.h"`.
        symbol if symbol.class() == SymbolClass::Number => {
            input.current.reader.at = name.origin.0 as usize;
            action = Some(read_line_control(expander)?);
        }
        symbol => return Err(input.bad_directive(name.origin, format!("unknown directive {}", input.show(symbol)))),
    }
    expander.input.current.reader.skip_line();
    expander.input.locations.forget_since(checkpoint);
    Ok(action)
}

/// Carries out an action that stays within the file.
pub fn perform(expander: &mut Expander, action: Action) -> Outcome {
    match action {
        Action::Pragma { text, at } => pragma::perform(expander, text, at)?,
        Action::Line { line, name } => expander.input.set_line(line, name),
        Action::Include { at, .. } => {
            let message = "`#include` within the arguments of a macro";
            return Err(expander.input.bad_directive(at, message));
        }
        Action::EndOfFile => {}
    }
    Ok(())
}

/// A segment cannot end within an expansion, so one that has an action there is not cached.
fn perform_within_segment(expander: &mut Expander, action: Option<Action>) -> Outcome {
    expander.input.dependencies.is_uncacheable |= action.is_some();
    action.map_or(Ok(()), |action| perform(expander, action))
}

fn expanded_rest_of_line(expander: &mut Expander) -> Outcome<(Vec<Token>, Origin)> {
    let mut tokens = Vec::new();
    let end = expander.input.rest_of_line(&mut tokens);
    Ok((expander.expand_alone(&tokens, end)?, end))
}

fn included_header(expander: &mut Expander) -> Outcome<Symbol> {
    if let Some(header) = expander.input.current.reader.header_name(&mut expander.input.symbols) {
        return Ok(header);
    }
    let (tokens, end) = expanded_rest_of_line(expander)?;
    expander.header_name(&tokens, end)
}

/// \[cpp.line\]
fn read_line_control(expander: &mut Expander) -> Outcome<Action> {
    let (tokens, end) = expanded_rest_of_line(expander)?;
    let input = &mut expander.input;
    let number = tokens.first().copied().unwrap_or(Token::end(end));
    let Ok(line) = input.symbols.text(number.symbol).replace('\'', "").parse() else {
        return Err(input.expected("a line number", number));
    };
    let name = match tokens.get(1) {
        None => None,
        Some(name) if matches!(input.symbols.bytes(name.symbol), [b'"', .., b'"']) => Some(name.symbol),
        Some(&other) => return Err(input.expected("a file name in quotes", other)),
    };
    Ok(Action::Line { line, name })
}

/// Gives the error or the warning that the source asks for, \[cpp.error\].
fn diagnose(input: &mut Input, kind: Symbol, message: String, at: Origin) -> Outcome {
    input.dependencies.is_uncacheable = true;
    if kind == words::ERROR {
        return Err(input.error(Code::ErrorDirective, at, message));
    }
    // It bears on no answer, so `-Werror` does not make it an error.
    if input.configuration.warnings.severity("#warnings").is_some() {
        input.warn(Code::ErrorDirective, at, message);
    }
    Ok(())
}
