//! Declarations. A node holds what is known at once; the rest is a query of [`Program`](crate::Program).

use std::cell::Cell;
use std::fmt;

use bitflags::bitflags;
use usn_base::{Operator, Pos, Span, Symbol};

use crate::{Args, Expr, Handle, Type};

pub type Decl<'a> = Handle<'a, DeclNode<'a>>;

pub struct DeclNode<'a> {
    /// Dense, in order of creation, which depends on what was asked: good for tables and bad for ordering.
    pub id: u32,
    pub kind: DeclKind,
    pub name: Name<'a>,
    /// The namespace, class, enum or function that it belongs to. Only the global namespace has none.
    /// What is in a lambda's body belongs to its call operator, and that to the closure.
    pub parent: Option<Decl<'a>>,
    /// Its name in its first declaration, or a closure's `[`.
    pub at: Pos,
    /// The primary template and the arguments, also for an explicit or a partial specialization's instance.
    pub specializes: Option<(Decl<'a>, Args<'a>)>,
    pub flags: Cell<DeclFlags>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum DeclKind {
    Namespace,
    Class,
    Enum,
    Enumerator,
    Alias,
    Function,
    /// Also a static data member and an init-capture.
    Variable,
    Parameter,
    /// A structured binding.
    Binding,
    Field,
    ClassTemplate,
    FunctionTemplate,
    VariableTemplate,
    AliasTemplate,
    Concept,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Name<'a> {
    Unnamed,
    Identifier(Symbol),
    Operator(Operator),
    /// The position of a token that ends in the suffix.
    LiteralOperator(Pos),
    /// The target type is the result of its signature.
    Conversion,
    /// `operator T` where it is named and not declared.
    ConversionTo(Type<'a>),
    Constructor,
    Destructor,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct DeclFlags: u32 {
        /// The keyword: a static member, a static local, or internal linkage at namespace scope.
        const STATIC = 1;
        const EXTERN = 1 << 1;
        /// An inline namespace; a function or variable that is inline by keyword or by implication.
        const INLINE = 1 << 2;
        const CONSTEXPR = 1 << 3;
        const C_LINKAGE = 1 << 4;
        /// Declared so here; see [`Program::is_virtual`](crate::Program::is_virtual).
        const VIRTUAL = 1 << 5;
        const PURE = 1 << 6;
        const DELETED = 1 << 7;
        /// Implicitly declared, or `= default` on its first declaration.
        const DEFAULTED = 1 << 8;
        const IMPLICIT = 1 << 9;
        const MUTABLE = 1 << 10;
        const UNION = 1 << 11;
        const SCOPED = 1 << 12;
        const CLOSURE = 1 << 13;
        /// An anonymous union or struct, and the unnamed field or variable that is its one object.
        const ANONYMOUS = 1 << 14;
        const FRIEND = 1 << 15;
        const PRIVATE = 1 << 16;
        const PROTECTED = 1 << 17;
        /// A variable or parameter with automatic storage.
        const AUTOMATIC = 1 << 18;
        const INIT_CAPTURE = 1 << 19;
        /// Declared with `class` and not `struct`.
        const CLASS_KEY = 1 << 20;
        /// An enum with a fixed underlying type.
        const FIXED = 1 << 21;
        /// A class first declared by an elaborated-type-specifier, as in `launch<class K>`.
        const ELABORATED = 1 << 22;
        const THREAD_LOCAL = 1 << 23;
        /// A function whose definition is written for it alone, as an explicit specialization's is.
        const NOT_INSTANTIATED = 1 << 24;
/// A member function whose first parameter is its object, \[dcl.fct\].
const EXPLICIT_OBJECT = 1 << 25;
    }
}

impl<'a> Decl<'a> {
    /// Whether it has any of these flags.
    pub fn has(self, flags: DeclFlags) -> bool {
        self.flags.get().intersects(flags)
    }

    pub fn identifier(self) -> Option<Symbol> {
        match self.name {
            Name::Identifier(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub fn template(self) -> Option<Decl<'a>> {
        self.specializes.map(|(template, _)| template)
    }

    /// The primary template of a specialization, or else the declaration itself.
    pub fn primary(self) -> Decl<'a> {
        self.template().unwrap_or(self)
    }

    /// The declaration itself, then each one around it.
    pub fn ancestors(self) -> impl Iterator<Item = Decl<'a>> {
        std::iter::successors(Some(self), |decl| decl.parent)
    }

    /// The class that it is a member of.
    pub fn class(self) -> Option<Decl<'a>> {
        self.parent.filter(|parent| parent.kind == DeclKind::Class)
    }

    /// The innermost namespace that it is or lies in.
    pub fn namespace(self) -> Decl<'a> {
        self.ancestors()
            .find(|outer| outer.kind == DeclKind::Namespace)
            .unwrap_or(self)
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind, DeclKind::Function | DeclKind::FunctionTemplate)
    }

    /// Whether it is an inline or an unnamed namespace, whose members count as those of the one around it.
    pub fn is_transparent(self) -> bool {
        self.has(DeclFlags::INLINE) || self.name == Name::Unnamed
    }

    /// The innermost namespace around a namespace, or itself, that is not transparent.
    pub fn non_transparent(self) -> Decl<'a> {
        let is_opaque = |outer: &Decl| outer.parent.is_none() || !outer.is_transparent();
        self.ancestors().find(is_opaque).unwrap_or(self)
    }

    /// Whether a field is an unnamed bit-field, which is no member, \[class.bit\].
    pub fn is_padding(self) -> bool {
        self.name == Name::Unnamed && !self.has(DeclFlags::ANONYMOUS)
    }

    pub fn is_closure(self) -> bool {
        self.has(DeclFlags::CLOSURE)
    }

    /// Whether it is a member function that is called on an object: one with `this`, or with a parameter in its place.
    pub fn takes_object(self) -> bool {
        self.is_function() && self.class().is_some() && !self.has(DeclFlags::STATIC)
    }

    /// Whether it is a member function that has `this`.
    pub fn is_method(self) -> bool {
        self.takes_object() && !self.has(DeclFlags::EXPLICIT_OBJECT)
    }
}

