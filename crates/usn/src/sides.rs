//! Reading a file's host and device compilations at once, and reporting on them as one unit.

use std::thread;

use usn_sides::Finding;

use crate::analysis::Request;
use crate::architectures::{self, Compilation};
use crate::{Side, Unit};

/// Studies the host and every device compilation, and has `compare` hold each device against all and the host. Gives one unit
/// with the devices' kernels and all findings, and the devices. Fails with the unit of the first that has no answer.
pub(crate) fn compare_all<T: Send>(
    request: Request,
    study: impl Fn(Request) -> Result<(Unit, T), Box<Unit>> + Sync,
    compare: impl Fn(&Compilation<T>, &[Compilation<T>], &T) -> Vec<Finding>,
) -> Result<(Unit, Vec<Compilation<T>>), Box<Unit>> {
    let (devices, host) = at_once(
        || architectures::each(request.on(Side::Device), &study),
        || study(request.on(Side::Host)),
    );
    let (devices, (host_unit, host)) = (devices?, host?);
    let mut unit = architectures::union(&devices, |device| compare(device, &devices, &host));
    unit.add_host(host_unit);
    Ok((unit, devices))
}

/// Does the device's work and the host's on two threads.
pub(crate) fn at_once<D, H: Send>(device: impl FnOnce() -> D, host: impl FnOnce() -> H + Send) -> (D, H) {
    thread::scope(|scope| {
        let host = scope.spawn(host);
        (
            device(),
            host.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    })
}
