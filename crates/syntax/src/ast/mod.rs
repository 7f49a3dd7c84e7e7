//! The syntax tree. A [`Span`](usn_base::Span) in it is text that is parsed only when asked for.
//!
//! A tree is the same for every instantiation of a template, so it holds names and no declarations.

mod declaration;
mod expression;
mod name;
mod statement;
pub mod visit;

pub use declaration::{
    Access, Attribute, Auto, BaseSpecifier, Bindings, Declaration, Declarator, Derivation, Enumerator, FunctionBody,
    FunctionSuffix, InitDeclarator, Initializer, Keywords, MemberInitializer, Noexcept, Parameter, RefQualifier,
    SimpleDeclaration, Specifiers, Tag, TagKey, TemplateParameter, TemplateParameterKind, TypeId, TypeSpecifier,
    UsingDeclarator,
};
pub use expression::{
    Association, Capture, CaptureDefault, CastKind, Conditional, Construct, Delete, Expr, ExprKind, ExprRequirement,
    Fold, Generic, Lambda, Launch, New, Requirement, Requires,
};
pub use name::{Id, Name, Qualifier, QualifierKind, TemplateArgument, TypeOrExpr};
pub use statement::{Handler, Head, If, RangeFor, Stmt, StmtKind};
