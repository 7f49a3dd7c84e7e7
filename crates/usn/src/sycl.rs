//! Surveys the sides of a SYCL file, and turns what the SYCL rules say into public values.

use std::path::Path;

use usn_model::Answer;
use usn_sycl::{Lookup, Survey};

use crate::analysis::{Analysis, Inquirer, NamedKernel, Question, Source, analyse};
use crate::sides::{read_side, refused};
use crate::{Kernel, Options, Param, ParamKind, Scheme, Side, Unit};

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

/// Reads and surveys one side, on a worker of its own. Fails with a unit that has no answer.
pub(crate) fn survey_side(file: &Path, options: &Options, side: Side, extent: Extent) -> Result<Surveyed, Box<Unit>> {
    read_side(file, options, side, |source| survey_source(source, options, extent))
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

/// Gives each SYCL kernel its size and parameters.
pub(crate) fn add_params<'a>(
    analysis: &Analysis<'_, 'a>,
    named: &[NamedKernel<'a>],
    kernels: &mut [Kernel],
) -> Answer<'a, ()> {
    let inquiry = Inquirer::new(analysis);
    let uses: Vec<_> = named.iter().map(|named| named.kernel).collect();
    for (kernel, passed) in kernels.iter_mut().zip(usn_sycl::kernel_params(&inquiry, &uses)?) {
        if let Some((size, params)) = passed {
            (kernel.size, kernel.params) = (Some(size), Some(params.into_iter().map(param).collect()));
        }
    }
    Ok(())
}

fn param(usn_sycl::Param { kind, info, offset, path, ty }: usn_sycl::Param) -> Param {
    use usn_sides::ParamKind as Kind;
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
