//! Feeding whole declarations, \[dcl.pre\], and the lists that belong to classes and enums.

use usn_base::{Span, sym};

use super::declarators::{Context, Tentative};
use super::names::starts_name;
use super::specifiers::BaseType;
use super::{Adapter, Feed, unexpected};
use crate::ast::{BaseSpecifier, Declaration, Enumerator, Id, MemberInitializer};
use crate::grammar::token::{Token, Wanted};
use crate::skim::{EntryKind, List, Specifier};
use crate::{NameKind, Parsed};

impl<'a> Adapter<'a, '_> {
    pub fn declaration(&self, span: Span) -> Parsed<&'a Declaration<'a>> {
        let is_handler = self.tree.tokens.before(span.start.wrapping_sub(1)) == sym::CATCH;
        let context = if is_handler {
            Context::Parameter
        } else {
            Context::Declaration
        };
        self.declaration_in(span, context)
    }

    pub fn bases(&self, span: Span) -> Parsed<&'a [BaseSpecifier<'a>]> {
        self.list(span)
    }

    pub fn enumerators(&self, span: Span) -> Parsed<&'a [Enumerator]> {
        self.list(span)
    }

    pub fn member_initializers(&self, span: Span) -> Parsed<&'a [MemberInitializer<'a>]> {
        self.list(span)
    }

    fn list<T: Wanted<'a>>(&self, span: Span) -> Parsed<T> {
        let mut feed = self.feed(self.text(span), span.start);
        feed.names_and_groups()?;
        feed.parse()
    }

    pub(super) fn declaration_in(&self, span: Span, context: Context) -> Parsed<&'a Declaration<'a>> {
        let text = self.text(span);
        let keyword = text.skip_attributes(span.start);
        let kind = text.declaration_kind(keyword);
        let mut feed = self.feed(text, if kind.is_some() { keyword } else { span.start });
        match kind {
            Some(EntryKind::Alias | EntryKind::NamespaceAlias) => feed.alias()?,
            Some(_) => feed.names_and_groups()?,
            None => self.scoped(|| feed.simple_declaration(context))?,
        }
        feed.parse_all()
    }
}

impl<'a> Feed<'a, '_> {
    /// Feeds the rest of a text that has no declarator and no expression outside its groups and initializers.
    pub(super) fn names_and_groups(&mut self) -> Parsed<()> {
        while self.at < self.text.end() {
            match self.peek() {
                _ if self.push_attributes() => {}
                _ if let Some((Specifier::TypeOperator, _)) = self.text.specifier(self.at) => self.type_operator()?,
                sym::ASSIGN if matches!(self.peek_second(), sym::COMMA | sym::EOF) => self.push_plain(),
                _ if self.push_initializer()? => {}
                next if starts_name(next) => self.push_name().map(|_| ())?,
                _ => self.push_plain(),
            }
        }
        Ok(())
    }

    fn alias(&mut self) -> Parsed<()> {
        self.push_plain();
        let is_namespace = self.text.before(self.at) == sym::NAMESPACE;
        self.push_name()?;
        self.push_attributes();
        self.push_plain();
        if is_namespace {
            self.names_and_groups()
        } else {
            self.type_id(Context::TypeId, Tentative::No)
        }
    }

    fn simple_declaration(&mut self, context: Context) -> Parsed<()> {
        let specified = self.specifiers(context)?;
        while self.at < self.text.end() {
            let fed = self.declarator(context, specified.base, Tentative::No)?;
            match self.peek() {
                _ if fed.name.is_some() || specified.base == BaseType::Special => self.trailers()?,
                sym::L_BRACKET => self.bracketed_names()?,
                sym::COLON => {}
                _ if context == Context::Parameter => {}
                _ => return unexpected(self.at, "a declarator"),
            }
            if fed.has_parameters {
                self.function_body()?;
            } else if self.peek() == sym::COLON {
                self.push_clause(Token::Width, Some(self.text.width_end(self.at + 1)))?;
                self.push_attributes();
            }
            self.push_initializer()?;
            if !self.push_if(sym::COMMA) {
                break;
            }
            if let Some(Id::Identifier(name)) = fed.name.map(|name| name.id) {
                let kind = if specified.is_typedef {
                    NameKind::Type
                } else {
                    NameKind::Value
                };
                self.adapter.bind(name, kind);
            }
        }
        Ok(())
    }

    /// Feeds the brackets of structured bindings or of a lambda's captures.
    pub(super) fn bracketed_names(&mut self) -> Parsed<()> {
        let outer = self.text;
        self.text = outer.within(self.at);
        self.push_plain();
        self.names_and_groups()?;
        self.text = outer;
        self.push_plain();
        Ok(())
    }

    /// Feeds what may stand between a declarator and its initializer or body.
    fn trailers(&mut self) -> Parsed<()> {
        loop {
            match self.peek() {
                sym::OVERRIDE | sym::FINAL => self.push_plain(),
                sym::ASM => self.push(Token::Asm, self.text.skip_if(self.at + 1, sym::L_PAREN)),
                _ => return self.push_requires_clause(),
            }
            self.push_attributes();
        }
    }

    /// Feeds the parts of a body that no initializer has.
    fn function_body(&mut self) -> Parsed<()> {
        if self.peek() == sym::ASSIGN && matches!(self.peek_second(), sym::DEFAULT | sym::DELETE) {
            self.push_plain();
            self.push_plain();
            return Ok(());
        }
        let is_try_block = self.push_if(sym::TRY);
        if self.peek() == sym::COLON {
            self.push_clause(Token::MemberInitializers, self.text.member_initializers_end(self.at))?;
        }
        if is_try_block { self.names_and_groups() } else { Ok(()) }
    }

    /// Feeds `= …` unparsed, if that is next.
    pub(super) fn push_equals(&mut self, list: List) -> Parsed<()> {
        if self.peek() == sym::ASSIGN {
            self.push_clause(Token::Equals, Some(self.text.initializer_end(self.at, list)))?;
        }
        Ok(())
    }

    fn push_initializer(&mut self) -> Parsed<bool> {
        match self.peek() {
            sym::ASSIGN => self.push_equals(List::Declarators)?,
            sym::L_PAREN => self.push_group(Token::Parentheses),
            sym::L_BRACE => self.push_group(Token::Braces),
            _ => return Ok(false),
        }
        Ok(true)
    }
}
