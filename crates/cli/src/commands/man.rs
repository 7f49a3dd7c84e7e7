//! `usn man`: the manual pages.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::CommandFactory;

use crate::render::to_stdout;

const EXAMPLES: &str = "\
Examples:
  usn man | man -l -
  usn man ~/.local/share/man/man1";

/// Print the manual page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Write usn.1, usn-names.1 and the rest here
    directory: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let command = crate::Cli::command();
        match &self.directory {
            Some(directory) => std::fs::create_dir_all(directory)
                .and_then(|()| clap_mangen::generate_to(command, directory))
                .with_context(|| format!("cannot write to {}", directory.display()))?,
            None => to_stdout(|out| clap_mangen::Man::new(command).render(out))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
