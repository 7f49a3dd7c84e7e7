//! Rewrites of the conformance cases that keep their meaning, or add a launch to it.
//!
//! A rewrite goes by text and may spoil a program. The compiler then rejects it, and there is nothing to compare.

mod cases;
mod rewrite;
mod text;

use fastrand::Rng;

pub use cases::Cases;

impl Cases {
    /// The mutant of a seed: the same text for as long as the cases are the same.
    pub fn mutant(&self, seed: u64) -> String {
        let mut rng = Rng::with_seed(seed);
        let case = &self.all[rng.usize(..self.all.len())];
        let mut source = case.source.clone();
        for rewrite in rewrite::ALL {
            if rng.bool() {
                source = rewrite(&mut rng, &source).unwrap_or(source);
            }
        }
        format!(
            "// flags: {}\n// case: {}\n{}\n{source}\n",
            case.flags.join(" "),
            case.name,
            case.prelude
        )
    }
}
