//! What the compilations of one command have in common, so that it is found out once.

use std::hash::Hash;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use usn_base::Diagnostic;

use crate::driver::Job;
use crate::front_end::FrontEnd;
use crate::{Stamp, fingerprint};

/// For requests that are made together. It does not notice a change on disk.
#[derive(Debug, Default)]
pub struct Shared {
    pub(crate) is_nvcc: Answers<bool>,
    pub(crate) jobs: Answers<Result<Arc<[Job]>, Diagnostic>>,
    pub(crate) front_ends: Answers<Result<Arc<FrontEnd>, Diagnostic>>,
    stamps: Answers<Option<Stamp>>,
}

impl Shared {
    /// Of an absolute path.
    pub fn stamp_at(&self, path: &Path) -> Option<Stamp> {
        self.stamps.get(path.as_os_str(), || Stamp::at(path))
    }
}

#[derive(Debug)]
pub(crate) struct Answers<T>(Mutex<FxHashMap<u64, Arc<OnceLock<T>>>>);

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Answers<T> {
    /// Another thread with the same question waits for this one's answer.
    pub fn get(&self, question: impl Hash, ask: impl FnOnce() -> T) -> T {
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = answers.entry(fingerprint(question)).or_default().clone();
        drop(answers);
        answer.get_or_init(ask).clone()
    }
}
