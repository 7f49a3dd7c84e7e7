//! Reading a file's two compilations at once, and reporting on them as one unit.

use std::path::Path;
use std::thread;

use usn_sides::{Finding, Site};

use crate::analysis::Source;
use crate::{Diagnostic, Location, Options, Related, Relation, Side, Unit, worker};

/// Does two things at once.
pub(crate) fn both<T: Send>(first: impl FnOnce() -> T + Send, second: impl FnOnce() -> T + Send) -> (T, T) {
    thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Reads one side and studies it, on a worker of its own. Fails with a unit that has no answer.
pub(crate) fn read_side<T: Send>(
    file: &Path,
    options: &Options,
    side: Side,
    study: impl FnOnce(&Source) -> Result<T, Box<Unit>> + Send,
) -> Result<T, Box<Unit>> {
    let unanswered = |diagnostics| Box::new(Unit::unanswered(file, diagnostics));
    let work = || study(&Source::read(file, options, side).map_err(unanswered)?);
    worker::run(work).unwrap_or_else(|failure| Err(unanswered(vec![*failure])))
}

/// The unit without its answer, and with the reason.
pub(crate) fn refused(mut unit: Unit, reason: Diagnostic) -> Unit {
    unit.diagnostics.push(reason);
    Unit { answered: false, kernels: Vec::new(), ..unit }
}

/// Adds what reading the host said and read, where the device's unit lacks it.
pub(crate) fn merge(device: &mut Unit, host: &Unit) {
    let said: Vec<_> = host.diagnostics.iter().filter(|said| !device.diagnostics.contains(said)).cloned().collect();
    device.diagnostics.extend(said);
    let known: rustc_hash::FxHashSet<_> = device.dependencies.iter().collect();
    let read: Vec<_> = host.dependencies.iter().filter(|file| !known.contains(file)).cloned().collect();
    device.dependencies.extend(read);
}

pub(crate) fn diagnostic(Finding { severity, code, message, site, related, help }: Finding) -> Diagnostic {
    let location = |Site { file, line, column, .. }| Location { file, line, column };
    let cause = |(site, message)| Related { message, location: location(site), relation: Relation::Cause };
    let severity = match severity {
        usn_base::Severity::Error => crate::Severity::Error,
        usn_base::Severity::Warning => crate::Severity::Warning,
        usn_base::Severity::Note => crate::Severity::Note,
    };
    let related = related.into_iter().map(cause).collect();
    Diagnostic { severity, related, help, ..Diagnostic::error(code, Some(location(site)), message) }
}
