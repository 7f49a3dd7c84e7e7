//! Template parameters and arguments, \[temp.param\] and \[temp.arg\].

use usn_base::Symbol;

use crate::{Constant, Decl, Symbolic, Type, TypeKind};

/// A template parameter by position. The depth counts only the enclosing templates that have no arguments yet.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Param {
    pub depth: u16,
    pub index: u16,
    pub is_pack: bool,
    /// For a template template parameter, which of its own parameters is a pack.
    pub own_pack: Option<u8>,
}

/// One argument for each parameter, with a pack's in one [`Arg::Pack`], unless said to be *as written*.
pub type Args<'a> = &'a [Arg<'a>];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Arg<'a> {
    Type(Type<'a>),
    Value(&'a Constant<'a>),
    Template(&'a TemplateName<'a>),
    Pack(Args<'a>),
    /// A value that depends on a template parameter, or an expansion of values or templates.
    Symbolic(&'a Symbolic<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TemplateName<'a> {
    Decl(Decl<'a>),
    Param(Param),
    /// `Q::template name` for a dependent `Q`.
    Member(Type<'a>, Symbol),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct TemplateParameter<'a> {
    pub kind: ParameterKind<'a>,
    pub is_pack: bool,
    /// It stands for an `auto` in a function's or a lambda's parameters.
    pub is_invented: bool,
    /// A value's type is written with a template parameter that an alias drops, as in `void_t<T> *`.
    pub is_instantiation_dependent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ParameterKind<'a> {
    /// With its concept and that concept's later arguments, as written.
    Type(Option<(Decl<'a>, Args<'a>)>),
    Value(Type<'a>),
    Template(&'a [TemplateParameter<'a>]),
}

impl<'a> Arg<'a> {
    pub fn is_dependent(self) -> bool {
        match self {
            Self::Type(ty) => ty.is_dependent,
            Self::Value(_) => false,
            Self::Template(name) => name.is_dependent(),
            Self::Pack(elements) => any_dependent(elements),
            Self::Symbolic(_) => true,
        }
    }

    pub fn is_expansion(self) -> bool {
        match self {
            Self::Type(ty) => matches!(ty.kind, TypeKind::Expansion(_)),
            Self::Symbolic(symbolic) => matches!(symbolic, Symbolic::Expansion(_)),
            _ => false,
        }
    }

    pub fn ty(self) -> Option<Type<'a>> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }
}

impl TemplateName<'_> {
    pub fn is_dependent(self) -> bool {
        !matches!(self, Self::Decl(_))
    }
}

pub fn any_dependent(args: &[Arg<'_>]) -> bool {
    args.iter().any(|arg| arg.is_dependent())
}

/// The arguments with each pack's elements in its place.
pub fn flattened<'a>(args: Args<'a>) -> impl Iterator<Item = Arg<'a>> {
    let elements = |arg: &'a Arg<'a>| match *arg {
        Arg::Pack(elements) => elements,
        _ => std::slice::from_ref(arg),
    };
    args.iter().flat_map(elements).copied()
}
