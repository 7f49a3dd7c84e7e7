//! `usn names`: the table of kernels.

use std::process::ExitCode;

use usn::Scheme;

use crate::inputs::Inputs;
use crate::render::{Content, Format, Report};

const EXAMPLES: &str = "\
Examples:
  usn names add.cpp -- -fsycl
  usn names --scheme clang --params --compiler icpx add.cpp -- -fsycl -std=c++20
  usn names --side host --format json scale.cu";

/// List each kernel with its name and place
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Add each SYCL kernel's size and parameters
    #[arg(long)]
    params: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut jobs = self.inputs.jobs(Scheme::Stable)?;
        jobs.iter_mut().for_each(|job| job.options.params = self.params);
        let units = self.inputs.run(&jobs, |job| usn::names(&job.file, &job.options));
        let report = Report::new(Content::Kernels, &jobs, &units);
        report.print(self.format)?;
        Ok(report.exit_code())
    }
}
