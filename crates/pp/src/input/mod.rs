//! The file being read, and the way into and out of an included one, \[cpp.include\].
//!
//! It gives tokens as they are written. Every later part reads through it and reports its errors through it.

mod error;

use std::path::{Path, PathBuf};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use usn_base::{Code, Diagnostic, Symbol, Symbols};
use usn_toolchain::Configuration;

pub use self::error::Outcome;
use crate::files::{File, FileId, Files, FoundFile, HeaderSearch, LineMark, SavedFiles};
use crate::lex::{Reader, Token, skim};
use crate::limits;
use crate::locations::{Locations, Origin};

/// An `#if` whose `#endif` is still to come.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct IfSection {
    pub opened_at: Origin,
    /// The macro that guards the file if this section turns out to span it, or `sym::EOF`.
    pub guard: Symbol,
    pub has_else: u32,
}

/// A `__has_include` and its answer.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct HasInclude {
    pub header: Symbol,
    pub is_next: u16,
    pub exists: u16,
}

/// What the current segment depends on besides its text and the macros.
#[derive(Default)]
pub struct Dependencies {
    pub headers: Vec<HasInclude>,
    /// It depends on something else again, such as `__COUNTER__`, or has an effect that a record cannot hold.
    pub is_uncacheable: bool,
}

/// One inclusion that is being read.
pub struct OpenFile {
    pub found: FoundFile,
    pub inclusion: u32,
    pub depth: usize,
    /// Its text is empty until a segment has to be read.
    pub reader: Reader,
    pub if_sections: Vec<IfSection>,
    /// The offset of the file's first token, once it has been needed.
    first_token: Option<usize>,
}

impl OpenFile {
    fn new(found: FoundFile, inclusion: u32, depth: usize) -> Self {
        Self {
            found,
            inclusion,
            depth,
            reader: Reader::default(),
            if_sections: Vec::new(),
            first_token: None,
        }
    }

    pub fn starts_with(&mut self, token: Token) -> bool {
        let find = || skim::next_token(&self.reader.text, 0);
        *self.first_token.get_or_insert_with(find) == token.origin.0 as usize
    }
}

pub struct Input<'a> {
    pub configuration: &'a Configuration,
    pub symbols: Symbols,
    pub files: Files<'a>,
    pub locations: Locations,
    pub current: OpenFile,
    pub dependencies: Dependencies,
    /// Each one that was met, such as `__has_builtin(x)`.
    pub feature_tests: Vec<Symbol>,
    pub warnings: Vec<Diagnostic>,
    search: HeaderSearch<'a>,
    included_bytes: u64,
}

/// The input between two segments of the main file.
#[derive(Serialize, Deserialize)]
pub struct SavedInput {
    symbols: Symbols,
    files: SavedFiles,
    locations: Locations,
    inclusion: u32,
    offset: usize,
    is_system: bool,
    if_sections: Vec<IfSection>,
    feature_tests: Vec<Symbol>,
    warnings: Vec<Diagnostic>,
    included_bytes: u64,
}

impl<'a> Input<'a> {
    pub fn new(configuration: &'a Configuration, memory_files: &'a [(PathBuf, Vec<u8>)], symbols: Symbols) -> Self {
        Self {
            configuration,
            symbols,
            files: Files::new(&configuration.directory, memory_files),
            locations: Locations::default(),
            current: OpenFile::new(FoundFile::at(FileId::MAIN, Path::new("")), 0, 0),
            dependencies: Dependencies::default(),
            feature_tests: Vec::new(),
            warnings: Vec::new(),
            search: HeaderSearch::new(&configuration.search_path),
            included_bytes: 0,
        }
    }

    pub fn save(&self) -> SavedInput {
        let Self {
            configuration: _,
            symbols,
            files,
            locations,
            current,
            dependencies: _,
            feature_tests,
            warnings,
            search: _,
            included_bytes,
        } = self;
        SavedInput {
            symbols: symbols.clone(),
            files: files.save(),
            locations: locations.clone(),
            inclusion: current.inclusion,
            offset: current.reader.at,
            is_system: current.found.is_system,
            if_sections: current.if_sections.clone(),
            feature_tests: feature_tests.clone(),
            warnings: warnings.clone(),
            included_bytes: *included_bytes,
        }
    }

