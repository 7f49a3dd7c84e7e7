//! Stack on demand, for recursion that is as deep as the input makes it.
//!
//! Such a function has the attribute [`recursive`](crate::recursive). It counts a level, and moves to a new stack if
//! little is left. Limits are on that count and never on bytes, so they are the same in every build of `usn`.

use std::cell::Cell;

/// Of one stack. Ordinary code never needs a second, and so never pays for crossing to one.
const BYTES: usize = 16 << 20;
/// What is kept free for the code between two levels.
const RESERVE_BYTES: usize = 4 << 20;
/// See [`reserve_for_derived_code`].
const DERIVED_BYTES_PER_LEVEL: usize = 256;
/// So many levels fit on any stack, and need no look at it.
const SHALLOW: usize = 200;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    static RESERVE: Cell<usize> = const { Cell::new(RESERVE_BYTES) };
    static UNCHECKED_LEVELS: Cell<usize> = const { Cell::new(SHALLOW) };
}

/// Runs an analysis on a stack of its own, whatever the caller's thread has.
pub fn start<T>(work: impl FnOnce() -> T) -> T {
    DEPTH.set(0);
    RESERVE.set(RESERVE_BYTES);
    UNCHECKED_LEVELS.set(SHALLOW);
    stacker::grow(BYTES, work)
}

/// Does some work one level further down.
#[inline(always)]
pub fn descend<T>(work: impl FnOnce() -> T) -> T {
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let has_room = depth < UNCHECKED_LEVELS.get() || has_reserve(RESERVE.get());
    let result = if has_room { work() } else { grow(work) };
    DEPTH.set(depth);
    result
}

fn has_reserve(wanted: usize) -> bool {
    stacker::remaining_stack().is_none_or(|bytes| bytes >= wanted)
}

#[cold]
#[inline(never)]
fn grow<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(BYTES.max(2 * RESERVE.get()), work)
}

/// For a recursion that builds a tree which is later hashed or compared. Derived code counts no levels, so from now
/// on the reserve is enough for a tree as deep as this level.
pub fn reserve_for_derived_code() {
    let wanted = DERIVED_BYTES_PER_LEVEL * depth();
    if wanted > RESERVE.get() {
        RESERVE.set(wanted);
        UNCHECKED_LEVELS.set(0);
    }
}

/// How many levels are open.
#[inline]
pub fn depth() -> usize {
    DEPTH.get()
}

/// Whether a recursion that counts no levels has nearly used up the reserve.
pub fn is_exhausted() -> bool {
    !has_reserve(RESERVE_BYTES / 8)
}
