//! Decodes a [`Loc`]: its place, its macro history, and the includes and conditions around it.
//!
//! A token's `Loc` is its position. Nothing is worked out, and no cached header is read, until it is asked for.

mod conditions;
mod macros;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use memchr::memchr_iter;
use rustc_hash::FxHashMap;
use usn_base::{Loc, Tokens};
use usn_image::Column;

pub use self::conditions::Condition;
pub use self::macros::MacroState;
use crate::cache::{CacheFile, Reading};
use crate::files::{File, FileId};
use crate::lex::skim::ConditionalDirective;
use crate::lex::{before_splices, lexeme};
use crate::locations::{Locations, Origin, Point, Step, Storage};
use crate::macros::{Definitions, MacroHistory};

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

#[derive(Clone, Default)]
pub struct SourceMap {
    files: Vec<File>,
    line_starts: Vec<OnceLock<Vec<u32>>>,
    conditionals: Vec<OnceLock<Vec<ConditionalDirective>>>,
    locations: Locations,
    origins: Column<Origin>,
    definitions: Definitions,
    history: MacroHistory,
    cache: Option<Arc<CacheFile>>,
    /// Whether each entry of the cache that was asked for is intact. A stored preamble refers to them unseen.
    checked_entries: Arc<Mutex<FxHashMap<usize, bool>>>,
}

impl std::fmt::Debug for SourceMap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("SourceMap")
            .field("main_file", &self.path(self.main_file()))
            .finish_non_exhaustive()
    }
}

impl SourceMap {
    pub(crate) fn new(
        files: Vec<File>,
        locations: Locations,
        origins: Column<Origin>,
        (definitions, history): (Definitions, MacroHistory),
        cache: Option<Arc<CacheFile>>,
    ) -> Self {
        Self {
            line_starts: vec![OnceLock::new(); files.len()],
            conditionals: vec![OnceLock::new(); files.len()],
            files,
            locations,
            origins,
            definitions,
            history,
            cache,
            checked_entries: Arc::default(),
        }
    }

    pub(crate) fn reading<'a>(&'a self, tokens: &'a Tokens) -> Reading<'a> {
        Reading {
            tokens,
            origins: &self.origins,
            expansions: self.locations.expansions(),
            files: &self.files,
            definitions: &self.definitions,
        }
    }

    /// The physical place; for text from a macro, where the outermost macro was used.
    pub fn place(&self, loc: Loc) -> Place {
        let point = self.point(loc);
        self.place_at(point.inclusion.file, point.history.outermost(point.origin))
    }

    /// Where the token's characters were written, such as in a macro's argument.
    pub fn spelling_place(&self, loc: Loc) -> Place {
        let point = self.point(loc);
        let origin = point.history.as_written(point.origin);
        match point.history.step(origin) {
            Step::Body { definition, index, .. } => self.step_in(definition, index).place,
            _ => self.place_at(point.inclusion.file, origin.0 as usize),
        }
    }

    /// For Clang, a token starts at the line splices right before it.
    pub fn with_leading_splices(&self, place: Place) -> Place {
        self.place_at(place.file, before_splices(self.text(place.file), place.offset))
    }

    /// Innermost first; empty outside macros. `location` prints [`Self::place`], then `m<line>_<column>` of each.
    pub fn macro_history(&self, loc: Loc) -> Vec<MacroStep> {
        let Point {
            history, mut origin, ..
        } = self.point(loc);
        let mut steps = Vec::new();
        loop {
            let (site, written) = match history.step(origin) {
                Step::Argument { parameter, written } => (parameter, Some(written)),
                _ => (origin, None),
            };
            let Step::Body {
                definition,
                index,
                name,
            } = history.step(site)
            else {
                return steps;
            };
            steps.push(self.step_in(definition, index));
            // An argument that itself came from a macro is followed there.
            origin = written
                .filter(|&written| written >= Origin::FIRST_EXPANDED)
                .unwrap_or(name);
        }
    }

