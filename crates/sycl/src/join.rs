//! Which of the device's kernels each of the host's is.
//!
//! Names cannot say, since they are what may have shifted. A kernel is known by where its lambdas and local classes
//! stand in the source; failing that, as when each side has its own lambda under one `#if`, by ever weaker likenesses.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::survey::Kernel;

/// For each of the host's kernels, the index of the device's.
pub(crate) fn join(device: &[Kernel], host: &[Kernel]) -> Vec<Option<usize>> {
    let mut twins = vec![None; host.len()];
    pair_by(device, host, &mut twins, |kernel| (&kernel.name_text, &kernel.landmarks));
    pair_by(device, host, &mut twins, |kernel| &kernel.name);
    pair_by(device, host, &mut twins, |kernel| (&kernel.site, kernel.launch(), kernel.is_librarys));
    pair_by(device, host, &mut twins, |kernel| (&kernel.name_text, &kernel.object_text));
    twins
}

/// Pairs, in order of use, the kernels that are still single and have equal keys.
fn pair_by<'k, K: Hash + Eq>(
    device: &'k [Kernel],
    host: &'k [Kernel],
    twins: &mut [Option<usize>],
    key: impl Fn(&'k Kernel) -> K,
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
