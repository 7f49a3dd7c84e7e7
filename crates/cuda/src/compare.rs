//! What the host registers and passes, against what the device defines and reads.

use rustc_hash::FxHashMap;
use usn_base::Code;
use usn_sides::{Finding, OneSided, distinct, innermost_difference, pair_by};

use crate::{Kernel, nvcc};

/// The faults between the sides. A kernel that only the device has is harmless.
pub fn check_both(device: &[Kernel], host: &[Kernel]) -> Vec<Finding> {
    let mut twins = vec![None; host.len()];
    pair_by(device, host, &mut twins, |kernel| (&kernel.text, &kernel.landmarks));
    pair_by(device, host, &mut twins, |kernel| &kernel.name);
    pair_by(device, host, &mut twins, |kernel| (&kernel.definition, &kernel.site));
    let by_name: FxHashMap<_, _> = device.iter().rev().map(|kernel| (&kernel.name, kernel)).collect();
    let (mut findings, mut one_sided) = (Vec::new(), OneSided::default());
    for (kernel, twin) in host.iter().zip(twins) {
        let finding = match twin.map(|index| &device[index]) {
            None => Some(host_only(kernel)),
            Some(twin) if twin.name != kernel.name => Some(renamed(
                twin,
                kernel,
                by_name.get(&kernel.name).copied(),
                &mut one_sided,
            )),
            Some(twin) => twin
                .parameters
                .iter()
                .zip(&kernel.parameters)
                .find_map(|((name, own), (_, other))| {
                    let (difference, own, other) = innermost_difference(own.as_ref()?, other.as_ref()?, name)?;
                    Some(difference.finding(&kernel.site, own, other, ""))
                }),
        };
        findings.extend(finding.map(|finding| kernel.trace.iter().fold(finding, |it, (site, note)| it.at(site, note))));
    }
    distinct(findings)
}

fn host_only(kernel: &Kernel) -> Finding {
    let message = format!(
        "only the host has the kernel `{}`, so its launch would fail",
        kernel.text
    );
    let remedy = "let both compilations see the launch, with the same template arguments";
    let help = nvcc::wrapper_help(kernel).map_or(remedy.to_owned(), |more| format!("{remedy}\n{more}"));
    Finding::error(Code::HostOnlyKernel, &kernel.site, message)
        .guarded_by(kernel.guard.as_ref())
        .with_help(help)
}

/// `mistaken` is the kernel that the device has under the host's name.
fn renamed(device: &Kernel, host: &Kernel, mistaken: Option<&Kernel>, one_sided: &mut OneSided) -> Finding {
    if let Some(finding) = nvcc::retagged(device, host, mistaken, one_sided) {
        return finding;
    }
    let outcome = if mistaken.is_some() {
        "another kernel would run in its place"
    } else {
        "its launch would fail"
    };
    let message = format!("host and device name this kernel differently, so {outcome}");
    let finding = Finding::error(Code::NameDiffers, &host.site, message);
    let mut finding = one_sided.point_at(finding, &device.closures, &host.closures);
    let remedy = if device.text != host.text {
        finding = finding.at(&host.site, format!("the host means `{}`", host.text));
        finding = finding.at(&device.site, format!("the device means `{}`", device.text));
        "keep a kernel's parameters and template arguments free of what differs by side: `__CUDA_ARCH__`, \
            `__HIP_DEVICE_COMPILE__`, and overloads by target"
    } else if device.closures.is_empty() {
        "give the types in its name names of their own"
    } else {
        finding = finding.with_fix(one_sided.fix(&device.closures, &host.closures));
        "let both compilations see each lambda, and put the condition inside its body"
    };
    let help = match nvcc::wrapper_help(host) {
        Some(more) => format!("{remedy}\n{more}"),
        None if host.nvcc.is_some() => remedy.to_owned(),
        None => format!(
            "the host asks for {}\nthe device has    {}\n{remedy}",
            host.name, device.name
        ),
    };
    finding
        .at(mistaken.map(|other| &other.site), "this kernel would run")
        .with_help(help)
}
