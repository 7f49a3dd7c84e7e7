//! Reading a file's host and device compilations at once, and reporting on them as one unit.

use std::thread;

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
