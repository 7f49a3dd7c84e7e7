//! Feeding expressions, \[expr\]. Tokens are made as the grammar asks for them, and brackets pass through, so that
//! neither a long expression nor a deep one needs recursion.
//!
//! ```cpp
//! (T) - 1; (t) - 1; // a cast and a subtraction
//! ```

use usn_base::{Operator, Pos, Span, Symbol, SymbolClass, sym};

use super::limits::{OPERATORS, OperatorCount};
use super::names::NameContext;
use super::{Adapter, Feed, once};
use crate::ast::{CastKind, Derivation, Expr, TypeId};
use crate::grammar::token::{Goal, Terminal, Token, Wanted};
use crate::skim::{Text, is_closing_angle, is_introducer};
use crate::{Parsed, grammar};

/// What ends an expression, outside any brackets in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Until {
    End,
    /// Also a comma or `...`.
    Comma,
    /// Also a `>`.
    Angle,
}

impl Until {
    pub fn is_reached(self, next: Symbol) -> bool {
        match next {
            sym::EOF => true,
            sym::COMMA | sym::ELLIPSIS => self != Self::End,
            _ => self == Self::Angle && is_closing_angle(next),
        }
    }
}

impl<'a> Adapter<'a, '_> {
    /// A statement's attributes are passed over.
    pub fn expression(&self, span: Span) -> Parsed<&'a Expr<'a>> {
        let text = self.text(span);
        self.expression_until(text, text.skip_attributes(span.start), Until::End)
    }

    pub fn arguments(&self, span: Span) -> Parsed<&'a [&'a Expr<'a>]> {
        self.expression_until(self.text(span), span.start, Until::End)
    }

    /// An expression within a type: an array bound, or the operand of `decltype`.
    pub(super) fn operand(&self, span: Span) -> Parsed<&'a Expr<'a>> {
        once(&self.operands, span.start, || {
            self.nested(span.start, || self.expression(span))
        })
    }

    pub(super) fn expression_until<T: Wanted<'a>>(&self, text: Text<'a>, start: Pos, until: Until) -> Parsed<T> {
        let feed = self.feed(text, start);
        let is_long = text.end().saturating_sub(start) > OPERATORS.0;
        let operators = is_long.then(|| OperatorCount::new(matches!(T::GOAL, Goal::Arguments)));
        let mut stream = Stream {
            feed,
            operators,
            taken: 0,
            until,
            depth: 0,
            launches: Vec::new(),
            expects_operand: true,
        };
        grammar::parse(self.tree, T::GOAL, start, &mut stream).map(T::from_tree)
    }
}

struct Stream<'a, 'f> {
    feed: Feed<'a, 'f>,
    /// Only for text that is long enough to pass the limit.
    operators: Option<OperatorCount>,
    /// How many of the feed's tokens the grammar has had.
    taken: usize,
    until: Until,
    /// How many brackets are open, with `<<<`.
    depth: u32,
    /// The depth inside each open `<<<`.
    launches: Vec<u32>,
    expects_operand: bool,
}

impl<'a> Iterator for Stream<'a, '_> {
    type Item = Parsed<Terminal<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.taken == self.feed.terminals.len() {
            if self.until().is_reached(self.feed.peek()) {
                return None;
            }
            if let Err(error) = self.refill() {
                return Some(Err(error));
            }
        }
        self.taken += 1;
        self.feed.terminals.get(self.taken - 1).copied().map(Ok)
    }
}