    /// The `#include` lines that led to a token, innermost first.
    pub fn include_chain(&self, loc: Loc) -> Vec<Place> {
        let inclusion = |index: u32| self.locations.inclusions()[index as usize];
        let parents = std::iter::successors(self.point(loc).inclusion.parent, |&(index, _)| inclusion(index).parent);
        parents
            .map(|(index, at)| self.place_at(inclusion(index).file, at.0 as usize))
            .collect()
    }

    /// The path as the compiler would spell it: the main file as given, a header as found.
    pub fn path(&self, file: FileId) -> &Path {
        self.files.get(file.0 as usize).map_or(Path::new(""), |file| &file.path)
    }

    /// The file's bytes, less any byte-order mark. They need not be UTF-8.
    pub fn text(&self, file: FileId) -> &[u8] {
        self.files
            .get(file.0 as usize)
            .and_then(|file| file.load().ok())
            .map_or(&[], |text| text)
    }

    pub fn main_file(&self) -> FileId {
        FileId::MAIN
    }

    /// The files on disk that were read or found by `__has_include`, the main one first: for a depfile.
    pub fn files_read(&self) -> Vec<&Path> {
        self.files
            .iter()
            .filter(|file| file.disk_path.is_some() || file.stands_in_for.is_some())
            .map(|file| file.path.as_path())
            .collect()
    }

    /// Whether a place was asked for that the cache no longer has, so that a wrong one was given.
    pub(crate) fn has_lost_places(&self) -> bool {
        self.checked_entries().values().any(|is_intact| !is_intact)
    }

    fn checked_entries(&self) -> MutexGuard<'_, FxHashMap<usize, bool>> {
        self.checked_entries.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn point(&self, loc: Loc) -> Point<'_> {
        let load = |storage| match storage {
            Storage::Read(it) => Some((&self.origins[it.origins], &self.locations.expansions()[it.expansions])),
            Storage::Cached { entry } => {
                let cache = self.cache.as_ref()?;
                let is_intact = *(self.checked_entries().entry(entry)).or_insert_with(|| cache.is_intact(entry));
                let record = cache.record(entry).filter(|_| is_intact)?;
                Some((record.origins, record.expansions))
            }
        };
        self.locations.decode(loc, load).unwrap_or_default()
    }

    fn step_in(&self, definition: u32, index: u32) -> MacroStep {
        let definition = self.definitions.get(definition);
        let file = self.files.iter().position(|file| file.fingerprint == definition.file);
        let file = FileId(file.unwrap_or(0) as u32);
        let token = self.definitions.tokens[(definition.start + index) as usize];
        let name = lexeme(self.text(file), definition.offset as usize);
        let name = String::from_utf8_lossy(&self.text(file)[name.start..name.end]).into_owned();
        MacroStep {
            name,
            place: self.place_at(file, token.origin.0 as usize),
        }
    }

    fn place_at(&self, file: FileId, offset: usize) -> Place {
        let (text, index) = (self.text(file), file.0 as usize);
        let offset = offset.min(text.len());
        let after_newlines = || memchr_iter(b'\n', text).map(|at| at as u32 + 1);
        let find_starts = || std::iter::once(0).chain(after_newlines()).collect();
        let known = self.line_starts.get(index);
        let starts = known.map_or(&[0][..], |known| known.get_or_init(find_starts));
        let line_of = |offset: u32| starts.partition_point(|&start| start <= offset) as u32;
        let line = line_of(offset as u32);
        let mark = self.files.get(index).and_then(|file| file.line_mark(offset));
        let presumed_line = mark.map_or(line, |mark| {
            mark.line.wrapping_add(line - line_of(mark.offset)).wrapping_sub(1)
        });
        Place {
            file,
            offset,
            line,
            column: offset as u32 - starts[line as usize - 1] + 1,
            presumed_line,
        }
    }
}
