//! The pipeline for one file on one side: configure, preprocess, search, seal the graph, name.
//!
//! Everything that sema finds lives in an arena that ends with [`Request::study`], so a question is a closure that reads an
//! [`Analysis`] and returns owned data.

pub(crate) mod causes;
mod context;
mod describe;
mod kernels;
mod namer;
mod nvcc;
mod owners;
mod source;
mod worker;

use std::cell::OnceCell;
use std::path::Path;

use bumpalo::Bump;
use usn_base::{Cancellation, Code};
use usn_graph::{Builder, Graph};
use usn_mangle::Mangler;
use usn_mangle::nvcc::file_id::FileId;
use usn_model::{Answer, Failure, Findings, Program};
use usn_sema::Search;
use usn_syntax::Parser;
use usn_toolchain::Shared;

pub(crate) use self::context::AnalysisContext;
pub(crate) use self::kernels::NamedKernel;
use self::namer::EarlyNamer;
pub(crate) use self::source::Source;
use crate::{Diagnostic, Options, Scheme, Side, Unit};

/// How often a file is analysed again before its names are taken never to settle.
const MOST_PASSES: usize = 8;

/// What a search must find.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Goal {
    Kernels,
    Evaluations,
}

/// One side of one file, with every choice settled.
#[derive(Clone, Copy)]
pub(crate) struct Request<'r> {
    pub file: &'r Path,
    pub options: &'r Options,
    pub goal: Goal,
    pub scheme: Scheme,
    pub side: Side,
    /// Of several device compilations, the one to read, and then others that it may turn out to serve. With none, the
    /// command's first is read.
    pub architectures: &'r [String],
    /// Where one call reads several compilations.
    pub shared: Option<&'r Shared>,
}

/// One side of one file, searched, with its graph sealed.
pub(crate) struct Analysis<'s, 'a> {
    pub source: &'s Source,
    pub program: &'s dyn Program<'a>,
    pub parser: &'s Parser<'a>,
    pub findings: Findings<'a>,
    pub graph: Graph<'a>,
    pub scheme: Scheme,
    /// The text of a closure's place in the `location` scheme.
    places: usn_mangle::Places<'s>,
    request: Request<'s>,
    /// What nvcc calls the file, once a name has needed it.
    file_id: OnceCell<FileId>,
}

impl<'r> Request<'r> {
    /// A search for kernels, on the side and in the scheme that the options give, if they do. As a default,
    /// Clang's scheme stands for the compiler's.
    pub fn new(file: &'r Path, options: &'r Options, default_scheme: Scheme) -> Self {
        let default_scheme = match default_scheme {
            Scheme::Clang => options.compilers_scheme(),
            other => other,
        };
        let (scheme, side) = (
            options.scheme.unwrap_or(default_scheme),
            options.side.unwrap_or_default(),
        );
        Self {
            file,
            options,
            goal: Goal::Kernels,
            scheme,
            side,
            architectures: &[],
            shared: None,
        }
    }

    pub fn on(self, side: Side) -> Self {
        Self { side, ..self }
    }

    /// Only an analysis that marks has the numbers of every scheme.
    pub fn marking(self) -> Self {
        Self {
            scheme: Scheme::Stable,
            ..self
        }
    }

    /// Has `fill` put its answers in the file's unit.
    pub fn answer(self, fill: impl for<'a> FnMut(&Analysis<'_, 'a>, &mut Unit) -> Answer<'a, ()>) -> Unit {
        self.study(fill)
            .map_or_else(|unanswered| *unanswered, |(unit, ())| unit)
    }

    /// Reads and analyses the file on a stack of its own. Gives the unit that `ask` filled and what it returned, or
    /// fails with a unit that has no answer.
    pub fn study<T>(
        self,
        mut ask: impl for<'a> FnMut(&Analysis<'_, 'a>, &mut Unit) -> Answer<'a, T>,
    ) -> Result<(Unit, T), Box<Unit>> {
        self.preprocess(|source| {
            let mut unit = source.unit();
            match self.analyse(source, |analysis| ask(analysis, &mut unit)) {
                Ok(answer) => Ok((unit, answer)),
                Err(reasons) => Err(Box::new(reasons.into_iter().fold(unit, Unit::refused))),
            }
        })
    }

