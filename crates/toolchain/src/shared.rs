//! What the compilations of one command have in common, so that it is found out once.

use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError};

use usn_base::Diagnostic;

use crate::driver::Job;
use crate::fingerprint;

/// For requests that are made together. It does not notice a change on disk.
#[derive(Debug, Default)]
pub struct Shared {
    pub(crate) is_nvcc: Answers<bool>,
    pub(crate) jobs: Answers<Result<Arc<[Job]>, Diagnostic>>,
}

#[derive(Debug)]
pub(crate) struct Answers<T>(Mutex<Vec<(u64, T)>>);

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Answers<T> {
    /// Another thread with the same question waits for this one's answer.
    pub fn get(&self, question: impl Hash, ask: impl FnOnce() -> T) -> T {
        let (key, mut answers) = (
            fingerprint(question),
            self.0.lock().unwrap_or_else(PoisonError::into_inner),
        );
        match answers.iter().find(|known| known.0 == key) {
            Some((_, answer)) => answer.clone(),
            None => answers.push_mut((key, ask())).1.clone(),
        }
    }
}
