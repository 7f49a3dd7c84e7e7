//! The text of a dump: lines that each start with a place. A header is named without its folder.

use std::fmt::{Display, Write};

use usn_base::{Loc, Pos, Tokens};
use usn_pp::Place;

use crate::Options;
use crate::analysis::Source;

/// Deeper lines are indented no further.
const DEEPEST_INDENT: usize = 32;

pub(super) struct Listing<'s> {
    source: &'s Source,
    shows_headers: bool,
    text: String,
}

impl<'s> Listing<'s> {
    pub fn new(source: &'s Source, options: &Options) -> Self {
        Self {
            source,
            shows_headers: options.dump_headers,
            text: String::new(),
        }
    }

    pub fn tokens(&self) -> &'s Tokens {
        self.source.tokens()
    }

    /// For text from a macro, where the outermost macro was used.
    pub fn place(&self, at: Pos) -> Place {
        self.source.sources().place(Loc(at))
    }

    pub fn shows(&self, at: Pos) -> bool {
        self.shows_headers
            || self
                .tokens()
                .file_run(at)
                .is_some_and(|run| run.file == self.source.sources().main_file().0)
    }

    /// Adds a line about the token at a position, if that is shown.
    pub fn line(&mut self, depth: usize, at: Pos, text: impl Display) {
        if !self.shows(at) {
            return;
        }
        let (sources, Place { file, line, column, .. }) = (self.source.sources(), self.place(at));
        let header = sources.path(file).file_name().filter(|_| file != sources.main_file());
        let header = header.map(|name| format!("{}:", name.display())).unwrap_or_default();
        let indent = "  ".repeat(depth.min(DEEPEST_INDENT));
        writeln!(self.text, "{indent}{header}{line}:{column}  {text}").expect("a string accepts all text");
    }

    pub fn into_text(self) -> String {
        self.text
    }
}
