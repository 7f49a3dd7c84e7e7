//! How far a hot name spreads among the tokens that spell it.

use usn_base::Tokens;

use crate::prelude::*;

/// A library's outermost namespace, if it has one.
pub(super) type Library = Option<Symbol>;

/// How far a name spreads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    /// None for a user's name.
    pub library: Option<Library>,
    pub usage: Usage,
}

/// How a name can be used.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Any,
    Class,
    Method,
    Function,
}

impl Reach {
    /// Whether the token could stand for such a name, going by its neighbours.
    pub fn admits(self, tokens: &Tokens, at: Pos, is_system: bool) -> bool {
        let before = if tokens.before(at) == sym::TEMPLATE { tokens.before(at - 1) } else { tokens.before(at) };
        let is_call = matches!(tokens.at(at + 1), sym::L_PAREN | sym::LT) || before == sym::AMP;
        let is_standard = before == sym::SCOPE && tokens.before(at - 1) == sym::STD;
        let follows_type = before.is_identifier() || before.is_builtin_type() || matches!(before, sym::STAR | sym::AMP);
        let is_parameter_name = follows_type && matches!(tokens.at(at + 1), sym::COMMA | sym::R_PAREN);
        match (self.library, self.usage) {
            (_, Usage::Function) if matches!(before, sym::DOT | sym::ARROW) => false,
            (_, Usage::Method) if is_standard => false,
            (_, Usage::Class) if is_parameter_name => false,
            (None, _) => !is_system,
            (Some(Some(namespace)), _) if is_system && is_standard && namespace != sym::STD => false,
            (_, Usage::Any | Usage::Class) => true,
            (_, usage) => is_call || before == sym::SCOPE && (usage == Usage::Method || !is_system),
        }
    }
}
