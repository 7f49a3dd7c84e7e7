//! The preprocessor's state, and its walk through the files of a unit.
//!
//! A file is read in *segments*. One ends with an [`Action`]: a directive whose effect depends on more than the macro
//! table, such as `#include`. What a segment gives depends only on its text and on the macros that it reads, so the
//! cache can stand in for it. Actions are always carried out afresh.

use std::path::Path;

use usn_base::{Code, Diagnostic, FileRun, Pos, Symbol, Symbols, Tokens};
use usn_toolchain::{Configuration, Features, Variant, embedded};

use crate::builtin::BuiltinState;
use crate::cache::Cache;
use crate::conditional::Group;
use crate::error::Outcome;
use crate::expand::Expander;
use crate::files::{File, FileId, Files, LineMark, unreadable};
use crate::macros::{Definitions, Macros, UNDEFINED};
use crate::origin::Origin;
use crate::output::Output;
use crate::pragma::PragmaState;
use crate::reader::Reader;
use crate::search::{Found, Search};
use crate::source_map::SourceMap;
use crate::trail::{Inclusion, Segment, Storage, Trail};
use crate::variants::Variants;
use crate::{Failure, Options, Preprocessed, brackets, limits, words};

/// What ends a segment.
#[derive(Clone, Copy, Debug)]
pub enum Action {
    EndOfFile,
    /// The header name has its delimiters.
    Include {
        header: Symbol,
        is_next: bool,
        at: Origin,
    },
    /// The text after `#pragma`.
    Pragma {
        text: Symbol,
        at: Origin,
    },
    Line {
        line: u32,
        name: Option<Symbol>,
    },
}

/// One inclusion that is being read.
pub struct Frame {
    pub found: Found,
    pub inclusion: u32,
    pub depth: usize,
    /// Its text is empty until a segment has to be read.
    pub reader: Reader,
    pub groups: Vec<Group>,
    /// The offset of the file's first token, once it has been needed.
    pub first_token: Option<usize>,
}

impl Frame {
    fn new(found: Found, inclusion: u32, depth: usize) -> Self {
        Self {
            found,
            inclusion,
            depth,
            reader: Reader::default(),
            groups: Vec::new(),
            first_token: None,
        }
    }
}

pub struct Preprocessor<'a> {
    pub configuration: &'a Configuration,
    pub features: &'a Features,
    pub symbols: Symbols,
    pub macros: Macros,
    pub files: Files<'a>,
    pub search: Search<'a>,
    pub frame: Frame,
    pub expander: Expander,
    pub builtins: BuiltinState,
    pub pragmas: PragmaState,
    pub output: Output,
    pub trail: Trail,
    pub cache: Option<Cache>,
    pub variants: Variants,
    pub warnings: Vec<Diagnostic>,
    /// While a file of `-imacros` is read.
    pub keeps_only_macros: bool,
    included_bytes: u64,
}

impl<'a> Preprocessor<'a> {
    pub fn new(configuration: &'a Configuration, features: &'a Features, options: &Options<'a>) -> Self {
        let mut cache = options.cache.map(|directory| Cache::open(directory, configuration));
        let stored = cache.as_mut().and_then(Cache::take_tables);
        let (mut symbols, definitions) = stored.unwrap_or_else(|| (words::symbols(), Definitions::default()));
        let found = Found::at(FileId(0), Path::new(""));
        let mut preprocessor = Self {
            configuration,
            features,
            output: Output::new(configuration, &mut symbols),
            macros: Macros::new(definitions, symbols.count()),
            symbols,
            files: Files::new(&configuration.directory, options.memory_files),
            search: Search::new(&configuration.search_path),
            frame: Frame::new(found, 0, 0),
            expander: Expander::default(),
            builtins: BuiltinState::default(),
            pragmas: PragmaState::default(),
            trail: Trail::default(),
            cache,
            variants: Variants::default(),
            warnings: Vec::new(),
            keeps_only_macros: false,
            included_bytes: 0,
        };
        preprocessor.define_builtins();
        preprocessor
    }

