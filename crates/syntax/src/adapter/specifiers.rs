//! Feeding specifiers, \[dcl.spec\]. The first name is the type unless it is a constructor's, so none is looked up.

use usn_base::{Pos, Span, Symbol, sym};

use super::Feed;
use super::declarators::Context;
use super::expressions::Until;
use super::names::starts_name;
use crate::ast::{Id, Name, QualifierKind, TagKey};
use crate::grammar::token::Token;
use crate::skim::Specifier;
use crate::{NameKind, Parsed};

/// What the declarators need to know of their specifiers.
#[derive(Clone, Copy, Default)]
pub(super) struct FedSpecifiers {
    pub base: BaseType,
    pub is_typedef: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum BaseType {
    #[default]
    Missing,
    /// There is no type, and the name of the function has been fed.
    Special,
    Void,
    Arithmetic,
    Auto,
    Other,
}

impl<'a> Feed<'a, '_> {
    pub(super) fn specifiers(&mut self, context: Context) -> Parsed<FedSpecifiers> {
        let mut specified = FedSpecifiers::default();
        while specified.base != BaseType::Special {
            let (next, specifier) = (self.peek(), self.text.specifier(self.at));
            if specifier.is_some_and(|(specifier, end)| self.push_as_modifier(specifier, end, context)) {
                specified.is_typedef |= next == sym::TYPEDEF;
                continue;
            }
            specified.base = match specifier {
                Some((Specifier::BuiltinType, _)) => {
                    self.push_next(Token::Builtin(next));
                    if next == sym::VOID {
                        BaseType::Void
                    } else {
                        BaseType::Arithmetic
                    }
                }
                Some((Specifier::BitInt, _)) => self.keyword_with_operand().map(|()| BaseType::Arithmetic)?,
                Some((Specifier::Placeholder, end)) => {
                    (self.at..end).for_each(|_| self.push_plain());
                    BaseType::Auto
                }
                _ if specified.base != BaseType::Missing => break,
                Some((Specifier::Tag(key), end)) => self.tag(key, end, context).map(|()| BaseType::Other)?,
                Some((Specifier::TypeOperator, _)) => self.type_operator().map(|()| BaseType::Other)?,
                Some((Specifier::Typename, _)) => {
                    self.push_plain();
                    self.push_name().map(|_| BaseType::Other)?
                }
                None if self.is_indexed_pack() => self.indexed_pack().map(|()| BaseType::Other)?,
                None if starts_name(next) || next == sym::TILDE => {
                    self.first_name(context == Context::Declaration && !specified.is_typedef)?
                }
                _ => break,
            };
        }
        Ok(specified)
    }

    /// Feeds attributes, a cv-qualifier, or a keyword such as `static` where one is allowed.
    pub(super) fn push_modifier(&mut self, context: Context) -> bool {
        let specifier = self.text.specifier(self.at);
        specifier.is_some_and(|(specifier, end)| self.push_as_modifier(specifier, end, context))
    }

    fn push_as_modifier(&mut self, specifier: Specifier, end: Pos, context: Context) -> bool {
        match specifier {
            Specifier::Attribute => return self.push_attributes(),
            Specifier::Cv(qualifier) => self.push(Token::Cv(qualifier), end),
            Specifier::ConditionalExplicit => self.push(Token::Explicit(self.text.inside(self.at + 1)), end),
            Specifier::Keyword(keyword) if !context.is_abstract() => self.push(Token::Specifier(keyword), end),
            _ => return false,
        }
        true
    }

    /// Feeds `decltype(…)`, `__typeof__(…)` or a builtin that yields a type.
    pub(super) fn type_operator(&mut self) -> Parsed<()> {
        let (next, open) = (self.peek(), self.at + 1);
        match next {
            sym::TYPEOF
                if self.peek_second() == sym::L_PAREN
                    && let Some(ty) = self.adapter.type_in_parentheses(self.text, open)? =>
            {
                self.push_plain();
                self.push_next(Token::TypeInParentheses(ty));
            }
            sym::TYPEOF | sym::DECLTYPE => self.keyword_with_operand()?,
            _ => {
                let inside = self.text.within(open);
                let (arguments, _) = self.adapter.argument_list(inside, open + 1, Until::Comma)?;
                self.push_next(Token::Transform(next));
                self.push_next(Token::BuiltinArguments(arguments));
            }
        }
        Ok(())
    }

