//! Keeps the preprocessor's state behind a file's leading `#include`s in memory, for the next reading of that file.
//!
//! The *preamble* is the main file's text up to the last `#include` before its first own token:
//!
//! ```cpp
//! #include <sycl/sycl.hpp> // a million tokens, which an edit further down leaves as they are
//! int main() {}
//! ```
//!
//! A first reading only learns where it ends. A second with the same preamble saves its state there, and later ones start
//! from that state, once they have seen that every header is as it was.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use memchr::memchr;
use usn_toolchain::{Configuration, Variant, fingerprint};

use crate::cache::Cache;
use crate::expand::{Cost, Expander};
use crate::files::{FileId, Witness};
use crate::input::SavedInput;
use crate::macros::MacroTable;
use crate::output::Output;

/// How many are kept. Each side of a file has its own, of about 10 MB with a GPU library.
const CAPACITY: usize = 8;

/// The preambles that were last used, the latest last. Clones share them.
#[derive(Clone, Default)]
pub struct Preambles(Arc<Mutex<Vec<Preamble>>>);

#[derive(Clone)]
struct Preamble {
    /// Of all that the reading was given, but for the files.
    key: u64,
    /// The offset behind the last `#include`.
    end: usize,
    /// Up to the newline of that line.
    text: Arc<[u8]>,
    state: Option<Arc<State>>,
}

/// The preprocessor between two segments of the main file.
pub(crate) struct State {
    witness: Witness,
    input: SavedInput,
    macros: MacroTable,
    output: Output,
    cost: Cost,
    counter: u64,
    cache: Option<Cache>,
}

/// Follows one reading through its preamble.
pub(crate) struct Tracker<'a> {
    preambles: &'a Preambles,
    key: u64,
    /// What the last reading left, unless it is known not to fit.
    known: Option<Preamble>,
    /// The main file's text, and the last offset so far at which the preamble may end.
    reached: Option<(Arc<Vec<u8>>, usize)>,
}

impl<'a> Tracker<'a> {
    pub fn new(preambles: &'a Preambles, configuration: &Configuration, variants: &[Variant]) -> Self {
        // The debug text has every field, also those that are added later.
        let key = fingerprint(format!("{configuration:?} {variants:?}"));
        Self {
            preambles,
            key,
            known: preambles.get(key),
            reached: None,
        }
    }

    pub fn has_state(&self) -> bool {
        self.known.as_ref().is_some_and(|known| known.state.is_some())
    }

    /// Opens the main file, and gives the kept state if that and the headers still lead to it.
    pub fn usable_state(&mut self, expander: &mut Expander) -> Option<Arc<State>> {
        let (known, input) = (self.known.as_mut()?, &mut expander.input);
        let state = known.state.take()?;
        let main = input.files.open(&input.configuration.file).ok()?;
        let fits = input.files[main].source().ok()?.starts_with(&known.text) && state.witness.still_holds(&input.files);
        known.state = fits.then_some(state);
        known.state.clone()
    }

    /// For a reading from the start, once the main file is open.
    pub fn begin(&mut self, expander: &mut Expander) {
        let files = &mut expander.input.files;
        let text = files[FileId::MAIN].source().ok();
        self.known = (self.known.take()).filter(|known| text.is_some_and(|text| text.starts_with(&known.text)));
        files.witness = self.known.as_ref().map(|_| Witness::default());
    }

    /// At each place of the main file where the preamble may end.
    pub fn pass(&mut self, expander: &mut Expander, cache: Option<&Cache>) {
        let offset = expander.input.current.reader.at;
        if let Some(known) = self.known.as_mut().filter(|it| it.end == offset && it.state.is_none()) {
            known.state = State::save(expander, cache).map(Arc::new);
        }
        self.reached = expander.input.file().source().ok().map(|text| (text, offset));
    }

    /// Leaves the preamble for the next reading. One that ended within it leaves what was known.
    pub fn finish(self) {
        let reached = self.reached.as_ref().map_or(0, |&(_, end)| end);
        let is_not_longer = |known: &Preamble| reached <= known.end;
        let learnt = || {
            let (text, end) = self.reached?;
            let length = if end == 0 {
                0
            } else {
                end + memchr(b'\n', &text[end..])? + 1
            };
            Some(Preamble {
                key: self.key,
                end,
                text: text[..length].into(),
                state: None,
            })
        };
        if let Some(preamble) = self.known.filter(is_not_longer).or_else(learnt) {
            self.preambles.put(preamble);
        }
    }
}

impl Preambles {
    fn get(&self, key: u64) -> Option<Preamble> {
        self.lock().iter().find(|preamble| preamble.key == key).cloned()
    }

    fn put(&self, preamble: Preamble) {
        let mut list = self.lock();
        list.retain(|other| other.key != preamble.key);
        if list.len() == CAPACITY {
            list.remove(0);
        }
        list.push(preamble);
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Preamble>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Preambles {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Preambles").finish_non_exhaustive()
    }
}

impl State {
    /// `None` if it rests on something that a later reading could not test.
    fn save(expander: &mut Expander, cache: Option<&Cache>) -> Option<Self> {
        let witness = expander.input.files.witness.take()?;
        expander.output.end_prefix(&expander.input);
        (!witness.is_unreliable && expander.assumed_features().is_empty()).then(|| Self {
            witness,
            input: expander.input.save(),
            macros: expander.macros.clone(),
            output: expander.output.clone(),
            cost: expander.cost,
            counter: expander.counter,
            cache: cache.map(Cache::for_reading),
        })
    }

    /// Puts it in place of that of an expander that has only opened the main file.
    pub fn restore(&self, expander: &mut Expander) -> Option<Cache> {
        let old_main = expander.input.restore(&self.input);
        let new_main = expander.input.files[FileId::MAIN].fingerprint;
        expander.macros = self.macros.clone();
        let end = expander.input.current.reader.at;
        expander.macros.move_definitions(old_main, new_main, end);
        expander.output = self.output.clone_with_room();
        (expander.cost, expander.counter) = (self.cost, self.counter);
        self.cache.as_ref().map(Cache::for_reading)
    }
}
