//! How the preprocessor fails: with its first error, placed where the outermost macro was used.

use usn_base::{Code, Diagnostic, Loc, Symbol, sym};

use crate::engine::Preprocessor;
use crate::origin::Origin;
use crate::token::Token;

pub type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

impl Preprocessor<'_> {
    /// A spelling for a message.
    pub fn show(&self, symbol: Symbol) -> String {
        match symbol {
            sym::EOF => "the end of the line".to_owned(),
            _ => format!(
                "`{:.200}`",
                String::from_utf8_lossy(self.symbols.bytes(symbol))
                    .lines()
                    .next()
                    .unwrap_or("")
            ),
        }
    }

    pub fn loc(&mut self, at: Origin) -> Option<Loc> {
        Some(
            self.trail
                .mark(self.frame.inclusion, self.expander.history().outermost(at) as u32),
        )
    }

    #[cold]
    pub fn error(&mut self, code: Code, at: Origin, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic::error(code, self.loc(at), message))
    }

    pub fn bad_directive(&mut self, at: Origin, message: impl Into<String>) -> Box<Diagnostic> {
        self.error(Code::BadDirective, at, message)
    }

    pub fn expected(&mut self, what: &str, found: Token) -> Box<Diagnostic> {
        self.bad_directive(
            found.origin,
            format!("expected {what}, found {}", self.show(found.symbol)),
        )
    }

    pub fn over_limit(&mut self, at: Origin, name: &str, limit: impl std::fmt::Display) -> Box<Diagnostic> {
        self.error(Code::Limit, at, format!("the {name} limit of {limit} is exceeded"))
    }
}
