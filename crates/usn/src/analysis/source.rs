//! A preprocessed file, and the turning of its positions and diagnostics into public ones.

use std::cell::{Cell, OnceCell};
use std::fmt::Write;
use std::path::{Path, PathBuf};

use bumpalo::Bump;
use rustc_hash::FxHashSet;
use usn_base::{Code, Language, Loc, Pos, Tokens};
use usn_image::Image;
use usn_model::{Failure, Program};
use usn_pp::{Place, Preprocessed, SourceMap};
use usn_sema::{Namer, Sema};
use usn_syntax::index::UnitIndex;
use usn_toolchain::{Configuration, Shared};

use super::Request;
use super::owners::Owners;
use crate::options::reported_path;
use crate::{Diagnostic, Location, Options, Related, Relation, Severity, Side, Unit};

/// One side of one file, preprocessed.
pub(crate) struct Source {
    pub configuration: Configuration,
    pub preprocessed: Preprocessed,
    /// That of the preamble, until it is made part of `index`.
    stored_index: Cell<Option<Image>>,
    index: OnceCell<UnitIndex>,
    /// The device compilations that give these tokens.
    pub architectures: Vec<String>,
    /// The command has further device compilations, and nothing will read them.
    leaves_others_unread: bool,
    /// The files that the flags are read from.
    flag_files: Vec<PathBuf>,
    /// As in [`Options::directory`].
    directory: Option<PathBuf>,
    pub(super) owners: Owners,
}

impl Source {
    /// What the flags and the compiler settle, with no source read.
    pub fn configure(file: &Path, options: &Options, side: Side) -> Result<Configuration, Vec<Diagnostic>> {
        Self::configure_for(file, options, side, None, &Shared::default())
    }

    /// The same for one of a request's sides.
    pub fn configure_side(request: Request, side: Side) -> Result<Configuration, Vec<Diagnostic>> {
        let own = Shared::default();
        Self::configure_for(
            request.file,
            request.options,
            side,
            None,
            request.shared.unwrap_or(&own),
        )
    }

    fn configure_for(
        file: &Path,
        options: &Options,
        side: Side,
        architecture: Option<&str>,
        shared: &Shared,
    ) -> Result<Configuration, Vec<Diagnostic>> {
        let cache = options.cache();
        let request = usn_toolchain::Request {
            file,
            flags: &options.flags,
            side: if side == Side::Host {
                usn_base::Side::Host
            } else {
                usn_base::Side::Device
            },
            architecture,
            compiler: options.compiler.as_deref(),
            directory: options.directory.as_deref(),
            cache: cache.as_deref(),
            shared,
        };
        usn_toolchain::configure(&request).map_err(|error| vec![publish(&SourceMap::default(), None, &error)])
    }

