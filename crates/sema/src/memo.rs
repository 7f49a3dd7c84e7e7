//! Remembered answers, which also notice a question that needs its own answer.

use std::hash::Hash;

use crate::prelude::*;

#[derive(Clone, Copy)]
enum State<'a, T> {
    Unasked,
    Busy,
    Done(Answer<'a, T>),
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
                self.0.set(if is_final(&answer) { State::Done(answer) } else { State::Unasked });
                answer
            }
        }
    }
}

/// An answer for each key.
pub(crate) struct Table<'a, K, T>(RefCell<FxHashMap<K, State<'a, T>>>);

impl<K, T> Default for Table<'_, K, T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<'a, K: Copy + Eq + Hash, T: Copy> Table<'a, K, T> {
    pub fn get(
        &self,
        key: K,
        on_cycle: impl FnOnce() -> Answer<'a, T>,
        compute: impl FnOnce() -> Answer<'a, T>,
    ) -> Answer<'a, T> {
        let state = self.0.borrow().get(&key).copied();
        match state {
            Some(State::Done(answer)) => answer,
            Some(State::Busy) => on_cycle(),
            None | Some(State::Unasked) => {
                self.0.borrow_mut().insert(key, State::Busy);
                let answer = compute();
                self.0.borrow_mut().insert(key, if is_final(&answer) { State::Done(answer) } else { State::Unasked });
                answer
            }
        }
    }

    /// For a question that may be asked again while it is being answered, and then settles by itself.
    pub fn get_reentrant(&self, key: K, compute: impl FnOnce() -> Answer<'a, T>) -> Answer<'a, T> {
        if let Some(&State::Done(answer)) = self.0.borrow().get(&key) {
            return answer;
        }
        let answer = compute();
        if !is_final(&answer) {
            return answer;
        }
        match *self.0.borrow_mut().entry(key).or_insert(State::Done(answer)) {
            State::Done(first) => first,
            _ => answer,
        }
    }
}

/// A cycle depends on who asked first, so it is not remembered.
fn is_final<T>(answer: &Answer<'_, T>) -> bool {
    !matches!(answer, Err(failure) if failure.fault().code == Code::Cycle)
}
