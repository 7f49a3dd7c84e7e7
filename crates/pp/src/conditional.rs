//! Conditional inclusion, \[cpp.cond\], and the include guards that it reveals.

use bytemuck::{Pod, Zeroable};
use usn_base::{Symbol, sym};

use crate::engine::Preprocessor;
use crate::error::Outcome;
use crate::evaluate::evaluate;
use crate::origin::Origin;
use crate::skim::{self, Nesting};
use crate::token::Token;
use crate::words;

/// An open `#if` group, one of whose branches is being read.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    pub opened_at: Origin,
    /// The macro that guards the file if this group turns out to span it, or [`sym::EOF`].
    pub guard: Symbol,
    pub has_else: u32,
}

impl Preprocessor<'_> {
    pub fn open_group(&mut self, hash: Token, name: Token) -> Outcome {
        let is_first = self.frame.groups.is_empty() && self.is_first_in_file(hash);
        let guard = if is_first { self.guard_after(name) } else { sym::EOF };
        self.frame.groups.push(Group {
            opened_at: hash.origin,
            guard,
            has_else: 0,
        });
        if self.holds_with_variants(name)? {
            Ok(())
        } else {
            self.skip_branches(true)
        }
    }

    /// Meets an `#elif` or an `#else` at the end of the branch that was taken.
    pub fn end_branch(&mut self, name: Token) -> Outcome {
        self.note_branch(name)?;
        self.skip_branches(false)
    }

    pub fn close_group(&mut self, name: Token) -> Outcome {
        let Some(group) = self.frame.groups.pop() else {
            return Err(self.bad_directive(name.origin, "`#endif` without `#if`"));
        };
        if group.guard != sym::EOF {
            self.skip_line();
            let reader = &self.frame.reader;
            if skim::next_token(&reader.text, reader.at) == reader.text.len() {
                self.files[self.frame.found.file].guard = Some(group.guard);
            }
        }
        Ok(())
    }

    fn is_first_in_file(&mut self, hash: Token) -> bool {
        let text = &self.frame.reader.text;
        *self.frame.first_token.get_or_insert_with(|| skim::next_token(text, 0)) == hash.origin.0 as usize
    }

    /// The `G` of `#ifndef G` or `#if !defined(G)`, or else [`sym::EOF`]. Nothing is consumed.
    fn guard_after(&mut self, name: Token) -> Symbol {
        let start = self.frame.reader.at;
        let line: [Symbol; 6] = std::array::from_fn(|_| self.next_in_line().symbol);
        self.frame.reader.at = start;
        match (name.symbol, line) {
            (words::IFNDEF, [guard, ..])
            | (sym::IF, [sym::BANG, words::DEFINED, guard, sym::EOF, ..])
            | (sym::IF, [sym::BANG, words::DEFINED, sym::L_PAREN, guard, sym::R_PAREN, sym::EOF]) => guard,
            _ => sym::EOF,
        }
    }

    fn note_branch(&mut self, name: Token) -> Outcome {
        let problem = match self.frame.groups.last_mut() {
            None => "without `#if`",
            Some(group) if group.has_else != 0 => "after `#else`",
            Some(group) => {
                group.guard = sym::EOF;
                group.has_else = (name.symbol == sym::ELSE).into();
                return Ok(());
            }
        };
        Err(self.bad_directive(name.origin, format!("`#{}` {problem}", self.symbols.text(name.symbol))))
    }

    /// Skips to the end of the innermost group or, if one may still be taken, to a branch whose condition holds.
    fn skip_branches(&mut self, may_take: bool) -> Outcome {
        let mut depth = 0_usize;
        loop {
            let reader = &mut self.frame.reader;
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
                    let name = self.next_in_line();
                    if nesting == Nesting::Closes {
                        return self.close_group(name);
                    }
                    self.note_branch(name)?;
                    if may_take && self.holds_with_variants(name)? {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Reads the condition of the directive with this name.
    pub fn holds(&mut self, name: Token) -> Outcome<bool> {
        match name.symbol {
            sym::ELSE => Ok(true),
            sym::IF | words::ELIF => self.expression_holds(),
            symbol => {
                let name = self.macro_name()?;
                Ok(self.macros.is_defined(name.symbol) == matches!(symbol, words::IFDEF | words::ELIFDEF))
            }
        }
    }

    fn expression_holds(&mut self) -> Outcome<bool> {
        let (mut tokens, end) = self.rest_of_line();
        self.expander.isolate(&tokens, end);
        tokens.clear();
        loop {
            let mut token = self.next_expanded()?;
            token.symbol = match token.symbol {
                words::DEFINED if self.operand_is_defined()? => sym::TRUE,
                words::DEFINED => sym::FALSE,
                symbol => self.output.operator(symbol),
            };
            tokens.push(token);
            if token.is_end() {
                break;
            }
        }
        self.expander.end_isolation();
        let result = evaluate(&tokens, &self.symbols, &self.configuration.dialect.target);
        self.expander.recycle(tokens);
        result.map_err(|problem| problem.report(self))
    }

    fn operand_is_defined(&mut self) -> Outcome<bool> {
        let first = self.next_unexpanded()?;
        let name = if first.symbol == sym::L_PAREN {
            self.next_unexpanded()?
        } else {
            first
        };
        if !name.is_name() {
            return Err(self.expected("the name of a macro", name));
        }
        if first.symbol == sym::L_PAREN {
            let close = self.next_unexpanded()?;
            if close.symbol != sym::R_PAREN {
                return Err(self.expected("`)`", close));
            }
        }
        Ok(self.macros.is_defined(name.symbol))
    }
}