    /// Reads the file on a stack of its own, and does `work` there. If the cache turns out to be damaged, it does both
    /// again without one.
    pub fn preprocess<T>(self, mut work: impl FnMut(&Source) -> Result<T, Box<Unit>>) -> Result<T, Box<Unit>> {
        let unanswered = |diagnostics| Box::new(Unit::unanswered(self.file, diagnostics));
        let read_and_work = || {
            let source = Source::read(self)?;
            source
                .preprocessed
                .save_cache_during(|| work(&source))
                .unwrap_or_else(|| {
                    let options = &Options {
                        no_cache: true,
                        ..self.options.clone()
                    };
                    work(&Source::read(Request { options, ..self })?)
                })
        };
        let result = worker::run(read_and_work).unwrap_or_else(|failure| Err(unanswered(vec![*failure])));
        // Whatever was made of the failures that the cancellation caused is no answer.
        if self.options.cancellation.is_cancelled() {
            let reason = Diagnostic::error(Code::Limit, None, Cancellation::MESSAGE);
            return Err(unanswered(vec![reason]));
        }
        result
    }

    /// A constant expression may read a name before the kernels that renumber it are known. The file is then analysed
    /// again with those numbers, until the names that were read are the ones that hold.
    fn analyse<T>(
        self,
        source: &Source,
        ask: impl for<'a> FnOnce(&Analysis<'_, 'a>) -> Answer<'a, T>,
    ) -> Result<T, Vec<Diagnostic>> {
        let Self { goal, scheme, .. } = self;
        let search = Search {
            kernels: goal == Goal::Kernels || scheme.numbering().reads_marks(),
            evaluations: goal == Goal::Evaluations,
            exhaustive: self.options.exhaustive,
            ..Search::default()
        };
        let places = |at| source.place_suffix(at);
        let namer = EarlyNamer::new(source, scheme.numbering(), &places);
        for _ in 0..MOST_PASSES {
            let arena = Bump::new();
            let sema = source
                .sema(&arena, &namer)
                .with_cancellation(self.options.cancellation.0.clone());
            let refusal = |failure| vec![source.refusal(&sema, failure)];
            let findings = sema.search(search).map_err(refusal)?;
            if !findings.failures.is_empty() {
                return Err(source.refusals(&sema, &findings.failures));
            }
            let graph = seal(&sema, &findings, scheme).map_err(refusal)?;
            if namer.settle(&sema, &graph, &findings).map_err(refusal)? {
                let analysis = Analysis {
                    source,
                    program: &sema,
                    parser: sema.parser(),
                    findings,
                    graph,
                    scheme,
                    places: &places,
                    request: self,
                    file_id: OnceCell::new(),
                };
                return ask(&analysis).map_err(refusal);
            }
        }
        let place = namer.last_use().map(|at| source.location(at));
        Err(vec![Diagnostic::error(
            Code::UnsettledNames,
            place,
            "the names that constants hold keep changing",
        )])
    }
}

fn seal<'a>(program: &dyn Program<'a>, findings: &Findings<'a>, scheme: Scheme) -> Result<Graph<'a>, Failure<'a>> {
    let mut builder = Builder::new(program);
    let only_marking = if scheme.numbering().reads_marks() {
        &findings.declared_entries[..]
    } else {
        &[]
    };
    findings
        .kernels
        .iter()
        .chain(only_marking)
        .try_for_each(|kernel| builder.add_kernel(kernel))?;
    findings
        .evaluations
        .iter()
        .try_for_each(|&(_, ty)| builder.add_type(ty))?;
    Ok(builder.seal())
}

impl<'a> Analysis<'_, 'a> {
    /// A mangler for what the graph holds. Its `stable` names are whole only if the analysis is of that scheme.
    pub fn mangler(&self, scheme: Scheme) -> Mangler<'_, 'a> {
        Mangler::new(self.program, &self.graph, scheme.numbering(), self.places).with_file_id(self.file_id.get())
    }
}
