//! The results of constant evaluation, \[expr.const\]: Clang's `APValue`.

use crate::{Decl, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Constant<'a> {
    /// A reference type for a reference, whose value is an address.
    pub ty: Type<'a>,
    pub value: Value<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Value<'a> {
    /// An integer, a `bool` or an enumeration. `unsigned __int128` wraps into the sign.
    Integer(i128),
    /// The bits of an `f64` that is exact in the value's type.
    Float(u64),
    /// The bits, in IEEE 754's quadruple format, of a floating value that no `f64` holds.
    Wide(u128),
    /// A null pointer or pointer to member.
    Null,
    Address(&'a Address<'a>),
    Member(Decl<'a>),
    /// The elements of an array, a vector or a complex number; or a class's direct bases and then its fields.
    Aggregate(&'a [Value<'a>]),
    Union(Decl<'a>, &'a Value<'a>),
    /// `void`, or an object that nothing has initialized.
    Indeterminate,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Address<'a> {
    pub base: AddressBase<'a>,
    pub path: &'a [Step<'a>],
    /// One past the object, when that is no array element.
    pub is_past_end: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AddressBase<'a> {
    /// A variable with static storage, or a function.
    Decl(Decl<'a>),
    /// The code units of a string literal, with the terminator.
    String(&'a [u32]),
    /// A template parameter object, or a temporary that a constant reference keeps alive.
    Object(&'a Constant<'a>),
    /// The `std::type_info` of a type.
    TypeInfo(Type<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Step<'a> {
    Element(u64),
    Field(Decl<'a>),
    /// To this direct base class.
    Base(Decl<'a>),
}

impl<'a> Value<'a> {
    /// The function, variable or member that it points to or into.
    pub fn decl(self) -> Option<Decl<'a>> {
        match self {
            Self::Member(decl) => Some(decl),
            Self::Address(address) if let AddressBase::Decl(decl) = address.base => Some(decl),
            _ => None,
        }
    }

    pub fn integer(self) -> Option<i128> {
        match self {
            Self::Integer(integer) => Some(integer),
            _ => None,
        }
    }
}