    /// Fails with a unit that has the cause, after any remarks that came before it, and the files that were read.
    pub(super) fn read(request: Request) -> Result<Self, Box<Unit>> {
        let Request {
            file, options, side, ..
        } = request;
        let own = Shared::default();
        let shared = request.shared.unwrap_or(&own);
        let configure =
            |name: Option<&String>| Self::configure_for(file, options, side, name.map(String::as_str), shared);
        let unanswered = |diagnostics| Box::new(Unit::unanswered(file, diagnostics));
        let configuration = configure(request.architectures.first()).map_err(unanswered)?;
        let cache = options.cache();
        let names = request.architectures.iter().skip(1);
        let others: Vec<_> = names
            .filter_map(|name| Some((name, configure(Some(name)).ok()?)))
            .collect();
        let variants = configuration.variants(others.iter().map(|(_, other)| other));
        let named = others
            .iter()
            .zip(variants)
            .filter_map(|(&(name, _), variant)| Some((name, variant?)));
        let (others, variants): (Vec<_>, Vec<_>) = named.unzip();
        let on_device = if side == Side::Device {
            &configuration.architectures[..]
        } else {
            &[]
        };
        let own = request.architectures.first().or(on_device.first());
        let memory: Vec<_> = options
            .memory
            .iter()
            .map(|(path, text)| (path.clone(), text.to_vec()))
            .collect();
        let reading = usn_pp::Options {
            memory_files: &memory,
            cache: cache.as_deref().filter(|_| !options.no_cache),
            variants: &variants,
            learn: Some(UnitIndex::of_preamble),
            shared: Some(shared),
            cancellation: Some(&options.cancellation.0),
        };
        match usn_pp::preprocess(&configuration, &reading) {
            Ok(mut preprocessed) => Ok(Self {
                stored_index: preprocessed.learnt.take().into(),
                index: OnceCell::new(),
                architectures: own
                    .into_iter()
                    .chain(preprocessed.alike_variants.iter().map(|&index| others[index]))
                    .cloned()
                    .collect(),
                leaves_others_unread: request.architectures.is_empty() && on_device.len() > 1,
                flag_files: usn_toolchain::response::files(&options.flags, &configuration.directory),
                configuration,
                preprocessed,
                directory: options.directory.clone(),
                owners: Owners::default(),
            }),
            Err(failure) => {
                let said = configuration.notes.iter().chain([&failure.diagnostic]);
                let (sources, directory) = (&failure.sources, options.directory.as_deref());
                let mut unit = unanswered(said.map(|it| publish(sources, directory, it)).collect());
                let read = sources.files_read().into_iter();
                unit.dependencies = read.map(|path| reported_path(directory, path)).collect();
                Err(unit)
            }
        }
    }

    pub fn tokens(&self) -> &Tokens {
        &self.preprocessed.tokens
    }

