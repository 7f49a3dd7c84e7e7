//! Captures and members that differ between the sides.
//!
//! Each parameter is copied from an offset in the host's object, so a header can repair any order among members that
//! are passed one by one. It cannot reach inside a parameter, or supply what the host lacks.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use usn_base::Code;

use super::Verdict;
use crate::Finding;
use crate::shape::{Form, Member, Shape};
use crate::survey::Kernel;

/// The most members of one class that a message lists.
const ROW_LIMIT: usize = 24;

pub(super) fn compare(device: &Kernel, host: &Kernel, verdict: &mut Verdict) {
    let mut comparison = Comparison { kernel: host, verdict, seen: FxHashSet::default() };
    comparison.classes(&device.object.shape, &host.object.shape, "", true);
}

struct Comparison<'k> {
    kernel: &'k Kernel,
    verdict: &'k mut Verdict,
    seen: FxHashSet<(*const Shape, *const Shape, bool)>,
}

/// What is wrong in one class.
struct Difference<'s> {
    message: String,
    members: Vec<(&'s Member, String)>,
    is_repairable: bool,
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
            let is_split = is_split && inner.holds_special;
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
            self.report(difference, device, host, is_split);
        }
    }

    fn report(&mut self, difference: Difference<'_>, device: &Shape, host: &Shape, is_split: bool) {
        let mut finding = Finding::error(Code::LayoutDiffers, &self.kernel.site, difference.message);
        for (member, note) in difference.members {
            finding = finding.at(member.site.as_ref(), note).guarded_by(member.guard.as_ref());
        }
        let remedy = match device.members().iter().chain(host.members()).any(|member| member.is_capture) {
            true => "list the captures, as in `[a, b]`, so that both sides have the same ones in the same order",
            false => "give the class the same members on both sides",
        };
        let outlook = match (difference.is_repairable, is_split) {
            (true, _) => "; `usn wrap` repairs this without a change to the source",
            (false, false) => "; it is copied whole, so no header can repair this",
            (false, true) => "",
        };
        let finding = self.kernel.traced(finding).with_help(format!(
            "{}{}{remedy}{outlook}",
            table("device", device),
            table("host", host)
        ));
        if difference.is_repairable { &mut self.verdict.repairable } else { &mut self.verdict.fatal }.push(finding);
    }
}

/// The elements of two arrays of equal lengths, or else the shapes themselves.
fn innermost<'s>(device: &'s Shape, host: &'s Shape) -> (&'s Shape, &'s Shape) {
    match (&device.form, &host.form) {
        (Form::Array(device, length), Form::Array(host, other)) if length == other => innermost(device, host),
        _ => (device, host),
    }
}

/// Whether two members have types that their own members cannot explain the difference of.
fn types_differ(device: &Member, host: &Member) -> bool {
    let (own, other) = innermost(&device.shape, &host.shape);
    device.bit_width != host.bit_width
        || match (&own.form, &other.form) {
            (Form::Class(_), Form::Class(_)) if !own.is_library => own.ty != other.ty,
            // The library keeps its own types compatible, in whatever it stores them.
            _ if device.site.is_none() => own.size != other.size,
            _ => own.size != other.size || own.ty != other.ty,
        }
}

fn difference<'s>(device: &'s Shape, host: &'s Shape, path: &str, is_split: bool) -> Option<Difference<'s>> {
    let pairs = || device.members().iter().filter_map(|member| Some((member, host.member(&member.name)?)));
    let one_sided = |side: &str, own: &'s Shape, other: &'s Shape, is_repairable| {
        let lone: Vec<_> = own.members().iter().filter(|member| other.member(&member.name).is_none()).collect();
        let verb = if lone.first()?.is_capture { "captures" } else { "has the member" };
        let names: Vec<_> = lone.iter().map(|member| format!("`{}`", member.path(path))).collect();
        let members = lone.iter().map(|member| (*member, format!("only the {side} sees this"))).collect();
        Some(Difference { message: format!("only the {side} {verb} {}", names.join(", ")), members, is_repairable })
    };
    let retyped = || {
        let (own, other) = pairs().find(|(own, other)| types_differ(own, other))?;
        let message = format!(
            "`{}` is `{}` on the device and `{}` on the host",
            own.path(path),
            described(own),
            described(other)
        );
        Some(Difference {
            message,
            members: vec![(own, "on the device".into()), (other, "on the host".into())],
            is_repairable: false,
        })
    };
    let moved = || {
        let (own, other) = pairs().find(|(own, other)| own.bit_offset != other.bit_offset)?;
        let message = format!(
            "`{}` lies at offset {} on the device and {} on the host, so the kernel would read other bytes",
            own.path(path),
            own.offset(),
            other.offset()
        );
        let verb = if own.is_capture { "first uses" } else { "declares" };
        let members = vec![(own, format!("the device {verb} it here")), (other, format!("the host {verb} it here"))];
        Some(Difference {
            message,
            members,
            is_repairable: is_split && pairs().all(|(_, other)| other.bit_offset % 8 == 0),
        })
    };
    let resized = || {
        let message = format!("`{}` has {} bytes on the device and {} on the host", device.ty, device.size, host.size);
        (device.size != host.size).then_some(Difference { message, members: Vec::new(), is_repairable: is_split })
    };
    (one_sided("device", device, host, false).or_else(retyped))
        .or_else(|| one_sided("host", host, device, is_split))
        .or_else(moved)
        .or_else(resized)
}

fn described(member: &Member) -> String {
    member.bit_width.map_or_else(|| member.shape.ty.clone(), |width| format!("{} : {width}", member.shape.ty))
}

fn table(side: &str, shape: &Shape) -> String {
    let mut text = format!("on the {side}, {} bytes:\n", shape.size);
    for member in shape.members().iter().take(ROW_LIMIT) {
        let _ = writeln!(text, "{:>6}  {}: {}", member.offset(), member.name, described(member));
    }
    if let Some(more @ 1..) = shape.members().len().checked_sub(ROW_LIMIT) {
        let _ = writeln!(text, "        and {more} more");
    }
    text
}
