//! How the preprocessor fails: with its first error, placed where the outermost macro was used.

use usn_base::{Code, Diagnostic, Symbol, sym};

use super::Input;
use crate::lex::{Flags, Token};
use crate::locations::Origin;

pub type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

impl Input<'_> {
    /// A spelling for a message.
    pub fn show(&self, symbol: Symbol) -> String {
        if symbol == sym::EOF {
            return "the end of the line".to_owned();
        }
        let text = String::from_utf8_lossy(self.symbols.bytes(symbol));
        format!("`{:.200}`", text.lines().next().unwrap_or(""))
    }

    #[cold]
    pub fn error(&mut self, code: Code, at: Origin, message: impl Into<String>) -> Box<Diagnostic> {
        let loc = self.locations.mark(self.current.inclusion, at);
        Box::new(Diagnostic::error(code, Some(loc), message))
    }

    /// A system header gives no warnings.
    pub fn warn(&mut self, code: Code, at: Origin, message: String) {
        if !self.current.found.is_system {
            let loc = self.locations.mark(self.current.inclusion, at);
            self.warnings.push(Diagnostic::warning(code, Some(loc), message));
        }
    }

    pub fn bad_directive(&mut self, at: Origin, message: impl Into<String>) -> Box<Diagnostic> {
        self.error(Code::BadDirective, at, message)
    }

    pub fn expected(&mut self, what: &str, found: Token) -> Box<Diagnostic> {
        let message = format!("expected {what}, found {}", self.show(found.symbol));
        self.bad_directive(found.origin, message)
    }

    pub fn over_limit(&mut self, at: Origin, name: &str, limit: impl std::fmt::Display) -> Box<Diagnostic> {
        self.error(Code::Limit, at, format!("the {name} limit of {limit} is exceeded"))
    }

    /// The error for a token with [`Flags::STRAY`].
    pub fn stray_token(&mut self, token: Token) -> Box<Diagnostic> {
        debug_assert!(token.has(Flags::STRAY));
        let bytes = self.symbols.bytes(token.symbol);
        let message = match std::str::from_utf8(bytes) {
            _ if bytes.starts_with(b"/*") => "this comment has no end".to_owned(),
            _ if bytes.iter().any(|byte| b"\"'".contains(byte)) => "this literal has no closing quote".to_owned(),
            Ok(text) => format!("`{}` is no token of C++", text.escape_default()),
            Err(_) => {
                let message = "outside comments and literals the source must be UTF-8";
                return self.error(Code::Encoding, token.origin, message);
            }
        };
        self.error(Code::BadToken, token.origin, message)
    }
}
