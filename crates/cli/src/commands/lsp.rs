//! `usn lsp`: the language server, over the builds that the other commands read.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use usn::{Options, Program, Scheme};
use usn_lsp::{Build, Compilation, Database, Ending, Linker, Listing};

use crate::inputs::scheme_parser;
use crate::jobs::Job;
use crate::paths::identity;
use crate::silence::Silence;
use crate::{database, programs, trust};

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
    #[command(flatten)]
    silence: Silence,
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
        options.ignore.clone_from(&self.silence.ignore);
        options.no_cache = self.no_cache;
        options
    }
}

impl Build for Args {
    fn named_database(&self) -> Option<PathBuf> {
        self.build.as_deref().map(database::path_in)
    }

    fn read(&self, database: &Database) -> anyhow::Result<Listing> {
        let given = self.options();
        let jobs = database::jobs(&database.path, &[], &given)?;
        let compilation = |Job { file, options, .. }: &Job| Compilation {
            file: file.clone(),
            options: options.clone(),
            objection: (database.project.as_ref()).and_then(|project| trust::objection(options, &given, project)),
        };
        let build = programs::Build::read(&identity(&database.path.with_file_name(".")), &jobs);
        Ok(Listing {
            compilations: jobs.iter().map(compilation).collect(),
            linker: Box::new(Links { build, jobs }),
        })
    }

    fn unlisted(&self, file: &Path) -> Compilation {
        Compilation {
            file: file.to_owned(),
            options: self.options(),
            objection: None,
        }
    }
}

struct Links {
    build: programs::Build,
    jobs: Vec<Job>,
}

impl Linker for Links {
    fn programs(&self, defines_main: &dyn Fn(usize) -> bool) -> Vec<Program> {
        self.build.programs(&self.jobs, defines_main)
    }
}
