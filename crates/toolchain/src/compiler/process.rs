//! Runs a compiler, and says why that failed.

use std::io::{Seek, Write};
use std::process::Command;

use usn_base::{Code, Diagnostic};

pub struct Output {
    pub program: String,
    is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn succeeded(self) -> Result<Self, Diagnostic> {
        if self.is_success {
            return Ok(self);
        }
        let cause = self.stderr.lines().find(|line| line.contains("error")).or(self.stderr.lines().last());
        Err(unusable(format!(
            "`{}` failed when asked about itself: {}",
            self.program,
            cause.unwrap_or("it gave no reason")
        )))
    }
}

/// Runs a command on a text of ours, in an empty directory that also takes its temporary files.
pub fn run(command: &[String], more: &[&str], input: &str) -> Result<Output, Diagnostic> {
    let program = command[0].clone();
    let attempt = || {
        let scratch = tempfile::tempdir()?;
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut process = Command::new(&program);
        process.args(&command[1..]).args(more).arg("-").stdin(stdin).current_dir(scratch.path());
        process.env("TMPDIR", scratch.path()).env("LC_ALL", "C").output()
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
