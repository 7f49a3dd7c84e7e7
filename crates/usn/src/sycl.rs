//! Surveys the sides of a SYCL file, and turns what the SYCL rules say into public values.

use std::cell::RefCell;
use std::path::Path;
use std::thread;

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_layout::Layouts;
use usn_model::{Answer, Decl, Program};
use usn_pp::Place;
use usn_sycl::{Finding, Guard, Inquiry, Lookup, Site, Survey};

use crate::analysis::{Analysis, NamedKernel, Question, Source, analyse};
use crate::{Diagnostic, Kernel, Location, Options, Param, ParamKind, Related, Relation, Scheme, Side, Unit, worker};

/// One side of one file.
pub(crate) struct Surveyed {
    /// With its kernels, or with the reason why there is no answer.
    pub unit: Unit,
    pub survey: Survey,
    pub lookup: Lookup,
    pub unique_prefix: Option<String>,
    pub used_embedded_library: bool,
}

/// Whether a survey also looks for specialization constants and device globals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Kernels,
    KernelsAndGlobals,
}

/// Does two things at once.
pub(crate) fn both<T: Send>(first: impl FnOnce() -> T + Send, second: impl FnOnce() -> T + Send) -> (T, T) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Reads and surveys one side, on a worker of its own. Fails with a unit that has no answer.
pub(crate) fn survey_side(file: &Path, options: &Options, side: Side, extent: Extent) -> Result<Surveyed, Box<Unit>> {
    let unanswered = |diagnostics| Box::new(Unit::unanswered(file, diagnostics));
    let work = || survey_source(&Source::read(file, options, side).map_err(unanswered)?, options, extent);
    worker::run(work).unwrap_or_else(|failure| Err(unanswered(vec![*failure])))
}

fn survey_source(source: &Source, options: &Options, extent: Extent) -> Result<Surveyed, Box<Unit>> {
    let flags = &source.configuration.sycl;
    let unnamed = options.flags.iter().rfind(|flag| flag.ends_with("sycl-unnamed-lambda"));
    let is_by_type = flags.host_compiler.is_some() || unnamed.is_some_and(|flag| flag.starts_with("-fno-"));
    let lookup = if is_by_type { Lookup::Type } else { Lookup::TypeOrCharacters };
    let scheme = options.scheme.unwrap_or(Scheme::Clang);
    let mut unit = source.unit();
    let survey = analyse(source, Question::Names, options, scheme, |analysis| {
        let (kernels, inquiry) = (analysis.kernels(scheme)?, Inquirer::new(analysis));
        unit.kernels = analysis.describe_kernels(&kernels)?;
        add_params(analysis, &kernels, &mut unit.kernels)?;
        let uses: Vec<_> = kernels.iter().map(|kernel| (kernel.kernel, kernel.name.as_str())).collect();
        let mut survey = usn_sycl::survey(&inquiry, &uses, lookup)?;
        if extent == Extent::KernelsAndGlobals {
            usn_sycl::survey_globals(&inquiry, &mut survey)?;
        }
        Ok(survey)
    });
    match survey {
        Ok(survey) => {
            let used_embedded_library = source.preprocessed.used_embedded_library;
            Ok(Surveyed { unit, survey, lookup, unique_prefix: flags.unique_prefix.clone(), used_embedded_library })
        }
        Err(failure) => Err(Box::new(refused(unit, *failure))),
    }
}

/// The unit without its answer, and with the reason.
pub(crate) fn refused(mut unit: Unit, reason: Diagnostic) -> Unit {
    unit.diagnostics.push(reason);
    Unit { answered: false, kernels: Vec::new(), ..unit }
}

/// Adds what reading the host said and read, where the device's unit lacks it.
pub(crate) fn merge(device: &mut Unit, host: &Unit) {
    let said: Vec<_> = host.diagnostics.iter().filter(|said| !device.diagnostics.contains(said)).cloned().collect();
    device.diagnostics.extend(said);
    let known: rustc_hash::FxHashSet<_> = device.dependencies.iter().collect();
    let read: Vec<_> = host.dependencies.iter().filter(|file| !known.contains(file)).cloned().collect();
    device.dependencies.extend(read);
}

