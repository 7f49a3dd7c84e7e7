//! `usn eval`: the values of the naming builtins.

use std::process::ExitCode;

use usn::Scheme;

use crate::inputs::Inputs;
use crate::render::{Content, Format, Report};

const EXAMPLES: &str = "\
Examples:
  usn eval names.cpp
  usn eval --scheme location --format csv names.cpp -- -std=c++20";

/// List the value of each __builtin_unique_stable_name or __builtin_sycl_unique_stable_name
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let jobs = self.inputs.jobs(Scheme::Stable)?;
        let units = self.inputs.run(&jobs, |job| usn::eval(&job.file, &job.options))?;
        let report = Report::new(Content::Evaluations, &jobs, &units);
        report.print(self.format)?;
        Ok(report.exit_code())
    }
}
