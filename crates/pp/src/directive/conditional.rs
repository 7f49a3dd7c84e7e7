//! Conditional inclusion, \[cpp.cond\], and the include guards that it reveals.
//!
//! An *if-section* runs from `#if` to `#endif`, and has a *group* for each branch. A group that is not taken is
//! skimmed for directives and never made into tokens, so its conditions need not make sense:
//!
//! ```cpp
//! #if 1
//! #elif 1 / 0 + don't
//! ```

use usn_base::{Symbol, sym};

use super::evaluate::evaluate;
use crate::expand::Expander;
use crate::input::{IfSection, Input, Outcome};
use crate::lex::skim::{self, Nesting};
use crate::lex::{Token, words};
use crate::macros::macro_name;

pub fn open_section(expander: &mut Expander, hash: Token, name: Token) -> Outcome {
    let input = &mut expander.input;
    let is_first = input.current.if_sections.is_empty() && input.current.starts_with(hash);
    let guard = if is_first { guard_after(input, name) } else { sym::EOF };
    input.current.if_sections.push(IfSection {
        opened_at: hash.origin,
        guard,
        has_else: 0,
    });
    if !condition_holds(expander, name)? {
        skip_groups(expander, true)?;
    }
    Ok(())
}

/// Meets an `#elif` or an `#else` at the end of the group that was taken.
pub fn end_group(expander: &mut Expander, name: Token) -> Outcome {
    note_group(&mut expander.input, name)?;
    skip_groups(expander, false)
}

pub fn close_section(input: &mut Input, name: Token) -> Outcome {
    let Some(section) = input.current.if_sections.pop() else {
        return Err(input.bad_directive(name.origin, "`#endif` without `#if`"));
    };
    if section.guard != sym::EOF {
        let reader = &mut input.current.reader;
        reader.skip_line();
        if skim::next_token(&reader.text, reader.at) == reader.text.len() {
            input.file().guard = Some(section.guard);
        }
    }
    Ok(())
}

/// The `G` of `#ifndef G` or `#if !defined(G)`, or else [`sym::EOF`]. Nothing is consumed.
fn guard_after(input: &mut Input, name: Token) -> Symbol {
    let start = input.current.reader.at;
    let line: [Symbol; 6] = std::array::from_fn(|_| input.next_in_line().symbol);
    input.current.reader.at = start;
    match (name.symbol, line) {
        (words::IFNDEF, [guard, ..])
        | (sym::IF, [sym::BANG, words::DEFINED, guard, sym::EOF, ..])
        | (sym::IF, [sym::BANG, words::DEFINED, sym::L_PAREN, guard, sym::R_PAREN, sym::EOF]) => guard,
        _ => sym::EOF,
    }
}

fn note_group(input: &mut Input, name: Token) -> Outcome {
    let problem = match input.current.if_sections.last_mut() {
        None => "without `#if`",
        Some(section) if section.has_else != 0 => "after `#else`",
        Some(section) => {
            section.guard = sym::EOF;
            section.has_else = (name.symbol == sym::ELSE).into();
            return Ok(());
        }
    };
    Err(input.bad_directive(name.origin, format!("`#{}` {problem}", input.symbols.text(name.symbol))))
}

/// Skips to the end of the innermost section or, if one may still be taken, to a group whose condition holds.
fn skip_groups(expander: &mut Expander, may_take: bool) -> Outcome {
    let mut depth = 0_usize;
    loop {
        let reader = &mut expander.input.current.reader;
        let Some(found) = skim::next_conditional(&reader.text, reader.at) else {
            reader.at = reader.text.len();
            return Ok(());
        };
        reader.at = found.name.end;
        match found.nesting {
            Nesting::Opens => depth += 1,
            Nesting::Closes if depth > 0 => depth -= 1,
            Nesting::Branches if depth > 0 => {}
            nesting => {
                reader.at = found.name.start;
                let name = expander.input.next_in_line();
                if nesting == Nesting::Closes {
                    return close_section(&mut expander.input, name);
                }
                note_group(&mut expander.input, name)?;
                if may_take && condition_holds(expander, name)? {
                    return Ok(());
                }
            }
        }
    }
}

/// Reads the condition of the directive with this name, and sets aside the variants for which it comes out otherwise.
fn condition_holds(expander: &mut Expander, name: Token) -> Outcome<bool> {
    expander.macros.sift_variants();
    let start = (expander.input.current.reader.at, expander.counter);
    let holds = read_condition(expander, name)?;
    let end = (expander.input.current.reader.at, expander.counter);
    for variant in expander.macros.take_variants_in_doubt() {
        (expander.input.current.reader.at, expander.counter) = start;
        let replaced = expander.macros.enter_variant(&variant);
        let is_alike = read_condition(expander, name)? == holds && expander.counter == end.1;
        expander.macros.leave_variant(replaced, is_alike.then_some(variant));
    }
    (expander.input.current.reader.at, expander.counter) = end;
    Ok(holds)
}

fn read_condition(expander: &mut Expander, name: Token) -> Outcome<bool> {
    match name.symbol {
        sym::ELSE => Ok(true),
        sym::IF | words::ELIF => expression_holds(expander),
        symbol => {
            let name = macro_name(&mut expander.input)?;
            Ok(expander.macros.is_defined(name.symbol) == matches!(symbol, words::IFDEF | words::ELIFDEF))
        }
    }
}

fn expression_holds(expander: &mut Expander) -> Outcome<bool> {
    let mut line = expander.buffer();
    let end = expander.input.rest_of_line(&mut line);
    let mut tokens = expander.expand_alone_with(&line, end, |expander, token, tokens| {
        let symbol = match token.symbol {
            words::DEFINED if operand_is_defined(expander)? => sym::TRUE,
            words::DEFINED => sym::FALSE,
            symbol => expander.output.operator(symbol),
        };
        tokens.push(Token { symbol, ..token });
        Ok(())
    })?;
    tokens.push(Token::end(end));
    let holds = evaluate(&mut expander.input, &tokens);
    expander.recycle(tokens);
    expander.recycle(line);
    holds
}

fn operand_is_defined(expander: &mut Expander) -> Outcome<bool> {
    let mut name = expander.next_unexpanded()?;
    let has_parentheses = name.symbol == sym::L_PAREN;
    if has_parentheses {
        name = expander.next_unexpanded()?;
    }
    if !name.is_name() {
        return Err(expander.input.expected("the name of a macro", name));
    }
    if has_parentheses {
        let close = expander.next_unexpanded()?;
        if close.symbol != sym::R_PAREN {
            return Err(expander.input.expected("`)`", close));
        }
    }
    Ok(expander.macros.is_defined(name.symbol))
}
