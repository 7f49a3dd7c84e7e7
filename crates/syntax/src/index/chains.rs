//! Lists of numbers under dense keys, in two flat arrays that can be stored as they are and added to later.

use std::iter::successors;
use std::mem::replace;

use serde::{Deserialize, Serialize};
use usn_image::Column;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Chains {
    /// By key: how many links there were once its last was added.
    last: Column<u32>,
    /// A number, and what `last` had for its key before.
    links: Column<[u32; 2]>,
}

impl Chains {
    /// Makes room for the keys below `key_count`, and for about so many more numbers.
    pub fn reserve(&mut self, key_count: usize, numbers: usize) {
        self.last.fill_up_to(key_count);
        self.links.reserve(numbers);
    }

    #[inline]
    pub fn add(&mut self, key: usize, number: u32) {
        let earlier = replace(&mut self.last[key], self.links.len() as u32 + 1);
        self.links.push([number, earlier]);
    }

    /// Last first.
    pub fn of(&self, key: usize) -> impl Iterator<Item = u32> {
        let link = |count: u32| Some(self.links[count.checked_sub(1)? as usize]);
        let last = self.last.get(key).copied().and_then(link);
        successors(last, move |&[_, earlier]| link(earlier)).map(|[number, _]| number)
    }
}
