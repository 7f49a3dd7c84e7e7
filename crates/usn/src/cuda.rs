//! Checks the sides of a CUDA or HIP file.

use usn_cuda::{Kernel, Rules, Variable};
use usn_model::Answer;
use usn_sides::{Claim, UnitContext, defines_main};

use crate::analysis::{Analysis, AnalysisContext, NamedKernel, Request, Source};
use crate::architectures::{self, Compilation};
use crate::crossing::{self, Crossing};
use crate::{Scheme, Side, Unit};

/// What one side leaves to be compared with the other.
struct Surveyed {
    kernels: Vec<Kernel>,
    variables: Vec<Variable>,
    crossing: Crossing,
}

pub(crate) fn check(request: Request) -> Result<Unit, Box<Unit>> {
    if request.options.side.is_some() {
        let mut only = architectures::each(request, check_side)?;
        crossing::check(request, &mut only, None, |found| &found.crossing)?;
        return Ok(architectures::union(&only, |_| Vec::new()));
    }
    let (devices, host) = usn_base::at_once(
        || architectures::each(request.on(Side::Device), check_side),
        || check_side(request.on(Side::Host)),
    );
    let (mut devices, (host_unit, host)) = (devices?, host?);
    crossing::check(request, &mut devices, Some(&host), |found| &found.crossing)?;
    let registering = match request.scheme {
        Scheme::Nvcc => architectures::names(request)?.pop(),
        _ => None,
    };
    let mut unit = architectures::union(&devices, |Compilation { unit, found }| {
        let mut findings = usn_cuda::check_both(&found.kernels, &host.kernels);
        findings.extend(usn_cuda::nvcc::check_counts(&found.kernels, &host.kernels));
        findings.extend(usn_cuda::check_variables(&found.variables, &host.variables));
        if let Some(name) = &registering
            && let Some(last) = devices.iter().find(|last| last.unit.architectures.contains(name))
        {
            let other = (&*unit.architectures.join(", "), &found.kernels[..]);
            findings.extend(usn_cuda::nvcc::check_architecture(
                other,
                (name, &last.found.kernels),
                &host.kernels,
            ));
        }
        findings
    });
    unit.add_host(host_unit);
    Ok(unit)
}

/// The unit with this side's own faults, and its kernels if they are to be compared with the other side's.
fn check_side(request: Request) -> Result<(Unit, Surveyed), Box<Unit>> {
    request.study(|analysis, unit| {
        let (kernels, context, found) = (
            analysis.kernels(analysis.scheme)?,
            AnalysisContext::new(analysis),
            &analysis.findings,
        );
        unit.kernels = analysis.describe_kernels(&kernels);
        let entries: Vec<_> = found
            .kernels
            .iter()
            .chain(&found.declared_entries)
            .map(|kernel| kernel.entry)
            .collect();
        let own = usn_cuda::check_side(&context, &entries, rules(analysis.source))?;
        unit.report(own.findings);
        (unit.claims, unit.defines_main) = (claims(&context, &kernels, unit)?, defines_main(analysis.program)?);
        Ok(Surveyed {
            kernels: if request.options.side.is_some() {
                Vec::new()
            } else {
                survey(analysis, &context, &kernels)?
            },
            variables: own.variables,
            crossing: Crossing::of(analysis, &kernels, &unit.kernels)?,
        })
    })
}

/// The unit has the same kernels.
fn claims<'a>(context: &dyn UnitContext<'a>, kernels: &[NamedKernel<'a>], unit: &Unit) -> Answer<'a, Vec<Claim>> {
    let origins: Vec<_> = unit.kernels.iter().map(crossing::origin).collect();
    let placed = kernels
        .iter()
        .zip(&origins)
        .map(|(named, origin)| (named.kernel.entry, named.name.as_str(), origin));
    usn_cuda::claims(context, &placed.collect::<Vec<_>>())
}

fn survey<'a>(
    analysis: &Analysis<'_, 'a>,
    context: &dyn UnitContext<'a>,
    kernels: &[NamedKernel<'a>],
) -> Answer<'a, Vec<Kernel>> {
    let uses = || kernels.iter().map(|named| named.kernel);
    let names: Vec<&str> = kernels.iter().map(|named| named.name.as_str()).collect();
    if analysis.scheme != Scheme::Nvcc {
        return usn_cuda::survey(context, &uses().zip(names).collect::<Vec<_>>());
    }
    let in_tags = analysis.names_in_tags(kernels)?;
    let tagged: Vec<_> = uses().zip(in_tags.iter().map(String::as_str)).collect();
    usn_cuda::nvcc::survey(context, &tagged, &names)
}

fn rules(source: &Source) -> Rules {
    Rules {
        captured_this: source.configuration.warnings.severity("gpu-maybe-wrong-side"),
        allows_device_initialization: source.configuration.allows_device_initialization,
        knows_device_library: !source.preprocessed.used_embedded_library,
    }
}
