//! Feeding specifiers, \[dcl.spec\]. The first name is the type unless it is a constructor's, so none is looked up.

use usn_base::{Pos, Symbol, sym};

use super::Feed;
use super::declarators::Place;
use super::expressions::Until;
use super::names::starts_name;
use crate::ast::{Id, Keywords, Name, QualifierKind, TagKey};
use crate::grammar::token::Token;
use crate::skim::{Builtin, is_class_key, is_cv, is_declaration_keyword};
use crate::{NameKind, Parsed};

/// What the declarators need to know of their specifiers.
#[derive(Clone, Copy, Default)]
pub(super) struct Specified {
    pub base: Base,
    pub is_typedef: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Base {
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
    pub(super) fn specifiers(&mut self, place: Place) -> Parsed<Specified> {
        let mut specified = Specified::default();
        while specified.base != Base::Special {
            let next = self.peek();
            if self.push_modifier(place) {
                specified.is_typedef |= next == sym::TYPEDEF;
                continue;
            }
            specified.base = match next {
                _ if next.is_builtin_type() => {
                    self.push_next(Token::Builtin(next));
                    if next == sym::VOID {
                        Base::Void
                    } else {
                        Base::Arithmetic
                    }
                }
                sym::BIT_INT => self.keyword_with_operand().map(|()| Base::Arithmetic)?,
                sym::AUTO | sym::DECLTYPE if self.push_placeholder() => Base::Auto,
                _ if specified.base != Base::Missing => break,
                _ if is_class_key(next) || next == sym::ENUM => self.tag(place).map(|()| Base::Other)?,
                _ if self.push_type_operator()? => Base::Other,
                sym::TYPENAME => {
                    self.push_plain();
                    self.push_name().map(|_| Base::Other)?
                }
                _ if starts_name(next) || next == sym::TILDE => {
                    self.first_name(place == Place::Declaration && !specified.is_typedef)?
                }
                _ => break,
            };
        }
        Ok(specified)
    }

    /// Feeds attributes, a cv-qualifier, or a keyword such as `static` where one is allowed.
    pub(super) fn push_modifier(&mut self, place: Place) -> bool {
        let next = self.peek();
        if is_cv(next) {
            self.push_next(Token::Cv(keyword(next)));
        } else if next == sym::EXPLICIT && self.peek_second() == sym::L_PAREN {
            self.push(
                Token::Explicit(self.text.inside(self.at + 1)),
                self.text.skip(self.at + 1),
            );
        } else if is_declaration_keyword(next) && !place.is_abstract() {
            self.push_next(Token::Specifier(keyword(next)));
        } else {
            return self.push_attributes();
        }
        true
    }

    fn push_placeholder(&mut self) -> bool {
        let spelling = [sym::DECLTYPE, sym::L_PAREN, sym::AUTO, sym::R_PAREN];
        let is_decltype_auto = (self.at..).zip(spelling).all(|(at, symbol)| self.text.at(at) == symbol);
        if is_decltype_auto {
            spelling.iter().for_each(|_| self.push_plain());
        }
        is_decltype_auto || self.push_if(sym::AUTO)
    }

    /// Feeds `decltype(…)`, `__typeof__(…)` or a builtin that yields a type, if one is next.
    pub(super) fn push_type_operator(&mut self) -> Parsed<bool> {
        let (next, open) = (self.peek(), self.at + 1);
        if self.peek_second() != sym::L_PAREN {
            return Ok(false);
        }
        if next == sym::TYPEOF
            && let Some(ty) = self.reader.type_in_parentheses(self.text, open)?
        {
            self.push_plain();
            self.push_next(Token::TypeInParentheses(ty));
        } else if next == sym::TYPEOF || self.text.is_plain_decltype(self.at) {
            self.keyword_with_operand()?;
        } else if Builtin::at(self.text, self.at) == Some(Builtin::Transform) {
            let (arguments, _) = self
                .reader
                .argument_list(self.text.within(open), open + 1, Until::Comma)?;
            self.push_next(Token::Transform(next));
            self.push_next(Token::BuiltinArguments(arguments));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn keyword_with_operand(&mut self) -> Parsed<()> {
        self.push_plain();
        if self.peek() == sym::L_PAREN {
            let operand = self.reader.operand(self.text.inside(self.at))?;
            self.push_next(Token::Operand(operand));
        }
        Ok(())
    }

    fn first_name(&mut self, may_be_special: bool) -> Parsed<Base> {
        let Some(name) = self.push_name()?.filter(|_| may_be_special) else {
            return Ok(Base::Other);
        };
        let name = match name.id {
            Id::Identifier(symbol) if self.is_constructor(name, symbol)? => self.reader.tree.alloc(Name {
                id: Id::Constructor(symbol),
                ..*name
            }),
            Id::Conversion(_) | Id::Destructor => name,
            _ => return Ok(Base::Other),
        };
        if let Some((_, token, _)) = self.lexemes.last_mut() {
            *token = Token::SpecialName(name);
        }
        Ok(Base::Special)
    }

    /// Whether the name just fed is that of a constructor or a deduction guide. Only `X (y);` needs a lookup.
    fn is_constructor(&self, name: &Name<'a>, symbol: Symbol) -> Parsed<bool> {
        let (text, open) = (self.text, self.text.skip_attributes(self.at));
        if text.at(open) != sym::L_PAREN || text.nests_declarator(open) {
            return Ok(false);
        }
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
        self.reader.classify(None, self.text.at(at), at).map(NameKind::is_type)
    }

    fn tag(&mut self, place: Place) -> Parsed<()> {
        let (key, length) = match self.peek() {
            sym::STRUCT => (TagKey::Struct, 1),
            sym::CLASS => (TagKey::Class, 1),
            sym::UNION => (TagKey::Union, 1),
            _ if is_class_key(self.peek_second()) => (TagKey::ScopedEnum, 2),
            _ => (TagKey::Enum, 1),
        };
        self.push(Token::TagKey(key), self.at + length);
        self.push_attributes();
        if starts_name(self.peek()) {
            self.push_name()?;
        }
        if matches!(place, Place::Declaration | Place::Block | Place::TypeId) {
            self.tag_definition(key)?;
        }
        Ok(())
    }

    fn tag_definition(&mut self, key: TagKey) -> Parsed<()> {
        if self.peek() == sym::FINAL && matches!(self.peek_second(), sym::COLON | sym::L_BRACE) {
            self.push_next(Token::TagFinal);
        }
        if self.peek() == sym::COLON {
            let is_enum = matches!(key, TagKey::Enum | TagKey::ScopedEnum);
            let end = if is_enum {
                Some(self.text.enum_base_end(self.at))
            } else {
                self.text.bases_end(self.at)
            };
            self.push_clause(Token::Bases, end)?;
        }
        if self.peek() == sym::L_BRACE {
            self.push_group(Token::Members);
            self.push_attributes_while(Token::TagAttributes, |first| first == sym::ATTRIBUTE);
        }
        Ok(())
    }
}

pub(super) fn keyword(symbol: Symbol) -> Keywords {
    match symbol {
        sym::CONST => Keywords::CONST,
        sym::VOLATILE => Keywords::VOLATILE,
        sym::RESTRICT => Keywords::RESTRICT,
        sym::TYPEDEF => Keywords::TYPEDEF,
        sym::STATIC => Keywords::STATIC,
        sym::EXTERN => Keywords::EXTERN,
        sym::THREAD_LOCAL => Keywords::THREAD_LOCAL,
        sym::MUTABLE => Keywords::MUTABLE,
        sym::INLINE => Keywords::INLINE,
        sym::VIRTUAL => Keywords::VIRTUAL,
        sym::EXPLICIT => Keywords::EXPLICIT,
        sym::FRIEND => Keywords::FRIEND,
        sym::CONSTEXPR => Keywords::CONSTEXPR,
        sym::CONSTEVAL => Keywords::CONSTEVAL,
        sym::CONSTINIT => Keywords::CONSTINIT,
        _ => Keywords::empty(),
    }
}
