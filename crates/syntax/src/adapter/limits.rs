//! Bounds on the depth of a syntax tree, so that whatever walks one by recursion has stack and time enough.
//!
//! The grammar builds `1 + 1 + …`, `!!…` and `else if` chains with no recursion of its own, so their length is counted
//! as they are fed.

use usn_base::{Pos, sym};

use crate::grammar::token::{Lexeme, Token};
use crate::{Parsed, SyntaxError};

pub(super) struct Limit {
    pub most: u32,
    message: &'static str,
}

/// How deep names, types and lambdas may nest in one another.
pub(super) const NESTING: Limit = Limit {
    most: 2048,
    message: "names, types and lambdas nest at most 2,048 deep",
};
pub(super) const QUALIFIERS: Limit = Limit {
    most: 2048,
    message: "a name is limited to 2,048 qualifiers",
};
pub(super) const STATEMENTS: Limit = Limit {
    most: 10_000,
    message: "a statement is limited to 10,000 branches and loops that no braces enclose",
};
pub(super) const OPERATORS: Limit = Limit {
    most: 250_000,
    message: "an expression is limited to 250,000 operators",
};
const PARTS: Limit = Limit {
    most: 4096,
    message: "a declaration is limited to 4,096 specifiers and declarator parts",
};

impl Limit {
    pub fn check(&self, count: u32, at: Pos) -> Parsed<()> {
        if count > self.most {
            Err(SyntaxError::TooDeep {
                at,
                limit: self.message,
            })
        } else {
            Ok(())
        }
    }
}

/// Bounds each declarator of a declaration.
pub(super) fn check_parts(lexemes: &[Lexeme<'_>]) -> Parsed<()> {
    if lexemes.len() <= PARTS.most as usize {
        return Ok(());
    }
    let runs = lexemes.split(|lexeme| matches!(lexeme.1, Token::Plain(sym::COMMA)));
    runs.filter(|run| !run.is_empty())
        .try_for_each(|run| PARTS.check(run.len() as u32, run[0].0))
}

/// Counts the operators of an expression. Of the elements of a list, only the longest counts.
pub(super) struct Gauge {
    count: u32,
    /// The whole text, and each bracket that is open.
    groups: Vec<Group>,
}

struct Group {
    is_list: bool,
    /// The count where it opened.
    start: u32,
    /// The greatest count at the end of one of its elements.
    longest: u32,
}

impl Gauge {
    pub fn new(is_list: bool) -> Self {
        Self {
            count: 0,
            groups: vec![Group {
                is_list,
                start: 0,
                longest: 0,
            }],
        }
    }

    pub fn add(&mut self, (at, token, _): Lexeme<'_>, follows_operand: bool) -> Parsed<()> {
        match (token, self.groups.last_mut()) {
            (Token::Name(_) | Token::Literal(_) | Token::Strings | Token::Primary(_), _) => {}
            (Token::Plain(sym::COMMA), Some(group)) if group.is_list => {
                (group.longest, self.count) = (group.longest.max(self.count), group.start);
            }
            (Token::Plain(sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE), _) => {
                self.count = self.count.max(self.groups.pop().map_or(0, |group| group.longest));
            }
            (Token::Plain(open), _) if open.is_opening_bracket() => {
                self.count += 1;
                let is_list = open == sym::L_BRACE || open == sym::L_PAREN && follows_operand;
                self.groups.push(Group {
                    is_list,
                    start: self.count,
                    longest: 0,
                });
            }
            _ => self.count += 1,
        }
        OPERATORS.check(self.count, at)
    }
}
