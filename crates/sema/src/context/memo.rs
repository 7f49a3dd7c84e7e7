//! Remembered answers, which also notice a question that needs its own answer.

use std::cell::{Cell, RefCell, RefMut};
use std::hash::Hash;

use usn_base::Code;
use usn_model::{Answer, Shards};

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

    pub fn is_unasked(&self) -> bool {
        matches!(self.0.get(), State::Unasked)
    }

    #[usn_base::recursive]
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
/// the processor's cache. Growing moves only the small slots, and never hashes a key again.
///
/// An `FxHashMap` in its place takes 4 to 6% more memory and 2 to 12% more time, on Kokkos and on thousands of kernels.
pub(crate) struct Table<'a, K, T> {
    slots: RefCell<Shards<Slot>>,
    pages: RefCell<Vec<Page<'a, K, T>>>,
}

type Page<'a, K, T> = Vec<(K, State<'a, T>)>;

const PAGE_ENTRIES: usize = 256;

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    index: u32,
}

impl Slot {
    /// The hash table takes a position from the low bits and a tag from the high ones.
    fn wide_hash(&self) -> u64 {
        u64::from(self.hash) << 32 | u64::from(self.hash)
    }

    /// The page, and the entry in it.
    fn place(self) -> (usize, usize) {
        (self.index as usize / PAGE_ENTRIES, self.index as usize % PAGE_ENTRIES)
    }
}

impl<K, T> Default for Table<'_, K, T> {
    fn default() -> Self {
        Self {
            slots: RefCell::default(),
            pages: RefCell::default(),
        }
    }
}

impl<'a, K: Copy + Eq + Hash, T: Copy> Table<'a, K, T> {
    #[usn_base::recursive]
    pub fn get(
        &self,
        key: K,
        on_cycle: impl FnOnce() -> Answer<'a, T>,
        compute: impl FnOnce() -> Answer<'a, T>,
    ) -> Answer<'a, T> {
        match self.find(key) {
            (_, State::Done(answer)) => answer,
            (_, State::Busy) => on_cycle(),
            (slot, State::Unasked) => {
                *self.state(slot) = State::Busy;
                let answer = compute();
                *self.state(slot) = State::after(answer);
                answer
            }
        }
    }

    /// For a question that may be asked again while it is being answered, and then settles by itself.
    #[usn_base::recursive]
    pub fn get_reentrant(&self, key: K, compute: impl FnOnce() -> Answer<'a, T>) -> Answer<'a, T> {
        let (slot, state) = self.find(key);
        if let State::Done(answer) = state {
            return answer;
        }
        let answer = compute();
        match (&mut *self.state(slot), State::after(answer)) {
            (State::Done(first), State::Done(_)) => return *first,
            (State::Done(_), _) => {}
            (state, outcome) => *state = outcome,
        }
        answer
    }

    fn state(&self, slot: Slot) -> RefMut<'_, State<'a, T>> {
        let (page, entry) = slot.place();
        RefMut::map(self.pages.borrow_mut(), |pages| &mut pages[page][entry].1)
    }

    /// The key's entry, which is added if it is new.
    fn find(&self, key: K) -> (Slot, State<'a, T>) {
        let (mut shards, mut pages) = (self.slots.borrow_mut(), self.pages.borrow_mut());
        let (slots, hash) = shards.of(&key);
        let count = pages
            .last()
            .map_or(0, |last| (pages.len() - 1) * PAGE_ENTRIES + last.len());
        let new = Slot {
            hash: hash as u32,
            index: count as u32,
        };
        let entry = |slot: &Slot| &pages[slot.place().0][slot.place().1];
        if let Some(known) = slots.find(new.wide_hash(), |slot| slot.hash == new.hash && entry(slot).0 == key) {
            return (*known, entry(known).1);
        }
        slots.insert_unique(new.wide_hash(), new, Slot::wide_hash);
        let (page, _) = new.place();
        if page == pages.len() {
            pages.push(Vec::with_capacity(PAGE_ENTRIES));
        }
        pages[page].push((key, State::Unasked));
        (new, State::Unasked)
    }
}