    fn is_indexed_pack(&self) -> bool {
        let follows = |offset: Pos| self.text.at(self.at + offset);
        self.peek().is_identifier()
            && follows(1) == sym::ELLIPSIS
            && follows(2) == sym::L_BRACKET
            && !matches!(follows(3), sym::R_BRACKET | sym::L_BRACKET)
    }

    /// Feeds `T...[index]`, \[dcl.type.pack.index\], as a builtin that is named `...` and takes `index, T...`.
    fn indexed_pack(&mut self) -> Parsed<()> {
        let (adapter, open) = (self.adapter, self.at + 2);
        let (pack, _) = adapter.argument_list(adapter.text(Span::new(self.at, open)), self.at, Until::Comma)?;
        let (index, _) = adapter.argument_list(self.text.within(open), open + 1, Until::Comma)?;
        self.push(Token::Transform(sym::ELLIPSIS), open);
        self.push_next(Token::BuiltinArguments(adapter.tree.slice(&[index, pack].concat())));
        Ok(())
    }

    fn keyword_with_operand(&mut self) -> Parsed<()> {
        self.push_plain();
        if self.peek() == sym::L_PAREN {
            let operand = self.adapter.operand(self.text.inside(self.at))?;
            self.push_next(Token::Operand(operand));
        }
        Ok(())
    }

    fn first_name(&mut self, may_be_special: bool) -> Parsed<BaseType> {
        let Some(name) = self.push_name()?.filter(|_| may_be_special) else {
            return Ok(BaseType::Other);
        };
        let name = match name.id {
            Id::Identifier(symbol) if self.is_constructor(name, symbol)? => self.adapter.tree.alloc(Name {
                id: Id::Constructor(symbol),
                ..*name
            }),
            Id::Conversion(_) | Id::Destructor => name,
            _ => return Ok(BaseType::Other),
        };
        if let Some((_, token, _)) = self.terminals.last_mut() {
            *token = Token::SpecialName(name);
        }
        Ok(BaseType::Special)
    }

    /// Whether the name just fed is that of a constructor or a deduction guide. Only `X (y);` needs a lookup.
    fn is_constructor(&self, name: &Name<'a>, symbol: Symbol) -> Parsed<bool> {
        let text = self.text;
        let Some(open) = text.constructor_parameters(self.at) else {
            return Ok(false);
        };
        if let Some(qualifier) = name.qualifier {
            return Ok(matches!(qualifier.kind, QualifierKind::Named { name, .. } if name == symbol));
        }
        let may_be_variable = text.at(open + 1).is_identifier()
            && text.at(open + 2) == sym::R_PAREN
            && match text.at(open + 3) {
                sym::ASSIGN => !matches!(text.at(open + 4), sym::DEFAULT | sym::DELETE),
                after => matches!(after, sym::EOF | sym::COMMA),
            };
        Ok(!may_be_variable || self.names_type(open + 1)?)
    }

    pub(super) fn names_type(&self, at: Pos) -> Parsed<bool> {
        self.adapter.classify(None, self.text.at(at), at).map(NameKind::is_type)
    }

    fn tag(&mut self, key: TagKey, key_end: Pos, context: Context) -> Parsed<()> {
        self.push(Token::TagKey(key), key_end);
        self.push_attributes();
        if starts_name(self.peek()) {
            self.push_name()?;
        }
        if matches!(context, Context::Declaration | Context::Block | Context::TypeId) {
            self.tag_definition(key)?;
        }
        Ok(())
    }

    fn tag_definition(&mut self, key: TagKey) -> Parsed<()> {
        if self.peek() == sym::FINAL && matches!(self.peek_second(), sym::COLON | sym::L_BRACE) {
            self.push_next(Token::TagFinal);
        }
        if self.peek() == sym::COLON {
            self.push_clause(Token::Bases, self.text.bases_end(key, self.at))?;
        }
        if self.peek() == sym::L_BRACE {
            self.push_group(Token::Members);
            self.push_attributes_while(Token::TagAttributes, |first| first == sym::ATTRIBUTE);
        }
        Ok(())
    }
}
