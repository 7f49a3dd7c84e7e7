//! Matching the host's kernels with the device's.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Pairs, in order of use, the kernels that are still single and have equal keys. `twins` has, for each of the host's,
/// the index of the device's.
pub fn pair_by<'k, T, K: Hash + Eq>(
    device: &'k [T],
    host: &'k [T],
    twins: &mut [Option<usize>],
    key: impl Fn(&'k T) -> K,
) {
    let mut is_single = vec![true; device.len()];
    twins.iter().flatten().for_each(|index| is_single[*index] = false);
    let mut singles = FxHashMap::<K, VecDeque<usize>>::default();
    for (index, kernel) in device.iter().enumerate().filter(|(index, _)| is_single[*index]) {
        singles.entry(key(kernel)).or_default().push_back(index);
    }
    for (kernel, twin) in host.iter().zip(twins).filter(|(_, twin)| twin.is_none()) {
        *twin = singles.get_mut(&key(kernel)).and_then(VecDeque::pop_front);
    }
}