    /// Starts an analysis. All those of one source share its index.
    pub(super) fn sema<'a>(&'a self, arena: &'a Bump, namer: &'a dyn Namer) -> Sema<'a> {
        let tokens = self.tokens();
        let index = (self.index).get_or_init(|| UnitIndex::new(tokens, self.stored_index.take()));
        Sema::new(tokens, index, arena, self.configuration.dialect, namer)
    }

    pub fn sources(&self) -> &SourceMap {
        &self.preprocessed.sources
    }

    /// An answered unit with nothing in it but the files that were read and the remarks made in reading them.
    pub fn unit(&self) -> Unit {
        let (embedded, unread) = (self.embedded_note(), self.unread_note());
        let remarks = self
            .configuration
            .notes
            .iter()
            .chain(&unread)
            .chain(&embedded)
            .chain(&self.preprocessed.warnings);
        Unit {
            file: self.path(&self.configuration.file).display().to_string(),
            answered: true,
            architectures: self.architectures.clone(),
            diagnostics: remarks.map(|remark| self.publish(remark)).collect(),
            dependencies: self
                .sources()
                .files_read()
                .into_iter()
                .map(|file| self.path(file))
                .chain(self.flag_files.iter().cloned())
                .collect(),
            ..Unit::default()
        }
    }

    fn unread_note(&self) -> Option<usn_base::Diagnostic> {
        let (count, first) = (self.configuration.architectures.len(), self.architectures.first()?);
        let message = format!("the command has {count} compilations for the device, and only that for {first} is read");
        self.leaves_others_unread
            .then(|| usn_base::Diagnostic::note(Code::BadFlag, None, message))
    }

    /// Says that `usn`'s own declarations stood in for a library, if they did.
    fn embedded_note(&self) -> Option<usn_base::Diagnostic> {
        let message = match self.configuration.dialect.language {
            Language::Sycl => "read with usn's own SYCL headers; a real library may wrap these kernels in its own",
            Language::Cuda => "read with usn's own CUDA headers; --compiler takes the real ones",
            Language::Hip => "read with usn's own HIP headers; --compiler takes the real ones",
        };
        let warning = usn_base::Diagnostic::warning(Code::EmbeddedHeaders, None, message);
        let note = usn_base::Diagnostic {
            severity: usn_base::Severity::Note,
            ..warning
        };
        self.preprocessed.used_embedded_library.then_some(note)
    }

    pub fn location(&self, at: Pos) -> Location {
        let start = || Location {
            file: self.path(&self.configuration.file).display().to_string(),
            line: 1,
            column: 1,
        };
        self.tokens()
            .loc(at)
            .map_or_else(start, |loc| self.location_of(self.sources().place(loc)))
    }

    pub fn location_of(&self, place: Place) -> Location {
        location(self.sources(), self.directory.as_deref(), place)
    }

    fn path(&self, path: &Path) -> PathBuf {
        reported_path(self.directory.as_deref(), path)
    }

    /// The diagnostic with its places decoded, and with the macros and includes that lead to it.
    pub fn publish(&self, diagnostic: &usn_base::Diagnostic) -> Diagnostic {
        publish(self.sources(), self.directory.as_deref(), diagnostic)
    }

    /// Why there is no answer, with the instantiation backtrace.
    pub(super) fn refusal<'a>(&self, program: &dyn Program<'a>, failure: Failure<'a>) -> Diagnostic {
        let mut diagnostic = self.publish(&failure.diagnostic(program));
        let frames = diagnostic
            .related
            .iter_mut()
            .filter(|related| related.relation == Relation::Cause);
        frames.for_each(|frame| frame.relation = Relation::Instantiation);
        diagnostic
    }

    /// One refusal for each place that failed.
    pub fn refusals<'a>(&self, program: &dyn Program<'a>, failures: &[Failure<'a>]) -> Vec<Diagnostic> {
        let mut places = FxHashSet::default();
        let distinct = failures.iter().filter(|failure| places.insert(failure.fault().at));
        distinct.map(|&failure| self.refusal(program, failure)).collect()
    }

    /// What the `location` scheme prints for a token: `line_column`, then `m<line>_<column>` for each macro level.
    pub(super) fn place_suffix(&self, at: Pos) -> String {
        let mut suffix = String::new();
        if let Some(loc) = self.tokens().loc(at) {
            let steps = self
                .sources()
                .macro_history(loc)
                .into_iter()
                .map(|step| ("m", step.place));
            for (mark, place) in [("", self.sources().place(loc))].into_iter().chain(steps) {
                let place = self.sources().with_leading_splices(place);
                write!(suffix, "{mark}{}_{}", place.presumed_line, place.column).expect("a string accepts all text");
            }
        }
        suffix
    }
}

fn publish(sources: &SourceMap, directory: Option<&Path>, diagnostic: &usn_base::Diagnostic) -> Diagnostic {
    let related = |relation, place, message| Related {
        message,
        location: location(sources, directory, place),
        relation,
    };
    let macros = diagnostic.loc.into_iter().flat_map(|loc| sources.macro_history(loc));
    let macros = macros.map(|step| related(Relation::Macro, step.place, format!("in the macro `{}`", step.name)));
    let cause = |(loc, message): &(Loc, String)| related(Relation::Cause, sources.place(*loc), message.clone());
    let includes = diagnostic.loc.into_iter().flat_map(|loc| sources.include_chain(loc));
    let includes = includes.map(|place| related(Relation::Include, place, "included from here".to_owned()));
    Diagnostic {
        severity: Severity::of(diagnostic.severity),
        code: diagnostic.code.as_str(),
        message: diagnostic.message.clone(),
        location: diagnostic
            .loc
            .map(|loc| location(sources, directory, sources.place(loc))),
        related: macros
            .chain(diagnostic.related.iter().map(cause))
            .chain(includes)
            .collect(),
        help: diagnostic.help.clone(),
        fix: None,
        architectures: Vec::new(),
    }
}

fn location(sources: &SourceMap, directory: Option<&Path>, place: Place) -> Location {
    let file = reported_path(directory, sources.path(place.file)).display().to_string();
    Location {
        file,
        line: place.line,
        column: place.column,
    }
}
