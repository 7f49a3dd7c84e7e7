//! What a span may declare in passing: classes, \[dcl.type.elab\], and closure types.
//!
//! ```cpp
//! void f(struct K *); // declares `K` in the namespace
//! ```

use usn_base::{Pos, Span, Symbol, Tokens, sym};

use crate::skim::{Text, is_class_key, is_introducer};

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
                key if is_class_key(key)
                    && let Some(name) = text.elaborated_name(at) =>
                {
                    return Some((text.at(name), name));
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
    span.positions()
        .filter(|&at| tokens.at(at) == sym::L_BRACKET && is_introducer(tokens, at))
}
