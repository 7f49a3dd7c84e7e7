//! The door to the parser that LALRPOP generates from `grammar/cpp.lalrpop`.

pub(crate) mod build;
pub(crate) mod token;

use lalrpop_util::{ParseError, lalrpop_mod};
use usn_base::Pos;

use self::build::Builder;
use self::token::{Goal, Terminal, Token, Tree};
use crate::{Parsed, SyntaxError};

// The generated module repeats the imports that only its inner module uses.
lalrpop_mod!(
    #[allow(unused_imports, clippy::type_complexity)]
    cpp
);

/// Parses the tokens of the text that starts at `start`.
pub(crate) fn parse<'a>(
    builder: &Builder<'a>,
    goal: Goal,
    start: Pos,
    tokens: &mut dyn Iterator<Item = Parsed<Terminal<'a>>>,
) -> Parsed<Tree<'a>> {
    let tokens = std::iter::once(Ok((start, Token::Goal(goal), start))).chain(tokens);
    cpp::StartParser::new()
        .parse(builder, tokens)
        .map_err(|error| match error {
            ParseError::User { error } => error,
            ParseError::InvalidToken { location: at }
            | ParseError::UnrecognizedEof { location: at, .. }
            | ParseError::UnrecognizedToken { token: (at, ..), .. }
            | ParseError::ExtraToken { token: (at, ..) } => SyntaxError::Unexpected {
                at,
                reading: goal.description(),
            },
        })
}
