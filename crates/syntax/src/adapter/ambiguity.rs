//! Type or expression, \[dcl.ambig.res\], and declaration or expression, \[stmt.ambig\].
//!
//! The tokens around a name are tried first, since a lookup may instantiate a class.

use usn_base::{Pos, Span, Symbol, sym};

use super::declarators::{Doubt, Place};
use super::expressions::Until;
use super::names::{Context, starts_name};
use super::{Reader, attempt};
use crate::ast::{Declaration, Id, TypeId};
use crate::skim::{Builtin, Text, is_class_key, is_closing_angle, is_cv, is_declaration_keyword, is_pointer_operator};
use crate::{NameKind, Parsed};

impl<'a> Reader<'a, '_> {
    pub fn block_declaration(&self, span: Span) -> Parsed<Option<&'a Declaration<'a>>> {
        let text = self.text(span);
        let start = text.skip_attributes(span.start);
        let declaration = || self.declaration_in(span, Place::Block);
        let is_type = || self.starts_type(text, start, Until::End, Doubt::Strict);
        let type_end = match text.at(start) {
            sym::CONSTEVAL if start + 1 == span.end => return Ok(None),
            sym::USING | sym::NAMESPACE | sym::STATIC_ASSERT | sym::ENUM | sym::AUTO => return declaration().map(Some),
            first if is_declaration_keyword(first) || is_cv(first) || is_class_key(first) => {
                return declaration().map(Some);
            }
            first if first.is_builtin_type() => Some(start + 1),
            sym::TYPEOF | sym::BIT_INT => Some(text.skip(start + 1)),
            _ if Builtin::at(text, start).is_some() => Some(text.skip(start + 1)),
            first if first == sym::TYPENAME || starts_name(first) => {
                text.name_shape(text.skip_if(start, sym::TYPENAME)).map(|name| name.end)
            }
            _ => None,
        };
        match type_end.map(|end| (end, text.at(end))) {
            Some((open, sym::L_PAREN)) if may_be_declarator(text, open) && is_type()? => attempt(declaration()),
            Some((end, next)) if (is_pointer_operator(next) || continues_type(text, end)) && is_type()? => {
                declaration().map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Whether a type specifier starts here, in a place where an expression could too.
    pub(super) fn starts_type(&self, text: Text<'a>, start: Pos, until: Until, doubt: Doubt) -> Parsed<bool> {
        let first = text.at(start);
        if let Some(builtin) = Builtin::at(text, start) {
            return Ok(builtin == Builtin::Transform);
        }
        if !starts_name(first) || text.is_plain_decltype(start) {
            return Ok(is_type_keyword(first) || text.attribute_end(start).is_some());
        }
        if first == sym::SCOPE && matches!(text.at(start + 1), sym::NEW | sym::DELETE) {
            return Ok(false);
        }
        let (name, end) = self.name(text, start, Context::Operand(until))?;
        let next = text.at(end);
        if !matches!(name.id, Id::Identifier(_)) {
            return Ok(false);
        }
        if continues_type(text, end) {
            return Ok(true);
        }
        if !may_follow_type(next) || is_pointer_operator(next) && text.at(end + 1).is_literal() {
            return Ok(false);
        }
        // `T::template apply` with no arguments names a template.
        if text.before(name.at) == sym::TEMPLATE && name.arguments.is_none() && next != sym::L_PAREN {
            return Ok(true);
        }
        Ok(match self.classify_name(name)? {
            NameKind::Dependent | NameKind::Undeclared => doubt == Doubt::Lenient && next != sym::L_PAREN,
            kind => kind.is_type(),
        })
    }

    /// The type that fills these parentheses, if one does.
    pub(super) fn type_in_parentheses(&self, text: Text<'a>, open: Pos) -> Parsed<Option<&'a TypeId<'a>>> {
        let inner = text.within(open);
        if !self.starts_type(inner, open + 1, Until::End, Doubt::Strict)? {
            return Ok(None);
        }
        let ty = attempt(self.type_at(inner, open + 1, Place::TypeId, Doubt::Strict))?;
        Ok(ty.filter(|ty| ty.span.end == inner.end()))
    }
}

fn is_type_keyword(symbol: Symbol) -> bool {
    symbol.is_builtin_type()
        || is_cv(symbol)
        || is_class_key(symbol)
        || matches!(
            symbol,
            sym::ENUM | sym::TYPENAME | sym::AUTO | sym::DECLTYPE | sym::TYPEOF | sym::BIT_INT | sym::REGISTER
        )
}

/// Whether the token after a name could follow no operand, and so shows the name to be a type.
fn continues_type(text: Text<'_>, at: Pos) -> bool {
    let next = text.at(at);
    next.is_identifier_or_keyword() || text.attribute_end(at).is_some()
}

fn may_follow_type(next: Symbol) -> bool {
    is_pointer_operator(next)
        || is_closing_angle(next)
        || matches!(
            next,
            sym::EOF | sym::COMMA | sym::ELLIPSIS | sym::L_PAREN | sym::L_BRACKET | sym::ASSIGN
        )
}

/// Whether `T(…)` at the start of a statement has the shape of a declaration.
fn may_be_declarator(text: Text<'_>, open: Pos) -> bool {
    let (inner, after) = (text.within(open), text.skip(open));
    let holds_declarator = text.opens_with_pointer(open)
        || inner.at(open + 1) == sym::L_PAREN
        || inner.at(open + 1).is_identifier() && matches!(inner.at(open + 2), sym::EOF | sym::L_PAREN | sym::L_BRACKET);
    // A condition that declares has an initializer.
    let is_condition = text.tokens.at(text.end()) == sym::R_PAREN;
    holds_declarator
        && match text.at(after) {
            sym::ASSIGN | sym::L_BRACE => true,
            sym::EOF | sym::COMMA | sym::L_PAREN | sym::L_BRACKET | sym::ATTRIBUTE => {
                !is_condition || text.find(after, sym::ASSIGN) < text.end()
            }
            _ => false,
        }
}
