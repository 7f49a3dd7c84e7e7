//! Which of the device's kernels each of the host's is.
//!
//! Names cannot say, since they are what may have shifted. A kernel is known by where its lambdas and local classes
//! stand in the source; failing that, as when each side has its own lambda under one `#if`, by ever weaker likenesses.

use usn_sides::pair_by;

use crate::survey::Kernel;

/// For each of the host's kernels, the index of the device's.
pub(crate) fn join(device: &[Kernel], host: &[Kernel]) -> Vec<Option<usize>> {
    let mut twins = vec![None; host.len()];
    pair_by(device, host, &mut twins, |kernel| {
        (&kernel.name_text, &kernel.landmarks)
    });
    pair_by(device, host, &mut twins, |kernel| &kernel.name);
    pair_by(device, host, &mut twins, |kernel| {
        (&kernel.site, kernel.launch(), kernel.is_librarys)
    });
    pair_by(device, host, &mut twins, |kernel| {
        (&kernel.name_text, &kernel.object_text)
    });
    twins
}
