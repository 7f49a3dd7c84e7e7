//! The walk through the files of a translation unit, \[lex.phases\]/4.
//!
//! A file is read in *segments*. One ends with an [`Action`]: a directive whose effect depends on more than the macro
//! table, such as `#include`. What a segment gives depends only on its text and on the macros that it reads, so the
//! cache can stand in for it.

use std::collections::BTreeMap;
use std::path::Path;

use usn_base::{Cancellation, Code, Diagnostic, Symbol, SymbolClass, Tokens};
use usn_image::Image;
use usn_toolchain::{Configuration, Features, Shared, Variant, embedded};

use crate::cache::{Cache, SegmentStart};
use crate::directive::{self, Action};
use crate::expand::Expander;
use crate::files::{File, FileId, FoundFile, unreadable};
use crate::input::{Input, Outcome};
use crate::lex::{Token, words};
use crate::locations::{Extent, Origin, Storage};
use crate::lookahead::{Follower, Role, Scout};
use crate::macros::{Definitions, MacroTable};
use crate::preamble::Tracker;
use crate::source_map::SourceMap;
use crate::{Error, Options, Preprocessed, Unsaved};

pub struct Preprocessor<'a> {
    expander: Expander<'a>,
    cache: Option<Cache>,
    /// While a file of `-imacros` is read.
    keeps_only_macros: bool,
    features: &'a Features,
    options: Options<'a>,
    preamble: Option<Tracker>,
    /// What was stored with the preamble, if the reading goes on from one.
    learnt: Option<Image>,
    role: Role,
}

impl<'a> Preprocessor<'a> {
    pub fn new(configuration: &'a Configuration, features: &'a Features, options: &Options<'a>) -> Self {
        let track = |(directory, learn)| Tracker::new(directory, configuration, options.variants, learn);
        let mut preamble = options.cache.zip(options.learn).map(track);
        if let Some(tracker) = preamble.as_mut().filter(|tracker| tracker.has_state()) {
            let mut resumed = Self::at_start(configuration, features, options, None);
            let own = Shared::default();
            if let Some((cache, learnt)) = tracker.resume(&mut resumed.expander, options.shared.unwrap_or(&own)) {
                return Self {
                    cache: Some(cache),
                    preamble,
                    learnt: Some(learnt),
                    ..resumed
                };
            }
        }
        Self {
            preamble,
            ..Self::at_start(configuration, features, options, options.cache)
        }
    }

    fn at_start(
        configuration: &'a Configuration,
        features: &'a Features,
        options: &Options<'a>,
        cache: Option<&Path>,
    ) -> Self {
        let (cache, tables) = cache.map(|path| Cache::open(path, configuration)).unzip();
        let empty = || (words::symbols(), Definitions::default());
        let (symbols, definitions) = tables.flatten().unwrap_or_else(empty);
        let macros = MacroTable::new(definitions, symbols.count());
        let input = Input::new(configuration, options.memory_files, symbols);
        Self {
            expander: Expander::new(input, macros, features, directive::CALLBACKS),
            cache,
            keeps_only_macros: false,
            features,
            options: *options,
            preamble: None,
            learnt: None,
            role: Role::Alone,
        }
    }

    pub fn assumed_features(&self) -> &BTreeMap<String, u64> {
        self.expander.assumed_features()
    }

    /// Reads the unit, with a scout before it once there are many headers to read.
    pub fn read_unit(&mut self) -> Outcome {
        if self.learnt.is_none() {
            self.role = Role::Follower(Follower::new());
        }
        let outcome = self.read_files();
        self.role = Role::Alone;
        outcome
    }

    /// Reads the predefined macros, those of the command line, the forced includes and the main file.
    fn read_files(&mut self) -> Outcome {
        if self.learnt.is_none() {
            self.enter_main_file()?;
        }
        let mut is_in_preamble = true;
        let mut follows_include = true;
        loop {
            if let Some(tracker) = self.preamble.as_mut().filter(|_| is_in_preamble && follows_include) {
                tracker.pass(&mut self.expander, self.cache.as_ref());
            }
            let count = self.expander.output.spellings().len();
            let action = self.next_segment()?;
            is_in_preamble &= self.expander.output.spellings().len() == count;
            follows_include = matches!(action, Action::Include { .. });
            if !self.perform(action)? {
                return Ok(());
            }
        }
    }

    /// Reads all that comes before the main file.
    fn enter_main_file(&mut self) -> Outcome {
        let configuration = self.expander.input.configuration;
        let main = self.expander.input.files.open(&configuration.file);
        let main = main.map_err(|error| unreadable(&configuration.file, &error))?;
        if let Some(tracker) = &mut self.preamble {
            tracker.begin(&mut self.expander);
        }
        self.read_texts("<built-in>", std::slice::from_ref(&configuration.predefined))?;
        self.read_texts("<command line>", &configuration.command_line)?;
        self.watch_variants(self.options.variants)?;
        self.keeps_only_macros = true;
        self.read_texts("<command line>", &configuration.macro_files)?;
        self.keeps_only_macros = false;
        self.expander.output.forget_pragmas();
        self.read_texts("<command line>", &configuration.forced_includes)?;
        let main = FoundFile::at(main, &configuration.file);
        self.expander.input.enter(main, None).map(drop)
    }

