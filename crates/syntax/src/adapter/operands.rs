//! Feeding the operands that hold types or bind names: casts, `new`, builtins, lambdas and requires-expressions.

use usn_base::{Pos, Span, sym};

use super::declarators::{Doubt, Place};
use super::expressions::Until;
use super::names::{Context, starts_name};
use super::{Feed, Reader, unexpected};
use crate::ast::*;
use crate::grammar::token::Token;
use crate::skim::{Builtin, Text, is_closing_angle};
use crate::{NameKind, Parsed};

impl<'a> Feed<'a, '_> {
    fn push_primary(&mut self, kind: ExprKind<'a>, end: Pos) {
        self.push(Token::Primary(self.reader.tree.alloc(kind)), end);
    }

    fn push_simple_type(&mut self, ty: TypeSpecifier<'a>, end: Pos) {
        self.push(
            Token::Type(self.reader.tree.simple_type(ty, Span::new(self.at, end))),
            end,
        );
    }

    /// Feeds a name, the type of a functional cast or the use of a builtin, if one is next.
    pub(super) fn push_named_operand(&mut self, until: Until) -> Parsed<bool> {
        let (reader, text, at, next) = (self.reader, self.text, self.at, self.peek());
        let builtin = Builtin::at(text, at);
        if next.is_builtin_type() {
            self.push_simple_type(TypeSpecifier::Builtin(reader.tree.slice(&[next])), at + 1);
        } else if next == sym::AUTO && matches!(text.at(at + 1), sym::L_PAREN | sym::L_BRACE) {
            self.push_simple_type(
                TypeSpecifier::Auto {
                    is_decltype: false,
                    constraint: None,
                    at,
                },
                at + 1,
            );
        } else if next == sym::TYPENAME {
            let (name, end) = reader.name(text, at + 1, Context::Declaration)?;
            self.push_simple_type(TypeSpecifier::Named(name), end);
        } else if builtin == Some(Builtin::Transform) || next == sym::TYPEOF || text.is_plain_decltype(at) {
            let ty = reader.type_id(Span::new(at, text.skip_if(at + 1, sym::L_PAREN)))?;
            self.push(Token::Type(ty), ty.span.end);
        } else if let Some(builtin) = builtin {
            let kind = reader.nested(at, || reader.builtin(builtin, text.within(at + 1), at))?;
            self.push_primary(kind, text.skip(at + 1));
        } else if starts_name(next) {
            let (name, end) = reader.name(text, at, Context::Operand(until))?;
            if text.at(end) == sym::L_BRACE || text.at(end) == sym::L_PAREN && reader.classify_name(name)?.is_type() {
                self.push_simple_type(TypeSpecifier::Named(name), end);
            } else {
                self.push(Token::Name(name), end);
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn named_cast(&mut self, kind: CastKind) -> Parsed<()> {
        self.push_next(Token::Cast(kind));
        if self.peek() != sym::LT {
            return unexpected(self.at, "a cast");
        }
        let ty = self
            .reader
            .type_at(self.text, self.at + 1, Place::TypeId, Doubt::None)?;
        if !is_closing_angle(self.text.at(ty.span.end)) {
            return unexpected(ty.span.end, "a cast");
        }
        self.push(Token::Type(ty), ty.span.end + 1);
        Ok(())
    }

    /// Feeds `sizeof`, `alignof` or `typeid`, and its operand if that is a type. Gives whether an operand without
    /// parentheses is to come.
    pub(super) fn type_query(&mut self) -> Parsed<bool> {
        self.push_plain();
        self.push_if(sym::ELLIPSIS);
        if self.peek() != sym::L_PAREN {
            return Ok(true);
        }
        if self.text.before(self.at) != sym::ELLIPSIS
            && let Some(ty) = self.reader.type_in_parentheses(self.text, self.at)?
        {
            self.push_next(Token::TypeInParentheses(ty));
        }
        Ok(false)
    }

    /// Feeds a new-expression up to its initializer, \[expr.new\].
    pub(super) fn new_type(&mut self) -> Parsed<()> {
        let (reader, text) = (self.reader, self.text);
        self.push_plain();
        if self.peek() == sym::L_PAREN && self.is_placement()? {
            let arguments = reader.nested(self.at, || reader.arguments(text.inside(self.at)))?;
            self.push_next(Token::Placement(arguments));
        }
        if self.peek() == sym::L_PAREN {
            self.push_next(Token::Type(reader.type_id(text.inside(self.at))?));
        } else {
            let ty = reader.type_at(text, self.at, Place::New, Doubt::None)?;
            self.push(Token::Type(ty), ty.span.end);
        }
        Ok(())
    }

    fn is_placement(&self) -> Parsed<bool> {
        Ok(match self.text.at(self.text.skip(self.at)) {
            sym::L_PAREN => self.reader.type_in_parentheses(self.text, self.at)?.is_none(),
            next => starts_name(next) || next.is_keyword(),
        })
    }

    pub(super) fn lambda(&mut self) -> Parsed<()> {
        let reader = self.reader;
        let mut inner = reader.feed(self.text, self.at);
        reader.nested(self.at, || reader.scoped(|| inner.lambda_parts()))?;
        self.push_primary(ExprKind::Lambda(inner.parse()?), inner.at);
        Ok(())
    }

    fn lambda_parts(&mut self) -> Parsed<()> {
        self.bracketed_names()?;
        for pair in self.lexemes.windows(2) {
            if let [
                (at, Token::Name(_), _),
                (_, Token::Equals(_) | Token::Parentheses(_) | Token::Braces(_), _),
            ] = *pair
            {
                self.reader.bind(self.text.at(at), NameKind::Value);
            }
        }
        if self.peek() == sym::LT {
            self.template_head()?;
        }
        while self.push_modifier(Place::Block) {}
        if self.peek() == sym::L_PAREN {
            self.push_next(Token::Parameters(self.reader.parameters(
                self.text,
                self.at,
                Doubt::None,
            )?));
        }
        while self.push_modifier(Place::Block) || self.push_noexcept() {}
        if self.peek() == sym::ARROW {
            self.trailing_return()?;
        }
        self.push_requires_clause()?;
        if self.peek() != sym::L_BRACE {
            return unexpected(self.at, "a lambda");
        }
        self.push_group(Token::Braces);
        Ok(())
    }

    pub(super) fn requires_expression(&mut self) -> Parsed<()> {
        let (reader, text, keyword) = (self.reader, self.text, self.at);
        let open = text.skip_if(keyword + 1, sym::L_PAREN);
        if text.at(open) != sym::L_BRACE {
            return unexpected(open, "a requires-expression");
        }
        let read = || {
            let has_parameters = open > keyword + 1;
            let parameters = if has_parameters {
                reader.parameters(text, keyword + 1, Doubt::None)?.parameters
            } else {
                &[]
            };
            Ok(ExprKind::Requires {
                parameters,
                requirements: reader.requirements(text.within(open), open + 1)?,
            })
        };
        self.push_primary(reader.nested(keyword, || reader.scoped(read))?, text.skip(open));
        Ok(())
    }
}

impl<'a> Reader<'a, '_> {
    /// `text` ends with the builtin's arguments.
    fn builtin(&self, builtin: Builtin, text: Text<'a>, at: Pos) -> Parsed<ExprKind<'a>> {
        if builtin == Builtin::Generic {
            return self.generic_selection(text, at + 2);
        }
        if builtin != Builtin::Offsetof {
            return Ok(ExprKind::Builtin {
                name: text.at(at),
                arguments: self.argument_list(text, at + 2, Until::Comma)?.0,
            });
        }
        let ty = self.type_at(text, at + 2, Place::TypeId, Doubt::None)?;
        if text.at(ty.span.end) != sym::COMMA {
            return unexpected(ty.span.end, "the operands of `offsetof`");
        }
        Ok(ExprKind::Offsetof {
            ty,
            member: self.expression(Span::new(ty.span.end + 1, text.end()))?,
        })
    }

    fn generic_selection(&self, text: Text<'a>, start: Pos) -> Parsed<ExprKind<'a>> {
        let controlling: &Expr = self.expression_until(text, start, Until::Comma)?;
        let (mut associations, mut at) = (Vec::new(), controlling.span.end);
        while text.at(at) == sym::COMMA {
            let Some(colon) = text.free_colon(at) else {
                return unexpected(at + 1, "an association");
            };
            let ty = if text.at(at + 1) == sym::DEFAULT {
                None
            } else {
                Some(self.type_id(Span::new(at + 1, colon))?)
            };
            let value: &Expr = self.expression_until(text, colon + 1, Until::Comma)?;
            associations.push(crate::ast::Association { ty, value });
            at = value.span.end;
        }
        Ok(ExprKind::Generic {
            controlling,
            associations: self.tree.slice(&associations),
        })
    }

    fn requirements(&self, text: Text<'a>, mut at: Pos) -> Parsed<&'a [Requirement<'a>]> {
        let mut requirements = Vec::new();
        while at < text.end() {
            let end = text.find(at, sym::SEMI);
            requirements.push(self.requirement(Span::new(at, end))?);
            at = end + 1;
        }
        Ok(self.tree.slice(&requirements))
    }

    fn requirement(&self, span: Span) -> Parsed<Requirement<'a>> {
        let text = self.text(span);
        match text.at(span.start) {
            sym::REQUIRES => self
                .expression(Span::new(span.start + 1, span.end))
                .map(Requirement::Nested),
            sym::L_BRACE => {
                let mut feed = self.feed(text, span.start);
                feed.push_next(Token::Required(self.expression(text.inside(span.start))?));
                feed.names_and_groups()?;
                feed.parse()
            }
            sym::TYPENAME if text.name_shape(span.start + 1).is_some_and(|name| name.end == span.end) => {
                self.type_id(span).map(Requirement::Type)
            }
            _ => Ok(Requirement::Expression {
                expression: self.expression(span)?,
                is_noexcept: false,
                constraint: None,
            }),
        }
    }
}
