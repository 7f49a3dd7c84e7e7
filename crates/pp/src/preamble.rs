//! Stores the preprocessor's state behind a file's leading `#include`s, for the next reading of that file.
//!
//! The *preamble* is the main file's text up to the last `#include` before its first own token:
//!
//! ```cpp
//! #include <sycl/sycl.hpp> // a million tokens, which an edit further down leaves as they are
//! int main() {}
//! ```
//!
//! A first reading only notes where it ends. A second with the same preamble stores its state there, with what the next
//! stage learns from those tokens. Later ones map that state and go on from it, once they have seen that every header is
//! as it was.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use memchr::memchr;
use serde::{Deserialize, Serialize};
use usn_base::Tokens;
use usn_image::{Column, Image, ImageFile};
use usn_toolchain::store::PREAMBLES;
use usn_toolchain::{Configuration, Shared, Stamp, Variant, fingerprint, program_identity};

use crate::cache::{Cache, CacheFile};
use crate::expand::{Cost, Expander};
use crate::files::{FileId, Witness};
use crate::input::SavedInput;
use crate::macros::MacroTable;
use crate::output::Output;

/// Works out what the next stage can learn from the tokens of a preamble alone.
pub type Learner = fn(&Tokens) -> Option<Image>;

#[derive(Serialize, Deserialize)]
struct Preamble {
    /// The offset behind the last `#include`.
    end: usize,
    /// Up to the newline of that line.
    text: Column<u8>,
    state: Option<Box<State>>,
}

/// The preprocessor between two segments of the main file.
#[derive(Serialize, Deserialize)]
struct State {
    witness: Witness,
    input: SavedInput,
    macros: MacroTable,
    output: Output,
    cost: Cost,
    counter: u64,
    /// The places of most tokens stay in the header cache, where they are checked once they are asked for.
    records: CacheFile,
    learnt: Image,
}

/// Follows one reading through its preamble.
pub(crate) struct Tracker {
    directory: PathBuf,
    /// Of all that the reading was given, but for the files.
    key: u64,
    learn: Learner,
    /// What the last reading left, unless it is known not to fit.
    known: Option<Preamble>,
    /// Whether `known` differs from what is stored.
    has_changed: bool,
    /// The main file's text, and the last offset so far at which the preamble may end.
    reached: Option<(Arc<Vec<u8>>, usize)>,
}

/// What is to take the place of a stored preamble.
pub(crate) struct Update {
    directory: PathBuf,
    key: u64,
    preamble: Option<Preamble>,
}

impl Preamble {
    /// An editor's server opens the same few files again and again, and tests the checksum of each only once.
    fn open(path: &Path, key: u64) -> Option<Self> {
        const REMEMBERED: usize = 16;
        static CHECKED: Mutex<VecDeque<(u64, Stamp)>> = Mutex::new(VecDeque::new());
        let checked = || CHECKED.lock().unwrap_or_else(PoisonError::into_inner);
        let (file, stamp) = (ImageFile::open(path)?, Stamp::at(path)?);
        if checked().contains(&(key, stamp)) {
            return file.read_again();
        }
        let (_, preamble) = file.read(key)?;
        if !stamp.is_recent() {
            let mut checked = checked();
            checked.truncate(REMEMBERED - 1);
            checked.push_front((key, stamp));
        }
        Some(preamble)
    }
}

impl Tracker {
    pub fn new(directory: &Path, configuration: &Configuration, variants: &[Variant], learn: Learner) -> Self {
        // The debug text has every field, also those that are added later.
        let key = fingerprint((program_identity(), format!("{configuration:?} {variants:?}")));
        Self {
            directory: directory.to_owned(),
            key,
            learn,
            known: Preamble::open(&PREAMBLES.path(directory, key), key),
            has_changed: false,
            reached: None,
        }
    }

    pub fn has_state(&self) -> bool {
        self.known.as_ref().is_some_and(|known| known.state.is_some())
    }

    /// Gives a new expander the stored state, if the main file and the headers still lead to that. The result is the
    /// header cache to go on with, and what was learnt from the tokens.
    pub fn resume(&mut self, expander: &mut Expander, shared: &Shared) -> Option<(Cache, Image)> {
        let (known, input) = (self.known.as_mut()?, &mut expander.input);
        let state = *known.state.take()?;
        self.has_changed = true;
        let main = input.files.open(&input.configuration.file).ok()?;
        let has_same_start = input.files[main].source().ok()?.starts_with(&known.text);
        if !has_same_start || !(state.witness).still_holds(&input.files, shared, input.configuration.dialect.side) {
            return None;
        }
        let cache = Cache::reopen(&self.directory, input.configuration, state.records);
        let old_main = input.restore(state.input);
        (expander.macros, expander.output) = (state.macros, state.output);
        (expander.cost, expander.counter) = (state.cost, state.counter);
        (expander.macros).move_definitions(old_main, input.files[main].fingerprint, known.end);
        self.has_changed = false;
        Some((cache, state.learnt))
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
        if let Some(known) = self.known.as_mut().filter(|known| known.end == offset)
            && let Some(state) = cache.and_then(|cache| State::save(expander, cache, self.learn))
        {
            (known.state, self.has_changed) = (Some(Box::new(state)), true);
        }
        let has_tokens = !expander.output.spellings().is_empty();
        let text = expander.input.file().source().ok().filter(|_| has_tokens);
        self.reached = text.map(|text| (text, offset));
    }

    /// What the next reading is to find, unless that is stored already.
    pub fn finish(self) -> Option<Update> {
        let (text, end) = self.reached?;
        let preamble = match self.known.filter(|known| known.end == end) {
            Some(known) => self.has_changed.then_some(known)?,
            None => {
                let length = if end == 0 {
                    0
                } else {
                    end + memchr(b'\n', &text[end..])? + 1
                };
                let (text, state) = (text[..length].to_vec().into(), None);
                Preamble { end, text, state }
            }
        };
        Some(Update {
            directory: self.directory,
            key: self.key,
            preamble: Some(preamble),
        })
    }

    /// What makes the next reading start from nothing.
    pub fn removal(&self) -> Update {
        Update {
            directory: self.directory.clone(),
            key: self.key,
            preamble: None,
        }
    }
}

impl Update {
    /// A cache that cannot be written is no error.
    pub fn save(&self) {
        let (directory, key) = (&self.directory, self.key);
        let _ = match &self.preamble {
            Some(preamble) => PREAMBLES.write(directory, key, |output| ImageFile::write(preamble, key, 0, output)),
            None => std::fs::remove_file(PREAMBLES.path(directory, key)),
        };
    }
}

impl State {
    /// `None` if it rests on something that a later reading could not test.
    fn save(expander: &mut Expander, cache: &Cache, learn: Learner) -> Option<Self> {
        let mut witness = expander.input.files.witness.take()?;
        if witness.is_unreliable || !expander.assumed_features().is_empty() || expander.input.files.has_unsaved_header()
        {
            return None;
        }
        witness.drop_repeats();
        let (output, tokens) = expander.output.save(&expander.input)?;
        Some(Self {
            witness,
            input: expander.input.save(),
            macros: expander.macros.clone(),
            output,
            cost: expander.cost,
            counter: expander.counter,
            records: cache.known_records(),
            learnt: learn(&tokens)?,
        })
    }
}
