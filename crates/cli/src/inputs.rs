//! The arguments of every command that reads source, and the reading of stored tables.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use usn::{Options, Scheme, Side, Table, Unit};

use crate::database;
use crate::jobs::{self, Job};

#[derive(clap::Args)]
pub struct Inputs {
    /// Source files; with -p, the entries to keep
    #[arg(value_name = "FILE", required_unless_present = "build")]
    files: Vec<PathBuf>,
    /// Take files, compilers and flags from BUILD_DIR/compile_commands.json
    #[arg(short = 'p', long = "build-dir", value_name = "BUILD_DIR")]
    build: Option<PathBuf>,
    /// How lambdas are told apart [default: the compiler's (nvcc or clang) for check and header, and for names and
    /// snapshot with --compiler or -p; else stable]
    #[arg(long, value_parser = scheme_parser())]
    pub scheme: Option<Scheme>,
    /// Which compilation to see [default: device; both for check]
    #[arg(long, value_parser = side_parser())]
    pub side: Option<Side>,
    /// Take macros, include paths, target and ABI from this compiler; it never sees your source
    #[arg(long, value_name = "PATH")]
    compiler: Option<PathBuf>,
    /// How many files to read at once [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Read and write no header cache
    #[arg(long)]
    no_cache: bool,
    /// Prune nothing, and report all that is not understood; an answer is the same, only slower
    #[arg(long)]
    exhaustive: bool,
    /// Compiler flags, as the compiler takes them
    #[arg(last = true, value_name = "COMPILER_FLAGS")]
    flags: Vec<String>,
}

impl Inputs {
    /// Each file with its options, in the order of the output.
    pub fn jobs(&self, default_scheme: Scheme) -> anyhow::Result<Vec<Job>> {
        let options = self.options(default_scheme);
        match &self.build {
            Some(build) => database::jobs(build, &self.files, &options),
            None => Ok(self
                .files
                .iter()
                .map(|file| Job::new(file.clone(), options.clone()))
                .collect()),
        }
    }

    /// The jobs, each in the scheme that is asked for or else in that of its compiler's binaries.
    pub fn compilers_jobs(&self) -> anyhow::Result<Vec<Job>> {
        let mut jobs = self.jobs(Scheme::Clang)?;
        for Job { options, .. } in &mut jobs {
            options.scheme = self.scheme.or(Some(Scheme::of_compiler(options.compiler.as_deref())));
        }
        Ok(jobs)
    }

    /// The jobs for a new list of kernels: in their compilers' schemes, or with no compiler in the stable one.
    pub fn listing_jobs(&self) -> anyhow::Result<Vec<Job>> {
        if self.compiler.is_some() || self.build.is_some() {
            self.compilers_jobs()
        } else {
            self.jobs(Scheme::Stable)
        }
    }

    /// The jobs whose names are compared with those of a stored table.
    pub fn jobs_beside(&self, table: &Table) -> anyhow::Result<Vec<Job>> {
        let own = self.compilers_jobs()?;
        if table.scheme == Scheme::Nvcc && jobs::scheme(&own) == Some(Scheme::Nvcc) {
            return Ok(own);
        }
        self.jobs(table.scheme)
    }

    /// The compilation database, if there is one.
    pub fn database(&self) -> Option<PathBuf> {
        self.build.as_deref().map(database::path_in)
    }

    /// Reads the stored tables among the files, and leaves the sources.
    pub fn take_tables(&mut self) -> anyhow::Result<Vec<Table>> {
        let tables = self
            .files
            .extract_if(.., |file| file.extension().is_some_and(|extension| extension == "json"));
        tables.map(|file| read_table(&file)).collect()
    }

    /// Does `work` for each job, as many at once as `-j` allows.
    pub fn run(&self, jobs: &[Job], work: impl Fn(&Job) -> Unit + Sync) -> anyhow::Result<Vec<Unit>> {
        jobs::run(jobs, self.jobs, work)
    }

    fn options(&self, default_scheme: Scheme) -> Options {
        let mut options = Options::default();
        options.scheme = Some(self.scheme.unwrap_or(default_scheme));
        options.side = self.side;
        options.compiler.clone_from(&self.compiler);
        options.flags.clone_from(&self.flags);
        options.no_cache = self.no_cache;
        options.exhaustive = self.exhaustive;
        options
    }
}

pub fn read_table(path: &Path) -> anyhow::Result<Table> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Table::from_json(&bytes).map_err(|failure| anyhow!("{}: {} [{}]", path.display(), failure.message, failure.code))
}

pub fn scheme_parser() -> impl TypedValueParser<Value = Scheme> {
    let values = Scheme::ALL
        .iter()
        .map(|scheme| PossibleValue::new(scheme.to_string()).help(scheme.summary()));
    PossibleValuesParser::new(values).try_map(|name| serde_json::from_value(name.into()))
}

fn side_parser() -> impl TypedValueParser<Value = Side> {
    PossibleValuesParser::new(["device", "host"]).try_map(|name| serde_json::from_value(name.into()))
}
