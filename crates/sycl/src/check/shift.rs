//! A kernel that the host asks for by another name than the device gave it.

use rustc_hash::FxHashMap;
use usn_base::Code;
use usn_sides::{Finding, OneSided};

use crate::Survey;
use crate::survey::Kernel;

const HELP: &str = "let both sides see the one-sided lambda, or name the kernel, as in `single_task<class Name>`\n\
    `usn wrap` repairs this without a change to the source";

/// What the compiler's header is searched for.
fn key(kernel: &Kernel) -> &str {
    kernel.spelling.as_ref().map_or(&kernel.name, |spelling| &spelling.text)
}

/// Finds the shifts between the host's kernels and those of one device compilation.
pub(super) struct Shifts<'s> {
    device: &'s Survey,
    /// The first kernel with each key.
    by_key: FxHashMap<&'s str, &'s Kernel>,
    one_sided: OneSided,
}

impl<'s> Shifts<'s> {
    pub fn new(device: &'s Survey) -> Self {
        let by_key = device
            .kernels
            .iter()
            .rev()
            .map(|kernel| (key(kernel), kernel))
            .collect();
        Self {
            device,
            by_key,
            one_sided: OneSided::default(),
        }
    }

    pub fn finding(&mut self, device: &Kernel, host: &Kernel) -> Option<Finding> {
        if key(device) == key(host) {
            return rehomed(host, self.device);
        }
        let mistaken = self.by_key.get(key(host));
        let outcome = match mistaken {
            Some(_) => "another kernel would run in its place",
            None => "the program would abort at its launch",
        };
        let message = format!("host and device name this kernel differently, so {outcome}");
        let finding = Finding::error(Code::NameDiffers, &host.site, message);
        let finding = self.one_sided.point_at(finding, &device.closures, &host.closures);
        let finding = finding.at(mistaken.map(|other| &other.site), "this kernel would run");
        let names = format!("the host asks for {}\nthe device has    {}", key(host), key(device));
        let fix = host
            .naming
            .clone()
            .filter(|naming| device.naming.as_ref() == Some(naming));
        let fix = fix.or_else(|| {
            self.one_sided
                .fix(&device.closures, &host.closures)
                .filter(|_| device.name_text == host.name_text)
        });
        Some(host.traced(finding).with_fix(fix).with_help(format!("{HELP}\n{names}")))
    }
}

/// An unnamed kernel whose name mentions a class that a launch declares: the header moves that class, for the host.
fn rehomed(kernel: &Kernel, survey: &Survey) -> Option<Finding> {
    let (name, site) = survey.moved_class_in(kernel).filter(|_| kernel.spelling.is_none())?;
    let name = name.rsplit("::").next().unwrap_or(name);
    let message = "host and device name this kernel differently, so the program would abort at its launch";
    let note =
        format!("its name mentions `{name}`, which is local on the device, and which the header declares for the host");
    let finding = Finding::error(Code::NameDiffers, &kernel.site, message).at(site, note);
    Some(kernel.traced(finding).with_help(format!(
        "declare `{name}` at namespace scope, or compile through `usn wrap`"
    )))
}
