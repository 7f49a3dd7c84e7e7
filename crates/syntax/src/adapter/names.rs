//! Folding a qualified name with its template arguments into one token, \[temp.names\].
//!
//! ```cpp
//! f(a<b, c>(d)); // one argument if `a` is a template, else two
//! ```

use smallvec::SmallVec;
use usn_base::{Pos, Span, Symbol, sym};

use super::declarators::{Context, Tentative};
use super::expressions::Until;
use super::limits::QUALIFIERS;
use super::{Adapter, Feed, attempt, once, unexpected};
use crate::ast::{Expr, Id, Name, Qualifier, QualifierKind, TemplateArgument, TypeOrExpr};
use crate::grammar::token::Token;
use crate::skim::{Key, Text, is_closing_angle};
use crate::{NameKind, Parsed};

/// Where a name stands, which decides what a `<` after it means.
#[derive(Clone, Copy)]
pub(super) enum NameContext<'a> {
    /// No comparison can stand here.
    Declaration,
    Operand(Until),
    Member {
        object: &'a Expr<'a>,
        is_arrow: bool,
        until: Until,
    },
}

pub(super) fn starts_name(symbol: Symbol) -> bool {
    symbol.is_identifier() || matches!(symbol, sym::SCOPE | sym::OPERATOR | sym::DECLTYPE)
}

/// The parts of a name that have been read: the qualifier, the identifier after it if one is there, and their end.
type Path<'a> = (Option<&'a Qualifier<'a>>, Option<Name<'a>>, Pos);

