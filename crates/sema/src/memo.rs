//! Remembered answers, which also notice a question that needs its own answer.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::prelude::*;

#[derive(Clone, Copy)]
enum State<'a, T> {
    Unasked,
    Busy,
    Done(Answer<'a, T>),
}

impl<'a, T> State<'a, T> {
    /// A cycle depends on who asked first, so it is not remembered.
    fn after(answer: Answer<'a, T>) -> Self {
        match answer {
            Err(failure) if failure.fault().code == Code::Cycle => Self::Unasked,
            answer => Self::Done(answer),
        }
    }
}

/// One answer.
pub(crate) struct Memo<'a, T>(Cell<State<'a, T>>);

impl<T> Default for Memo<'_, T> {
    fn default() -> Self {
        Self(Cell::new(State::Unasked))
    }
}

impl<'a, T: Copy> Memo<'a, T> {
    pub fn set(&self, value: T) {
        self.0.set(State::Done(Ok(value)));
    }

    pub fn is_busy(&self) -> bool {
        matches!(self.0.get(), State::Busy)
    }

    pub fn get(
        &self,
        on_cycle: impl FnOnce() -> Answer<'a, T>,
        compute: impl FnOnce() -> Answer<'a, T>,
    ) -> Answer<'a, T> {
        match self.0.get() {
            State::Done(answer) => answer,
            State::Busy => on_cycle(),
            State::Unasked => {
                self.0.set(State::Busy);
                let answer = compute();
                self.0.set(State::after(answer));
                answer
            }
        }
    }
}

/// An answer for each key.
///
/// Most questions are about something just made. So the answers lie in order of asking, where the recent ones share
/// the processor's cache, and growing moves only the small slots and never hashes a key again.
pub(crate) struct Table<'a, K, T> {
    slots: RefCell<HashTable<Slot>>,
    entries: RefCell<Vec<(K, State<'a, T>)>>,
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    index: u32,
}

/// The table takes a position from the low bits and a tag from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<K, T> Default for Table<'_, K, T> {
    fn default() -> Self {
        Self { slots: RefCell::default(), entries: RefCell::default() }
    }
}

impl<'a, K: Copy + Eq + Hash, T: Copy> Table<'a, K, T> {
    pub fn get(
        &self,
        key: K,
        on_cycle: impl FnOnce() -> Answer<'a, T>,
        compute: impl FnOnce() -> Answer<'a, T>,
    ) -> Answer<'a, T> {
        match self.find(key) {
            (_, State::Done(answer)) => answer,
            (_, State::Busy) => on_cycle(),
            (index, State::Unasked) => {
                self.entries.borrow_mut()[index].1 = State::Busy;
                let answer = compute();
                self.entries.borrow_mut()[index].1 = State::after(answer);
                answer
            }
        }
    }

    /// For a question that may be asked again while it is being answered, and then settles by itself.
    pub fn get_reentrant(&self, key: K, compute: impl FnOnce() -> Answer<'a, T>) -> Answer<'a, T> {
        let (index, state) = self.find(key);
        if let State::Done(answer) = state {
            return answer;
        }
        let answer = compute();
        match (&mut self.entries.borrow_mut()[index].1, State::after(answer)) {
            (State::Done(first), State::Done(_)) => return *first,
            (State::Done(_), _) => {}
            (state, outcome) => *state = outcome,
        }
        answer
    }

    /// The key's entry, which is added if it is new.
    fn find(&self, key: K) -> (usize, State<'a, T>) {
        let (mut slots, mut entries) = (self.slots.borrow_mut(), self.entries.borrow_mut());
        let hash = FxBuildHasher.hash_one(key) as u32;
        if let Some(slot) = slots.find(widened(hash), |slot| slot.hash == hash && entries[slot.index as usize].0 == key)
        {
            return (slot.index as usize, entries[slot.index as usize].1);
        }
        slots.insert_unique(widened(hash), Slot { hash, index: entries.len() as u32 }, |slot| widened(slot.hash));
        entries.push((key, State::Unasked));
        (entries.len() - 1, State::Unasked)
    }
}
