//! What the parser asks of its caller, and how it fails.

use usn_base::{Pos, Symbol};

use crate::ast::{Expr, Qualifier};

pub type Parsed<T> = Result<T, SyntaxError>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum SyntaxError {
    /// `reading` says what the token was met in, such as "an expression".
    Unexpected { at: Pos, reading: &'static str },
    /// `limit` is a whole sentence.
    TooDeep { at: Pos, limit: &'static str },
    /// The caller could not answer a question, and knows why.
    Lookup,
}

/// As much of a name's meaning as the grammar depends on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NameKind {
    Type,
    /// A class template, an alias template or a template template parameter.
    TypeTemplate,
    /// The name of a class template within itself: a type, or before `<` a template.
    InjectedClass,
    Value,
    /// A variable template, or functions of which one is a template.
    ValueTemplate,
    Concept,
    Namespace,
    /// A member of a dependent type.
    Dependent,
    Undeclared,
}

impl NameKind {
    pub(crate) fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::TypeTemplate | Self::InjectedClass)
    }
}

/// Name lookup in the scope of the span that is parsed. It is asked only where the tokens leave a doubt, never about a
/// name that the span itself binds, and it may use the parser.
pub trait Names<'a> {
    fn classify(&self, qualifier: Option<&'a Qualifier<'a>>, name: Symbol, at: Pos) -> Parsed<NameKind>;

    /// Whether the `<` in `object.name <` opens template arguments.
    fn is_member_template(&self, object: &'a Expr<'a>, is_arrow: bool, name: Symbol) -> Parsed<bool>;
}
