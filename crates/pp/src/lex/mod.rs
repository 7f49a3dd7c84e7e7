//! From bytes to preprocessing tokens, \[lex.phases\]/1-3. This part knows no macro and no directive.

mod lexed;
mod lexer;
mod reader;
pub mod skim;
mod token;
pub mod words;

pub use self::lexed::{Lexed, Translation};
pub use self::lexer::{before_splices, lexeme, without_splices};
pub use self::reader::{Reader, single_token};
pub use self::token::{Flags, Token, closing_parenthesis, spell};
