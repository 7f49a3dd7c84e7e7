//! Finds what would break between host and device.

mod claims;
mod functions;
mod layout;
mod names;
mod shift;

use rustc_hash::FxHashSet;
use usn_base::Code;
use usn_sides::{Finding, distinct};

pub use self::claims::claims;
use crate::join::join;
use crate::{Lookup, Survey};

/// The findings about one file, by what a better header does for them.
#[derive(Default)]
pub(crate) struct Verdict {
    /// The compiler rejects the file, with any header.
    pub rejected: Vec<Finding>,
    /// No header can be right, and the compiler may build the file all the same.
    pub fatal: Vec<Finding>,
    /// Some of `fatal` rests on the device's view alone.
    pub is_devices_fault: bool,
    /// The compiler's own header is wrong, and ours is not.
    pub repairable: Vec<Finding>,
}

impl Verdict {
    pub fn of(device: &Survey, host: &Survey, twins: &[Option<usize>], lookup: Lookup) -> Self {
        let mut verdict = Self::default();
        verdict.add_own(device, lookup);
        verdict.is_devices_fault = !verdict.fatal.is_empty();
        let mut shifts = shift::Shifts::new(device);
        for (kernel, twin) in host.kernels.iter().zip(twins) {
            let Some(twin) = twin.map(|index| &device.kernels[index]) else {
                let finding = Finding::error(
                    Code::HostOnlyKernel,
                    &kernel.site,
                    "only the host has this kernel, so the device has no code for it",
                );
                let help = "let both compilations see the launch; a condition that differs between them belongs inside the kernel";
                verdict
                    .fatal
                    .push(kernel.traced(finding.guarded_by(kernel.guard.as_ref())).with_help(help));
                continue;
            };
            verdict.repairable.extend(shifts.finding(twin, kernel));
            layout::compare(twin, kernel, &mut verdict);
        }
        device
            .functions
            .iter()
            .for_each(|function| functions::compare(function, &mut verdict));
        if verdict.fatal.is_empty() && verdict.rejected.is_empty() {
            names::duplicates(host, &mut verdict);
        }
        verdict.rejected = distinct(verdict.rejected);
        verdict.fatal = distinct(verdict.fatal);
        verdict.repairable = distinct(verdict.repairable);
        let fatal: FxHashSet<_> = verdict
            .fatal
            .iter()
            .map(|fatal| (fatal.code, fatal.site.clone()))
            .collect();
        verdict
            .repairable
            .retain(|lesser| !fatal.contains(&(lesser.code, lesser.site.clone())));
        verdict
    }

    fn add_own(&mut self, survey: &Survey, lookup: Lookup) {
        names::duplicates(survey, self);
        survey
            .functions
            .iter()
            .for_each(|function| functions::judge(function, self));
        for kernel in &survey.kernels {
            self.rejected
                .extend(kernel.faults.rejected.iter().map(|fault| kernel.traced(fault.clone())));
            self.fatal
                .extend(kernel.faults.silent.iter().map(|fault| kernel.traced(fault.clone())));
            names::judge(kernel, lookup, self);
        }
    }

    fn findings(self) -> Vec<Finding> {
        distinct([self.rejected, self.fatal, self.repairable].concat())
    }
}

/// The faults that one side has by its own rules.
pub fn check_alone(survey: &Survey, lookup: Lookup) -> Vec<Finding> {
    let mut verdict = Verdict::default();
    verdict.add_own(survey, lookup);
    verdict.findings()
}

/// The faults of a file as DPC++ would build it, with its own header.
pub fn check_both(device: &Survey, host: &Survey, lookup: Lookup) -> Vec<Finding> {
    Verdict::of(device, host, &join(&device.kernels, &host.kernels), lookup).findings()
}
