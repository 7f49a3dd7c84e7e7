//! The names of one side: those that SYCL forbids, that two kernels share, or that DPC++ misspells.

use rustc_hash::FxHashMap;
use usn_base::{Code, Severity};
use usn_sides::Finding;

use super::Verdict;
use crate::survey::{Flaw, Kernel};
use crate::{Lookup, Survey};

pub(super) fn judge(kernel: &Kernel, lookup: Lookup, verdict: &mut Verdict) {
    let Some(spelling) = &kernel.spelling else { return };
    let misspelled = |what: &'static str| {
        let (severity, verb) = match spelling.doubts.contains(&what) {
            true => (Severity::Warning, "may misspell"),
            false => (Severity::Error, "misspells"),
        };
        let message = format!(
            "DPC++'s own header {verb} the kernel name `{}`, which holds {what}",
            kernel.name_text
        );
        let finding = Finding::error(Code::MisspelledName, kernel.launch(), message).with_severity(severity);
        finding.with_help("compile through `usn wrap`, whose header finds the kernel, or choose a plainer name")
    };
    for flaw in &spelling.flaws {
        match flaw {
            Flaw::Forbidden(fault, site, help) => {
                let message = format!(
                    "the kernel name `{}` cannot be declared ahead of the file",
                    kernel.name_text
                );
                verdict.rejected.push(
                    Finding::error(Code::ForbiddenName, kernel.launch(), message)
                        .at(site, fault)
                        .with_help(*help),
                );
            }
            Flaw::Unspellable(what) if lookup == Lookup::Type => {
                let message = format!(
                    "the kernel name `{}` holds {what}, so this host compiler cannot look it up",
                    kernel.name_text
                );
                let help = "name the kernel with a plain class, or a template of types and integers";
                verdict
                    .fatal
                    .push(Finding::error(Code::ForbiddenName, kernel.launch(), message).with_help(help));
            }
            Flaw::Unspellable(what) | Flaw::Misspelled(what) => verdict.repairable.push(misspelled(what)),
        }
    }
}

pub(super) fn duplicates(survey: &Survey, verdict: &mut Verdict) {
    let (mut by_name, mut by_spelling) = (FxHashMap::default(), FxHashMap::default());
    for kernel in &survey.kernels {
        let first = *by_name.entry(&kernel.name).or_insert(kernel);
        if !std::ptr::eq(first, kernel) {
            let message = format!("two kernels are named `{}`", kernel.name_text);
            let help = match kernel.is_named {
                true => {
                    "give each kernel its own name; in a template, make the name depend on the template's arguments"
                }
                false => "give the types different names, or name each launch, as in `single_task<class Name>`",
            };
            verdict.fatal.push(
                both(
                    Finding::error(Code::DuplicateName, &kernel.site, message),
                    first,
                    kernel,
                )
                .with_help(help),
            );
        } else if let Some(spelling) = kernel.spelling.as_ref().filter(|spelling| spelling.is_usable()) {
            let first = *by_spelling.entry(&spelling.text).or_insert(kernel);
            if !std::ptr::eq(first, kernel) {
                let message = format!(
                    "two launches declare the kernel name `{}`, which the host takes for one class",
                    spelling.text.trim_start_matches(':')
                );
                let help =
                    "give each launch its own name; in a template, use a class template of the template's arguments";
                verdict.rejected.push(
                    both(
                        Finding::error(Code::ForbiddenName, &kernel.site, message),
                        first,
                        kernel,
                    )
                    .with_help(help),
                );
            }
        }
    }
}

/// Shows how each of two kernels comes to be.
fn both(finding: Finding, first: &Kernel, second: &Kernel) -> Finding {
    let finding = first.traced(finding.at(&first.site, format!("the first is `{}`", first.object_text)));
    second.traced(finding.at(&second.site, format!("the second is `{}`", second.object_text)))
}
