//! How many bytes of arguments a kernel may have on an architecture.

use usn_base::{Code, Severity};
use usn_model::{Answer, Decl};

use crate::{Finding, Site, UnitContext};

/// Before `sm_70`, what `ptxas` takes, and what nvcc's front end lets through to it.
const OLD_PTXAS_BYTES: u64 = 4352;
const OLD_NVCC_BYTES: u64 = 4096;
/// From `sm_70` and CUDA 12.1 on.
const NVIDIA_BYTES: u64 = 32_764;
const INTEL_GPU_BYTES: u64 = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SizeLimit {
    bytes: u64,
    /// The device is chosen when the program runs, and may take more.
    is_for_some_devices: bool,
}

impl SizeLimit {
    /// None where no limit is known.
    pub fn of(architecture: &str, is_nvcc: bool) -> Option<Self> {
        let number = architecture
            .strip_prefix("sm_")
            .or(architecture.strip_prefix("compute_"));
        let capability = number.map(|number| number.trim_end_matches(char::is_alphabetic).parse::<u32>());
        let bytes = match capability {
            Some(Ok(70..)) => NVIDIA_BYTES,
            Some(Err(_)) => return None,
            Some(_) if is_nvcc => OLD_NVCC_BYTES,
            Some(_) => OLD_PTXAS_BYTES,
            None if matches!(architecture, "spir64" | "spir64_gen") || architecture.starts_with("intel_gpu_") => {
                INTEL_GPU_BYTES
            }
            None => return None,
        };
        Some(Self {
            bytes,
            is_for_some_devices: architecture == "spir64",
        })
    }

    /// The fault of the kernel at `site`, if its arguments are too large.
    pub fn finding(self, site: &Site, bytes: u64) -> Option<Finding> {
        let (severity, taker) = match self.is_for_some_devices {
            true => (Severity::Warning, "Intel's GPUs take"),
            false => (Severity::Error, "its target takes"),
        };
        (bytes > self.bytes).then(|| {
            let message = format!(
                "this kernel has {bytes} bytes of arguments, and {taker} at most {}",
                self.bytes
            );
            let finding = Finding::error(Code::ArgumentsTooLarge, site, message).with_severity(severity);
            finding.with_help("copy the large ones to the device's memory, and pass a pointer")
        })
    }
}

/// The size of a function's parameters, each at its alignment. None if a library's type among them is not understood.
pub fn parameter_bytes<'a>(context: &dyn UnitContext<'a>, function: Decl<'a>) -> Answer<'a, Option<u64>> {
    let (program, mut bytes) = (context.program(), 0_u64);
    for &ty in program.signature(function)?.parameters {
        let extent = match context.layouts().extent(program, ty, function.at) {
            Err(failure) if program.tokens().is_system(failure.fault().at) => return Ok(None),
            extent => extent?,
        };
        bytes = bytes.next_multiple_of(extent.align).saturating_add(extent.size);
    }
    Ok(Some(bytes))
}
