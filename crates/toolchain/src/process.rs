//! Runs a compiler, and says why that failed.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;
use usn_base::{Code, Diagnostic};

pub struct Output {
    pub program: String,
    is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Some drivers exit with 0 after an error, if they were only to print their commands.
    pub fn succeeded(self) -> Result<Self, Diagnostic> {
        let error = self
            .stderr
            .lines()
            .find(|line| !line.starts_with(' ') && line.contains(" error: "));
        if self.is_success && error.is_none() {
            return Ok(self);
        }
        let cause = error.or(self.stderr.lines().last()).unwrap_or("it gave no reason");
        Err(unusable(format!(
            "`{}` failed when asked about itself and the flags: {cause}",
            self.program
        )))
    }
}

/// An empty directory for a compiler's temporary files.
pub fn scratch() -> Result<TempDir, Diagnostic> {
    tempfile::tempdir().map_err(|error| unusable(format!("cannot make a temporary directory: {error}")))
}

/// Runs a command on a text of ours.
pub fn run(command: &mut Command, scratch: &Path, input: &str) -> Result<Output, Diagnostic> {
    let program = command.get_program().display().to_string();
    let mut attempt = || -> io::Result<_> {
        let mut stdin = tempfile::tempfile_in(scratch)?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        command.stdin(stdin).env("TMPDIR", scratch).env("LC_ALL", "C").output()
    };
    let output = attempt().map_err(|error| unusable(format!("cannot run `{program}`: {error}")))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Output {
        program,
        is_success: output.status.success(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    })
}

pub fn unusable(message: String) -> Diagnostic {
    Diagnostic::error(Code::UnusableCompiler, None, message)
}