    /// Reads the predefined macros, those of the command line, the forced includes and the main file.
    pub fn read_unit(&mut self, variants: &[Variant]) -> Outcome {
        let configuration = self.configuration;
        let main = self
            .files
            .open(&configuration.file)
            .map_err(|error| unreadable(&configuration.file, &error))?;
        self.read_preamble("<built-in>", &configuration.predefined)?;
        self.read_command_line(&configuration.command_line)?;
        self.watch_variants(variants)?;
        self.keeps_only_macros = true;
        self.read_command_line(&configuration.macro_files)?;
        (self.keeps_only_macros, self.pragmas) = (false, PragmaState::default());
        self.read_command_line(&configuration.forced_includes)?;
        self.enter(Found::at(main, &configuration.file), None)
    }

    fn read_command_line(&mut self, directives: &[String]) -> Outcome {
        directives
            .iter()
            .try_for_each(|directive| self.read_preamble("<command line>", directive))
    }

    pub fn read_preamble(&mut self, name: &str, text: &str) -> Outcome {
        let file = self.files.add(File::in_memory(Path::new(name), text.as_bytes()));
        self.enter(Found::at(file, Path::new(name)), None)
    }

    fn enter(&mut self, found: Found, included_at: Option<Origin>) -> Outcome {
        let file = found.file;
        let parent = included_at.map(|at| (self.frame.inclusion, at.0));
        let depth = if parent.is_some() { self.frame.depth + 1 } else { 0 };
        let inclusion = self.trail.inclusions.len() as u32;
        self.trail.inclusions.push(Inclusion { file, parent });
        self.files[file].was_entered = true;
        self.files[file].line_marks.clear();
        let outer = std::mem::replace(&mut self.frame, Frame::new(found, inclusion, depth));
        while self.advance()? {}
        let is_system = std::mem::replace(&mut self.frame, outer).found.is_system;
        let file = &mut self.files[file];
        if is_system && file.disk_path.is_some() && (file.is_once || file.guard.is_some()) {
            file.text.take();
        }
        Ok(())
    }

    /// Takes one segment and its action. False at the end of the file.
    fn advance(&mut self) -> Outcome<bool> {
        self.sift_variants();
        let action = match self.replay_segment() {
            Some(action) => action,
            None => self.read_segment()?,
        };
        self.check_size(Origin(self.frame.reader.at as u32))?;
        match action {
            Action::EndOfFile => return Ok(false),
            Action::Include { header, is_next, at } => self.include(header, is_next, at)?,
            _ => self.perform(action)?,
        }
        Ok(true)
    }

    /// Carries out an action that stays within the file.
    pub fn perform(&mut self, action: Action) -> Outcome {
        match action {
            Action::Pragma { text, at } => self.run_pragma(text, at),
            Action::Line { line, name } => {
                let offset = self.frame.reader.at as u32;
                let marks = &mut self.files[self.frame.found.file].line_marks;
                let name = name.or(marks.last().and_then(|mark| mark.name));
                marks.push(LineMark { offset, line, name });
                Ok(())
            }
            Action::Include { at, .. } => Err(self.bad_directive(at, "`#include` within the arguments of a macro")),
            Action::EndOfFile => Ok(()),
        }
    }

    fn read_segment(&mut self) -> Outcome<Action> {
        if self.frame.reader.text.is_empty() {
            self.frame.reader.text = self.files[self.frame.found.file].source().map_err(|error| {
                let parent = self.trail.inclusions[self.frame.inclusion as usize].parent;
                Diagnostic {
                    loc: parent.map(|(inclusion, offset)| self.trail.mark(inclusion, offset)),
                    ..error
                }
            })?;
        }
        let first = self.output.spellings.len();
        let (origins, expansions) = (self.output.origins.len(), self.expander.expansions.len());
        self.start_recording();
        let action = self.read_tokens()?;
        self.sift_variants();
        if self.keeps_only_macros {
            self.output.spellings.truncate(first);
            self.output.origins.truncate(origins);
        }
        let origins = origins..self.output.origins.len();
        let expansions = expansions..self.expander.expansions.len();
        self.finish_recording(action, first, origins.clone(), expansions.clone());
        self.expander.end_segment();
        self.add_segment(first, Storage::Read { origins, expansions });
        Ok(action)
    }