    /// Goes on in the main file's new text, which is open, from a saved state. Gives the old text's fingerprint.
    pub fn restore(&mut self, saved: SavedInput) -> u64 {
        let mut main = FoundFile::at(FileId::MAIN, &self.configuration.file);
        main.is_system = saved.is_system;
        self.current = OpenFile::new(main, saved.inclusion, 0);
        self.current.reader.at = saved.offset;
        self.current.if_sections = saved.if_sections;
        self.symbols = saved.symbols;
        self.locations = saved.locations;
        self.feature_tests = saved.feature_tests;
        self.warnings = saved.warnings;
        self.included_bytes = saved.included_bytes;
        self.files.restore(saved.files)
    }

    /// The file being read.
    pub fn file(&mut self) -> &mut File {
        &mut self.files[self.current.found.file]
    }

    /// Whether an `#include` led to the file being read.
    pub fn is_in_header(&self) -> bool {
        self.current.depth > 0
    }

    pub fn next_in_line(&mut self) -> Token {
        self.current.reader.next_in_line(&mut self.symbols)
    }

    /// Appends the tokens up to the newline, and gives the origin of that.
    pub fn rest_of_line(&mut self, tokens: &mut Vec<Token>) -> Origin {
        loop {
            let token = self.next_in_line();
            if token.is_end() {
                return token.origin;
            }
            tokens.push(token);
        }
    }

    /// The tokens of a line that no file holds, all at one origin.
    pub fn tokens_of(&mut self, text: Vec<u8>, origin: Origin) -> Vec<Token> {
        let mut reader = Reader {
            text: text.into(),
            ..Reader::default()
        };
        let tokens = std::iter::repeat_with(|| reader.next_in_line(&mut self.symbols).at(origin));
        tokens.take_while(|token| !token.is_end()).collect()
    }

    /// Renumbers the lines after this one, \[cpp.line\].
    pub fn set_line(&mut self, line: u32, name: Option<Symbol>) {
        let offset = self.current.reader.at as u32;
        let marks = &mut self.file().line_marks;
        let name = name.or(marks.last().and_then(|mark| mark.name));
        marks.push(LineMark { offset, line, name });
    }

    /// Looks for a header name, which has its delimiters.
    pub fn find_header(&mut self, header: Symbol, is_next: bool, at: Origin) -> Outcome<Option<FoundFile>> {
        let includer = &self.current.found;
        let found = self
            .search
            .find(&mut self.files, &self.symbols, header, is_next, includer);
        found.map_err(|error| {
            let message = format!("cannot read {}: {error}", self.show(header));
            self.error(Code::UnreadableFile, at, message)
        })
    }

    /// Starts to read a file. The result is the includer, for [`Self::leave`].
    pub fn enter(&mut self, mut found: FoundFile, included_at: Option<Origin>) -> Outcome<OpenFile> {
        let mut depth = 0;
        if let Some(at) = included_at {
            depth = self.current.depth + 1;
            found.is_system |= self.current.found.is_system;
            self.included_bytes += self.files[found.file].length.min(limits::FILE_BYTES);
            self.check_include_limits(depth, at)?;
        }
        let parent = included_at.map(|at| (self.current.inclusion, at));
        let inclusion = self.locations.add_inclusion(found.file, parent);
        let includer = std::mem::replace(&mut self.current, OpenFile::new(found, inclusion, depth));
        self.file().was_entered = true;
        self.file().line_marks.clear();
        Ok(includer)
    }

    fn check_include_limits(&mut self, depth: usize, at: Origin) -> Outcome {
        if depth >= limits::INCLUDE_DEPTH {
            let error = self.over_limit(at, "include depth", limits::INCLUDE_DEPTH);
            let help = "a header that includes itself needs an include guard";
            return Err(Box::new(error.with_help(help)));
        }
        if self.locations.inclusions().len() > limits::INCLUSIONS {
            return Err(self.over_limit(at, "include count", limits::INCLUSIONS));
        }
        if self.included_bytes > limits::UNIT_BYTES {
            return Err(self.over_limit(at, "included text", format!("{} MiB", limits::UNIT_BYTES >> 20)));
        }
        Ok(())
    }

    pub fn leave(&mut self, includer: OpenFile) {
        if self.current.found.is_system {
            self.file().release_text();
        }
        self.current = includer;
    }

    /// Loads the current file's text. A file that the cache holds whole never needs it.
    pub fn load_text(&mut self) -> Outcome {
        if self.current.reader.text.is_empty() {
            self.current.reader.text = self.file().source().map_err(|error| {
                let parent = self.locations.inclusions()[self.current.inclusion as usize].parent;
                let loc = parent.map(|(inclusion, at)| self.locations.mark(inclusion, at));
                Diagnostic { loc, ..error }
            })?;
        }
        Ok(())
    }
}
