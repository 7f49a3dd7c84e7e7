//! Dispatches directives, and reads the simple ones, \[cpp.pre\].

use usn_base::{Code, Diagnostic, Severity, Symbol, SymbolClass, sym};

use crate::engine::{Action, Preprocessor};
use crate::error::Outcome;
use crate::macros::UNDEFINED;
use crate::origin::Origin;
use crate::token::Token;
use crate::{skim, words};

impl Preprocessor<'_> {
    /// Reads a directive up to its newline. What must end the segment is returned, not done.
    #[inline(never)]
    pub fn directive(&mut self, hash: Token) -> Outcome<Option<Action>> {
        let checkpoint = self.expander.checkpoint();
        let name = self.next_in_line();
        let mut action = None;
        match name.symbol {
            words::DEFINE => self.define()?,
            words::UNDEF => {
                let name = self.macro_name()?;
                self.macros.set(name.symbol, UNDEFINED);
            }
            sym::IF | words::IFDEF | words::IFNDEF => self.open_group(hash, name)?,
            sym::ELSE | words::ELIF | words::ELIFDEF | words::ELIFNDEF => self.end_branch(name)?,
            words::ENDIF => self.close_group(name)?,
            words::INCLUDE | words::INCLUDE_NEXT => {
                let (header, is_next) = (self.included_header()?, name.symbol == words::INCLUDE_NEXT);
                action = Some(Action::Include {
                    header,
                    is_next,
                    at: hash.origin,
                });
            }
            words::PRAGMA => {
                let (tokens, _) = self.rest_of_line();
                action = self.pragma_action(&tokens, hash.origin)?;
                self.expander.recycle(tokens);
            }
            words::LINE => action = Some(self.line_action()?),
            words::ERROR | words::WARNING => {
                let reader = &self.frame.reader;
                let text = &reader.text[hash.origin.0 as usize..skim::line_end(&reader.text, reader.at)];
                self.report(
                    name.symbol,
                    String::from_utf8_lossy(text).trim_end().to_owned(),
                    hash.origin,
                )?;
            }
            sym::EOF | words::IDENT | words::SCCS => {}
            // [GNU] A line marker, such as `# 12 "a.h"`.
            symbol if symbol.class() == SymbolClass::Number => {
                self.frame.reader.at = name.origin.0 as usize;
                action = Some(self.line_action()?);
            }
            symbol => return Err(self.bad_directive(name.origin, format!("unknown directive {}", self.show(symbol)))),
        }
        self.skip_line();
        self.expander.forget_since(checkpoint);
        Ok(action)
    }

    pub fn next_in_line(&mut self) -> Token {
        self.frame.reader.next_in_line(&mut self.symbols)
    }

    pub fn skip_line(&mut self) {
        let reader = &mut self.frame.reader;
        if reader.text.get(reader.at) != Some(&b'\n') {
            reader.at = skim::line_end(&reader.text, reader.at);
        }
    }

    /// The tokens up to the newline, and the origin of that.
    pub fn rest_of_line(&mut self) -> (Vec<Token>, Origin) {
        let mut tokens = self.expander.buffer();
        loop {
            let token = self.next_in_line();
            if token.is_end() {
                return (tokens, token.origin);
            }
            tokens.push(token);
        }
    }

    fn expanded_rest_of_line(&mut self) -> Outcome<(Vec<Token>, Origin)> {
        let (tokens, end) = self.rest_of_line();
        let mut expanded = Vec::new();
        self.expand_alone(&tokens, end, &mut expanded)?;
        self.expander.recycle(tokens);
        Ok((expanded, end))
    }

    fn included_header(&mut self) -> Outcome<Symbol> {
        if let Some(header) = self.frame.reader.header_name(&mut self.symbols) {
            return Ok(header);
        }
        let (tokens, end) = self.expanded_rest_of_line()?;
        self.header_from(&tokens, end)
    }

    /// The header name that some tokens spell, \[cpp.include\]/4.
    pub fn header_from(&mut self, tokens: &[Token], end: Origin) -> Outcome<Symbol> {
        let first = tokens.first().copied().unwrap_or(Token::end(end));
        if let [b'"', .., b'"'] = self.symbols.bytes(first.symbol) {
            return Ok(first.symbol);
        }
        match tokens.iter().position(|token| token.symbol == sym::GT) {
            Some(close) if first.symbol == sym::LT => {
                let text = self.spell(&tokens[..=close], end)?;
                Ok(self.symbols.intern(&text, SymbolClass::String))
            }
            _ => Err(self.expected("`<header>` or `\"header\"`", first)),
        }
    }

    fn line_action(&mut self) -> Outcome<Action> {
        let (tokens, end) = self.expanded_rest_of_line()?;
        let number = tokens.first().copied().unwrap_or(Token::end(end));
        let Ok(line) = self.symbols.text(number.symbol).replace('\'', "").parse() else {
            return Err(self.expected("a line number", number));
        };
        match tokens.get(1) {
            Some(&name) if !matches!(self.symbols.bytes(name.symbol), [b'"', .., b'"']) => {
                Err(self.expected("a file name in quotes", name))
            }
            name => Ok(Action::Line {
                line,
                name: name.map(|token| token.symbol),
            }),
        }
    }

    /// Gives the error or the warning that the source asks for.
    pub fn report(&mut self, kind: Symbol, message: String, at: Origin) -> Outcome {
        self.stop_recording();
        let severity = match kind {
            words::ERROR => Some(Severity::Error),
            // It bears on no answer, so `-Werror` does not make it one.
            _ => self
                .configuration
                .warnings
                .severity("#warnings")
                .map(|_| Severity::Warning),
        };
        match severity {
            Some(Severity::Error) => return Err(self.error(Code::ErrorDirective, at, message)),
            Some(_) if !self.frame.found.is_system => {
                let warning = Diagnostic::warning(Code::ErrorDirective, self.loc(at), message);
                self.warnings.push(warning);
            }
            _ => {}
        }
        Ok(())
    }
}
