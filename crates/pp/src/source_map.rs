//! Decodes a [`Loc`]: its place, its macro history, and the includes and conditions around it.
//!
//! A token's `Loc` is its position. Nothing is worked out, and no cached header is read, until it is asked for.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use memchr::memchr_iter;
use usn_base::{Loc, Pos};

use crate::cache::Pack;
use crate::files::{File, FileId};
use crate::lexer::{lexeme, splice_before, without_splices};
use crate::macros::Definitions;
use crate::origin::{Expansion, History, Origin, Step};
use crate::skim::{self, ConditionalDirective, Nesting};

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

/// One reading of a file.
#[derive(Clone, Copy)]
pub struct Inclusion {
    pub file: FileId,
    /// The inclusion that has the `#include`, and the offset of that.
    pub parent: Option<(u32, u32)>,
}

/// Where the origins and expansions of a segment are kept.
#[derive(Clone)]
pub enum Storage {
    Read { origins: Range<usize>, expansions: Range<usize> },
    Cached { entry: usize },
}

/// The tokens from `start` up to those of the next segment.
#[derive(Clone)]
pub struct Segment {
    pub start: Pos,
    pub inclusion: u32,
    pub storage: Storage,
}

/// A [`Loc`] from here on is no token's, but counts [`Trail::marks`].
const FIRST_MARK: u32 = 1 << 31;

/// The way that the preprocessor took through the files.
#[derive(Clone, Default)]
pub struct Trail {
    pub inclusions: Vec<Inclusion>,
    pub segments: Vec<Segment>,
    /// The inclusions and offsets that its own diagnostics point at.
    marks: Vec<(u32, u32)>,
}

impl Trail {
    pub fn mark(&mut self, inclusion: u32, offset: u32) -> Loc {
        self.marks.push((inclusion, offset));
        Loc(FIRST_MARK + self.marks.len() as u32 - 1)
    }
}

#[derive(Clone, Default)]
pub struct SourceMap {
    files: Vec<File>,
    line_starts: Vec<OnceLock<Vec<u32>>>,
    conditionals: Vec<OnceLock<Vec<ConditionalDirective>>>,
    trail: Trail,
    origins: Vec<Origin>,
    expansions: Vec<Expansion>,
    definitions: Definitions,
    pack: Option<Arc<Pack>>,
}

impl std::fmt::Debug for SourceMap {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("SourceMap").field("main_file", &self.path(self.main_file())).finish_non_exhaustive()
    }
}

/// A decoded [`Loc`].
struct Point<'a> {
    inclusion: Inclusion,
    history: History<'a>,
    origin: Origin,
}

impl SourceMap {
    pub(crate) fn new(
        files: Vec<File>,
        trail: Trail,
        origins: Vec<Origin>,
        expansions: Vec<Expansion>,
        definitions: Definitions,
        pack: Option<Pack>,
    ) -> Self {
        let line_starts = vec![OnceLock::new(); files.len()];
        let conditionals = vec![OnceLock::new(); files.len()];
        Self { files, line_starts, conditionals, trail, origins, expansions, definitions, pack: pack.map(Arc::new) }
    }

    /// The physical place; for text from a macro, where the outermost macro was used.
    pub fn place(&self, loc: Loc) -> Place {
        let point = self.point(loc);
        self.place_at(point.inclusion.file, point.history.outermost(point.origin))
    }

    /// Where the token's characters were written, such as in a macro's argument.
    pub fn spelling_place(&self, loc: Loc) -> Place {
        let Point { inclusion, history, mut origin } = self.point(loc);
        loop {
            match history.step(origin) {
                Step::File { offset } => return self.place_at(inclusion.file, offset),
                Step::Body { definition, index, .. } => return self.step_in(definition, index).place,
                Step::Argument { written, .. } => origin = written,
            }
        }
    }