/// Gives each SYCL kernel its size and parameters.
pub(crate) fn add_params<'a>(
    analysis: &Analysis<'_, 'a>,
    named: &[NamedKernel<'a>],
    kernels: &mut [Kernel],
) -> Answer<'a, ()> {
    let inquiry = Inquirer::new(analysis);
    for (named, kernel) in named.iter().zip(kernels) {
        if let Some((size, params)) = usn_sycl::kernel_params(&inquiry, &named.kernel)? {
            (kernel.size, kernel.params) = (Some(size), Some(params.into_iter().map(param).collect()));
        }
    }
    Ok(())
}

fn param(usn_sycl::Param { kind, info, offset, path, ty }: usn_sycl::Param) -> Param {
    use usn_sycl::ParamKind as Kind;
    let kind = match kind {
        Kind::Accessor => ParamKind::Accessor,
        Kind::StdLayout => ParamKind::StdLayout,
        Kind::Sampler => ParamKind::Sampler,
        Kind::Pointer => ParamKind::Pointer,
        Kind::SpecializationConstantsBuffer => ParamKind::SpecializationConstantsBuffer,
        Kind::Stream => ParamKind::Stream,
        Kind::WorkGroupMemory => ParamKind::WorkGroupMemory,
        Kind::DynamicWorkGroupMemory => ParamKind::DynamicWorkGroupMemory,
        Kind::DynamicAccessor => ParamKind::DynamicAccessor,
    };
    Param { kind, info, offset, path, ty }
}

pub(crate) fn diagnostic(Finding { severity, code, message, site, related, help }: Finding) -> Diagnostic {
    let location = |Site { file, line, column, .. }| Location { file, line, column };
    let cause = |(site, message)| Related { message, location: location(site), relation: Relation::Cause };
    let severity = match severity {
        usn_base::Severity::Error => crate::Severity::Error,
        usn_base::Severity::Warning => crate::Severity::Warning,
        usn_base::Severity::Note => crate::Severity::Note,
    };
    let related = related.into_iter().map(cause).collect();
    Diagnostic { severity, related, help, ..Diagnostic::error(code, Some(location(site)), message) }
}

struct Inquirer<'i, 's, 'a> {
    analysis: &'i Analysis<'s, 'a>,
    layouts: Layouts<'a>,
    /// Finding one reads its file again.
    guards: RefCell<FxHashMap<Pos, Option<Guard>>>,
}

impl<'i, 's, 'a> Inquirer<'i, 's, 'a> {
    fn new(analysis: &'i Analysis<'s, 'a>) -> Self {
        Self { analysis, layouts: Layouts::default(), guards: RefCell::default() }
    }

    fn site_of(&self, place: Place) -> Site {
        let Location { file, line, column } = self.analysis.source.location_of(place);
        Site { file, line, column, within_macro: Vec::new() }
    }

    fn find_guard(&self, at: Pos) -> Option<Guard> {
        let (sources, loc) = (self.analysis.source.sources(), self.analysis.source.tokens().loc(at)?);
        let condition =
            sources.conditions(loc).into_iter().next().or_else(|| sources.macro_conditions(loc).into_iter().next())?;
        let text = match condition.branch {
            Some((_, branch)) => format!("{} … {branch}", condition.text),
            None => condition.text,
        };
        Some(Guard { site: self.site_of(condition.place), text })
    }
}

impl<'a> Inquiry<'a> for Inquirer<'_, '_, 'a> {
    fn program(&self) -> &dyn Program<'a> {
        self.analysis.program
    }

    fn layouts(&self) -> &Layouts<'a> {
        &self.layouts
    }

    fn site(&self, at: Pos) -> Site {
        let source = self.analysis.source;
        let Location { file, line, column } = source.location(at);
        let steps = source.tokens().loc(at).into_iter().flat_map(|loc| {
            let history = source.sources().macro_history(loc).into_iter().map(|step| step.place);
            history.chain([source.sources().spelling_place(loc)])
        });
        Site { file, line, column, within_macro: steps.map(|place| (place.line, place.column)).collect() }
    }

    fn guard(&self, at: Pos) -> Option<Guard> {
        self.guards.borrow_mut().entry(at).or_insert_with(|| self.find_guard(at)).clone()
    }

    fn variable_name(&self, variable: Decl<'a>) -> Answer<'a, String> {
        let symbol = self.analysis.mangler(self.analysis.scheme).symbol(variable)?;
        Ok(if symbol.starts_with("_Z") { symbol } else { format!("_Z{}{symbol}", symbol.len()) })
    }
}
