//! Bounds on the depth of a syntax tree, so that whatever walks one by recursion has stack and time enough.
//!
//! The grammar builds `1 + 1 + …`, `!!…` and `else if` chains with no recursion of its own, so their length is counted
//! as they are fed.

use usn_base::{Pos, sym};

use crate::grammar::token::{Terminal, Token};
use crate::{Parsed, SyntaxError};

/// The most that there may be, and the message for more.
pub(super) struct Limit(pub u32, &'static str);

pub(super) const NESTING: Limit = Limit(2048, "names, types and lambdas nest at most 2,048 deep");
pub(super) const QUALIFIERS: Limit = Limit(2048, "a name is limited to 2,048 qualifiers");
pub(super) const STATEMENTS: Limit = Limit(
    10_000,
    "a statement is limited to 10,000 branches and loops that no braces enclose",
);
pub(super) const OPERATORS: Limit = Limit(250_000, "an expression is limited to 250,000 operators");
const PARTS: Limit = Limit(
    4096,
    "a declaration is limited to 4,096 specifiers and declarator parts",
);

impl Limit {
    pub fn check(&self, count: u32, at: Pos) -> Parsed<()> {
        if count > self.0 {
            return Err(SyntaxError::TooDeep { at, limit: self.1 });
        }
        Ok(())
    }
}

/// Bounds each declarator of a declaration.
pub(super) fn check_parts(terminals: &[Terminal<'_>]) -> Parsed<()> {
    if terminals.len() <= PARTS.0 as usize {
        return Ok(());
    }
    let runs = terminals.split(|terminal| matches!(terminal.1, Token::Plain(sym::COMMA)));
    runs.filter(|run| !run.is_empty())
        .try_for_each(|run| PARTS.check(run.len() as u32, run[0].0))
}

/// Counts the operators of an expression. Of the elements of a list, only the longest counts.
pub(super) struct OperatorCount {
    count: u32,
    /// The whole text, and each bracket that is open.
    groups: Vec<Group>,
}

#[derive(Default)]
struct Group {
    is_list: bool,
    /// The count where it opened.
    start: u32,
    /// The greatest count at the end of one of its elements.
    longest: u32,
}

impl OperatorCount {
    pub fn new(is_list: bool) -> Self {
        let groups = vec![Group {
            is_list,
            ..Group::default()
        }];
        Self { count: 0, groups }
    }

    pub fn add(&mut self, (at, token, _): Terminal<'_>, follows_operand: bool) -> Parsed<()> {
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
