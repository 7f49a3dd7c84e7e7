//! `usn wrap`: one compile command, with a repaired integration header where it needs one.

use std::ffi::OsString;
use std::process::ExitCode;

use crate::wrap::Policy;

const EXAMPLES: &str = "\
A command with nothing to repair runs untouched. Before usn repairs a file or stops its build, it holds its reading
against the compiler's; where it cannot, it warns and runs the command untouched. Where no header can be right, it
reports why and exits with 1. Otherwise the exit code is the compiler's.

Examples:
  usn wrap icpx -fsycl -c add.cpp -o add.o
  usn wrap --strict ccache icpx -fsycl -c add.cpp -o add.o
  cmake -B build -DCMAKE_CXX_COMPILER=icpx '-DCMAKE_CXX_COMPILER_LAUNCHER=usn;wrap'";

/// Run one compile command, with a repaired integration header if it needs one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    policy: Policy,
    /// The compiler and its arguments
    #[arg(
        value_name = "COMPILER ARGS",
        required = true,
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        crate::wrap::run(self.command, self.policy)
    }
}
