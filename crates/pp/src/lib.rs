//! The preprocessor's interface.
#![allow(unused_variables)]
use std::path::{Path, PathBuf};
use usn_base::{Code, Diagnostic, Loc, Tokens};
use usn_toolchain::Configuration;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Files that are read from memory, in place of any on disk at their paths.
    pub memory_files: &'a [(PathBuf, Vec<u8>)],
    /// The cache directory; `None` for `--no-cache`.
    pub cache: Option<&'a Path>,
}

pub struct Preprocessed {
    pub tokens: Tokens,
    pub sources: SourceMap,
    pub warnings: Vec<Diagnostic>,
    /// Whether `usn`'s own SYCL, CUDA or HIP declarations stood in for a real library.
    pub used_embedded_library: bool,
}

/// The first error, and the map that decodes its places.
#[derive(Debug)]
pub struct Failure {
    pub diagnostic: Diagnostic,
    pub sources: SourceMap,
}

pub fn preprocess(configuration: &Configuration, options: &Options) -> Result<Preprocessed, Box<Failure>> {
    let diagnostic = Diagnostic::error(Code::Unsupported, None, "the preprocessor is not available");
    Err(Box::new(Failure { diagnostic, sources: SourceMap::default() }))
}

/// Preprocesses text that includes no file, with no predefined macros: for tests of later stages.
pub fn preprocess_text(text: &str, dialect: usn_base::Dialect) -> Result<Preprocessed, Box<Failure>> {
    let diagnostic = Diagnostic::error(Code::Unsupported, None, "the preprocessor is not available");
    Err(Box::new(Failure { diagnostic, sources: SourceMap::default() }))
}

/// A file of a [`SourceMap`]. It is the `file` of a [`usn_base::FileRun`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct FileId(pub u32);

/// A byte of a file. Lines and columns count from 1, columns in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    pub file: FileId,
    /// An index into [`SourceMap::text`].
    pub offset: usize,
    pub line: u32,
    pub column: u32,
    /// The line as `#line` has it.
    pub presumed_line: u32,
}

/// One level of a token's macro history.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct MacroStep {
    pub name: String,
    /// In that macro's definition: the token, the inner macro's name, or the parameter that stood for it.
    pub place: Place,
}

/// An `#if` group around a token.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Condition {
    /// The `#` of the `#if`, `#ifdef` or `#ifndef` that opens the group.
    pub place: Place,
    /// That directive, such as `#ifndef __SYCL_DEVICE_ONLY__`.
    pub text: String,
    /// The `#elif` or `#else` that opens the token's branch, unless it is the first.
    pub branch: Option<(Place, String)>,
}

#[derive(Clone, Default, Debug)]
pub struct SourceMap {}

impl SourceMap {
    /// The physical place; for text from a macro, where the outermost macro was used.
    pub fn place(&self, loc: Loc) -> Place {
        Place { file: FileId(0), offset: 0, line: 1, column: 1, presumed_line: 1 }
    }
    /// Where the token's characters were written, such as in a macro's argument.
    pub fn spelling_place(&self, loc: Loc) -> Place {
        self.place(loc)
    }
    /// The length in bytes of the token at a place, for underlining.
    pub fn token_length(&self, place: Place) -> usize {
        0
    }
    /// Innermost first; empty outside macros. `location` prints [`Self::place`], then `m<line>_<column>` of each.
    pub fn macro_history(&self, loc: Loc) -> Vec<MacroStep> {
        Vec::new()
    }
    /// The `#include` lines that led to a token, innermost first.
    pub fn include_chain(&self, loc: Loc) -> Vec<Place> {
        Vec::new()
    }
    /// The `#if` groups of its own file around a token, innermost first, without an include guard.
    pub fn conditions(&self, loc: Loc) -> Vec<Condition> {
        Vec::new()
    }
    /// The path as the compiler would spell it: the main file as given, a header as found.
    pub fn path(&self, file: FileId) -> &Path {
        Path::new("")
    }
    /// The file's bytes, less any byte-order mark. They need not be UTF-8.
    pub fn text(&self, file: FileId) -> &[u8] {
        &[]
    }
    pub fn main_file(&self) -> FileId {
        FileId(0)
    }
    /// The files on disk that were read, the main one first: for a depfile.
    pub fn files_read(&self) -> Vec<&Path> {
        Vec::new()
    }
}

/// The cache on disk, for `usn cache`.
pub mod cache {
    use std::path::Path;

    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Usage {
        pub header_entries: u64,
        pub compiler_entries: u64,
        pub bytes: u64,
        pub limit_bytes: u64,
    }

    pub fn usage(directory: &Path) -> Usage {
        Usage::default()
    }

    /// Removes every entry, and nothing else in the directory.
    pub fn clear(directory: &Path) -> std::io::Result<()> {
        Ok(())
    }
}
