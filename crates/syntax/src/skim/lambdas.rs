//! Telling a lambda's introducer from a subscript, an array bound and an attribute, \[expr.prim.lambda\].
//!
//! ```cpp
//! f((a)[i], (F)[i] { return i; }); // only the second can reach a body
//! ```

use usn_base::{Pos, Tokens, sym};

use super::Text;

/// Whether the `[` at a position may start a lambda. It holds for every one that does.
pub(crate) fn is_introducer(tokens: &Tokens, open: Pos) -> bool {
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
    at = text.skip_attributes(at);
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
                let next = text.at(*at);
                matches!(
                    next,
                    sym::L_BRACE | sym::SEMI | sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE
                ) || (next == sym::COMMA && !has_arguments)
            };
            text.level(at).find(ends_type).map(|end| text.at(end)) == Some(sym::L_BRACE)
        }
        sym::MUTABLE | sym::CONSTEXPR | sym::CONSTEVAL | sym::STATIC => true,
        next => matches!(next, sym::L_BRACE | sym::NOEXCEPT | sym::THROW | sym::REQUIRES),
    }
}
