//! The C++ preprocessor: from files to balanced tokens, with a map back to the source and a cache for headers.
//!
//! `lexer` and `reader` make tokens, `engine` walks the files, `directive` and `expand` do the language's work,
//! and `output` and `brackets` shape the result. This crate knows nothing of declarations, and stops at the first error.

mod brackets;
mod builtin;
pub mod cache;
mod conditional;
mod define;
mod directive;
mod engine;
mod error;
mod evaluate;
mod expand;
mod files;
mod lexer;
mod limits;
mod macros;
mod origin;
mod output;
mod pragma;
mod reader;
mod search;
mod skim;
mod source_map;
mod substitute;
mod token;
mod trail;
mod variants;
mod words;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use usn_base::{Diagnostic, Dialect, Tokens};
use usn_toolchain::{Configuration, Variant};

use engine::Preprocessor;
pub use files::FileId;
pub use source_map::{Condition, MacroStep, Place, SourceMap};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Files that are read from memory, in place of any on disk at their paths.
    pub memory_files: &'a [(PathBuf, Vec<u8>)],
    /// The cache directory; `None` for `--no-cache`.
    pub cache: Option<&'a Path>,
    /// Other compilations of the file, for [`Preprocessed::alike_variants`].
    pub variants: &'a [Variant],
}

pub struct Preprocessed {
    pub tokens: Tokens,
    pub sources: SourceMap,
    pub warnings: Vec<Diagnostic>,
    /// Whether `usn`'s own SYCL, CUDA or HIP declarations stood in for a real library.
    pub used_embedded_library: bool,
    /// The indices of the [`Options::variants`] that would give the same tokens.
    pub alike_variants: Vec<usize>,
}

/// The first error, and the map that decodes its places.
#[derive(Debug)]
pub struct Failure {
    pub diagnostic: Diagnostic,
    pub sources: SourceMap,
}

/// Preprocesses the file of a configuration.
///
/// Running a compiler takes longer than this does. So a question such as `__has_builtin(x)` that the compiler has not
/// yet answered is given a likely answer, all such questions are put to it at the end, and if it disagrees the unit
/// is read again.
pub fn preprocess(configuration: &Configuration, options: &Options) -> Result<Preprocessed, Box<Failure>> {
    let mut features = Cow::Borrowed(&configuration.features);
    for _ in 0..limits::READINGS {
        let mut preprocessor = Preprocessor::new(configuration, &features, options);
        let outcome = preprocessor.read_unit(options.variants);
        if outcome.is_err() && !options.variants.is_empty() {
            // The error may be a variant's alone.
            drop(preprocessor);
            return preprocess(
                configuration,
                &Options {
                    variants: &[],
                    ..*options
                },
            );
        }
        let assumed = std::mem::take(&mut preprocessor.builtins.assumed);
        let told = match assumed.is_empty() {
            true => Ok(features.as_ref().clone()),
            false => features.ask(assumed.keys().map(String::as_str)),
        };
        match told {
            Ok(told)
                if assumed
                    .iter()
                    .any(|(question, &value)| told.answer(question).value != value) =>
            {
                drop(preprocessor);
                features = Cow::Owned(told);
            }
            Ok(told) => {
                let alike = preprocessor.alike_variants(options.variants, &told);
                return preprocessor.finish(outcome, alike);
            }
            Err(error) => return preprocessor.finish(Err(Box::new(error)), Vec::new()),
        }
    }
    let message = format!(
        "the limit of {} rounds of questions to the compiler is exceeded",
        limits::READINGS
    );
    let diagnostic = Diagnostic::error(usn_base::Code::Limit, None, message);
    Err(Box::new(Failure {
        diagnostic,
        sources: SourceMap::default(),
    }))
}

/// Preprocesses text that includes no file, with no predefined macros: for tests of later stages.
pub fn preprocess_text(text: &str, dialect: Dialect) -> Result<Preprocessed, Box<Failure>> {
    let configuration = Configuration::bare("input.cpp".into(), dialect);
    let memory_files = [(configuration.file.clone(), text.into())];
    preprocess(
        &configuration,
        &Options {
            memory_files: &memory_files,
            ..Options::default()
        },
    )
}
