//! The pipeline for one file on one side.

use std::path::Path;

use usn_base::Code;

use crate::{Diagnostic, Options, Scheme, Side, Unit};

/// Which part of a [`Unit`] is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Question {
    Names,
    Eval,
}

/// Runs on the worker's stack.
pub(crate) fn answer(_: Question, file: &Path, _: &Options, _: Scheme, _: Side) -> Unit {
    Unit::unanswered(file, vec![Diagnostic::error(Code::Unsupported, None, "the front end is not connected")])
}
