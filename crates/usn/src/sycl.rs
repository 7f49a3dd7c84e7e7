//! Surveys the sides of a SYCL file, and turns what the SYCL rules say into public values.

use usn_model::Answer;
use usn_sycl::{Lookup, Macros, Survey};

use crate::analysis::{Analysis, AnalysisContext, NamedKernel, Request, Source};
use crate::architectures::{self, Compilation};
use crate::crossing::{self, Crossing};
use crate::{Kernel, Param, ParamKind, Side, Unit};

/// The name under which a header's own declarations are put ahead of the host's source.
const PREAMBLE: &str = "/usn/preamble.h";

/// One side of one file.
pub(crate) struct Surveyed {
    pub survey: Survey,
    pub crossing: Crossing,
    pub lookup: Lookup,
    pub macros: Macros,
    pub unique_prefix: Option<String>,
    pub used_embedded_library: bool,
}

/// What a survey reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Kernels,
    /// For `check`: also what the arguments lead to, and the names that the file claims.
    KernelsAndMemory,
    /// For a header: also specialization constants and device globals.
    KernelsAndGlobals,
}

pub(crate) fn check(request: Request) -> Result<Unit, Box<Unit>> {
    if request.options.side.is_some() {
        let mut only = architectures::each(request, |request| survey(request, Extent::KernelsAndMemory, None))?;
        crossing::check(request, &mut only, None, |found| &found.crossing)?;
        return Ok(architectures::union(&only, |it| {
            usn_sycl::check_alone(&it.found.survey, it.found.lookup)
        }));
    }
    let Surveys { mut devices, host } = survey_all(request, Extent::KernelsAndMemory)?;
    crossing::check(request, &mut devices, Some(&host.found), |found| &found.crossing)?;
    let both = |it: &Compilation<Surveyed>| usn_sycl::check_both(&it.found.survey, &host.found.survey, it.found.lookup);
    let mut unit = architectures::union(&devices, both);
    unit.add_host(host.unit);
    Ok(unit)
}

/// All the compilations of one file.
pub(crate) struct Surveys {
    pub devices: Vec<Compilation<Surveyed>>,
    pub host: Compilation<Surveyed>,
}

/// The host has no use for globals.
pub(crate) fn survey_all(request: Request, extent: Extent) -> Result<Surveys, Box<Unit>> {
    let on_host = if extent == Extent::KernelsAndGlobals {
        Extent::Kernels
    } else {
        extent
    };
    let (devices, mut host) = usn_base::at_once(
        || architectures::each(request.on(Side::Device), |request| survey(request, extent, None)),
        || survey(request.on(Side::Host), on_host, None),
    );
    let mut devices = devices?;
    for Surveyed { survey, .. } in devices.iter_mut().map(|device| &mut device.found) {
        if let Some(preamble) = usn_sycl::function_preamble(survey) {
            host = Ok(survey_host_behind(request, &preamble, on_host, Some(survey))?);
        }
    }
    let (unit, found) = host?;
    Ok(Surveys {
        devices,
        host: Compilation { unit, found },
    })
}

/// The host as it is behind a part of the header. It completes the `device`, if that is given.
pub(crate) fn survey_host_behind(
    request: Request,
    preamble: &str,
    extent: Extent,
    device: Option<&mut Survey>,
) -> Result<(Unit, Surveyed), Box<Unit>> {
    let mut options = request.options.clone().with_file(PREAMBLE, preamble);
    options.flags.splice(..0, ["-include".to_owned(), PREAMBLE.to_owned()]);
    survey(
        Request {
            options: &options,
            ..request.on(Side::Host)
        },
        extent,
        device,
    )
}

/// Gives the unit with its kernels too. Fails with a unit that has no answer.
fn survey(request: Request, extent: Extent, mut device: Option<&mut Survey>) -> Result<(Unit, Surveyed), Box<Unit>> {
    request.study(|analysis, unit| {
        let (kernels, context, source) = (
            analysis.kernels(analysis.scheme)?,
            AnalysisContext::new(analysis),
            analysis.source,
        );
        unit.kernels = analysis.describe_kernels(&kernels);
        add_params(analysis, &kernels, &mut unit.kernels)?;
        let uses: Vec<_> = kernels
            .iter()
            .map(|kernel| (kernel.kernel, kernel.name.as_str()))
            .collect();
        let lookup = lookup(source);
        let mut survey = usn_sycl::survey(&context, &uses, lookup)?;
        if extent == Extent::KernelsAndGlobals {
            usn_sycl::survey_globals(&context, &mut survey)?;
        }
        let mut crossing = Crossing::default();
        if extent == Extent::KernelsAndMemory {
            crossing = Crossing::of(analysis, &kernels, &unit.kernels)?;
            (unit.claims, unit.defines_main) = (usn_sycl::claims(&survey), survey.defines_main);
        }
        if let Some(device) = device.as_deref_mut() {
            usn_sycl::survey_host_functions(&context, PREAMBLE, device)?;
        }
        let unique_prefix = source.configuration.sycl.unique_prefix.clone();
        let macros = Macros::handed_on(&source.configuration.predefined);
        Ok(Surveyed {
            survey,
            crossing,
            lookup,
            macros,
            unique_prefix,
            used_embedded_library: source.preprocessed.used_embedded_library,
        })
    })
}

fn lookup(source: &Source) -> Lookup {
    if source.configuration.sycl.has_unnamed_lambdas {
        Lookup::TypeOrCharacters
    } else {
        Lookup::Type
    }
}

/// Gives each SYCL kernel its size and parameters.
pub(crate) fn add_params<'a>(
    analysis: &Analysis<'_, 'a>,
    named: &[NamedKernel<'a>],
    kernels: &mut [Kernel],
) -> Answer<'a, ()> {
    let context = AnalysisContext::new(analysis);
    let uses: Vec<_> = named.iter().map(|named| named.kernel).collect();
    for (kernel, passed) in kernels.iter_mut().zip(usn_sycl::kernel_params(&context, &uses)?) {
        if let Some((size, params)) = passed {
            (kernel.size, kernel.params) = (size, Some(params.into_iter().map(param).collect()));
        }
    }
    Ok(())
}

fn param(
    usn_sycl::Param {
        kind,
        info,
        offset,
        path,
        ty,
    }: usn_sycl::Param,
) -> Param {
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
    Param {
        kind,
        info,
        offset,
        path,
        ty,
    }
}