impl<'a> Adapter<'a, '_> {
    pub fn qualifier(&self, span: Span) -> Parsed<&'a Qualifier<'a>> {
        match self.path(self.text(span), span.start, NameContext::Declaration)? {
            (Some(qualifier), None, end) if end == span.end => Ok(qualifier),
            (.., end) => unexpected(end, "a qualifier"),
        }
    }

    pub fn template_argument(&self, span: Span) -> Parsed<&'a TemplateArgument<'a>> {
        match self.argument(self.text(span), span.start, Until::Comma)? {
            (argument, end) if end == span.end => Ok(self.tree.alloc(argument)),
            (_, end) => unexpected(end, "a template argument"),
        }
    }

    /// The name that starts here, and its end.
    pub(super) fn name(&self, text: Text<'a>, start: Pos, context: NameContext<'a>) -> Parsed<(&'a Name<'a>, Pos)> {
        self.complete(text, self.path(text, start, context)?, context)
    }

    fn path(&self, text: Text<'a>, start: Pos, context: NameContext<'a>) -> Parsed<Path<'a>> {
        let (mut qualifier, mut next) = (None, start);
        let mut count = 0;
        loop {
            let at = text.skip_if(next, sym::TEMPLATE);
            let (kind, end) = match text.at(at) {
                sym::SCOPE if at == start => (QualifierKind::Global, at),
                sym::DECLTYPE if at == start && text.at(at + 1) == sym::L_PAREN => (
                    QualifierKind::Decltype(self.operand(text.inside(at + 1))?),
                    text.skip(at + 1),
                ),
                name if name.is_identifier() => {
                    let has_arguments = text.at(at + 1) == sym::LT
                        && (at > next || self.opens_arguments(text, qualifier, at, context)?);
                    let (arguments, end) = self.arguments_if(has_arguments, text, at + 1)?;
                    if text.at(end) != sym::SCOPE {
                        let last = Some(Name {
                            qualifier,
                            id: Id::Identifier(name),
                            arguments,
                            at,
                        });
                        return Ok((qualifier, last, end));
                    }
                    (QualifierKind::Named { name, arguments, at }, end)
                }
                _ => return Ok((qualifier, None, at)),
            };
            if text.at(end) != sym::SCOPE {
                return unexpected(end, "a name");
            }
            (next, count) = (end + 1, count + 1);
            QUALIFIERS.check(count, start)?;
            qualifier = Some(self.tree.alloc(Qualifier {
                parent: qualifier,
                kind,
                span: Span::new(start, next),
            }));
        }
    }

    /// Reads the operator or the destructor in which a path ends, unless it ended in an identifier.
    fn complete(&self, text: Text<'a>, path: Path<'a>, context: NameContext<'a>) -> Parsed<(&'a Name<'a>, Pos)> {
        let (qualifier, last, at) = path;
        let (id, end) = match (last, text.at(at)) {
            (Some(name), _) => return Ok((self.tree.alloc(name), at)),
            (_, sym::TILDE) => match text.destructor_end(at) {
                Some(end) => (Id::Destructor, end),
                None => return unexpected(at + 1, "the name of a destructor"),
            },
            (_, sym::OPERATOR) => match text.operator_name(at) {
                Some((Key::Operator(operator), end)) => (Id::Operator(operator), end),
                Some((_, end)) => (Id::LiteralOperator(end - 1), end),
                None => {
                    let ty = self.nested(at, || self.type_at(text, at + 1, Context::Conversion, Tentative::No))?;
                    (Id::Conversion(ty), ty.span.end)
                }
            },
            _ => return unexpected(at, "a name"),
        };
        let has_arguments = text.at(end) == sym::LT
            && (matches!(context, NameContext::Declaration) || text.angles(end).any(|(_, depth)| depth == 0));
        let (arguments, end) = self.arguments_if(has_arguments, text, end)?;
        let name = Name {
            qualifier,
            id,
            arguments,
            at,
        };
        Ok((self.tree.alloc(name), end))
    }

    fn arguments_if(
        &self,
        is_open: bool,
        text: Text<'a>,
        open: Pos,
    ) -> Parsed<(Option<&'a [TemplateArgument<'a>]>, Pos)> {
        if !is_open {
            return Ok((None, open));
        }
        let read = || self.nested(open, || self.argument_list(text, open + 1, Until::Angle));
        let (arguments, close) = once(&self.argument_lists, open, read)?;
        Ok((Some(arguments), close + 1))
    }

    /// The arguments of a template or a builtin, and the position of the bracket that closes them.
    pub(super) fn argument_list(
        &self,
        text: Text<'a>,
        start: Pos,
        until: Until,
    ) -> Parsed<(&'a [TemplateArgument<'a>], Pos)> {
        let is_close = |at: Pos| match until {
            Until::Angle => is_closing_angle(text.at(at)),
            _ => at == text.end(),
        };
        let (mut arguments, mut at) = (SmallVec::<[_; 4]>::new(), start);
        while !is_close(at) {
            if at > start && text.at(at) != sym::COMMA {
                return unexpected(at, "a list of template arguments");
            }
            let (argument, end) = self.argument(text, at + Pos::from(at > start), until)?;
            arguments.push(argument);
            at = end;
        }
        Ok((self.tree.slice(&arguments), at))
    }

    /// What can be a type is one, \[temp.arg\].
    fn argument(&self, text: Text<'a>, start: Pos, until: Until) -> Parsed<(TemplateArgument<'a>, Pos)> {
        let ty = match self.starts_type(text, start, until, Tentative::Strict)? {
            true => Some(self.type_at(text, start, Context::TypeId, Tentative::Strict)),
            false => None,
        };
        let (value, span) = match ty.map(attempt).transpose()?.flatten() {
            Some(ty) if until.is_reached(text.at(ty.span.end)) => (TypeOrExpr::Type(ty), ty.span),
            _ => {
                let expr: &Expr = self
                    .expression_until(text, start, until)
                    .or_else(|error| ty.unwrap_or(Err(error)).and(Err(error)))?;
                (TypeOrExpr::Expr(expr), expr.span)
            }
        };
        let end = text.skip_if(span.end, sym::ELLIPSIS);
        let argument = TemplateArgument {
            value,
            is_expansion: end > span.end,
            span,
        };
        Ok((argument, end))
    }

    /// Whether the `<` after the identifier at `at` opens template arguments.
    fn opens_arguments(
        &self,
        text: Text<'a>,
        qualifier: Option<&'a Qualifier<'a>>,
        at: Pos,
        context: NameContext<'a>,
    ) -> Parsed<bool> {
        let (NameContext::Operand(until) | NameContext::Member { until, .. }) = context else {
            return Ok(true);
        };
        let angle = Angle::after(text, at, until);
        if let Angle::Arguments | Angle::Comparison = angle {
            return Ok(angle == Angle::Arguments);
        }
        Ok(match context {
            NameContext::Member { .. } if angle == Angle::Called => true,
            NameContext::Member { object, is_arrow, .. } if qualifier.is_none() => {
                // In `this->Base<0, T>::f()`, the scope's class template counts too, [basic.lookup.qual].
                let ends_qualifier = |(close, depth)| depth == 0 && text.at(close + 1) == sym::SCOPE;
                if text.angles(at + 1).any(ends_qualifier)
                    && let NameKind::TypeTemplate | NameKind::InjectedClass = self.classify(None, text.at(at), at)?
                {
                    return Ok(true);
                }
                !self.uses_binding(object.span) && self.names.is_member_template(object, is_arrow, text.at(at))?
            }
            _ => match self.classify(qualifier, text.at(at), at)? {
                NameKind::Dependent | NameKind::Value => angle == Angle::Called,
                // Since C++20, also an undeclared name may be a template that argument-dependent lookup finds.
                _ => true,
            },
        })
    }
}

