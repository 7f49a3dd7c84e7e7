//! The subcommands. Each has a file with its `Args` and a `run` method.

mod eval;
mod names;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Names(names::Args),

    Eval(eval::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Names(args) => args.run(),

            Self::Eval(args) => args.run(),
        }
    }
}
