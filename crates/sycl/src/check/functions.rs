//! The faults of free function kernels.

use usn_base::Code;
use usn_sides::Finding;

use super::{Verdict, layout};
use crate::survey::{Flaw, Function};

pub(super) fn judge(function: &Function, verdict: &mut Verdict) {
    let Function { site, text, .. } = function;
    verdict.rejected.extend(function.faults.iter().cloned());
    for flaw in &function.spelling.flaws {
        match flaw {
            Flaw::Forbidden(fault, cause, help) => {
                let message = format!("the kernel `{text}` cannot be declared ahead of the file");
                verdict.rejected.push(
                    Finding::error(Code::ForbiddenName, site, message)
                        .at(cause, fault)
                        .with_help(*help),
                );
            }
            Flaw::Misspelled(what) => {
                let message = format!("DPC++'s own header misspells the kernel `{text}`, whose declaration has {what}");
                let finding = Finding::error(Code::MisspelledName, site, message);
                verdict
                    .repairable
                    .push(finding.with_help("compile through `usn wrap`, whose header declares it rightly"));
            }
            // That is a gap of ours, which only a header meets.
            Flaw::Unspellable(_) => {}
        }
    }
}

/// The host sets each argument from a value of its own type.
pub(super) fn compare(function: &Function, verdict: &mut Verdict) {
    for (device, host) in function.arguments.iter().zip(&function.host_arguments) {
        host.iter()
            .for_each(|host| layout::compare_argument(device, host, &function.site, verdict));
    }
}
