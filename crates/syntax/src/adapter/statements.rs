//! Feeding the statements of a block, \[stmt.pre\]. Declarations and expressions stay text, so no name is looked up.
//!
//! ```cpp
//! for (auto x = a ? b : c; auto y : x) {} // only the second colon starts a range
//! ```

use usn_base::{Pos, Span, Symbol, sym};

use super::limits::STATEMENTS;
use crate::ast::Stmt;
use crate::grammar::build::Builder;
use crate::grammar::token::{Goal, Terminal, Token, Wanted};
use crate::skim::Text;
use crate::{Parsed, grammar};

pub(crate) fn block<'a>(tree: &Builder<'a>, span: Span) -> Parsed<&'a [Stmt<'a>]> {
    let mut feed = StatementFeed {
        text: Text::new(tree.tokens, span.end),
        at: span.start,
        terminals: Vec::new(),
    };
    let mut chain = Chain::default();
    while feed.at < span.end {
        chain.add(feed.text, feed.at)?;
        feed.statement_start();
    }
    grammar::parse(tree, Goal::Block, span.start, &mut feed.terminals.into_iter().map(Ok)).map(Wanted::from_tree)
}

/// Counts the branches and loops of one statement of the block.
#[derive(Default)]
struct Chain {
    length: u32,
    /// How many `do` still wait for their `while`.
    open_loops: u32,
}

impl Chain {
    fn add(&mut self, text: Text<'_>, at: Pos) -> Parsed<()> {
        let next = text.at(text.skip_attributes(at));
        let has_ended = matches!(text.before(at), sym::SEMI | sym::R_BRACE);
        match next {
            sym::ELSE | sym::CATCH => return Ok(()),
            sym::WHILE if has_ended && self.open_loops > 0 => {
                self.open_loops -= 1;
                return Ok(());
            }
            _ if has_ended => self.length = 0,
            _ => {}
        }
        self.open_loops += u32::from(next == sym::DO);
        self.length += u32::from(matches!(next, sym::IF | sym::SWITCH | sym::WHILE | sym::FOR | sym::DO));
        STATEMENTS.check(self.length, at)
    }
}

struct StatementFeed<'a> {
    text: Text<'a>,
    at: Pos,
    terminals: Vec<Terminal<'a>>,
}

impl<'a> StatementFeed<'a> {
    fn push(&mut self, token: Token<'a>, end: Pos) {
        self.terminals.push((self.at, token, end));
        self.at = end;
    }

    fn push_plain(&mut self) {
        self.push(Token::Plain(self.text.at(self.at)), self.at + 1);
    }

    /// Feeds the text before `end`, if there is any, and then the token there.
    fn push_through(&mut self, end: Pos) {
        if self.at < end {
            self.push(Token::Text(Span::new(self.at, end)), end);
        }
        self.push_plain();
    }

    /// Feeds the text up to where the next statement or substatement could start.
    fn statement_start(&mut self) {
        let (text, at) = (self.text, self.text.skip_attributes(self.at));
        let next = text.at(at);
        let is_label = next.is_identifier() && text.at(at + 1) == sym::COLON;
        if !is_label && !starts_statement(next) {
            return self.push_through(text.find(at, sym::SEMI));
        }
        // An empty statement keeps its attributes, since `assume` holds an expression.
        if next == sym::SEMI {
            return self.push(Token::Plain(next), at + 1);
        }
        self.at = at;
        match next {
            sym::L_BRACE => self.push(Token::Braces(text.inside(at)), text.skip(at)),
            sym::ASM => self.push(Token::Asm, text.find(at, sym::SEMI)),
            _ if is_label => self.push(Token::Label, at + 1),
            _ => self.push_plain(),
        }
        match next {
            sym::IF | sym::SWITCH | sym::WHILE | sym::FOR => self.head(next == sym::FOR),
            sym::CATCH if text.at(self.at) == sym::L_PAREN => {
                self.push(Token::Parentheses(text.inside(self.at)), text.skip(self.at))
            }
            sym::RETURN | sym::CO_RETURN | sym::GOTO => self.push_through(text.find(self.at, sym::SEMI)),
            sym::CASE => self.case_values(),
            _ => {}
        }
    }

    fn head(&mut self, is_for: bool) {
        if self.text.at(self.at) == sym::CONSTEXPR {
            self.push_plain();
        }
        // `if consteval` and `if !consteval` are fed as if their condition stood in parentheses.
        let keyword = self.text.skip_if(self.at, sym::BANG);
        if self.text.at(keyword) == sym::CONSTEVAL {
            self.push(Token::Plain(sym::L_PAREN), self.at);
            self.push(Token::Text(Span::new(self.at, keyword + 1)), keyword + 1);
            return self.push(Token::Plain(sym::R_PAREN), self.at);
        }
        if self.text.at(self.at) != sym::L_PAREN {
            return;
        }
        let inner = self.text.within(self.at);
        self.push_plain();
        while self.at <= inner.end() {
            let end = inner.find(self.at, sym::SEMI);
            let colon = (is_for && end == inner.end())
                .then(|| inner.free_colon(self.at))
                .flatten();
            self.push_through(colon.unwrap_or(end));
        }
    }

    fn case_values(&mut self) {
        let Some(colon) = self.text.free_colon(self.at) else {
            return;
        };
        let values = Text::new(self.text.tokens, colon);
        let mut candidates = values.level(self.at);
        if let Some(dots) = candidates.find(|&at| values.at(at) == sym::ELLIPSIS && values.before(at) != sym::SIZEOF) {
            self.push_through(dots);
        }
        self.push_through(colon);
    }
}

/// The tokens that start no declaration and no expression.
fn starts_statement(symbol: Symbol) -> bool {
    use sym::*;
    matches!(
        symbol,
        L_BRACE | SEMI | COLON | IF | ELSE | SWITCH | CASE | DEFAULT | WHILE | DO | FOR | TRY | CATCH | ASM
    ) || matches!(symbol, BREAK | CONTINUE | RETURN | CO_RETURN | GOTO)
}