impl fmt::Debug for DeclNode<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}#{}@{}", self.kind, self.id, self.at)
    }
}

/// An attribute, with its name stripped of any namespace and surrounding underscores.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: &'a str,
    /// The tokens inside its parentheses.
    pub arguments: Option<Span>,
    pub at: Pos,
}

#[derive(Clone, Copy, Debug)]
pub struct Base<'a> {
    pub class: Decl<'a>,
    pub is_virtual: bool,
    pub is_public: bool,
}

/// Where closures, local types and unnamed types are counted together.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Context<'a> {
    /// A function's body and member initializers; a lambda's body is its call operator's.
    Function(Decl<'a>),
    /// The default argument of this parameter, counted from the first.
    DefaultArgument { function: Decl<'a>, index: u32 },
    /// The initializer of a field, a static data member, or a variable at namespace scope, inline or not.
    Initializer(Decl<'a>),
    /// Anywhere else in this class or namespace.
    Scope(Decl<'a>),
}

/// The place of a closure, a local type or an unnamed type among the others that it is counted with.
#[derive(Clone, Copy, Debug)]
pub struct NumberingContext<'a> {
    pub context: Context<'a>,
    /// For what is counted by namespace, the position of the namespace's block, which restarts the count.
    pub block: Option<Pos>,
}

#[derive(Clone, Copy, Debug)]
pub struct Capture<'a> {
    /// A local variable, parameter, binding or init-capture; none for `this` and `*this`.
    pub variable: Option<Decl<'a>>,
    /// The closure's field: a reference for a capture by reference, and a pointer for `this`.
    pub field: Decl<'a>,
    /// Where it is listed or first used.
    pub at: Pos,
}

/// What a constructor does for one subobject, in the order of construction.
#[derive(Clone, Copy, Debug)]
pub enum MemberInit<'a> {
    Delegate(&'a Expr<'a>),
    Base(Decl<'a>, &'a Expr<'a>),
    /// The path is the field, after the anonymous members that lead to it.
    Field(&'a [Decl<'a>], &'a Expr<'a>),
}
