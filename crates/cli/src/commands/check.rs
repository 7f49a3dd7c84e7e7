//! `usn check`: what would break between host and device, or between files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use usn::{Outcome, Program, Scheme, Table, Unit};

use crate::fixing::Fixed;
use crate::inputs::Inputs;
use crate::jobs::{self, Job};
use crate::kept::Kept;
use crate::outputs::{self, Output};
use crate::programs::Build;
use crate::render::{Content, Format, Report, counted, to_stderr, to_stdout};
use crate::silence::Silence;
use crate::{depfile, paths};

const EXAMPLES: &str = "\
A FILE that ends in .json is a stored table, whose names are compared with those of the other files.

Examples:
  usn check --compiler icpx add.cpp -- -fsycl
  usn check -p build
  usn check -p build --fix
  usn check --side device scale.cu
  usn check a.json b.json";

/// Find what would break between host and device, or between files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Make the safe edits, and report the findings that remain
    #[arg(long)]
    fix: bool,
    /// Print the edits of --fix as a unified diff, and change nothing
    #[arg(long, conflicts_with_all = ["fix", "format"])]
    diff: bool,
    #[command(flatten)]
    silence: Silence,
    /// Check only what goes into this target of the build
    #[arg(long, value_name = "NAME", requires = "build", conflicts_with = "files")]
    target: Option<String>,
    /// Keep the results of sound files here, and read such a file again only when what it depends on has changed
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    /// Write a stored table here, if there is no error
    #[arg(short, long, value_name = "TABLE")]
    output: Option<PathBuf>,
    /// Write the files that TABLE depends on, for Make and Ninja
    #[arg(long, value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let tables = self.inputs.take_tables()?;
        let mut jobs = match tables.first() {
            Some(table) => self.inputs.jobs_beside(table)?,
            None => self.inputs.compilers_jobs()?,
        };
        let scheme = (self.inputs.scheme)
            .or(tables.first().map(|table| table.scheme))
            .or(jobs::scheme(&jobs))
            .unwrap_or(Scheme::Clang);
        ensure!(
            tables.iter().all(|table| table.scheme == scheme),
            "names of different schemes cannot be compared"
        );
        let build = self
            .inputs
            .database()
            .map(|database| Build::read(&paths::identity(&database.with_file_name(".")), &jobs));
        if let Some((build, target)) = build.as_ref().zip(self.target.as_ref()) {
            let wanted = build.jobs_of(target, &jobs)?;
            jobs = jobs
                .into_iter()
                .enumerate()
                .filter_map(|(index, job)| wanted.contains(&index).then_some(job))
                .collect();
        }
        jobs.iter_mut()
            .for_each(|job| job.options.ignore.clone_from(&self.silence.ignore));
        let mut units = self.check_each(&jobs)?;
        let fixes = self.fix(&jobs, &mut units)?;
        units.extend(tables.into_iter().flat_map(|table| table.units));
        self.check_across(build.as_ref(), &jobs, &mut units);
        let report = Report::new(Content::Findings, &jobs, &units).with_scheme(scheme);
        report.print(self.format)?;
        // One file gets no closing count from the report, and a sound one would get no word at all.
        if self.format == Format::Table && units.len() <= 1 {
            report.print_summary();
        }
        fixes.inspect(|remark| to_stderr(remark));
        if let Some(output) = self.output.as_ref().filter(|_| report.outcome() == Outcome::Answered) {
            self.write_table(output, scheme, &units)?;
        }
        Ok(report.exit_code())
    }

    fn check_each(&self, jobs: &[Job]) -> anyhow::Result<Vec<Unit>> {
        let Some(directory) = &self.keep else {
            return self.inputs.run(jobs, |job| usn::check(&job.file, &job.options));
        };
        let kept = Kept::open(directory)?;
        let units = self.inputs.run(jobs, |job| kept.check(job))?;
        if kept.reused() > 0 {
            to_stderr(&format!(
                "{} unchanged since the last check",
                counted(kept.reused(), "file")
            ));
        }
        Ok(units)
    }

    /// Makes or shows the fixes, if that is asked for. Gives what there is to say about them.
    fn fix(&self, jobs: &[Job], units: &mut Vec<Unit>) -> anyhow::Result<Option<String>> {
        if !self.fix && !self.diff {
            return Ok(None);
        }
        let fixed = Fixed::new(jobs, units);
        let extent = format!(
            "{} in {}",
            counted(fixed.count, "finding"),
            counted(fixed.file_count(), "file")
        );
        if self.diff {
            to_stdout(|out| fixed.write_diff(out))?;
            return Ok(Some(format!("--fix would fix {extent}")));
        }
        fixed.write()?;
        *units = fixed.units;
        Ok(Some(format!("fixed {extent}")))
    }

    /// The units are the jobs', and then those of the stored tables, which are part of every program.
    fn check_across(&self, build: Option<&Build>, jobs: &[Job], units: &mut [Unit]) {
        let programs = match build {
            Some(build) if self.target.is_none() => {
                let mut programs = build.programs(jobs, |index| units[index].defines_main);
                programs
                    .iter_mut()
                    .for_each(|program| program.units.extend(jobs.len()..units.len()));
                programs
            }
            _ => vec![Program::linked(0..units.len())],
        };
        usn::check_programs(units, &programs);
        for unit in units.iter_mut().filter(|unit| unit.answered) {
            unit.diagnostics
                .retain(|found| !self.silence.ignore.iter().any(|code| code == found.code));
        }
    }

    fn write_table(&self, output: &Path, scheme: Scheme, units: &[Unit]) -> anyhow::Result<()> {
        let table = Table::new(scheme, self.inputs.side.unwrap_or_default(), units, Path::new("."))?;
        let mut inputs: Vec<_> = units
            .iter()
            .flat_map(|unit| unit.dependencies.iter().cloned())
            .collect();
        inputs.sort();
        inputs.dedup();
        let mut files = Vec::new();
        if let Some(path) = &self.depfile {
            files.push(Output::fresh(path, depfile::text(path, output, &inputs)?));
        }
        files.push(Output::fresh(output, table.to_json()));
        outputs::write(&files, &inputs)
    }
}