/// Each step feeds at least one token, and gives whether an operand is expected next.
impl<'a> Stream<'a, '_> {
    fn until(&self) -> Until {
        if self.depth == 0 { self.until } else { Until::End }
    }

    fn refill(&mut self) -> Parsed<()> {
        self.feed.terminals.clear();
        self.taken = 0;
        let follows_operand = !self.expects_operand;
        self.expects_operand = match follows_operand {
            true => self.after_operand()?,
            false => self.before_operand()?,
        };
        if let Some(operators) = &mut self.operators {
            for &terminal in &self.feed.terminals {
                operators.add(terminal, follows_operand)?;
            }
        }
        Ok(())
    }

    fn before_operand(&mut self) -> Parsed<bool> {
        let (until, feed) = (self.until(), &mut self.feed);
        let next = feed.peek();
        match next {
            _ if next.class() == SymbolClass::String => {
                let end = (feed.at..).find(|&at| feed.text.at(at).class() != SymbolClass::String);
                feed.push(Token::Strings, end.unwrap_or(feed.text.end()));
            }
            _ if next.is_literal() => feed.push_next(Token::Literal(next)),
            sym::TRUE | sym::FALSE | sym::NULLPTR | sym::NULL | sym::CONSTEVAL => feed.push_next(Token::Literal(next)),
            // [GNU] The address of a label.
            sym::AMP_AMP if feed.peek_second().is_identifier() => feed.push(Token::Literal(next), feed.at + 2),
            sym::THIS | sym::NOEXCEPT => feed.push_plain(),
            sym::L_PAREN => return self.parenthesis(),
            sym::L_BRACKET if !feed.is_array_designator() => feed.lambda()?,
            sym::L_BRACKET | sym::DOT => feed.designators()?,
            sym::REQUIRES => feed.requires_expression()?,
            sym::STATIC_CAST => feed.named_cast(CastKind::Static)?,
            sym::CONST_CAST => feed.named_cast(CastKind::Const)?,
            sym::REINTERPRET_CAST => feed.named_cast(CastKind::Reinterpret)?,
            sym::DYNAMIC_CAST => feed.named_cast(CastKind::Dynamic)?,
            sym::SIZEOF | sym::ALIGNOF | sym::GNU_ALIGNOF | sym::TYPEID => return feed.type_query(),
            sym::NEW => feed.new_type()?,
            sym::SCOPE if matches!(feed.peek_second(), sym::NEW | sym::DELETE) => return Ok(self.punctuator()),
            sym::DELETE if feed.peek_second() == sym::L_BRACKET && feed.text.at(feed.at + 2) == sym::R_BRACKET => {
                (0..3).for_each(|_| feed.push_plain());
                return Ok(true);
            }
            sym::REAL | sym::IMAG => {
                feed.push_next(Token::ComplexPart(next));
                return Ok(true);
            }

            sym::ELLIPSIS if let Some((operator, end)) = operator_at(feed.text, feed.at + 1) => {
                feed.push(Token::Fold(operator), end);
                return Ok(true);
            }
            _ if feed.push_named_operand(until)? => {}
            _ => return Ok(self.punctuator()),
        }
        Ok(false)
    }

    fn after_operand(&mut self) -> Parsed<bool> {
        let (until, feed) = (self.until(), &mut self.feed);
        let (text, at) = (feed.text, feed.at);
        match feed.peek() {
            sym::DOT | sym::ARROW => feed.push_plain(),
            _ if matches!(text.before(at), sym::DOT | sym::ARROW) && text.before(at - 1) != sym::OPERATOR => {
                self.member(until)?
            }
            sym::PLUS_PLUS | sym::MINUS_MINUS | sym::ELLIPSIS => feed.push_plain(),
            sym::SHL if feed.peek_second() == sym::LT => {
                feed.push(Token::LaunchOpen, at + 2);
                self.depth += 1;
                self.launches.push(self.depth);
                return Ok(true);
            }
            _ if self.launches.last() == Some(&self.depth) && (at..at + 3).all(|at| is_closing_angle(text.at(at))) => {
                feed.push(Token::LaunchClose, at + 3);
                self.launches.pop();
                self.depth -= 1;
            }
            _ => return Ok(self.binary_operator()),
        }
        Ok(false)
    }

    fn member(&mut self, until: Until) -> Parsed<()> {
        let feed = &mut self.feed;
        let is_arrow = feed.text.before(feed.at) == sym::ARROW;
        let object = feed.adapter.tree.object.get();
        let context = object.map_or(NameContext::Operand(until), |object| NameContext::Member {
            object,
            is_arrow,
            until,
        });
        let (name, end) = feed.adapter.name(feed.text, feed.at, context)?;
        feed.push(Token::Name(name), end);
        Ok(())
    }

    fn binary_operator(&mut self) -> bool {
        let feed = &mut self.feed;
        match operator_at(feed.text, feed.at) {
            Some((operator, end)) if feed.text.at(end) == sym::ELLIPSIS => {
                let again = operator_at(feed.text, end + 1).filter(|&(second, _)| second == operator);
                feed.push(Token::Fold(operator), again.map_or(end + 1, |(_, end)| end));
            }
            Some((Operator::ShiftRight, end)) => feed.push(Token::Plain(sym::SHR), end),
            Some((operator, end)) if operator.compounded().is_some() => {
                feed.push(Token::CompoundAssignment(operator), end)
            }
            _ => return self.punctuator(),
        }
        true
    }

    fn punctuator(&mut self) -> bool {
        let next = self.feed.peek();
        let is_closing = matches!(next, sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE);
        self.depth = (self.depth + u32::from(next.is_opening_bracket())).saturating_sub(u32::from(is_closing));
        self.feed.push_plain();
        !is_closing
    }

    /// A cast, a statement expression or plain parentheses.
    fn parenthesis(&mut self) -> Parsed<bool> {
        let feed = &mut self.feed;
        if feed.peek_second() == sym::L_BRACE && feed.text.skip(feed.at + 1) + 1 == feed.text.skip(feed.at) {
            feed.push_plain();
            feed.push_group(Token::Braces);
            feed.push_plain();
            return Ok(false);
        }
        match feed.cast_type()? {
            Some(ty) => feed.push_next(Token::TypeInParentheses(ty)),
            None => return Ok(self.punctuator()),
        }
        Ok(true)
    }
}