    fn read_tokens(&mut self) -> Outcome<Action> {
        loop {
            let token = self.frame.reader.next(&mut self.symbols);
            if token.starts_directive() {
                if let Some(action) = self.directive(token)? {
                    return Ok(action);
                }
            } else if token.is_end() {
                return match self.frame.groups.last() {
                    Some(group) => Err(self.bad_directive(group.opened_at, "this `#if` has no `#endif`")),
                    None => Ok(Action::EndOfFile),
                };
            } else if self.macros.definition_of(token.symbol) == UNDEFINED {
                self.emit(token)?;
            } else {
                self.emit_expansion(token)?;
            }
        }
    }

    /// Notes where the tokens from `first` on came from.
    pub fn add_segment(&mut self, first: usize, storage: Storage) {
        if first == self.output.spellings.len() {
            return;
        }
        let (start, file, is_system) = (first as Pos, self.frame.found.file.0, self.frame.found.is_system);
        self.trail.segments.push(Segment {
            start,
            inclusion: self.frame.inclusion,
            storage,
        });
        if self
            .output
            .runs
            .last()
            .is_none_or(|run| (run.file, run.is_system) != (file, is_system))
        {
            self.output.runs.push(FileRun { start, file, is_system });
        }
    }

    pub fn find_header(&mut self, header: Symbol, is_next: bool, at: Origin) -> Outcome<Option<Found>> {
        self.search
            .find(&mut self.files, &self.symbols, header, is_next, &self.frame.found)
            .map_err(|error| {
                let message = format!("cannot read {}: {error}", self.show(header));
                self.error(Code::UnreadableFile, at, message)
            })
    }

    fn include(&mut self, header: Symbol, is_next: bool, at: Origin) -> Outcome {
        let Some(mut found) = self.find_header(header, is_next, at)? else {
            let message = format!("header {} not found", self.show(header));
            let help = "add its directory with `-I` after `--`, or name the compiler that has it with `--compiler`";
            return Err(Box::new(self.error(Code::MissingHeader, at, message).with_help(help)));
        };
        let file = &mut self.files[found.file];
        if let (None, Some(cache)) = (file.guard, &self.cache) {
            file.guard = cache.guard_of(file.fingerprint);
        }
        if file.is_once || (file.was_entered && file.guard.is_some_and(|guard| self.macros.is_defined(guard))) {
            return Ok(());
        }
        self.included_bytes += file.length.min(limits::FILE_BYTES);
        if self.frame.depth + 1 >= limits::INCLUDE_DEPTH {
            let error = self.over_limit(at, "include depth", limits::INCLUDE_DEPTH);
            return Err(Box::new(
                error.with_help("a header that includes itself needs an include guard"),
            ));
        }
        if self.trail.inclusions.len() > limits::INCLUSIONS {
            return Err(self.over_limit(at, "include count", limits::INCLUSIONS));
        }
        if self.included_bytes > limits::UNIT_BYTES {
            return Err(self.over_limit(at, "included text", format!("{} MiB", limits::UNIT_BYTES >> 20)));
        }
        found.is_system |= self.frame.found.is_system;
        self.enter(found, Some(at))
    }

    /// Matches the brackets, updates the cache and hands everything on.
    pub fn finish(self, outcome: Outcome, alike_variants: Vec<usize>) -> Result<Preprocessed, Box<Failure>> {
        let depth = self.configuration.dialect.limits.bracket_depth;
        let partners = outcome.and_then(|()| brackets::partners(&self.output.spellings, &self.symbols, depth));
        if partners.is_ok() {
            self.save_cache();
        }
        let is_library = |file: &File| file.was_entered && embedded::is_library(&file.path);
        let used_embedded_library = self.files.list.iter().any(is_library);
        let Output {
            spellings,
            origins,
            runs,
            ..
        } = self.output;
        let pack = self.cache.and_then(Cache::into_pack);
        let (definitions, expansions) = (self.macros.definitions, self.expander.expansions);
        let sources = SourceMap::new(self.files.list, self.trail, origins, expansions, definitions, pack);
        match partners {
            Ok(partners) => {
                let pragmas = self.pragmas.effects;
                let tokens = Tokens {
                    symbols: self.symbols,
                    spellings,
                    partners,
                    pragmas,
                    files: runs,
                };
                Ok(Preprocessed {
                    tokens,
                    sources,
                    warnings: self.warnings,
                    used_embedded_library,
                    alike_variants,
                })
            }
            Err(diagnostic) => Err(Box::new(Failure {
                diagnostic: *diagnostic,
                sources,
            })),
        }
    }
}