    /// Reads each variant's definitions, once the compilation's own are in force.
    fn watch_variants(&mut self, variants: &[Variant]) -> Outcome {
        let intern = |name: &String| self.expander.input.symbols.intern(name.as_bytes(), SymbolClass::Word);
        let mut names: Vec<Symbol> = variants.iter().flat_map(|it| &it.macros).map(intern).collect();
        names.sort_unstable();
        names.dedup();
        let own: Vec<u32> = names.iter().map(|&name| self.expander.macros.peek(name)).collect();
        let mut definitions = Vec::new();
        for variant in variants {
            self.read_texts("<built-in>", std::slice::from_ref(&variant.directives))?;
            let restore = |(&name, &own)| self.expander.macros.swap(name, own);
            definitions.push(names.iter().zip(&own).map(restore).collect());
        }
        self.expander.macros.watch_variants(&names, definitions);
        Ok(())
    }

    /// The indices of the variants that would have given the same tokens. Their compilers must also give the same
    /// answers as `told`, which knows this compilation's.
    pub fn alike_variants(&mut self, variants: &[Variant], told: &Features) -> Vec<usize> {
        let (input, macros) = (&mut self.expander.input, &mut self.expander.macros);
        macros.sift_variants();
        input.feature_tests.sort_unstable();
        input.feature_tests.dedup();
        let tests: Vec<&str> = input.feature_tests.iter().map(|&it| input.symbols.text(it)).collect();
        let own = std::cell::LazyCell::new(|| told.certain_answers(&tests));
        let answers_alike = |&index: &usize| {
            let features = &variants[index].features;
            features.identity() == told.identity() || (own.is_some() && features.certain_answers(&tests) == *own)
        };
        macros.alike_variants().filter(answers_alike).collect()
    }

    /// Reads each text as a file of its own.
    fn read_texts(&mut self, name: &str, texts: &[String]) -> Outcome {
        let path = Path::new(name);
        for text in texts {
            let file = self.expander.input.files.add(File::in_memory(path, text.as_bytes()));
            self.read_file(FoundFile::at(file, path), None)?;
        }
        Ok(())
    }

    fn read_file(&mut self, found: FoundFile, included_at: Option<Origin>) -> Outcome {
        let includer = self.expander.input.enter(found, included_at)?;
        loop {
            let action = self.next_segment()?;
            if !self.perform(action)? {
                break;
            }
        }
        self.expander.input.leave(includer);
        Ok(())
    }

    /// Does what ends a segment. False at the end of the file.
    fn perform(&mut self, action: Action) -> Outcome<bool> {
        // A segment from the cache has added its cost unchecked.
        let end = Origin(self.expander.input.current.reader.at as u32);
        self.expander.charge_tokens(0, end)?;
        if self.role.is_too_late() || self.options.cancellation.is_some_and(Cancellation::is_cancelled) {
            return Err(Box::new(Diagnostic::error(Code::Limit, None, Cancellation::MESSAGE)));
        }
        match action {
            Action::EndOfFile => return Ok(false),
            Action::Include { header, is_next, at } => self.include(header, is_next, at)?,
            _ => directive::perform(&mut self.expander, action)?,
        }
        Ok(true)
    }

    fn next_segment(&mut self) -> Outcome<Action> {
        let first_change = self.expander.macros.history.count();
        let start = self.expander.input.current.reader.at;
        let (action, is_cached) = self.take_segment()?;
        let Expander { input, macros, .. } = &mut self.expander;
        if input.is_in_header() {
            self.role.pass(input.current.reader.at - start, is_cached);
        }
        if let Role::Follower(follower) = &mut self.role {
            follower.start_scout_if_due(|| scouts_reading(input.configuration, self.features, &self.options));
        }
        let (found, end) = (&input.current.found, input.current.reader.at);
        macros
            .history
            .end_segment(found.file, found.is_system, end, first_change);
        Ok(action)
    }

    /// Takes the next segment from the cache, or else reads it. Says whether it was cached.
    fn take_segment(&mut self) -> Outcome<(Action, bool)> {
        let expander = &mut self.expander;
        expander.macros.sift_variants();
        let first = expander.output.spellings().len();
        let is_header = expander.input.current.found.file != FileId::MAIN;
        let is_cacheable = is_header && expander.input.file().line_marks.is_empty() && !self.keeps_only_macros;
        let mut cache = self.cache.as_mut().filter(|_| is_cacheable);
        if let Some((action, entry)) = cache.as_mut().and_then(|cache| cache.replay(expander)) {
            let storage = Storage::Cached { entry };
            expander.output.end_segment(&mut expander.input, first, storage);
            return Ok((action, true));
        }
        match &mut self.role {
            Role::Scout(scout) => return Ok((scout_segment(expander, scout)?, false)),
            Role::Follower(follower) if expander.input.is_in_header() => follower.receive(&mut expander.input),
            _ => {}
        }
        expander.input.load_text()?;
        let first_origin = expander.output.origins().len();
        let recording = cache.map(|cache| (cache, SegmentStart::note(expander)));
        let action = read_segment(expander, Expander::emit_text)?;
        expander.macros.sift_variants();
        if self.keeps_only_macros {
            expander.output.discard_from(first);
        }
        let extent = Extent {
            origins: first_origin..expander.output.origins().len(),
            expansions: expander.input.locations.end_segment(),
        };
        if let Some((cache, start)) = recording {
            cache.record(expander, start, action, extent.clone());
        }
        let storage = Storage::Read(extent);
        expander.output.end_segment(&mut expander.input, first, storage);
        Ok((action, false))
    }

