//! Captures and members that differ between the sides.
//!
//! Each parameter is copied from an offset in the host's object, so a header can repair any order among members that
//! are passed one by one. It cannot reach inside a parameter, or supply what the host lacks.

use rustc_hash::FxHashSet;
use usn_sides::{Difference, Form, Shape, difference, innermost};

use super::Verdict;
use crate::survey::Kernel;

pub(super) fn compare(device: &Kernel, host: &Kernel, verdict: &mut Verdict) {
    let mut comparison = Comparison { kernel: host, verdict, seen: FxHashSet::default() };
    comparison.classes(&device.object.shape, &host.object.shape, "", true);
}

struct Comparison<'k> {
    kernel: &'k Kernel,
    verdict: &'k mut Verdict,
    seen: FxHashSet<(*const Shape, *const Shape, bool)>,
}

impl Comparison<'_> {
    /// `is_split` says that the members are passed one by one.
    fn classes(&mut self, device: &Shape, host: &Shape, path: &str, is_split: bool) {
        if !self.seen.insert((device, host, is_split)) {
            return;
        }
        let count = |verdict: &Verdict| verdict.fatal.len() + verdict.repairable.len();
        let before = count(self.verdict);
        for member in device.members() {
            let Some(twin) = host.member(&member.name) else { continue };
            let (inner, twin) = innermost(&member.shape, &twin.shape);
            let is_split = is_split && member.shape.is_split;
            if matches!((&inner.form, &twin.form), (Form::Class(_), Form::Class(_))) && (is_split || !inner.is_library)
            {
                self.classes(inner, twin, &member.path(path), is_split);
            }
        }
        // A fault further in explains what has moved out here.
        let is_explained = count(self.verdict) > before;
        if let Some(difference) =
            difference(device, host, path, is_split).filter(|found| !is_explained || (is_split && !found.is_repairable))
        {
            self.report(&difference, device, host, is_split);
        }
    }

    fn report(&mut self, difference: &Difference<'_>, device: &Shape, host: &Shape, is_split: bool) {
        let outlook = match (difference.is_repairable, is_split) {
            (true, _) => "\n`usn wrap` repairs this without a change to the source",
            (false, false) => "\nit is copied whole, so no header can repair this",
            (false, true) => "",
        };
        let finding = self.kernel.traced(difference.finding(&self.kernel.site, device, host, outlook));
        if difference.is_repairable { &mut self.verdict.repairable } else { &mut self.verdict.fatal }.push(finding);
    }
}
