//! Where nvcc's names depart from Clang's.
//!
//! | Module | Departure |
//! |---|---|
//! | `file_id`, `internal` | What only one file has is marked with an id of that file, and never with `L` |
//! | `substitution` | A dependent type is referred to again by how it is written |
//! | `expression`, `constants` | Dependent expressions |
//! | `tag` | The host knows an extended lambda by a tag, and not by its name |

mod constants;
pub(crate) mod expression;
pub mod file_id;
mod internal;
mod substitution;
mod tag;

pub(crate) use self::substitution::WrittenForms;
pub use self::tag::{Tag, Tags};
