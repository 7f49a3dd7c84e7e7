//! Feeding the operands that hold types or bind names: casts, `new`, builtins, lambdas and requires-expressions.

use usn_base::{BuiltinFlags, Pos, Span, sym};

use super::declarators::{Context, Tentative};
use super::expressions::Until;
use super::names::{NameContext, starts_name};
use super::{Adapter, Feed, unexpected};
use crate::ast::{
    Association, Auto, CastKind, Expr, ExprKind, ExprRequirement, Generic, Requirement, Requires, TypeSpecifier,
};
use crate::grammar::token::Token;
use crate::skim::{Specifier, Text, is_closing_angle};
use crate::{NameKind, Parsed};

impl<'a> Feed<'a, '_> {
    fn push_primary(&mut self, kind: ExprKind<'a>, end: Pos) {
        self.push(Token::Primary(self.adapter.tree.alloc(kind)), end);
    }

    fn push_simple_type(&mut self, ty: TypeSpecifier<'a>, end: Pos) {
        let ty = self.adapter.tree.simple_type(ty, Span::new(self.at, end));
        self.push(Token::Type(ty), end);
    }

    /// Feeds a name, the type of a functional cast or the use of a builtin, if one is next.
    pub(super) fn push_named_operand(&mut self, until: Until) -> Parsed<bool> {
        let (adapter, text, at, next) = (self.adapter, self.text, self.at, self.peek());
        match text.specifier(at) {
            Some((Specifier::BuiltinType, end)) => {
                self.push_simple_type(TypeSpecifier::Builtin(adapter.tree.slice(&[next])), end)
            }
            Some((Specifier::Placeholder, end))
                if next == sym::AUTO && matches!(text.at(end), sym::L_PAREN | sym::L_BRACE) =>
            {
                let auto = TypeSpecifier::Auto(Auto {
                    is_decltype: false,
                    constraint: None,
                    at,
                });
                self.push_simple_type(auto, end);
            }
            Some((Specifier::Typename, start)) => {
                let (name, end) = adapter.name(text, start, NameContext::Declaration)?;
                self.push_simple_type(TypeSpecifier::Named(name), end);
            }
            Some((Specifier::TypeOperator, end)) => self.push(Token::Type(adapter.type_id(Span::new(at, end))?), end),
            None if !text.builtin(at).is_empty() => {
                let kind = adapter.nested(at, || adapter.builtin(text.within(at + 1), at))?;
                self.push_primary(kind, text.skip(at + 1));
            }
            None if starts_name(next) => {
                let (name, end) = adapter.name(text, at, NameContext::Operand(until))?;
                if text.at(end) == sym::L_BRACE
                    || text.at(end) == sym::L_PAREN && adapter.classify_name(name)?.is_type()
                {
                    self.push_simple_type(TypeSpecifier::Named(name), end);
                } else {
                    self.push(Token::Name(name), end);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn named_cast(&mut self, kind: CastKind) -> Parsed<()> {
        self.push_next(Token::Cast(kind));
        if self.peek() != sym::LT {
            return unexpected(self.at, "a cast");
        }
        let ty = self
            .adapter
            .type_at(self.text, self.at + 1, Context::TypeId, Tentative::No)?;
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
            && let Some(ty) = self.adapter.type_in_parentheses(self.text, self.at)?
        {
            self.push_next(Token::TypeInParentheses(ty));
        }
        Ok(false)
    }

    /// Feeds a new-expression up to its initializer, \[expr.new\].
    pub(super) fn new_type(&mut self) -> Parsed<()> {
        let (adapter, text) = (self.adapter, self.text);
        self.push_plain();
        if self.peek() == sym::L_PAREN && self.is_placement()? {
            let arguments = adapter.nested(self.at, || adapter.arguments(text.inside(self.at)))?;
            self.push_next(Token::Placement(arguments));
        }
        if self.peek() == sym::L_PAREN {
            self.push_next(Token::Type(adapter.type_id(text.inside(self.at))?));
        } else {
            let ty = adapter.type_at(text, self.at, Context::New, Tentative::No)?;
            self.push(Token::Type(ty), ty.span.end);
        }
        Ok(())
    }

    fn is_placement(&self) -> Parsed<bool> {
        Ok(match self.text.at(self.text.skip(self.at)) {
            sym::L_PAREN => self.adapter.type_in_parentheses(self.text, self.at)?.is_none(),
            next => starts_name(next) || next.is_keyword(),
        })
    }

    pub(super) fn lambda(&mut self) -> Parsed<()> {
        let adapter = self.adapter;
        let mut inner = adapter.feed(self.text, self.at);
        adapter.nested(self.at, || adapter.scoped(|| inner.lambda_parts()))?;
        self.push_primary(ExprKind::Lambda(inner.parse()?), inner.at);
        Ok(())
    }

    fn lambda_parts(&mut self) -> Parsed<()> {
        self.bracketed_names()?;
        for pair in self.terminals.windows(2) {
            let is_initializer = matches!(pair[1].1, Token::Equals(_) | Token::Parentheses(_) | Token::Braces(_));
            if is_initializer && let (at, Token::Name(_), _) = pair[0] {
                self.adapter.bind(self.text.at(at), NameKind::Value);
            }
        }
        let first_specifier = self.terminals.len();
        while self.push_modifier(Context::Block) {}
        if self.peek() == sym::LT {
            // nvcc takes attributes before the template head too. The grammar has them only after it.
            let early = self.terminals.len() - first_specifier;
            self.template_head()?;
            self.terminals[first_specifier..].rotate_left(early);
            while self.push_modifier(Context::Block) {}
        }
        if self.peek() == sym::L_PAREN {
            let parameters = self.adapter.parameters(self.text, self.at, Tentative::No)?;
            self.push_next(Token::Parameters(parameters));
        }
        while self.push_modifier(Context::Block) || self.push_noexcept() {}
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
        let (adapter, text, keyword) = (self.adapter, self.text, self.at);
        let open = text.skip_if(keyword + 1, sym::L_PAREN);
        if text.at(open) != sym::L_BRACE {
            return unexpected(open, "a requires-expression");
        }
        let read = || {
            let has_parameters = open > keyword + 1;
            let parameters = if has_parameters {
                adapter.parameters(text, keyword + 1, Tentative::No)?.parameters
            } else {
                &[]
            };
            let requirements = adapter.requirements(text.within(open), open + 1)?;
            Ok(ExprKind::Requires(adapter.tree.alloc(Requires {
                parameters,
                requirements,
            })))
        };
        self.push_primary(adapter.nested(keyword, || adapter.scoped(read))?, text.skip(open));
        Ok(())
    }
}

impl<'a> Adapter<'a, '_> {
    /// `text` ends with the builtin's arguments.
    fn builtin(&self, text: Text<'a>, at: Pos) -> Parsed<ExprKind<'a>> {
        let (name, syntax) = (text.at(at), text.builtin(at));
        if syntax == BuiltinFlags::GENERIC_SELECTION {
            return self.generic_selection(text, at + 2);
        }
        if syntax == BuiltinFlags::TRAIT {
            let (arguments, _) = self.argument_list(text, at + 2, Until::Comma)?;
            return Ok(ExprKind::Builtin { name, arguments });
        }
        let ty = self.type_at(text, at + 2, Context::TypeId, Tentative::No)?;
        if text.at(ty.span.end) != sym::COMMA {
            return unexpected(ty.span.end, "the operands of `offsetof`");
        }
        let member = self.expression(Span::new(ty.span.end + 1, text.end()))?;
        Ok(ExprKind::Offsetof { ty, member })
    }

    fn generic_selection(&self, text: Text<'a>, start: Pos) -> Parsed<ExprKind<'a>> {
        let controlling: &Expr = self.expression_until(text, start, Until::Comma)?;
        let (mut associations, mut at) = (Vec::new(), controlling.span.end);
        while text.at(at) == sym::COMMA {
            let Some(colon) = text.free_colon(at) else {
                return unexpected(at + 1, "an association");
            };
            let written = (text.at(at + 1) != sym::DEFAULT).then_some(Span::new(at + 1, colon));
            let ty = written.map(|span| self.type_id(span)).transpose()?;
            let value: &Expr = self.expression_until(text, colon + 1, Until::Comma)?;
            associations.push(Association { ty, value });
            at = value.span.end;
        }
        Ok(ExprKind::Generic(self.tree.alloc(Generic {
            controlling,
            associations: self.tree.slice(&associations),
        })))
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
            _ => Ok(Requirement::Expression(ExprRequirement {
                expression: self.expression(span)?,
                is_noexcept: false,
                constraint: None,
            })),
        }
    }
}
