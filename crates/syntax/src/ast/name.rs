//! Names, qualified and with template arguments.

use usn_base::{Operator, Pos, Span, Symbol};

use super::{Expr, TypeId};

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub qualifier: Option<&'a Qualifier<'a>>,
    pub id: Id<'a>,
    pub arguments: Option<&'a [TemplateArgument<'a>]>,
    /// The first token of `id`.
    pub at: Pos,
}

#[derive(Clone, Copy, Debug)]
pub enum Id<'a> {
    Identifier(Symbol),
    Operator(Operator),
    /// `operator""_suffix`, with the position of the token that ends in the suffix.
    LiteralOperator(Pos),
    Conversion(&'a TypeId<'a>),
    /// The name in the declarator of a constructor or a deduction guide.
    Constructor(Symbol),
    /// `~X`, `~X<T>` or `~decltype(x)`. The object's type says which destructor is meant.
    Destructor,
}

/// A nested-name-specifier; `a::b<T>::` is `b<T>` with the parent `a`.
#[derive(Clone, Copy, Debug)]
pub struct Qualifier<'a> {
    pub parent: Option<&'a Qualifier<'a>>,
    pub kind: QualifierKind<'a>,
    /// From the start of the outermost parent through this level's `::`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum QualifierKind<'a> {
    Global,
    Named {
        name: Symbol,
        arguments: Option<&'a [TemplateArgument<'a>]>,
        at: Pos,
    },
    Decltype(&'a Expr<'a>),
}

/// A template given as an argument (`vector`, `T::template apply`) is a type with no arguments of its own.
#[derive(Clone, Copy, Debug)]
pub struct TemplateArgument<'a> {
    pub value: TypeOrExpr<'a>,
    /// Followed by `...`.
    pub is_expansion: bool,
    /// Without the `...`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeOrExpr<'a> {
    Type(&'a TypeId<'a>),
    Expr(&'a Expr<'a>),
}
