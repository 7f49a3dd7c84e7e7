//! What the checks of SYCL and of CUDA share: findings, and the parts of a kernel as plain data that two compilations
//! can be compared by.

mod closure;
mod difference;
mod finding;
mod inquiry;
pub mod mentions;
mod pairing;
mod shape;

pub use closure::Closure;
pub use difference::{Difference, difference, innermost};
pub use finding::{Finding, Guard, Site, distinct};
pub use inquiry::{Inquiry, definition_span};
pub use pairing::pair_by;
pub use shape::{Form, Member, ParamKind, Part, Shape, Shapes, joined, parts, short_type, sycl_type};
