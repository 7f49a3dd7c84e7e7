//! `nvcc`: every lambda counts, by its parameters alone, and so does every local type.
//!
//! ```cpp
//! launch([] __device__(int) {});           // UliE_
//! launch([] __device__<class T>(int) {});  // UliE0_, where Clang has UlTyiE_
//! ```

use usn_model::Answer;

use super::{Counts, Scheme};
use crate::Number;

pub struct Nvcc;

impl Scheme for Nvcc {
    fn summary(&self) -> &'static str {
        "What nvcc does, for CUDA"
    }

    fn cause_of_renumbering(&self) -> &'static str {
        "a lambda with the same parameters was added, removed or moved above it"
    }

    /// The last before constraints and parameter declarations were mangled.
    fn release(&self) -> Option<u16> {
        Some(17)
    }

    fn number<'a>(&self, counts: Counts<'a>) -> Answer<'a, Number> {
        counts.nvcc_ordinal.map(Number::Ordinal)
    }

    fn mangles_as_nvcc(&self) -> bool {
        true
    }
}
