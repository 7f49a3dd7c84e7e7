//! The `usn` command. It parses arguments, calls the `usn` library and prints; it knows no rule of C++.

mod commands;
mod database;
mod depfile;
mod fixing;
mod inputs;
mod jobs;
mod kept;
mod labels;
mod launchers;
mod outputs;
mod paths;
mod programs;
mod relabel;
mod render;
mod silence;
mod trust;
mod wrap;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use usn::Outcome;

const AFTER_HELP: &str = "\
Examples:
  List the kernels, with nothing installed:
    usn names add.cpp -- -fsycl
  Compare host with device, as DPC++ sees them:
    usn check --compiler icpx add.cpp -- -fsycl
  Fail when a project's kernel is renamed:
    usn snapshot kernels.json -p build

Exit codes:
  0  Answered, perhaps with warnings
  1  Found a fault, or a difference between tables
  2  Could not answer";

/// Names the GPU kernels of SYCL, CUDA and HIP source, as the compiler would
#[derive(Parser)]
#[command(name = "usn", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "error: {error:#}");
        exit_code(Outcome::Unanswered)
    })
}

/// The exit code that the manual promises for an outcome.
fn exit_code(outcome: Outcome) -> ExitCode {
    ExitCode::from(match outcome {
        Outcome::Answered => 0,
        Outcome::Fault => 1,
        Outcome::Unanswered => 2,
    })
}
