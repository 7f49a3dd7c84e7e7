//! Reading a file's two compilations at once, and reporting on them as one unit.

use std::hash::Hash;
use std::thread;

use rustc_hash::FxHashSet;

use crate::{Side, Unit};

/// Studies both sides at once. Gives one unit with the device's kernels, then what was found on the device and on the
/// host. Fails with the unit of the first that has no answer.
pub(crate) fn both<T: Send>(
    study: impl Fn(Side) -> Result<(Unit, T), Box<Unit>> + Sync,
) -> Result<(Unit, T, T), Box<Unit>> {
    let (device, host) = at_once(study);
    Ok(joined(device?, host?))
}

/// What `study` gives for the device and for the host.
pub(crate) fn at_once<T: Send>(study: impl Fn(Side) -> T + Sync) -> (T, T) {
    thread::scope(|scope| {
        let host = scope.spawn(|| study(Side::Host));
        (
            study(Side::Device),
            host.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    })
}

pub(crate) fn joined<T>((mut unit, device): (Unit, T), (host_unit, host): (Unit, T)) -> (Unit, T, T) {
    add_missing(&mut unit.diagnostics, host_unit.diagnostics);
    add_missing(&mut unit.dependencies, host_unit.dependencies);
    (unit, device, host)
}

fn add_missing<T: Eq + Hash>(list: &mut Vec<T>, mut more: Vec<T>) {
    let known: FxHashSet<_> = list.iter().collect();
    more.retain(|item| !known.contains(item));
    list.extend(more);
}
