//! Finding a member of a long list by a key that takes analysis to learn.
//!
//! The members are analysed in order, and only as far as a search from the start would go. Each is analysed once, so a
//! question for each of them takes linear time in all.
//!
//! ```cpp
//! template <> void f<1>() {} /* ... */ template <> void f<9999>() {}  // which of these is `f<N>`?
//! ```

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use usn_model::Answer;

/// For each of many lists, which a `List` tells apart.
pub(crate) struct LazyIndex<List, Key> {
    /// How many members are known.
    progress: RefCell<FxHashMap<List, usize>>,
    /// The place of the first member with each key.
    places: RefCell<FxHashMap<(List, Key), usize>>,
}

impl<List, Key> Default for LazyIndex<List, Key> {
    fn default() -> Self {
        Self {
            progress: RefCell::default(),
            places: RefCell::default(),
        }
    }
}

impl<List: Copy + Eq + Hash, Key: Copy + Eq + Hash> LazyIndex<List, Key> {
    /// The first member with a key. `key_of` may itself ask about this list.
    pub fn find<'m, 'a, T>(
        &self,
        (list, members): (List, &'m [T]),
        wanted: Key,
        key_of: impl Fn(&'m T) -> Answer<'a, Option<Key>>,
    ) -> Answer<'a, Option<&'m T>> {
        if members.is_empty() {
            return Ok(None);
        }
        loop {
            if let Some(&place) = self.places.borrow().get(&(list, wanted)) {
                return Ok(members.get(place));
            }
            let next = self.progress.borrow().get(&list).copied().unwrap_or(0);
            let Some(member) = members.get(next) else {
                return Ok(None);
            };
            if let Some(key) = key_of(member)? {
                let mut places = self.places.borrow_mut();
                let first = places.entry((list, key)).or_insert(next);
                *first = next.min(*first);
            }
            let mut progress = self.progress.borrow_mut();
            let known = progress.entry(list).or_default();
            *known = (next + 1).max(*known);
        }
    }
}
