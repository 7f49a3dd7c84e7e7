//! `usn cache`: shows and clears the header cache.

use std::process::ExitCode;

use anyhow::Context;
use indicatif::HumanBytes;
use usn_pp::cache;

use crate::render::to_stdout;

const EXAMPLES: &str = "\
Examples:
  usn cache
  usn cache --clear

USN_CACHE_DIR moves the cache.";

/// Show the header cache, or clear it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Remove every entry first
    #[arg(long)]
    clear: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let directory = usn_toolchain::cache_directory().context("there is no cache directory; set USN_CACHE_DIR")?;
        if self.clear {
            cache::clear(&directory).with_context(|| format!("cannot clear {}", directory.display()))?;
        }
        let usage = cache::usage(&directory);
        to_stdout(|out| {
            writeln!(out, "directory         {}", directory.display())?;
            writeln!(out, "header entries    {}", usage.header_entries)?;
            writeln!(out, "compiler entries  {}", usage.compiler_entries)?;
            writeln!(
                out,
                "size              {} of {}",
                HumanBytes(usage.bytes),
                HumanBytes(usage.limit_bytes)
            )
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