/// What the tokens alone say of a `<` after a name in an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Angle {
    /// No operand starts as its text does: `f<int>`, `f<>`.
    Arguments,
    /// No `>` follows.
    Comparison,
    /// `f<a>(b)` or `f<a>::b`, which as comparisons would be a chain.
    Called,
    Ambiguous,
}

impl Angle {
    /// How many angle brackets are looked at. The bound keeps a long row of comparisons linear.
    const LOOKAHEAD: usize = 64;

    fn after(text: Text<'_>, name: Pos, until: Until) -> Self {
        let (open, first) = (name + 1, text.at(name + 2));
        let is_cast = matches!(text.at(open + 2), sym::L_PAREN | sym::L_BRACE);
        if first.is_builtin_type() && !is_cast
            || matches!(first, sym::GT | sym::GT_JOINED | sym::CONST | sym::CLASS | sym::STRUCT)
        {
            return Self::Arguments;
        }
        let (mut has_closing, mut seen) = (false, 0);
        for (at, depth) in text.angles(open).take(Self::LOOKAHEAD) {
            if depth == 0 {
                let is_called = until != Until::Angle && Self::is_called(text, open, at);
                return if is_called { Self::Called } else { Self::Ambiguous };
            }
            has_closing |= is_closing_angle(text.at(at));
            seen += 1;
        }
        if has_closing || seen == Self::LOOKAHEAD {
            Self::Ambiguous
        } else {
            Self::Comparison
        }
    }

    fn is_called(text: Text<'_>, open: Pos, close: Pos) -> bool {
        let separates_comparisons = |at: Pos| {
            use sym::*;
            matches!(
                text.at(at),
                COMMA | AMP_AMP | PIPE_PIPE | QUESTION | COLON | AMP | PIPE | CARET | EQ | NE | ASSIGN
            )
        };
        let is_one_operand = || !text.level(open).take_while(|&at| at < close).any(separates_comparisons);
        match text.at(close + 1) {
            sym::L_PAREN => text.at(close + 2) == sym::R_PAREN || is_one_operand(),
            sym::SCOPE => is_one_operand(),
            _ => false,
        }
    }
}

impl<'a> Feed<'a, '_> {
    /// Feeds a name in a declaration, or the `C::*` of a pointer to member. Gives the name if it was one.
    pub(super) fn push_name(&mut self) -> Parsed<Option<&'a Name<'a>>> {
        let path = self.adapter.path(self.text, self.at, NameContext::Declaration)?;
        if let (Some(class), None, end) = path
            && self.text.at(end) == sym::STAR
        {
            self.push(Token::MemberPointer(class), end + 1);
            return Ok(None);
        }
        let (name, end) = self.adapter.complete(self.text, path, NameContext::Declaration)?;
        self.push(Token::Name(name), end);
        Ok(Some(name))
    }
}
