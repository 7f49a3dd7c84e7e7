//! The C++ preprocessor, \[cpp\]: from files to balanced tokens, with a map back to the source and a cache for headers.
//!
//! It knows nothing of declarations, and stops at the first error. Each part uses only those above it:
//!
//! | Part | Job |
//! |---|---|
//! | `limits` | Bounds on one unit |
//! | `files` | Files on disk, in memory or embedded, and the header search |
//! | `locations` | Where each token came from |
//! | `lex` | From bytes to preprocessing tokens |
//! | `input` | The file being read, and errors |
//! | `macros` | The macro table, `#define`, and the macros in which other architectures differ |
//! | `output` | The unit's tokens |
//! | `expand` | Macro replacement, from the input to the output |
//! | `directive` | Conditionals, pragmas and the other directives |
//! | `cache` | Recording and replaying segments of headers |
//! | `source_map` | Decoding a token's place |
//! | `preamble` | The state behind a file's leading `#include`s, stored for its next reading |
//! | `lookahead` | Reading and lexing headers on an idle core |
//! | `unit` | The walk through the files |

pub mod cache;
mod directive;
mod expand;
mod files;
mod input;
mod lex;
mod limits;
mod locations;
mod lookahead;
mod macros;
mod output;
mod preamble;
mod source_map;
mod unit;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use usn_base::{Cancellation, Code, Diagnostic, Dialect, Tokens, at_once};
use usn_image::Image;
use usn_toolchain::{Configuration, Shared, Variant};

pub use files::FileId;
pub use preamble::Learner;
pub use source_map::{Condition, MacroState, MacroStep, Place, SourceMap};
use unit::Preprocessor;

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Files that are read from memory, in place of any on disk at their paths.
    pub memory_files: &'a [(PathBuf, Vec<u8>)],
    /// The cache directory; `None` for `--no-cache`.
    pub cache: Option<&'a Path>,
    /// Other compilations of the file, for [`Preprocessed::alike_variants`].
    pub variants: &'a [Variant],
    /// With one, the cache also holds the file's preamble.
    pub learn: Option<Learner>,
    /// What this reading has in common with others that are made with it.
    pub shared: Option<&'a Shared>,
    pub cancellation: Option<&'a Cancellation>,
}

pub struct Preprocessed {
    pub tokens: Tokens,
    pub sources: SourceMap,
    pub warnings: Vec<Diagnostic>,
    /// Whether `usn`'s own SYCL, CUDA or HIP declarations stood in for a real library.
    pub used_embedded_library: bool,
    /// The indices of the [`Options::variants`] that would give the same tokens.
    pub alike_variants: Vec<usize>,
    /// What [`Options::learn`] once gave for the first tokens, if the reading started behind a stored preamble.
    pub learnt: Option<Image>,
    unsaved: Unsaved,
}

/// What a reading has to add to the cache.
struct Unsaved {
    cache: Option<cache::Cache>,
    preamble: Option<preamble::Update>,
    /// For a stored preamble that turns out to be of no use.
    removal: Option<preamble::Update>,
}

impl Preprocessed {
    /// Does `work` on it, and meanwhile adds to the cache what was read afresh.
    ///
    /// `None` if the work asked for a place that a damaged cache has lost. The file must then be read again.
    pub fn save_cache_during<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let Unsaved {
            cache,
            preamble,
            removal,
        } = &self.unsaved;
        let save = || {
            (cache.iter()).for_each(|cache| cache.save(&self.sources.reading(&self.tokens)));
            preamble.iter().for_each(preamble::Update::save);
        };
        let result = if cache.is_some() || preamble.is_some() {
            at_once(work, save).0
        } else {
            work()
        };
        if self.sources.has_lost_places() {
            removal.iter().for_each(preamble::Update::save);
            return None;
        }
        Some(result)
    }
}

/// The first error, and the map that decodes its places.
#[derive(Debug)]
pub struct Error {
    pub diagnostic: Diagnostic,
    pub sources: SourceMap,
}

impl Error {
    fn new(diagnostic: Diagnostic, sources: SourceMap) -> Box<Self> {
        Box::new(Self { diagnostic, sources })
    }
}

/// Preprocesses the file of a configuration.
///
/// Running a compiler takes longer than this does. So a question such as `__has_builtin(x)` that the compiler has not
/// yet answered is given a likely answer, all such questions are put to it at the end, and if it disagrees the unit
/// is read again.
pub fn preprocess(configuration: &Configuration, options: &Options) -> Result<Preprocessed, Box<Error>> {
    let mut features = Cow::Borrowed(&configuration.features);
    for _ in 0..limits::READINGS {
        let mut preprocessor = Preprocessor::new(configuration, &features, options);
        let outcome = preprocessor.read_unit();
        if outcome.is_err() && !options.variants.is_empty() {
            // The error may be a variant's alone.
            drop(preprocessor);
            let alone = Options {
                variants: &[],
                ..*options
            };
            return preprocess(configuration, &alone);
        }
        let assumed = preprocessor.assumed_features();
        let told = match assumed.is_empty() {
            true => Ok(features.as_ref().clone()),
            false => features.ask(assumed.keys().map(String::as_str)),
        };
        let told = match told {
            Ok(told) => told,
            Err(error) => return preprocessor.finish(Err(Box::new(error)), Vec::new()),
        };
        if assumed.iter().all(|(test, &value)| told.answer(test).value == value) {
            let alike = preprocessor.alike_variants(options.variants, &told);
            return preprocessor.finish(outcome, alike);
        }
        drop(preprocessor);
        features = Cow::Owned(told);
    }
    let limit = limits::READINGS;
    let message = format!("the limit of {limit} rounds of questions to the compiler is exceeded");
    let diagnostic = Diagnostic::error(Code::Limit, None, message);
    Err(Error::new(diagnostic, SourceMap::default()))
}

/// Preprocesses text that includes no file, with no predefined macros: for tests of later stages.
pub fn preprocess_text(text: &str, dialect: Dialect) -> Result<Preprocessed, Box<Error>> {
    let configuration = Configuration::bare("input.cpp".into(), dialect);
    let memory_files = [(configuration.file.clone(), text.into())];
    let options = Options {
        memory_files: &memory_files,
        ..Options::default()
    };
    preprocess(&configuration, &options)
}
