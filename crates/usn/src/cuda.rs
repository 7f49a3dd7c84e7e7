//! Checks the sides of a CUDA or HIP file.

use std::path::Path;

use usn_cuda::{Kernel, Rules};

use crate::analysis::{Inquirer, Question, Source, analyse};
use crate::sides::{self, read_side, refused};
use crate::{Options, Scheme, Side, Unit};

pub(crate) fn check(file: &Path, options: &Options) -> Result<Unit, Box<Unit>> {
    let check = |side| read_side(file, options, side, |source| check_side(source, options));
    if let Some(side) = options.side {
        return Ok(check(side)?.0);
    }
    let (device, host) = sides::both(|| check(Side::Device), || check(Side::Host));
    let ((mut unit, device), (host_unit, host)) = (device?, host?);
    sides::merge(&mut unit, &host_unit);
    unit.diagnostics.extend(usn_cuda::check_both(&device, &host).into_iter().map(sides::diagnostic));
    Ok(unit)
}

/// The unit with this side's own faults, and its kernels if they are to be compared with the other side's.
fn check_side(source: &Source, options: &Options) -> Result<(Unit, Vec<Kernel>), Box<Unit>> {
    let device_init = options.flags.iter().rfind(|flag| flag.ends_with("gpu-allow-device-init"));
    let rules = Rules {
        captured_this: source.configuration.warnings.severity("gpu-maybe-wrong-side"),
        allows_device_initialization: device_init.is_some_and(|flag| !flag.starts_with("-fno-")),
        knows_device_library: !source.preprocessed.used_embedded_library,
    };
    let (scheme, mut unit) = (options.scheme.unwrap_or(Scheme::Clang), source.unit());
    let survey = analyse(source, Question::Names, options, scheme, |analysis| {
        let (kernels, inquiry, found) = (analysis.kernels(scheme)?, Inquirer::new(analysis), &analysis.findings);
        unit.kernels = analysis.describe_kernels(&kernels)?;
        let entries: Vec<_> = found.kernels.iter().chain(&found.declared_entries).map(|kernel| kernel.entry).collect();
        unit.diagnostics.extend(usn_cuda::check_side(&inquiry, &entries, rules)?.into_iter().map(sides::diagnostic));
        let compared = kernels.iter().filter(|_| options.side.is_none());
        usn_cuda::survey(&inquiry, &compared.map(|kernel| (kernel.kernel, kernel.name.as_str())).collect::<Vec<_>>())
    });
    match survey {
        Ok(survey) => Ok((unit, survey)),
        Err(failure) => Err(Box::new(refused(unit, *failure))),
    }
}