impl<'a> Feed<'a, '_> {
    /// Whether the next brackets start an element of a list, and are followed by what no lambda's are.
    fn is_array_designator(&self) -> bool {
        let (text, after) = (self.text, self.text.skip_attributes(self.text.skip(self.at)));
        matches!(text.before(self.at), sym::L_BRACE | sym::COMMA)
            && matches!(text.at(after), sym::ASSIGN | sym::DOT | sym::L_BRACKET)
    }

    /// `.a[1].b`, up to the `=` or the braces.
    fn designators(&mut self) -> Parsed<()> {
        loop {
            if self.push_if(sym::DOT) {
                self.push_name()?;
            } else if self.peek() == sym::L_BRACKET {
                let inside = self.text.inside(self.at);
                let dots = self.text.within(self.at).find(inside.start, sym::ELLIPSIS);
                self.push(Token::Index(self.adapter.operand(Span::new(inside.start, dots))?), dots);
                if self.push_if(sym::ELLIPSIS) {
                    self.push(
                        Token::Index(self.adapter.operand(Span::new(dots + 1, inside.end))?),
                        inside.end,
                    );
                }
                self.at = inside.end + 1;
            } else {
                return Ok(());
            }
        }
    }

    /// The type in the next parentheses, if they are a cast.
    fn cast_type(&self) -> Parsed<Option<&'a TypeId<'a>>> {
        let after = self.text.skip(self.at);
        match self.text.at(after) {
            next if next.is_identifier_or_keyword()
                || next.is_literal()
                || matches!(next, sym::BANG | sym::TILDE | sym::SCOPE | sym::L_BRACE) =>
            {
                return self.adapter.type_id(self.text.inside(self.at)).map(Some);
            }
            sym::L_PAREN | sym::STAR | sym::AMP | sym::PLUS | sym::MINUS | sym::PLUS_PLUS | sym::MINUS_MINUS => {}
            sym::L_BRACKET if is_introducer(self.text.tokens, after) => {}
            _ => return Ok(None),
        }
        // Nothing is cast to a function: `(T()) + 1` adds.
        let ty = self.adapter.type_in_parentheses(self.text, self.at)?;
        Ok(ty.filter(|ty| !matches!(ty.declarator.derivations.last(), Some(Derivation::Function(_)))))
    }
}

/// The operator that starts here, and its end.
fn operator_at(text: Text<'_>, at: Pos) -> Option<(Operator, Pos)> {
    match text.at(at) {
        sym::GT_JOINED => Some((Operator::ShiftRight, at + 2)),
        symbol => Operator::of_token(symbol).map(|operator| (operator, at + 1)),
    }
}
