//! What a C++ program means: canonical types, declarations, constants and typed expressions.
//!
//! Everything lives in one arena and is compared by address. The semantic layer fills the model in on demand,
//! behind [`Program`]; layout, constant evaluation, the graph and the mangler read it and never see a token's syntax.

mod decl;
mod display;
mod expr;
mod failure;
mod handle;
mod program;
mod report;
mod shards;
mod space;
mod stmt;
mod store;
mod symbolic;
mod template;
mod types;
mod value;

pub use decl::{
    Attribute, Base, Capture, Context, Decl, DeclFlags, DeclKind, DeclNode, MemberInit, Name, NumberingContext,
};
pub use display::Printer;
pub use expr::{Category, Conversion, Expr, ExprKind, Exprs};
pub use failure::{Answer, Failure, Fault, Frame, Subject, attempt};
pub use handle::Handle;
pub use program::{Findings, KernelUse, Program, Spelling};
pub use shards::Shards;
pub use space::{Action, Defined, Space};
pub use stmt::{Condition, Stmt, StmtId};
pub use store::Store;
pub use symbolic::{ConceptName, Head, Level, Symbolic, SymbolicRequirement, Symbolics, Unresolved};
pub use template::{Arg, Args, Param, ParameterKind, TemplateName, TemplateParameter, any_dependent, flattened};
pub use types::{
    Bound, Builtin, Convention, FunctionType, Quals, Reference, Throwing, Type, TypeKind, TypeNode, VectorType,
};
pub use value::{Address, AddressBase, Constant, Step, Value};
