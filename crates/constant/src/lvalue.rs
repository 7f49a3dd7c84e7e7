//! What a glvalue designates or a pointer points to: a complete object, and a path to one of its subobjects.

use usn_model::{AddressBase, Answer, Bound, Decl, DeclFlags, Type, TypeKind};

use crate::evaluator::Evaluator;

#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Lvalue<'a> {
    pub root: Root<'a>,
    pub path: Vec<Designator<'a>>,
    /// One past an object that is no array element.
    pub is_past_end: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Root<'a> {
    Local {
        index: u32,
        version: u32,
    },
    /// What `new` or `std::allocator` gave.
    Heap(u32),
    /// What exists before the evaluation starts. It can be read if it is a constant, and never written.
    External(AddressBase<'a>),
}

/// One entry of a path: it leads to one of the `count` subobjects of an object.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Designator<'a> {
    pub part: Part<'a>,
    pub index: u64,
    pub count: u64,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Part<'a> {
    Element,
    Base(Decl<'a>),
    Field(Decl<'a>),
    /// A member of a union.
    Variant(Decl<'a>),
}

impl<'a> Designator<'a> {
    pub fn element(index: u64, count: u64) -> Self {
        let part = Part::Element;
        Self { part, index, count }
    }

    pub fn field(self) -> Option<Decl<'a>> {
        match self.part {
            Part::Field(field) | Part::Variant(field) => Some(field),
            _ => None,
        }
    }
}

impl<'a> Lvalue<'a> {
    pub fn new(root: Root<'a>) -> Self {
        Self {
            root,
            path: Vec::new(),
            is_past_end: false,
        }
    }

    pub fn external(base: AddressBase<'a>) -> Self {
        Self::new(Root::External(base))
    }

    pub fn then(mut self, entry: Designator<'a>) -> Self {
        self.path.push(entry);
        self
    }

    pub fn is_base(&self) -> bool {
        self.path
            .last()
            .is_some_and(|entry| matches!(entry.part, Part::Base(_)))
    }

    pub fn is_past_any_end(&self) -> bool {
        self.is_past_end || self.path.iter().any(|entry| entry.index >= entry.count)
    }
}

/// The element type and the length of an array, a vector or a complex number. An unknown bound has no end.
pub(crate) fn elements_of(ty: Type<'_>) -> Option<(Type<'_>, u64)> {
    match ty.kind {
        TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => match length {
            Bound::Fixed(length) => Some((element, length)),
            _ => Some((element, u64::MAX)),
        },
        TypeKind::Complex(element) => Some((element, 2)),
        _ => None,
    }
}

impl<'a> Evaluator<'a, '_> {
    /// The step from a class to one of its direct bases or fields.
    pub fn designate(&self, class: Decl<'a>, subobject: Decl<'a>) -> Answer<'a, Designator<'a>> {
        let (bases, fields) = (self.program.bases(class)?, self.program.fields(class)?);
        let field_index = fields.iter().position(|&field| field == subobject);
        let (part, index) = match field_index.map(|index| bases.len() + index) {
            Some(index) if class.has(DeclFlags::UNION) => (Part::Variant(subobject), index),
            Some(index) => (Part::Field(subobject), index),
            None if let Some(index) = bases.iter().position(|it| it.class == subobject) => {
                (Part::Base(subobject), index)
            }
            None => return self.mismatch(),
        };
        let (index, count) = (index as u64, (bases.len() + fields.len()) as u64);
        Ok(Designator { part, index, count })
    }

    pub fn designate_field(&self, field: Decl<'a>) -> Answer<'a, Designator<'a>> {
        let class = field.class();
        class.map_or_else(|| self.mismatch(), |class| self.designate(class, field))
    }
}
