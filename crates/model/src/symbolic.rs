//! Expressions in a template's signature, before substitution.
//!
//! They are never typed or evaluated. They keep just what tells two templates apart, \[temp.over.link\], which is also
//! what a mangled name spells.

use std::hash::{Hash, Hasher};

use usn_base::{Operator, Pos, Symbol};

use crate::{Arg, Args, Constant, Decl, Name, Param, Quals, Type};

pub type Symbolics<'a> = &'a [&'a Symbolic<'a>];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Symbolic<'a> {
    /// A non-type template parameter.
    Param(Param),
    /// `depth` counts the parameter lists around the parameter's own.
    FunctionParameter {
        depth: u16,
        index: u16,
        quals: Quals,
    },
    This,
    /// A literal, an enumerator, or a template parameter that has its value.
    Constant(&'a Constant<'a>),
    /// A string literal, by its array type.
    String(Type<'a>),
    /// A variable, a function or a non-static member that does not depend on a template parameter.
    Entity(Decl<'a>),
    /// A dependent name, a variable template's specialization or an overload set.
    Unresolved(&'a Unresolved<'a>),
    Member {
        object: &'a Symbolic<'a>,
        is_arrow: bool,
        member: &'a Unresolved<'a>,
    },
    /// Only where parentheses change the meaning: around the operand of `decltype`, or a callee that is looked up.
    Parenthesized(&'a Symbolic<'a>),
    /// Other parentheses. They are not mangled, but `Tile<(N + 1)>` is not the `Tile<N + 1>` that could be referred to.
    Grouped(&'a Symbolic<'a>),
    Prefix(Operator, &'a Symbolic<'a>),
    Postfix(Operator, &'a Symbolic<'a>),
    Binary(Operator, &'a Symbolic<'a>, &'a Symbolic<'a>),
    Conditional(&'a Symbolic<'a>, &'a Symbolic<'a>, &'a Symbolic<'a>),
    Call(&'a Symbolic<'a>, Symbolics<'a>),
    /// `T(a, b)`, `T{a, b}`, and the C-style cast `(T)a` as one argument.
    Construct {
        ty: Type<'a>,
        arguments: Symbolics<'a>,
        is_braced: bool,
    },
    /// A cast named by its keyword.
    Cast(Symbol, Type<'a>, &'a Symbolic<'a>),
    Braced(Symbolics<'a>),
    Designated(Symbol, &'a Symbolic<'a>),
    Expansion(&'a Symbolic<'a>),
    Fold {
        operator: Operator,
        left: Option<&'a Symbolic<'a>>,
        right: Option<&'a Symbolic<'a>>,
        pack_is_left: bool,
    },
    /// `sizeof`, `alignof`, `typeid`, `noexcept` or `throw`, of a type or of an [`Arg::Symbolic`].
    Keyword(Symbol, Arg<'a>),
    /// `sizeof...`, with the pack's elements: one expansion while nothing is known of it. Those that an alias template
    /// was given are in one [`Arg::Pack`].
    SizeofPack(Args<'a>),
    /// `sizeof...` of an enclosing template's pack, which has its elements and is still spelled as the parameter.
    SizeofBoundPack {
        pack: Param,
        length: usize,
    },
    New {
        is_global: bool,
        placement: Symbolics<'a>,
        ty: Type<'a>,
        arguments: Option<Symbolics<'a>>,
        is_braced: bool,
    },
    Delete {
        is_global: bool,
        is_array: bool,
        operand: &'a Symbolic<'a>,
    },
    /// A type trait.
    Builtin(Symbol, Args<'a>),
    /// A concept-id, with its arguments as written.
    Concept(ConceptName<'a>, Args<'a>),
    Requires {
        parameters: &'a [Type<'a>],
        requirements: &'a [SymbolicRequirement<'a>],
    },
    /// A template in an expansion of templates.
    Template(Arg<'a>),
    /// Clang spells more than this, such as a default argument. It can be compared, but mangling it is refused.
    Inexact(&'a Symbolic<'a>),
    /// A form that has no spelling here. Mangling it is refused.
    Opaque(Pos),
}

impl Symbolic<'_> {
    /// Whether `decltype` of it is the declared type of something.
    pub fn names_an_entity(&self) -> bool {
        matches!(
            self,
            Self::Param(_)
                | Self::FunctionParameter { .. }
                | Self::Entity(_)
                | Self::Unresolved(_)
                | Self::Member { .. }
        )
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum SymbolicRequirement<'a> {
    Expression {
        expression: &'a Symbolic<'a>,
        is_noexcept: bool,
        constraint: Option<(Decl<'a>, Args<'a>)>,
    },
    Type(Type<'a>),
    Nested(&'a Symbolic<'a>),
}

/// A concept, which is the same however it is qualified.
#[derive(Clone, Copy, Debug)]
pub struct ConceptName<'a> {
    pub concept: Decl<'a>,
    pub written: &'a Unresolved<'a>,
}

impl PartialEq for ConceptName<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.concept == other.concept
    }
}

impl Eq for ConceptName<'_> {}

impl Hash for ConceptName<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.concept.hash(state);
    }
}

/// A name as written.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Unresolved<'a> {
    pub is_global: bool,
    /// Outermost first.
    pub qualifiers: &'a [Level<'a>],
    pub name: Name<'a>,
    pub arguments: Option<Args<'a>>,
    /// The template that it starts with, if lookup has found one.
    pub head: Option<Head<'a>>,
}

/// What the start of a name means, however that is qualified.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Head<'a> {
    /// The qualifiers up to and including the one at `level`.
    Type { ty: Type<'a>, level: usize },
    /// All of the name, less its arguments.
    Variable(Decl<'a>),
    /// The namespace or class that each qualifier names, if none is dependent. Only nvcc's names need it.
    Scopes(&'a [Decl<'a>]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Level<'a> {
    /// A template parameter (or what it was replaced by), a `decltype`, or a template template parameter's
    /// specialization.
    Type(Type<'a>),
    /// A namespace, class, typedef or dependent name, with arguments as written.
    Name(Symbol, Option<Args<'a>>),
}
