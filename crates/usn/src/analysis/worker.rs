//! Runs an analysis on a thread of its own.
//!
//! C++ nests as deep as its limits allow, which needs more stack than a caller's thread has. The stack is only
//! reserved: pages that are never reached cost nothing.

use std::any::Any;
use std::thread;

use usn_base::Code;
use usn_sema::STACK_BYTES;

use crate::Diagnostic;

/// Gives the result of `work`, or a diagnostic if it panicked.
pub(super) fn run<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Box<Diagnostic>> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("usn".into()).stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, work).map_err(|error| {
            Diagnostic::error(
                Code::Limit,
                None,
                format!("cannot reserve a stack of 1 GB for the analysis: {error}"),
            )
        })?;
        worker.join().map_err(|payload| {
            let message = format!("internal error in usn: {}", panic_message(&*payload));
            Box::new(Diagnostic::error(Code::Internal, None, message))
        })
    })
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied())
        .unwrap_or("a panic with no message")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_a_diagnostic() {
        let failure = super::run(|| panic!("index {} is out of range", 3)).unwrap_err();
        assert_eq!(
            failure.to_string(),
            "error[U0009]: internal error in usn: index 3 is out of range"
        );
    }
}
