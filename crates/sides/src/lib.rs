//! What the checks of SYCL and of CUDA share: findings, and the parts of a kernel as plain data that two compilations
//! can be compared by.

#![deny(clippy::disallowed_methods)]

mod claims;
mod closure;
mod context;
mod difference;
mod finding;
mod fix;
mod likeness;
mod measure;
mod memory;
pub mod mentions;
mod origin;
mod pairing;
mod parts;
mod shape;
mod size_limit;

pub use claims::{Claim, Definition, Linked, check_across, defines_main};
pub use closure::{Closure, Closures, OneSided, Peers};
pub use context::{UnitContext, definition_span};
pub use difference::{Difference, difference, innermost, innermost_difference};
pub use finding::{Finding, Guard, Site, distinct};
pub use fix::{CaptureList, Edit, Fix, Written, capture_by_value, capture_object, joint_captures};
pub use likeness::Likeness;
pub use measure::{Shapes, sycl_type};
pub use memory::{Accesses, Memory, Suspect};
pub use origin::{Origin, Owner, is_call_operator, kernel_definition};
pub use pairing::pair_by;
pub use parts::{Part, parts, short_type};
pub use shape::{Encoding, Form, Member, ParamKind, Pointee, Shape, joined};
pub use size_limit::{SizeLimit, parameter_bytes};
