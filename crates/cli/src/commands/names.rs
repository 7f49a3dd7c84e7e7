//! `usn names`: the table of kernels.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use usn::{Outcome, Table};

use crate::depfile;
use crate::inputs::Inputs;
use crate::outputs::{self, Output};
use crate::render::{Content, Format, Report};

const EXAMPLES: &str = "\
Examples:
  usn names add.cpp -- -fsycl
  usn names --params --compiler icpx add.cpp -- -fsycl -std=c++20
  usn names --side host --format json scale.cu
  usn names -p build
  usn names --scheme clang --params -o add.json --depfile add.d add.cpp -- -fsycl";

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
    /// Write a stored table here, with paths relative to the current directory, and print no results
    #[arg(short, long, value_name = "TABLE", conflicts_with = "format")]
    output: Option<PathBuf>,
    /// Write the files that TABLE depends on, for Make and Ninja
    #[arg(long, value_name = "FILE", requires = "output")]
    depfile: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut jobs = self.inputs.listing_jobs()?;
        jobs.iter_mut().for_each(|job| job.options.params = self.params);
        let units = self.inputs.run(&jobs, |job| usn::names(&job.file, &job.options))?;
        let report = Report::new(Content::Kernels, &jobs, &units);
        let Some(output) = &self.output else {
            report.print(self.format)?;
            return Ok(report.exit_code());
        };
        report.print_diagnostics();
        if report.outcome() == Outcome::Answered {
            let table = Table::new(
                report.scheme(),
                self.inputs.side.unwrap_or_default(),
                &units,
                Path::new("."),
            )?;
            let inputs: Vec<_> = units
                .iter()
                .flat_map(|unit| unit.dependencies.iter().cloned())
                .collect();
            let mut files = Vec::new();
            if let Some(path) = &self.depfile {
                files.push(Output::fresh(path, depfile::text(path, output, &inputs)?));
            }
            files.push(Output::fresh(output, table.to_json()));
            outputs::write(&files, &inputs)?;
        }
        Ok(report.exit_code())
    }
}
