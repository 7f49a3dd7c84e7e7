//! The faults that nvcc builds without a word.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Code, Severity};
use usn_sides::{Closure, Finding, OneSided, distinct};

use super::Facts;
use crate::Kernel;

const WRAPPER_HELP: &str = "the host compiler sees a wrapper in place of an extended lambda: a `__device__` one returns \
    `int` there unless its result is written after `->`, and a `__host__ __device__` one with captures is not trivially \
    copyable; let no kernel's template arguments depend on that";

/// The finding for a kernel whose tags differ between the sides, if they do. `mistaken` is the kernel that the device has
/// under the host's tags.
pub(crate) fn retagged(
    device: &Kernel,
    host: &Kernel,
    mistaken: Option<&Kernel>,
    one_sided: &mut OneSided,
) -> Option<Finding> {
    let (own, others) = (device.nvcc.as_ref()?, host.nvcc.as_ref()?);
    if device.text != host.text {
        return None;
    }
    let message = format!(
        "host and device count the extended lambdas before this one differently, so {}",
        outcome(mistaken)
    );
    let finding = Finding::error(Code::NameDiffers, &host.site, message);
    let finding = one_sided.point_at(finding, &own.tags, &others.tags);
    let help = "nvcc matches an extended lambda by its place among those of its function; let both compilations see \
        each, and put the condition inside its body";
    Some(
        finding
            .at(mistaken.map(|other| &other.site), "this kernel would run")
            .with_help(help),
    )
}

/// Another cause of a kernel that differs between the sides, where no `#if` is in sight.
pub(crate) fn wrapper_help(host: &Kernel) -> Option<&'static str> {
    (host.nvcc.is_some() && host.guard.is_none()).then_some(WRAPPER_HELP)
}

/// Warns of an extended lambda that only one side has and that comes after all of its function's kernels. It shifts no
/// tag yet, but NVIDIA's guide forbids it, and the next kernel that is written below it would break.
pub fn check_counts(device: &[Kernel], host: &[Kernel]) -> Vec<Finding> {
    let by_tags: FxHashMap<_, _> = with_facts(device).map(|(it, facts)| (&it.name, facts)).collect();
    let mut last_tags = BTreeMap::new();
    for (kernel, facts) in with_facts(host) {
        let twins = by_tags.get(&kernel.name).into_iter().flat_map(|twin| &twin.tags);
        for (tag, twin) in facts
            .tags
            .iter()
            .zip(twins)
            .filter(|(tag, twin)| tag.site() == twin.site())
        {
            let last = last_tags.entry(&tag.peers()[0].0).or_insert((tag, twin));
            if tag.later().len() < last.0.later().len() {
                *last = (tag, twin);
            }
        }
    }
    let launched: FxHashSet<_> = with_facts(host)
        .flat_map(|(_, it)| &it.tags)
        .map(Closure::site)
        .collect();
    let mut findings = Vec::new();
    for (on_host, on_device) in last_tags.into_values() {
        let (side, lambdas, others) = match on_host.later().len().cmp(&on_device.later().len()) {
            Ordering::Greater => ("host", on_host.later(), on_device.later()),
            Ordering::Less => ("device", on_device.later(), on_host.later()),
            Ordering::Equal => continue,
        };
        // If a later kernel is shifted, that is an error of its own.
        if on_host.later().iter().any(|(site, _)| launched.contains(site)) {
            continue;
        }
        for (site, guard) in lambdas
            .iter()
            .filter(|(site, _)| others.iter().all(|(other, _)| other != site))
        {
            let message = format!("only the {side} has this extended lambda");
            let finding = Finding::error(Code::OneSidedLambda, site, message).with_severity(Severity::Warning);
            let help = "nvcc needs both compilations to see it, and would mistake any kernel that is added below it";
            findings.push(finding.guarded_by(guard.as_ref()).with_help(help));
        }
    }
    findings
}

/// The kernels that the host launches, and that one architecture names otherwise than the `last`, whose names are
/// registered. Each compilation is given with its name.
pub fn check_architecture(other: (&str, &[Kernel]), last: (&str, &[Kernel]), host: &[Kernel]) -> Vec<Finding> {
    let ((architecture, kernels), (registering, registered)) = (other, last);
    let launched: FxHashSet<_> = host.iter().map(|kernel| &kernel.name).collect();
    let by_tags: FxHashMap<_, _> = with_facts(registered).map(|it| (&it.0.name, it)).collect();
    let by_name: FxHashMap<_, _> = with_facts(kernels)
        .map(|(it, facts)| (&facts.device_name, it))
        .collect();
    let (mut findings, mut one_sided) = (Vec::new(), OneSided::default());
    for (kernel, facts) in with_facts(kernels).filter(|(kernel, _)| launched.contains(&kernel.name)) {
        let Some(&(twin, asked)) = by_tags
            .get(&kernel.name)
            .filter(|(_, it)| it.device_name != facts.device_name)
        else {
            continue;
        };
        let mistaken = by_name.get(&asked.device_name).copied();
        let message = format!(
            "{architecture} and {registering} name this kernel differently, so on {architecture} {}",
            outcome(mistaken)
        );
        let finding = Finding::error(Code::NameDiffers, &kernel.site, message);
        let sides = [(architecture, &kernel.closures[..]), (registering, &twin.closures[..])];
        let help = format!(
            "the host asks for {}, as the last architecture calls it\n{architecture} has {}\n\
            let every architecture see each lambda, and put the condition inside its body",
            asked.device_name, facts.device_name
        );
        let finding = one_sided.point_between(finding, sides);
        findings.push(
            finding
                .at(mistaken.map(|it| &it.site), "this kernel would run")
                .with_help(help),
        );
    }
    distinct(findings)
}

fn with_facts(kernels: &[Kernel]) -> impl Iterator<Item = (&Kernel, &Facts)> {
    kernels
        .iter()
        .filter_map(|kernel| Some((kernel, kernel.nvcc.as_ref()?)))
}

fn outcome(mistaken: Option<&Kernel>) -> &'static str {
    if mistaken.is_some() {
        "another kernel would run in its place"
    } else {
        "its launch would fail"
    }
}
