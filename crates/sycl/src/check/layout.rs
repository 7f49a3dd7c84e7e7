//! Captures and members that differ between the sides.
//!
//! Each parameter is copied from an offset in the host's object, so a header can repair any order among members that
//! are passed one by one, and whatever the host has beyond the end of one. It cannot reach inside a parameter, or
//! supply what the host lacks.

use rustc_hash::FxHashSet;
use usn_sides::{Difference, Form, Likeness, Shape, Site, difference, innermost};

use super::Verdict;
use crate::survey::Kernel;

pub(super) fn compare(device: &Kernel, host: &Kernel, verdict: &mut Verdict) {
    let mut comparison = Comparison::new(&host.site, Some(host), verdict);
    comparison.classes(&device.object.shape, &host.object.shape, "", Passing::ByMember);
}

/// For the free function kernel at `site`.
pub(super) fn compare_argument(device: &Shape, host: &Shape, site: &Site, verdict: &mut Verdict) {
    Comparison::new(site, None, verdict).classes(device, host, "", Passing::Whole);
}

/// How a class gets to the device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Passing {
    ByMember,
    /// Whole, and nothing that the kernel reads depends on its size.
    Loosely,
    Whole,
}

struct Comparison<'k> {
    site: &'k Site,
    kernel: Option<&'k Kernel>,
    verdict: &'k mut Verdict,
    likeness: Likeness,
    seen: FxHashSet<(*const Shape, *const Shape, Passing)>,
}

impl<'k> Comparison<'k> {
    fn new(site: &'k Site, kernel: Option<&'k Kernel>, verdict: &'k mut Verdict) -> Self {
        Self {
            site,
            kernel,
            verdict,
            likeness: Likeness::default(),
            seen: FxHashSet::default(),
        }
    }

    #[usn_base::recursive]
    fn classes(&mut self, device: &Shape, host: &Shape, path: &str, passing: Passing) {
        if !self.seen.insert((device, host, passing)) || self.likeness.is_harmless(device, host) {
            return;
        }
        let is_split = passing == Passing::ByMember;
        // The device's size is copied, which must not reach past the host's object.
        let is_prefix =
            passing == Passing::Loosely && device.size <= host.size && self.likeness.reads_alike(device, host);
        let count = |verdict: &Verdict| verdict.fatal.len() + verdict.repairable.len();
        let before = count(self.verdict);
        for member in device.members().iter().filter(|member| member.has_data()) {
            let Some(twin) = host.twin(device, member) else {
                continue;
            };
            let (inner, other) = innermost(&member.shape, &twin.shape);
            let passing = if is_split && member.shape.is_split {
                Passing::ByMember
            } else if (is_split || is_prefix) && std::ptr::eq(inner, &*member.shape) {
                Passing::Loosely
            } else {
                Passing::Whole
            };
            let are_classes = matches!((&inner.form, &other.form), (Form::Class(_), Form::Class(_)));
            if are_classes && (passing == Passing::ByMember || !inner.is_library) {
                self.classes(inner, other, &member.path(path), passing);
            }
        }
        // A fault further in explains what has moved out here.
        let is_explained = count(self.verdict) > before;
        if let Some(mut difference) =
            difference(device, host, path, is_split).filter(|found| !is_explained || (is_split && !found.is_repairable))
        {
            difference.is_repairable |= is_prefix;
            self.report(&difference, device, host, is_split);
        }
    }

    fn report(&mut self, difference: &Difference<'_>, device: &Shape, host: &Shape, is_split: bool) {
        let outlook = match (difference.is_repairable, is_split) {
            (true, _) => "\n`usn wrap` repairs this without a change to the source",
            (false, false) => "\nit is copied whole, so no header can repair this",
            (false, true) => "",
        };
        let finding = difference.finding(self.site, device, host, outlook);
        let finding = self
            .kernel
            .iter()
            .fold(finding, |finding, kernel| kernel.traced(finding));
        if difference.is_repairable {
            &mut self.verdict.repairable
        } else {
            &mut self.verdict.fatal
        }
        .push(finding);
    }
}
