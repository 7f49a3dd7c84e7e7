//! Type or expression, \[dcl.ambig.res\], and declaration or expression, \[stmt.ambig\].
//!
//! The tokens around a name are tried first, since a lookup may instantiate a class.
//!
//! ```cpp
//! T(x);     // declares `x` if `T` is a type
//! T(x) + 1; // an expression whatever `T` is
//! ```

use usn_base::{Pos, Span, Symbol, sym};

use super::declarators::{Context, Tentative};
use super::expressions::Until;
use super::names::{NameContext, starts_name};
use super::{Adapter, attempt};
use crate::ast::{Declaration, Id, TypeId};
use crate::skim::{Specifier, Text, is_closing_angle, is_pointer_operator};
use crate::{NameKind, Parsed};

impl<'a> Adapter<'a, '_> {
    pub fn block_declaration(&self, span: Span) -> Parsed<Option<&'a Declaration<'a>>> {
        let text = self.text(span);
        let start = text.skip_attributes(span.start);
        let declaration = || self.declaration_in(span, Context::Block);
        let is_type = || self.starts_type(text, start, Until::End, Tentative::Strict);
        let name_end = |start| text.name_shape(start).map(|name| name.end);
        let type_end = match text.specifier(start) {
            // The condition of `if consteval`.
            _ if text.at(start) == sym::CONSTEVAL && start + 1 == span.end => return Ok(None),
            Some((Specifier::BuiltinType | Specifier::BitInt | Specifier::TypeOperator, end)) => Some(end),
            Some((Specifier::Typename, end)) => name_end(end),
            None if text.declaration_kind(start).is_none() => {
                starts_name(text.at(start)).then(|| name_end(start)).flatten()
            }
            _ => return declaration().map(Some),
        };
        match type_end.map(|end| (end, text.at(end))) {
            Some((open, sym::L_PAREN)) if text.may_be_declarator(open) && is_type()? => attempt(declaration()),
            Some((end, next)) if (is_pointer_operator(next) || continues_type(text, end)) && is_type()? => {
                declaration().map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Whether a type specifier starts here, in a place where an expression could too.
    pub(super) fn starts_type(&self, text: Text<'a>, start: Pos, until: Until, tentative: Tentative) -> Parsed<bool> {
        let first = text.at(start);
        match text.specifier(start) {
            Some((Specifier::Keyword(_) | Specifier::ConditionalExplicit, _)) => return Ok(first == sym::REGISTER),
            Some(_) => return Ok(true),
            None if !starts_name(first) || !text.builtin(start).is_empty() => return Ok(false),
            None => {}
        }
        if first == sym::SCOPE && matches!(text.at(start + 1), sym::NEW | sym::DELETE) {
            return Ok(false);
        }
        let (name, end) = self.name(text, start, NameContext::Operand(until))?;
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
            NameKind::Dependent | NameKind::Undeclared => tentative == Tentative::Lenient && next != sym::L_PAREN,
            kind => kind.is_type(),
        })
    }

    /// The type that fills these parentheses, if one does.
    pub(super) fn type_in_parentheses(&self, text: Text<'a>, open: Pos) -> Parsed<Option<&'a TypeId<'a>>> {
        let inner = text.within(open);
        if !self.starts_type(inner, open + 1, Until::End, Tentative::Strict)? {
            return Ok(None);
        }
        let ty = attempt(self.type_at(inner, open + 1, Context::TypeId, Tentative::Strict))?;
        Ok(ty.filter(|ty| ty.span.end == inner.end()))
    }
}

/// Whether the token after a name could follow no operand, and so shows the name to be a type.
fn continues_type(text: Text<'_>, at: Pos) -> bool {
    let next = text.at(at);
    next.is_identifier_or_keyword() || text.attribute_end(at).is_some()
}

fn may_follow_type(next: Symbol) -> bool {
    let ends_or_derives = matches!(
        next,
        sym::EOF | sym::COMMA | sym::ELLIPSIS | sym::L_PAREN | sym::L_BRACKET
    );
    ends_or_derives || next == sym::ASSIGN || is_pointer_operator(next) || is_closing_angle(next)
}
