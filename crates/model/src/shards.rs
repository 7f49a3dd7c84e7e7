//! A hash table whose cost for each key does not grow with the program.
//!
//! One `HashTable` in its place runs as many instructions, but takes about 3% more time on Kokkos and on thousands of
//! kernels.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

const SHARDS: usize = 64;

/// Handles within four mebibytes of the arena count as neighbours.
const NEIGHBOURHOOD_BITS: u32 = 22;

/// Hash tables, among which the addresses in a key choose.
///
/// Most keys hold a handle that was just made. One large table would scatter them, at a miss of the processor's cache
/// each. Here they meet in a few small tables, which stay in the cache while that part of the arena fills.
pub struct Shards<T>(Box<[HashTable<T>; SHARDS]>);

impl<T> Default for Shards<T> {
    fn default() -> Self {
        Self(Box::new(std::array::from_fn(|_| HashTable::new())))
    }
}

impl<T> Shards<T> {
    /// The table for a key, and the key's hash.
    #[inline]
    pub fn of(&mut self, key: &impl Hash) -> (&mut HashTable<T>, u64) {
        let mut hasher = PlaceHasher::default();
        key.hash(&mut hasher);
        (&mut self.0[hasher.place % SHARDS], hasher.finish())
    }
}

/// Also adds up the neighbourhoods of the addresses that it is given. Lengths arrive the same way, and add nothing.
#[derive(Default)]
struct PlaceHasher {
    inner: FxHasher,
    place: usize,
}

macro_rules! forward {
    ($($write:ident($ty:ty)),*) => {$(
        #[inline]
        fn $write(&mut self, value: $ty) {
            self.inner.$write(value);
        }
    )*};
}

impl Hasher for PlaceHasher {
    forward!(
        write(&[u8]),
        write_u8(u8),
        write_u16(u16),
        write_u32(u32),
        write_u64(u64),
        write_u128(u128)
    );

    #[inline]
    fn write_usize(&mut self, address: usize) {
        self.place = self.place.wrapping_add(address >> NEIGHBOURHOOD_BITS);
        self.inner.write_usize(address);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.inner.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shard_of(shards: &mut Shards<()>, key: impl Hash) -> *const HashTable<()> {
        shards.of(&key).0
    }

    #[test]
    fn only_the_neighbourhood_of_an_address_picks_the_table() {
        let (shards, address) = (&mut Shards::default(), 5_usize << NEIGHBOURHOOD_BITS);
        let first = shard_of(shards, (address, 1_u32));
        assert_eq!(shard_of(shards, (address + 4096, u32::MAX)), first);
        assert_ne!(shard_of(shards, (address + (1 << NEIGHBOURHOOD_BITS), 1_u32)), first);
    }
}
