//! Runs a compile command so that it builds what it built before, or a repaired program, or says why neither.
//!
//! The compiler's driver says which SYCL sources the command has ([`driver`]). Each is read, and what would change the
//! build is first held against the compiler ([`decision`]). Only a repair changes the command ([`header`], [`split`]);
//! whatever goes wrong on the way ends in the command as it was given, with a warning.

mod decision;
mod driver;
mod header;
mod line;
mod process;
mod split;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{ExitCode, Output};

use usn::{Diagnostic, Outcome};

use self::decision::Decision;
use self::driver::Compilation;
use self::header::Stored;
use self::line::Line;
use crate::render::{diagnostics, to_stderr};
use crate::silence::Silence;

/// The options of `usn wrap`.
#[derive(clap::Args)]
pub struct Policy {
    /// Hold every SYCL source against the compiler, and exit with 2 where that fails
    #[arg(long = "strict")]
    is_strict: bool,
    #[command(flatten)]
    silence: Silence,
}

impl Policy {
    /// As a command line gives it.
    fn words(&self) -> Vec<String> {
        let ignored = self.silence.ignore.iter().map(|code| format!("--ignore={code}"));
        ignored.chain(self.is_strict.then(|| "--strict".to_owned())).collect()
    }
}

pub fn run(command: Vec<OsString>, policy: Policy) -> anyhow::Result<ExitCode> {
    let wrap = Wrap {
        line: Line::new(command),
        policy,
    };
    if let Some(inside) = wrap.line.with_usn_inside(&wrap.policy.words()) {
        return process::replace(inside.command());
    }
    match driver::compilations(&wrap.line) {
        Ok(compilations) => wrap.build(&compilations),
        Err(error) => wrap.give_up(&format!("{error:#}")),
    }
}

struct Wrap {
    line: Line,
    policy: Policy,
}

impl Wrap {
    fn build(&self, compilations: &[Compilation]) -> anyhow::Result<ExitCode> {
        let (mut headers, mut repairs, mut rejections) = (Vec::new(), Vec::new(), Vec::new());
        let mut outcome = Outcome::Answered;
        for compilation in compilations {
            let alone = split::alone(&self.line, compilation, compilations);
            let decision = alone.and_then(|line| decision::decide(&line, compilation, &self.policy));
            let mut header = None;
            match decision {
                Ok(Decision::Leave) => {}
                Ok(Decision::Repair(stored, notes)) => {
                    header = Some(stored);
                    repairs.extend(notes);
                }
                Ok(Decision::ExpectFailure(findings)) => rejections.push((&compilation.source, findings)),
                Ok(Decision::Stop(findings)) => {
                    print(&findings);
                    outcome = outcome.max(Outcome::Fault);
                }
                Err(error) => outcome = outcome.max(self.doubt(&format!("{}: {error:#}", compilation.source))),
            }
            headers.push(header);
        }
        if outcome != Outcome::Answered {
            Ok(crate::exit_code(outcome))
        } else if !rejections.is_empty() {
            self.expect_failure(&rejections)
        } else if headers.iter().any(Option::is_some) {
            self.repair(compilations, &headers, &repairs)
        } else {
            process::replace(self.line.command())
        }
    }

    /// The compiler has the last word on what it rejects.
    fn expect_failure(&self, rejections: &[(&String, Vec<Diagnostic>)]) -> anyhow::Result<ExitCode> {
        let status = process::run(self.line.command())?;
        let mut outcome = Outcome::Answered;
        for (source, findings) in rejections {
            if status.success() {
                let found = findings.first().map(|first| format!(" ({first})")).unwrap_or_default();
                outcome = self.doubt(&format!(
                    "{source}: usn expected an error, and the compiler accepts it{found}"
                ));
            } else {
                print(findings);
            }
        }
        Ok(if status.success() {
            crate::exit_code(outcome)
        } else {
            process::exit_code(status)
        })
    }

    fn repair(
        &self,
        all: &[Compilation],
        headers: &[Option<Stored>],
        notes: &[Diagnostic],
    ) -> anyhow::Result<ExitCode> {
        let outputs = match split::run(&self.line, all, headers) {
            Ok(outputs) => outputs,
            Err(error) => return self.give_up(&format!("{error:#}")),
        };
        let Some(failure) = outputs.iter().find(|output| !output.status.success()) else {
            print(notes);
            outputs.iter().for_each(replay);
            return Ok(ExitCode::SUCCESS);
        };
        let reason = format!("the command fails with usn's header: {}", process::first_error(failure));
        if self.policy.is_strict || process::was_stopped(failure.status) {
            outputs.iter().for_each(replay);
            return if self.policy.is_strict {
                self.give_up(&reason)
            } else {
                Ok(process::exit_code(failure.status))
            };
        }
        let status = process::run(self.line.command())?;
        if status.success() {
            self.doubt(&reason);
        }
        Ok(process::exit_code(status))
    }

    fn give_up(&self, reason: &str) -> anyhow::Result<ExitCode> {
        match self.doubt(reason) {
            Outcome::Answered => process::replace(self.line.command()),
            outcome => Ok(crate::exit_code(outcome)),
        }
    }

    /// Says what could not be verified, and gives what that makes of the build.
    fn doubt(&self, reason: &str) -> Outcome {
        if self.policy.is_strict {
            to_stderr(&format!("usn: error: could not verify the command [U0109]: {reason}"));
            return Outcome::Unanswered;
        }
        to_stderr(&format!(
            "usn: warning: could not verify the command, so the compiler's own header stands [U0109]: {reason}"
        ));
        Outcome::Answered
    }
}

fn print(findings: &[Diagnostic]) {
    let mut printer = diagnostics::Printer::default();
    findings.iter().for_each(|finding| printer.print(finding));
}

fn replay(output: &Output) {
    let _ = io::stdout().write_all(&output.stdout);
    let _ = io::stderr().write_all(&output.stderr);
}
