//! What a span may declare in passing: classes, by `class K`, and closure types.

use usn_base::{Pos, Span, Symbol, Tokens, sym};

use crate::skim::{Text, is_class_key};

/// Each `class K` that may be the first declaration of `K`, with the position of the name, \[basic.scope.pdecl\].
/// The bodies of classes and lambdas are scopes of their own, and are left out.
pub fn class_mentions(tokens: &Tokens, span: Span) -> impl Iterator<Item = (Symbol, Pos)> {
    let (text, mut next) = (Text::new(tokens, span.end), span.start);
    std::iter::from_fn(move || {
        while next < text.end() {
            let at = next;
            next += 1;
            match text.at(at) {
                sym::L_BRACE if is_body(text, at) => next = text.skip(at),
                sym::R_BRACKET if text.at(next) == sym::LT && is_introducer(tokens, tokens.partner(at)) => {
                    next = text.skip_angles(next).unwrap_or(next);
                }
                key if is_class_key(key) && text.before(at) != sym::ENUM => {
                    let at = text.skip_attributes(next);
                    let declares =
                        !matches!(text.at(at + 1), sym::SCOPE | sym::LT | sym::L_BRACE | sym::COLON | sym::FINAL);
                    if text.at(at).is_identifier() && declares {
                        return Some((text.at(at), at));
                    }
                }
                _ => {}
            }
        }
        None
    })
}

/// Whether braces hold statements or members, and not an initializer list.
fn is_body(text: Text<'_>, open: Pos) -> bool {
    let starts_statement = |at: Pos| match text.at(at) {
        sym::SEMI | sym::IF | sym::FOR | sym::WHILE | sym::SWITCH | sym::PUBLIC => true,
        symbol => symbol == sym::TEMPLATE && text.at(at + 1) == sym::LT,
    };
    text.before(open) == sym::R_PAREN || text.within(open).level(open + 1).any(starts_statement)
}

/// The positions of each `[` that may start a lambda, at any depth. Every one that does is among them.
pub fn lambda_introducers(tokens: &Tokens, span: Span) -> impl Iterator<Item = Pos> {
    span.positions().filter(|&at| tokens.at(at) == sym::L_BRACKET && is_introducer(tokens, at))
}

fn is_introducer(tokens: &Tokens, open: Pos) -> bool {
    let (text, before) = (Text::new(tokens, Pos::MAX), tokens.before(open));
    let is_attribute = tokens.at(open + 1) == sym::L_BRACKET || before == sym::L_BRACKET;
    let follows_operand = before.is_identifier()
        || before.is_literal()
        || before.is_builtin_type()
        || matches!(before, sym::OPERATOR | sym::NEW | sym::DELETE | sym::AUTO | sym::THIS)
        || before == sym::R_BRACKET && tokens.before(open - 1) != sym::R_BRACKET;
    !is_attribute && !follows_operand && reaches_body(text, text.skip(open))
}

/// Whether a lambda's declarator and body could follow an introducer.
fn reaches_body(text: Text<'_>, mut at: Pos) -> bool {
    if text.at(at) == sym::LT {
        let Some(end) = text.skip_angles(at) else { return false };
        at = end;
    }
    at = text.skip_attributes(text.skip_if(text.skip_attributes(at), sym::L_PAREN));
    match text.at(at) {
        sym::ARROW => {
            let mut has_arguments = false;
            let ends_type = |at: &Pos| {
                has_arguments |= text.at(*at) == sym::LT;
                matches!(text.at(*at), sym::L_BRACE | sym::SEMI | sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE)
                    || (text.at(*at) == sym::COMMA && !has_arguments)
            };
            text.level(at).find(ends_type).is_some_and(|end| text.at(end) == sym::L_BRACE)
        }
        next => matches!(
            next,
            sym::L_BRACE
                | sym::MUTABLE
                | sym::CONSTEXPR
                | sym::CONSTEVAL
                | sym::STATIC
                | sym::NOEXCEPT
                | sym::THROW
                | sym::REQUIRES
        ),
    }
}
