//! A kernel that the host asks for by another name than the device gave it.

use usn_base::Code;

use crate::survey::Kernel;
use crate::{Finding, Survey};

const HELP: &str = "let both sides see the one-sided lambda, or name the kernel, as in `single_task<class Name>`\n\
    `usn wrap` repairs this without a change to the source";

/// What the compiler's header is searched for.
fn key(kernel: &Kernel) -> &str {
    kernel.spelling.as_ref().map_or(&kernel.name, |spelling| &spelling.text)
}

pub(super) fn finding(device: &Kernel, host: &Kernel, survey: &Survey) -> Option<Finding> {
    if key(device) == key(host) {
        return rehomed(host, survey);
    }
    let mistaken = survey.kernels.iter().find(|other| key(other) == key(host));
    let outcome = if mistaken.is_some() {
        "another kernel would run in its place"
    } else {
        "the program would abort at its launch"
    };
    let mut finding = Finding::error(
        Code::NameDiffers,
        &host.site,
        format!("host and device name this kernel differently, so {outcome}"),
    );
    for (side, own, other) in [("host", host, device), ("device", device, host)] {
        for closure in &own.closures {
            finding = closure.point_at_one_sided(finding, &other.closures, side);
        }
    }
    let finding = finding.at(mistaken.map(|other| &other.site), "this kernel would run");
    let names = format!("the host asks for {}\nthe device has    {}", key(host), key(device));
    Some(host.traced(finding).with_help(format!("{HELP}\n{names}")))
}

/// An unnamed kernel whose name mentions a class that a launch declares: the header moves that class, for the host.
fn rehomed(kernel: &Kernel, survey: &Survey) -> Option<Finding> {
    let (name, site) = survey.moved_class_in(kernel).filter(|_| kernel.spelling.is_none())?;
    let name = name.rsplit("::").next().unwrap_or(name);
    let message = "host and device name this kernel differently, so the program would abort at its launch";
    let note =
        format!("its name mentions `{name}`, which is local on the device, and which the header declares for the host");
    let finding = Finding::error(Code::NameDiffers, &kernel.site, message).at(site, note);
    Some(
        kernel.traced(finding).with_help(format!("declare `{name}` at namespace scope, or compile through `usn wrap`")),
    )
}
