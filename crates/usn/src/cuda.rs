//! Checks the sides of a CUDA or HIP file.

use usn_cuda::{Kernel, Rules};

use crate::analysis::{AnalysisContext, Request, Source};
use crate::{Unit, architectures, sides};

pub(crate) fn check(request: Request) -> Result<Unit, Box<Unit>> {
    if request.options.side.is_some() {
        return Ok(architectures::union(&architectures::each(request, check_side)?, |_| {
            Vec::new()
        }));
    }
    let (unit, _) = sides::compare_all(request, check_side, |device, host| {
        usn_cuda::check_both(&device.found, host)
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
        let compared = kernels.iter().filter(|_| request.options.side.is_none());
        usn_cuda::survey(
            &context,
            &compared
                .map(|kernel| (kernel.kernel, kernel.name.as_str()))
                .collect::<Vec<_>>(),
        )
    })
}

fn rules(source: &Source) -> Rules {
    Rules {
        captured_this: source.configuration.warnings.severity("gpu-maybe-wrong-side"),
        allows_device_initialization: source.configuration.allows_device_initialization,
        knows_device_library: !source.preprocessed.used_embedded_library,
    }
}
