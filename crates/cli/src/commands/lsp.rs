//! `usn lsp`: the language server, over the builds that the other commands read.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use usn::{Options, Scheme};
use usn_lsp::{Build, Compilation, Database, Ending};

use crate::inputs::scheme_parser;
use crate::jobs::Job;
use crate::{database, trust};

const EXAMPLES: &str = "\
An editor starts this command. With no -p, each file takes the nearest compile_commands.json at or above it, also in a
build directory.

Examples:
  usn lsp
  usn lsp -p out/debug
  usn lsp --compiler icpx -- -fsycl";

/// Serve the Language Server Protocol on standard input and output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Take compilers and flags from BUILD_DIR/compile_commands.json, and run whichever compilers it names
    #[arg(short = 'p', long = "build-dir", value_name = "BUILD_DIR")]
    build: Option<PathBuf>,
    /// Take macros, include paths, target and ABI from this compiler, in place of each entry's
    #[arg(long, value_name = "PATH")]
    compiler: Option<PathBuf>,
    /// How lambdas are told apart [default: as for check]
    #[arg(long, value_parser = scheme_parser())]
    scheme: Option<Scheme>,
    /// Read and write no header cache
    #[arg(long)]
    no_cache: bool,
    /// Changes nothing; some editors pass it to every server
    #[arg(long, hide = true)]
    stdio: bool,
    /// Compiler flags for every file, after each entry's own
    #[arg(last = true, value_name = "COMPILER_FLAGS")]
    flags: Vec<String>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        Ok(match usn_lsp::serve(&self)? {
            Ending::AfterShutdown => ExitCode::SUCCESS,
            Ending::WithoutShutdown => ExitCode::FAILURE,
        })
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.scheme = self.scheme;
        options.compiler.clone_from(&self.compiler);
        options.flags.clone_from(&self.flags);
        options.no_cache = self.no_cache;
        options
    }
}

impl Build for Args {
    fn named_database(&self) -> Option<PathBuf> {
        self.build.as_deref().map(database::path_in)
    }

    fn compilations(&self, database: &Database) -> anyhow::Result<Vec<Compilation>> {
        let given = self.options();
        let compilation = |Job { file, options, .. }| Compilation {
            objection: (database.project.as_ref()).and_then(|project| trust::objection(&options, &given, project)),
            file,
            options,
        };
        let jobs = database::jobs(&database.path, &[], &given)?;
        Ok(jobs.into_iter().map(compilation).collect())
    }

    fn unlisted(&self, file: &Path) -> Compilation {
        Compilation {
            file: file.to_owned(),
            options: self.options(),
            objection: None,
        }
    }
}