    fn include(&mut self, header: Symbol, is_next: bool, at: Origin) -> Outcome {
        let input = &mut self.expander.input;
        let Some(found) = input.find_header(header, is_next, at)? else {
            let message = format!("header {} not found", input.show(header));
            let help = "add its directory with `-I` after `--`, or name the compiler that has it with `--compiler`";
            return Err(Box::new(input.error(Code::MissingHeader, at, message).with_help(help)));
        };
        let file = &mut input.files[found.file];
        if let (None, Some(cache)) = (file.guard, &self.cache) {
            file.guard = cache.guard_of(file.fingerprint);
        }
        let is_defined = |guard| self.expander.macros.is_defined(guard);
        if file.is_once || (file.was_entered && file.guard.is_some_and(is_defined)) {
            return Ok(());
        }
        self.read_file(found, Some(at))
    }

    /// Matches the brackets, updates the cache and hands everything on.
    pub fn finish(self, outcome: Outcome, alike_variants: Vec<usize>) -> Result<Preprocessed, Box<Error>> {
        let Self {
            mut expander,
            cache,
            preamble,
            learnt,
            ..
        } = self;
        let partners = outcome.and_then(|()| expander.output.match_brackets(&expander.input));
        let cache_file = cache.as_ref().and_then(Cache::file);
        let removal = preamble.as_ref().map(Tracker::removal);
        // A reading that goes on from a stored preamble adds nothing to the header cache, so the next one must.
        let is_outgrown = learnt.is_some() && cache.as_ref().is_some_and(Cache::is_outgrown);
        let unsaved = Unsaved {
            // Each keystroke in a header would add records that never fit again.
            cache: cache.filter(|cache| cache.has_changed() && !expander.input.files.has_unsaved_header()),
            preamble: preamble.and_then(|it| if is_outgrown { Some(it.removal()) } else { it.finish() }),
            removal,
        };
        let (input, definitions) = (expander.input, expander.macros.finish());
        let files = input.files.into_list();
        let is_library = |file: &File| file.was_entered && embedded::is_library(&file.path);
        let used_embedded_library = files.iter().any(is_library);
        let (tokens, origins) = expander.output.finish(input.symbols);
        let sources = SourceMap::new(files, input.locations, origins, definitions, cache_file);
        match partners {
            Ok(partners) => Ok(Preprocessed {
                tokens: Tokens { partners, ..tokens },
                sources,
                warnings: input.warnings,
                used_embedded_library,
                alike_variants,
                learnt,
                unsaved,
            }),
            Err(diagnostic) => Err(Error::new(*diagnostic, sources)),
        }
    }
}

/// A scout's reading of the same unit, with its own copy of all that it needs.
fn scouts_reading(configuration: &Configuration, features: &Features, options: &Options) -> impl FnOnce(Scout) + use<> {
    let (configuration, features) = (configuration.clone(), features.clone());
    let (memory_files, cache) = (options.memory_files.to_vec(), options.cache.map(Path::to_owned));
    move |scout| {
        let options = Options {
            memory_files: &memory_files,
            ..Options::default()
        };
        let mut ahead = Preprocessor::at_start(&configuration, &features, &options, cache.as_deref());
        ahead.role = Role::Scout(scout);
        let _ = ahead.read_files();
    }
}

fn scout_segment(expander: &mut Expander, scout: &mut Scout) -> Outcome<Action> {
    expander.input.load_text()?;
    let start = expander.input.current.reader.at;
    scout.begin(&expander.input);
    let action = read_segment(expander, |expander| Ok(scout.pass_text(&mut expander.input)))?;
    if expander.input.is_in_header() {
        scout.report(&mut expander.input, start);
    }
    Ok(action)
}

/// `pass_text` goes on to the `#` of a directive or the end of the file, and gives that token.
fn read_segment<'a>(
    expander: &mut Expander<'a>,
    mut pass_text: impl FnMut(&mut Expander<'a>) -> Outcome<Token>,
) -> Outcome<Action> {
    loop {
        let token = pass_text(expander)?;
        if token.is_end() {
            break;
        }
        if let Some(action) = directive::read(expander, token)? {
            return Ok(action);
        }
    }
    let input = &mut expander.input;
    match input.current.if_sections.last() {
        Some(section) => Err(input.bad_directive(section.opened_at, "this `#if` has no `#endif`")),
        None => Ok(Action::EndOfFile),
    }
}
