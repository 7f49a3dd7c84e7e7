//! `usn diff`: compares two stored tables.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::inputs::read_table;
use crate::render::{changes, to_stderr};

const EXAMPLES: &str = "\
Examples:
  usn diff release.json kernels.json
  usn diff <(git show main:kernels.json) kernels.json";

/// Compare two stored tables
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The earlier table
    old: PathBuf,
    /// The later table
    new: PathBuf,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t)]
    format: changes::Format,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let (old, new) = (read_table(&self.old)?, read_table(&self.new)?);
        let differences = old.changes_to(&new);
        changes::print(&differences, new.scheme, self.format)?;
        let schemes = match old.scheme == new.scheme {
            true => format!("in the {} scheme", new.scheme),
            false => format!("from the {} scheme to the {} scheme", old.scheme, new.scheme),
        };
        to_stderr(&format!("{} {schemes}", changes::summary(&differences)));
        Ok(changes::exit_code(&differences))
    }
}
