//! How the two sides' layouts of one class differ.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use usn_base::Code;

use crate::fix::list_captures;
use crate::shape::{Form, Member, Shape};
use crate::{Finding, Likeness, Site};

/// The most members of one class that a message lists.
const ROW_LIMIT: usize = 24;

/// What is wrong in one class.
pub struct Difference<'s> {
    message: String,
    members: Vec<(&'s Member, String)>,
    /// The members are passed one by one, and other offsets would make up for it.
    pub is_repairable: bool,
}

impl Difference<'_> {
    /// The finding about the kernel at `site`, with both layouts. `outlook` ends its advice.
    pub fn finding(&self, site: &Site, device: &Shape, host: &Shape, outlook: &str) -> Finding {
        let mut finding = Finding::error(Code::LayoutDiffers, site, &self.message);
        for (member, note) in &self.members {
            finding = finding.at(member.site.as_ref(), note).guarded_by(member.guard.as_ref());
        }
        let remedy = match device
            .members()
            .iter()
            .chain(host.members())
            .any(|member| member.is_capture)
        {
            true => "list the captures, as in `[a, b]`, so that both sides have the same ones in the same order",
            false => "give the class the same members on both sides",
        };
        finding.with_fix(list_captures(device, host)).with_help(format!(
            "{remedy}{outlook}{}{}",
            table("device", device),
            table("host", host)
        ))
    }
}

/// The elements of two arrays of equal lengths, or else the shapes themselves.
pub fn innermost<'s>(device: &'s Shape, host: &'s Shape) -> (&'s Shape, &'s Shape) {
    match (&device.form, &host.form) {
        (Form::Array(device, length), Form::Array(host, other)) if length == other => innermost(device, host),
        _ => (device, host),
    }
}

/// For a class that is copied whole, the difference in the innermost of the user's classes that has one, which explains
/// those around it. That class's two shapes come with it.
pub fn innermost_difference<'s>(
    device: &'s Shape,
    host: &'s Shape,
    path: &str,
) -> Option<(Difference<'s>, &'s Shape, &'s Shape)> {
    search_inward(device, host, path, &mut FxHashSet::default())
}

#[usn_base::recursive]
fn search_inward<'s>(
    device: &'s Shape,
    host: &'s Shape,
    path: &str,
    seen: &mut FxHashSet<(*const Shape, *const Shape)>,
) -> Option<(Difference<'s>, &'s Shape, &'s Shape)> {
    if !seen.insert((device, host)) {
        return None;
    }
    let inner = device.members().iter().find_map(|member| {
        let (own, other) = innermost(&member.shape, &host.member(&member.name)?.shape);
        let is_users_class = matches!((&own.form, &other.form), (Form::Class(_), Form::Class(_))) && !own.is_library;
        is_users_class.then(|| search_inward(own, other, &member.path(path), seen))?
    });
    inner.or_else(|| Some((difference(device, host, path, false)?, device, host)))
}

/// Whether two members have types that their own members cannot explain the difference of.
fn types_differ(device: &Member, host: &Member, likeness: &mut Likeness) -> bool {
    let (own, other) = innermost(&device.shape, &host.shape);
    let are_classes = matches!((&own.form, &other.form), (Form::Class(_), Form::Class(_)));
    let is_looked_into = are_classes && (own.is_split || !own.is_library) && own.ty == other.ty;
    !is_looked_into && !likeness.members_read_alike(device, host)
}

/// `path` leads to the class, and `is_split` says that its members are passed one by one. What cannot change the bytes
/// that a kernel reads is no difference.
pub fn difference<'s>(device: &'s Shape, host: &'s Shape, path: &str, is_split: bool) -> Option<Difference<'s>> {
    let mut likeness = Likeness::default();
    if likeness.is_harmless(device, host) {
        return None;
    }
    let with_data = || device.members().iter().filter(|member| member.has_data());
    let pairs = || with_data().filter_map(|member| Some((member, host.twin(device, member)?)));
    let one_sided = |side: &str, own: &'s Shape, other: &'s Shape, is_repairable| {
        let lone: Vec<_> = own
            .members()
            .iter()
            .filter(|member| member.has_data() && other.twin(own, member).is_none())
            .collect();
        let verb = if lone.first()?.is_capture {
            "captures"
        } else {
            "has the member"
        };
        let names: Vec<_> = lone.iter().map(|member| format!("`{}`", member.path(path))).collect();
        let members = lone
            .iter()
            .map(|member| (*member, format!("only the {side} sees this")))
            .collect();
        Some(Difference {
            message: format!("only the {side} {verb} {}", names.join(", ")),
            members,
            is_repairable,
        })
    };
    let retyped = || {
        let (own, other) = pairs().find(|(own, other)| types_differ(own, other, &mut likeness))?;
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
        let members = vec![
            (own, format!("the device {verb} it here")),
            (other, format!("the host {verb} it here")),
        ];
        Some(Difference {
            message,
            members,
            is_repairable: is_split && pairs().all(|(_, other)| other.bit_offset % 8 == 0),
        })
    };
    let resized = || {
        let message = format!(
            "`{}` has {} bytes on the device and {} on the host",
            device.ty, device.size, host.size
        );
        (device.size != host.size).then_some(Difference {
            message,
            members: Vec::new(),
            is_repairable: is_split,
        })
    };
    (one_sided("device", device, host, false).or_else(retyped))
        .or_else(|| one_sided("host", host, device, is_split))
        .or_else(moved)
        .or_else(resized)
}

fn described(member: &Member) -> String {
    member.bit_width.map_or_else(
        || member.shape.ty.clone(),
        |width| format!("{} : {width}", member.shape.ty),
    )
}

fn table(side: &str, shape: &Shape) -> String {
    let mut text = format!("\non the {side}, {} bytes:", shape.size);
    for member in shape.members().iter().take(ROW_LIMIT) {
        let _ = write!(text, "\n{:>6}  {}: {}", member.offset(), member.name, described(member));
    }
    if let Some(more @ 1..) = shape.members().len().checked_sub(ROW_LIMIT) {
        let _ = write!(text, "\n        and {more} more");
    }
    text
}
