//! Checks the sides of a CUDA or HIP file.

use usn_cuda::{Kernel, Rules};
use usn_model::Answer;
use usn_sides::UnitContext;

use crate::analysis::{Analysis, AnalysisContext, NamedKernel, Request, Source};
use crate::{Scheme, Unit, architectures, sides};

pub(crate) fn check(request: Request) -> Result<Unit, Box<Unit>> {
    if request.options.side.is_some() {
        return Ok(architectures::union(&architectures::each(request, check_side)?, |_| {
            Vec::new()
        }));
    }
    let registering = architectures::names(request)?
        .pop()
        .filter(|_| request.scheme == Scheme::Nvcc);
    let (unit, _) = sides::compare_all(request, check_side, |device, all, host| {
        let mut findings = usn_cuda::check_both(&device.found, host);
        findings.extend(usn_cuda::nvcc::check_counts(&device.found, host));
        if let Some(name) = &registering
            && let Some(last) = all.iter().find(|last| last.unit.architectures.contains(name))
        {
            let other = (&*device.unit.architectures.join(", "), &device.found[..]);
            findings.extend(usn_cuda::nvcc::check_architecture(other, (name, &last.found), host));
        }
        findings
    })?;
    Ok(unit)
}

/// The unit with this side's own faults, and its kernels if they are to be compared with the other side's.
fn check_side(request: Request) -> Result<(Unit, Vec<Kernel>), Box<Unit>> {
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
        unit.report(usn_cuda::check_side(&context, &entries, rules(analysis.source))?);
        if request.options.side.is_some() {
            return Ok(Vec::new());
        }
        survey(analysis, &context, &kernels)
    })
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
