//! Runs an analysis so that neither its recursion nor a bug in it can end the caller's program.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use usn_base::{Busy, Code, stack};

use crate::Diagnostic;

/// Gives the result of `work`, or a diagnostic if it panicked.
pub(super) fn run<T>(work: impl FnOnce() -> T) -> Result<T, Box<Diagnostic>> {
    let _busy = Busy::begin();
    catch_unwind(AssertUnwindSafe(|| stack::start(work))).map_err(|payload| {
        let (code, message) = match panic_message(&*payload) {
            // This is how `stacker` reports that the system gave no memory.
            text if text.contains("allocate stack") => (Code::Limit, "no memory is left for the stack".to_owned()),
            text => (Code::Internal, format!("internal error in usn: {text}")),
        };
        Box::new(Diagnostic::error(code, None, message))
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
