//! `usn completions`: a completion script for a shell.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::render::to_stdout;

const EXAMPLES: &str = "\
Examples:
  usn completions bash > ~/.local/share/bash-completion/completions/usn
  usn completions fish > ~/.config/fish/completions/usn.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::Cli::command(), "usn", &mut script);
        to_stdout(|out| out.write_all(&script))?;
        Ok(ExitCode::SUCCESS)
    }
}