    /// For Clang, a token starts at the line splices right before it.
    pub fn with_leading_splices(&self, place: Place) -> Place {
        let (text, mut offset) = (self.text(place.file), place.offset);
        while let Some(backslash) = text[..offset].ends_with(b"\n").then(|| splice_before(text, offset - 1)).flatten() {
            offset = backslash;
        }
        self.place_at(place.file, offset)
    }

    /// The length in bytes of the token at a place, for underlining.
    pub fn token_length(&self, place: Place) -> usize {
        let found = lexeme(self.text(place.file), place.offset);
        let spelling = &self.text(place.file)[found.start..found.end];
        spelling.iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count()
    }

    /// Innermost first; empty outside macros. `location` prints [`Self::place`], then `m<line>_<column>` of each.
    pub fn macro_history(&self, loc: Loc) -> Vec<MacroStep> {
        let Point { history, mut origin, .. } = self.point(loc);
        let mut steps = Vec::new();
        loop {
            let (site, written) = match history.step(origin) {
                Step::Argument { parameter, written } => (parameter, Some(written)),
                _ => (origin, None),
            };
            let Step::Body { definition, index, name } = history.step(site) else {
                return steps;
            };
            steps.push(self.step_in(definition, index));
            // An argument that itself came from a macro is followed there.
            origin = written.filter(|&written| written >= Origin::FIRST_EXPANDED).unwrap_or(name);
        }
    }

    /// The `#include` lines that led to a token, innermost first.
    pub fn include_chain(&self, loc: Loc) -> Vec<Place> {
        let inclusion = |index: u32| self.trail.inclusions[index as usize];
        let parents = std::iter::successors(self.point(loc).inclusion.parent, |&(index, _)| inclusion(index).parent);
        parents.map(|(index, offset)| self.place_at(inclusion(index).file, offset as usize)).collect()
    }

    /// The `#if` groups of its own file around a token, innermost first, without an include guard.
    pub fn conditions(&self, loc: Loc) -> Vec<Condition> {
        let Point { inclusion: Inclusion { file, parent }, history, mut origin } = self.point(loc);
        // A directive may stand among the arguments of a macro.
        while let Step::Argument { written, .. } = history.step(origin) {
            origin = written;
        }
        self.conditions_at(file, history.outermost(origin), parent.is_some())
    }

    /// The `#if` groups around the definitions of the macros that a token came from, innermost macro first.
    pub fn macro_conditions(&self, loc: Loc) -> Vec<Condition> {
        let places = self.macro_history(loc).into_iter().map(|step| step.place);
        places.flat_map(|place| self.conditions_at(place.file, place.offset, place.file != self.main_file())).collect()
    }

    fn conditions_at(&self, file: FileId, offset: usize, is_included: bool) -> Vec<Condition> {
        let text = self.text(file);
        let mut open: Vec<(ConditionalDirective, Option<ConditionalDirective>)> = Vec::new();
        let find_all = || {
            std::iter::successors(skim::next_conditional(text, 0), |found| skim::next_conditional(text, found.name.end))
                .collect()
        };
        let directives = self.conditionals.get(file.0 as usize).map_or(&[][..], |known| known.get_or_init(find_all));
        for &found in directives.iter().take_while(|found| found.hash < offset) {
            match (found.nesting, open.last_mut()) {
                (Nesting::Opens, _) => open.push((found, None)),
                (Nesting::Branches, Some(group)) => group.1 = Some(found),
                _ => drop(open.pop()),
            }
        }
        let is_guarded = is_included && self.files.get(file.0 as usize).is_some_and(|file| file.guard.is_some());
        let describe = |found: ConditionalDirective| (self.place_at(file, found.hash), directive_text(text, found));
        let groups = open.into_iter().skip(is_guarded.into()).rev().map(|(opening, branch)| {
            let (place, text) = describe(opening);
            Condition { place, text, branch: branch.map(describe) }
        });
        groups.collect()
    }

    /// The path as the compiler would spell it: the main file as given, a header as found.
    pub fn path(&self, file: FileId) -> &Path {
        self.files.get(file.0 as usize).map_or(Path::new(""), |file| &file.path)
    }

