//! `usn check`: what would break between host and device, or between files.

use std::process::ExitCode;

use anyhow::ensure;
use usn::Scheme;

use crate::inputs::Inputs;
use crate::jobs;
use crate::render::{Content, Format, Report};

const EXAMPLES: &str = "\
A FILE that ends in .json is a stored table, whose names are compared with those of the other files.

Examples:
  usn check --compiler icpx add.cpp -- -fsycl
  usn check -p build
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
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let tables = self.inputs.take_tables()?;
        let jobs = match tables.first() {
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
        let mut units = self.inputs.run(&jobs, |job| usn::check(&job.file, &job.options))?;
        units.extend(tables.into_iter().flat_map(|table| table.units));
        usn::check_across(&mut units);
        let report = Report::new(Content::Findings, &jobs, &units).with_scheme(scheme);
        report.print(self.format)?;
        // One file gets no closing count from the report, and a sound one would get no word at all.
        if self.format == Format::Table && units.len() == 1 {
            report.print_summary();
        }
        Ok(report.exit_code())
    }
}
