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

pub use decl::*;
pub use display::Printer;
pub use expr::*;
pub use failure::*;
pub use handle::Handle;
pub use program::*;
pub use shards::Shards;
pub use space::*;
pub use stmt::*;
pub use store::Store;
pub use symbolic::*;
pub use template::*;
pub use types::*;
pub use value::*;