    /// The file's bytes, less any byte-order mark. They need not be UTF-8.
    pub fn text(&self, file: FileId) -> &[u8] {
        self.files.get(file.0 as usize).and_then(|file| file.load().ok()).map_or(&[], |text| text)
    }

    pub fn main_file(&self) -> FileId {
        FileId(0)
    }

    /// The files on disk that were read or found by `__has_include`, the main one first: for a depfile.
    pub fn files_read(&self) -> Vec<&Path> {
        self.files.iter().filter(|file| file.disk_path.is_some()).map(|file| file.path.as_path()).collect()
    }

    fn point(&self, loc: Loc) -> Point<'_> {
        let start = Inclusion { file: self.main_file(), parent: None };
        self.decode(loc).unwrap_or(Point { inclusion: start, history: History(&[]), origin: Origin(0) })
    }

    fn decode(&self, Loc(at): Loc) -> Option<Point<'_>> {
        let Trail { inclusions, segments, marks } = &self.trail;
        if let Some(index) = at.checked_sub(FIRST_MARK) {
            let &(inclusion, offset) = marks.get(index as usize)?;
            return Some(Point {
                inclusion: inclusions[inclusion as usize],
                history: History(&[]),
                origin: Origin(offset),
            });
        }
        let segment = segments[..segments.partition_point(|segment| segment.start <= at)].last()?;
        let (origins, expansions) = match segment.storage.clone() {
            Storage::Read { origins, expansions } => (&self.origins[origins], &self.expansions[expansions]),
            Storage::Cached { entry } => self.pack.as_ref()?.record(entry).map(|it| (it.origins, it.expansions))?,
        };
        let origin = *origins.get((at - segment.start) as usize)?;
        Some(Point { inclusion: inclusions[segment.inclusion as usize], history: History(expansions), origin })
    }

    fn step_in(&self, definition: u32, index: u32) -> MacroStep {
        let definition = self.definitions.get(definition);
        let file = self.files.iter().position(|file| file.fingerprint == definition.file).unwrap_or(0);
        let (file, token) = (FileId(file as u32), self.definitions.tokens[(definition.start + index) as usize]);
        let name = lexeme(self.text(file), definition.offset as usize);
        let name = String::from_utf8_lossy(&self.text(file)[name.start..name.end]).into_owned();
        MacroStep { name, place: self.place_at(file, token.origin.0 as usize) }
    }

    fn place_at(&self, file: FileId, offset: usize) -> Place {
        let (text, index) = (self.text(file), file.0 as usize);
        let offset = offset.min(text.len());
        let Some(starts) = self.line_starts.get(index) else {
            return Place { file, offset, line: 1, column: 1, presumed_line: 1 };
        };
        let starts =
            starts.get_or_init(|| [0].into_iter().chain(memchr_iter(b'\n', text).map(|at| at as u32 + 1)).collect());
        let line_of = |offset: u32| starts.partition_point(|&start| start <= offset) as u32;
        let line = line_of(offset as u32);
        let mark = self.files[index].line_mark(offset);
        let presumed_line =
            mark.map_or(line, |mark| mark.line.wrapping_add(line - line_of(mark.offset)).wrapping_sub(1));
        Place { file, offset, line, column: offset as u32 - starts[line as usize - 1] + 1, presumed_line }
    }
}

/// A directive on one line, without a comment at its end.
fn directive_text(text: &[u8], found: ConditionalDirective) -> String {
    let line = &text[found.name.start..skim::line_end(text, found.name.end)];
    let line: Vec<u8> = without_splices(line, 0).map(|(_, byte)| byte).collect();
    let mut end = 0;
    while skim::next_token(&line, end) < line.len() {
        end = lexeme(&line, skim::next_token(&line, end)).end;
    }
    format!("#{}", String::from_utf8_lossy(&line[..end]).split_whitespace().collect::<Vec<_>>().join(" "))
}
