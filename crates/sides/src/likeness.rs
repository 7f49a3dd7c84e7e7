//! Whether a kernel that is given the host's bytes finds its own values in them.
//!
//! The sides' types need not be the same for that: `Holder<T, true>` and `Holder<T, false>` may have the same members,
//! `long` and `long long` the same bytes, and a member that only the host has may lie where the device has padding.
//! Members are matched by name, so two that change places are unlike even where they have one type.

use rustc_hash::FxHashMap;

use crate::{Encoding, Form, Member, Shape, innermost};

/// The most scalars that are compared one by one, in two types of different forms.
const SCALAR_LIMIT: usize = 256;

/// Compares each pair of shapes once.
#[derive(Default)]
pub struct Likeness {
    known: FxHashMap<(*const Shape, *const Shape), bool>,
}

impl Likeness {
    /// Either can stand for the other anywhere.
    pub fn is_harmless(&mut self, device: &Shape, host: &Shape) -> bool {
        device.size == host.size && self.reads_alike(device, host)
    }

    /// All the device's data lies at the same offsets on the host, in the same encoding. The sizes may differ.
    #[usn_base::recursive]
    pub fn reads_alike(&mut self, device: &Shape, host: &Shape) -> bool {
        let key = (std::ptr::from_ref(device), std::ptr::from_ref(host));
        if let Some(&is_alike) = self.known.get(&key) {
            return is_alike;
        }
        let is_alike = !device.has_data || self.compare(device, host);
        self.known.insert(key, is_alike);
        is_alike
    }

    /// As [`Self::reads_alike`], wherever the two members lie.
    pub(crate) fn members_read_alike(&mut self, device: &Member, host: &Member) -> bool {
        let (own, other) = innermost(&device.shape, &host.shape);
        let is_closed = !matches!(own.form, Form::Class(_)) || (own.is_library && !own.is_split);
        // A library keeps its own types compatible, in whatever it stores them.
        let is_vouched_for = is_closed
            && own.size == other.size
            && (device.site.is_none() || (own.is_library && (own.ty == other.ty || same_scalars(own, other))));
        device.bit_width == host.bit_width && (is_vouched_for || self.reads_alike(&device.shape, &host.shape))
    }

    fn compare(&mut self, device: &Shape, host: &Shape) -> bool {
        let is_same_type = device.ty == host.ty && device.size == host.size;
        match (&device.form, &host.form) {
            (Form::Class(members), Form::Class(_)) => members.iter().filter(|own| own.has_data()).all(|own| {
                let twin = host.twin(device, own);
                twin.is_some_and(|twin| own.bit_offset == twin.bit_offset && self.members_read_alike(own, twin))
            }),
            (Form::Array(own, length), Form::Array(other, others)) if length <= others && own.size == other.size => {
                self.reads_alike(own, other)
            }
            (Form::Pointer(Some(own)), Form::Pointer(Some(other))) => own == other && device.size == host.size,
            (Form::Special(..), Form::Special(..)) | (Form::Scalar(Encoding::Other), Form::Scalar(_)) => is_same_type,
            _ => same_scalars(device, host),
        }
    }
}

/// An offset, a size, and whether the value is floating.
type Scalar = (u64, u64, bool);

/// Such as a vector of four `float`s, an array of them and a struct of them.
fn same_scalars(device: &Shape, host: &Shape) -> bool {
    let (mut own, mut other) = (Vec::new(), Vec::new());
    flatten(device, 0, &mut own)
        .and_then(|()| flatten(host, 0, &mut other))
        .is_some()
        && own == other
}

/// Fails on what is more than plain numbers and pointers, or too many of them.
#[usn_base::recursive]
fn flatten(shape: &Shape, offset: u64, scalars: &mut Vec<Scalar>) -> Option<()> {
    let mut add = |scalar| (scalars.len() < SCALAR_LIMIT).then(|| scalars.push(scalar));
    match shape.form {
        _ if !shape.has_data => Some(()),
        Form::Scalar(Encoding::Integer) | Form::Pointer(_) => add((offset, shape.size, false)),
        Form::Scalar(Encoding::Floating) => add((offset, shape.size, true)),
        Form::Scalar(Encoding::Lanes { is_floating, lane_size }) => {
            (0..shape.size / lane_size).try_for_each(|lane| add((offset + lane * lane_size, lane_size, is_floating)))
        }
        Form::Scalar(Encoding::Other) | Form::Special(..) => None,
        Form::Array(ref element, length) => {
            (0..length).try_for_each(|index| flatten(element, offset + index * element.size, scalars))
        }
        Form::Class(ref members) => members
            .iter()
            .filter(|member| member.has_data())
            .try_for_each(|member| {
                member
                    .bit_width
                    .is_none()
                    .then(|| flatten(&member.shape, offset + member.offset(), scalars))?
            }),
    }
}
