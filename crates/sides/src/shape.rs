//! The layout of a kernel's object as a tree of plain data.

use std::sync::Arc;

use crate::{Guard, Site};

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
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Scalar,
    Pointer,
    /// How it is passed, and the `info` of that parameter.
    Special(ParamKind, i64),
    Array(Arc<Shape>, u64),
    /// Bases, then fields.
    Class(Vec<Member>),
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
    pub fn members(&self) -> &[Member] {
        if let Form::Class(members) = &self.form { members } else { &[] }
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.name == name)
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

    pub fn path(&self, outer: &str) -> String {
        joined(outer, &self.name)
    }
}

pub fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}
