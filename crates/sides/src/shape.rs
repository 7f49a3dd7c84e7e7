//! The layout of a kernel's object as a tree of plain data.

use std::sync::Arc;

use crate::parts::UNNAMED;
use crate::{CaptureList, Guard, Site};

/// How SYCL passes a part of a kernel's object.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ParamKind {
    Accessor,
    StdLayout,
    Sampler,
    Pointer,
    SpecializationConstantsBuffer,
    Stream,
    WorkGroupMemory,
    DynamicWorkGroupMemory,
    DynamicAccessor,
}

#[derive(Debug)]
pub struct Shape {
    pub ty: String,
    pub size: u64,
    /// It is or holds a class that the runtime must set up.
    pub holds_special: bool,
    /// Within a class that is passed member by member, so is this one.
    pub is_split: bool,
    /// It is a class from a system header that holds none of the user's.
    pub is_library: bool,
    /// Some of its bytes are no padding.
    pub has_data: bool,
    pub form: Form,
    /// For a closure whose captures could be listed.
    pub captures: Option<CaptureList>,
}

#[derive(Debug)]
pub enum Form {
    Scalar(Encoding),
    /// With what it leads to, through any further pointers, unless that is `void` or a character type.
    Pointer(Option<Pointee>),
    /// How it is passed, and the `info` of that parameter.
    Special(ParamKind, i64),
    Array(Arc<Shape>, u64),
    /// Bases, then fields.
    Class(Vec<Member>),
}

/// How a scalar's bytes stand for its value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    /// Also an enumeration, and a floating type of two bytes, which a host commonly keeps in an integer.
    Integer,
    Floating,
    /// A vector or a complex number, with the size of one element.
    Lanes {
        is_floating: bool,
        lane_size: u64,
    },
    /// Only its type says.
    Other,
}

#[derive(PartialEq, Eq, Debug)]
pub enum Pointee {
    /// A number of this size, behind so many pointers.
    Number(Encoding, u64, u32),
    /// Any other type, in plain C++.
    Named(String),
}

#[derive(Debug)]
pub struct Member {
    /// No other member of its class has it. That of a base is its type.
    pub name: String,
    pub is_base: bool,
    pub is_capture: bool,
    pub bit_offset: u64,
    pub bit_width: Option<u64>,
    /// Its declaration or its first use, unless that is in a system header.
    pub site: Option<Site>,
    pub guard: Option<Guard>,
    pub shape: Arc<Shape>,
}

impl Shape {
    /// A class whose only member is a value that is copied on its own, such as an argument.
    pub fn alone(name: String, shape: Arc<Self>, site: &Site) -> Self {
        Self {
            ty: shape.ty.clone(),
            size: shape.size,
            holds_special: shape.holds_special,
            is_split: false,
            is_library: false,
            has_data: shape.has_data,
            form: Form::Class(vec![Member {
                name,
                is_base: false,
                is_capture: false,
                bit_offset: 0,
                bit_width: None,
                site: Some(site.clone()),
                guard: None,
                shape,
            }]),
            captures: None,
        }
    }

    pub fn members(&self) -> &[Member] {
        if let Form::Class(members) = &self.form {
            members
        } else {
            &[]
        }
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.name == name)
    }

    /// What stands in this class for a member of the other side's class `owner`. A base has no name but its type, so
    /// one whose type differs is known by its place.
    pub fn twin(&self, owner: &Self, member: &Member) -> Option<&Member> {
        self.member(&member.name).or_else(|| {
            let index = owner
                .members()
                .iter()
                .position(|own| std::ptr::eq(own, member))
                .filter(|_| member.is_base)?;
            self.members()
                .get(index)
                .filter(|twin| twin.is_base && owner.member(&twin.name).is_none())
        })
    }

    pub(crate) fn is_users_class(&self) -> bool {
        match &self.form {
            Form::Array(element, _) => element.is_users_class(),
            Form::Class(_) => !self.is_library,
            _ => false,
        }
    }
}

impl Member {
    pub fn offset(&self) -> u64 {
        self.bit_offset / 8
    }

    /// An unnamed bit-field is padding.
    pub fn has_data(&self) -> bool {
        self.shape.has_data && (self.bit_width.is_none() || !self.name.starts_with(UNNAMED))
    }

    pub fn path(&self, outer: &str) -> String {
        joined(outer, &self.name)
    }
}

pub fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() {
        name.to_owned()
    } else {
        format!("{outer}.{name}")
    }
}
