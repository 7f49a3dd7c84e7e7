//! What the checks of SYCL and of CUDA share: findings, and the parts of a kernel as plain data that two compilations
//! can be compared by.

#![deny(clippy::disallowed_methods)]

mod closure;
mod context;
mod difference;
mod finding;
mod likeness;
mod measure;
pub mod mentions;
mod origin;
mod pairing;
mod parts;
mod shape;

pub use closure::{Closure, Closures, OneSided, Peers};
pub use context::{UnitContext, definition_span};
pub use difference::{Difference, difference, innermost};
pub use finding::{Finding, Guard, Site, distinct};
pub use likeness::Likeness;
pub use measure::{Shapes, sycl_type};
pub use origin::{Origin, Owner, is_call_operator, kernel_definition};
pub use pairing::pair_by;
pub use parts::{Part, parts, short_type};
pub use shape::{Encoding, Form, Member, ParamKind, Pointee, Shape, joined};
