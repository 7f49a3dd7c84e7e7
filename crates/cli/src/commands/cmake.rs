//! `usn cmake`: installs the CMake package, which a wheel brings along and `cargo install` cannot.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use include_dir::{Dir, include_dir};

use crate::render::to_stdout;

static PACKAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/cmake");

const EXAMPLES: &str = "\
CMake looks beside each bin directory of the PATH, and under each of CMAKE_PREFIX_PATH.

Examples:
  usn cmake
  usn cmake ~/.local";

/// Install the files with which CMake's find_package(Usn) finds this program
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Write them to PREFIX/share/cmake/Usn [default: the directory above this program's]
    prefix: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let prefix = match self.prefix {
            Some(prefix) => prefix,
            None => own_prefix().context("cannot tell where this program is; give a PREFIX")?,
        };
        let directory = prefix.join("share/cmake/Usn");
        let written = std::fs::create_dir_all(&directory).and_then(|()| PACKAGE.extract(&directory));
        written.with_context(|| format!("cannot write to {}", directory.display()))?;
        to_stdout(|out| writeln!(out, "{}", directory.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn own_prefix() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.parent()?.parent()?.to_owned())
}
