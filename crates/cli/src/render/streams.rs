//! Standard output and standard error, with their colours and their failures.

use std::io::{self, BufWriter, Write};

use anyhow::Context;

/// Writes to standard output. A reader that has left, as `head` does, is no failure.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes one line to standard error, where a failure has nowhere to be reported.
pub fn to_stderr(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

/// The style if standard output takes colour, and otherwise none.
pub fn on_stdout(style: anstyle::Style) -> anstyle::Style {
    match anstream::AutoStream::choice(&io::stdout()) {
        anstream::ColorChoice::Never => anstyle::Style::new(),
        _ => style,
    }
}
