//! The pipeline for one file on one side: configure, preprocess, search, seal the graph, name.
//!
//! Everything that sema finds lives in an arena that ends with [`analyse`], so a question is a closure that reads an
//! [`Analysis`] and returns owned data.

mod describe;
mod inquirer;
mod kernels;
mod namer;
mod source;

use std::path::Path;

use bumpalo::Bump;
use usn_base::Code;
use usn_graph::{Builder, Graph};
use usn_mangle::Mangler;
use usn_model::{Answer, Failure, Findings, Program};
use usn_sema::{Search, Sema};

pub(crate) use self::inquirer::Inquirer;
pub(crate) use self::kernels::NamedKernel;
use self::namer::EarlyNamer;
pub(crate) use self::source::Source;
use crate::{Diagnostic, Evaluation, Options, Scheme, Side, Unit};

/// How often a file is analysed again before its names are taken never to settle.
const MOST_PASSES: usize = 8;

/// Which part of a [`Unit`] is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Question {
    Names,
    Eval,
}

/// One side of one file, searched, with its graph sealed.
pub(crate) struct Analysis<'s, 'a> {
    pub source: &'s Source,
    pub program: &'s dyn Program<'a>,
    pub findings: Findings<'a>,
    pub graph: Graph<'a>,
    pub scheme: Scheme,
    /// The text of a closure's place in the `location` scheme.
    places: usn_mangle::Places<'s>,
}

/// Runs on the worker's stack.
pub(crate) fn answer(question: Question, file: &Path, options: &Options, scheme: Scheme, side: Side) -> Unit {
    answer_with(question, file, options, scheme, side, |analysis, unit| {
        match question {
            Question::Eval => unit.evaluations = analysis.evaluations()?,
            Question::Names => {
                let kernels = analysis.kernels(scheme)?;
                unit.kernels = analysis.describe_kernels(&kernels)?;
                if options.params {
                    crate::sycl::add_params(analysis, &kernels, &mut unit.kernels)?;
                }
                unit.diagnostics.extend(analysis.naming_warnings(&kernels));
            }
        }
        Ok(())
    })
}

/// Reads and analyses a file, and has `fill` put its answers in the unit. Runs on the worker's stack.
pub(crate) fn answer_with(
    question: Question,
    file: &Path,
    options: &Options,
    scheme: Scheme,
    side: Side,
    fill: impl for<'s, 'a> FnOnce(&Analysis<'s, 'a>, &mut Unit) -> Answer<'a, ()>,
) -> Unit {
    let source = match Source::read(file, options, side) {
        Ok(source) => source,
        Err(diagnostics) => return Unit::unanswered(file, diagnostics),
    };
    let mut unit = source.unit();
    let answered = analyse(&source, question, options, scheme, |analysis| {
        unit.diagnostics.extend(analysis.passed_over());
        fill(analysis, &mut unit)
    });
    unit.answered = answered.is_ok();
    unit.diagnostics.extend(answered.err().map(|failure| *failure));
    unit
}

/// Searches a file and hands the outcome to `ask`. It must run on the worker's stack.
///
/// A constant expression may read a `stable` name before the kernels that renumber it are known. The file is then
/// analysed again with those numbers, until the names that were read are the ones that hold.
pub(crate) fn analyse<T>(
    source: &Source,
    question: Question,
    options: &Options,
    scheme: Scheme,
    ask: impl for<'s, 'a> FnOnce(&Analysis<'s, 'a>) -> Answer<'a, T>,
) -> Result<T, Box<Diagnostic>> {
    let search = Search {
        kernels: question == Question::Names || scheme == Scheme::Stable,
        evaluations: question == Question::Eval,
        exhaustive: options.exhaustive,
    };
    let places = |at| source.place_suffix(at);
    let namer = EarlyNamer::new(scheme.into(), &places);
    for _ in 0..MOST_PASSES {
        let arena = Bump::new();
        let sema = Sema::new(source.tokens(), &arena, source.configuration.dialect, &namer);
        let refusal = |failure| Box::new(source.refusal(&sema, failure));
        let findings = sema.search(search).map_err(refusal)?;
        let graph = seal(&sema, &findings, scheme).map_err(refusal)?;
        if namer.settle(&sema, &graph, &findings).map_err(refusal)? {
            return ask(&Analysis { source, program: &sema, findings, graph, scheme, places: &places })
                .map_err(refusal);
        }
    }
    let place = namer.last_use().map(|at| source.location(at));
    Err(Box::new(Diagnostic::error(Code::UnsettledNames, place, "the names that constants hold keep changing")))
}

fn seal<'a>(program: &dyn Program<'a>, findings: &Findings<'a>, scheme: Scheme) -> Result<Graph<'a>, Failure<'a>> {
    let mut builder = Builder::new(program);
    let only_marking = if scheme == Scheme::Stable { &findings.declared_entries[..] } else { &[] };
    findings.kernels.iter().chain(only_marking).try_for_each(|kernel| builder.add_kernel(kernel))?;
    findings.evaluations.iter().try_for_each(|&(_, ty)| builder.add_type(ty))?;
    Ok(builder.seal())
}

impl<'s, 'a> Analysis<'s, 'a> {
    /// A mangler for what the graph holds. Its `stable` names are whole only if the analysis is of that scheme.
    pub fn mangler(&self, scheme: Scheme) -> Mangler<'_, 'a> {
        Mangler::new(self.program, &self.graph, scheme.into(), self.places)
    }

    /// What an exhaustive search could not read, although pruning shows that it has no bearing on the answer.
    fn passed_over(&self) -> Option<Diagnostic> {
        let faults = &self.findings.passed_over;
        let first = faults.first()?.diagnostic(self.program);
        let message = format!(
            "{} pieces of code that lead to no kernel were passed over; the first: {}",
            faults.len(),
            first.message
        );
        Some(self.source.publish(&usn_base::Diagnostic { severity: usn_base::Severity::Note, message, ..first }))
    }

    /// In source order, each value once for each place.
    fn evaluations(&self) -> Answer<'a, Vec<Evaluation>> {
        let mangler = self.mangler(self.scheme);
        let mut found = Vec::new();
        for &(at, ty) in &self.findings.evaluations {
            found.push((at, mangler.evaluation(ty, at)?, self.program.show_type(ty)));
        }
        found.sort();
        found.dedup_by(|a, b| (a.0, &a.1) == (b.0, &b.1));
        let evaluation =
            |(at, value, description)| Evaluation { value, location: self.source.location(at), description };
        Ok(found.into_iter().map(evaluation).collect())
    }
}

impl From<Scheme> for usn_graph::Scheme {
    fn from(scheme: Scheme) -> Self {
        match scheme {
            Scheme::Stable => Self::Stable,
            Scheme::Clang => Self::Clang,
            Scheme::Location => Self::Location,
        }
    }
}
