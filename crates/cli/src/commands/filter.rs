//! `usn filter`: copies a log, with a short label in place of each kernel name.

use std::io;
use std::process::ExitCode;

use clap::builder::Resettable;
use usn::Scheme;
use usn_printed::Shortener;

use crate::inputs::Inputs;
use crate::labels::Labels;
use crate::relabel;
use crate::render::{Content, Report, to_stdout};

const EXAMPLES: &str = "\
Examples:
  ./add 2>&1 | usn filter --compiler icpx add.cpp -- -fsycl
  usn filter -p build < profile.csv
  usn filter kernels.json < profile.txt
  usn filter < profile.txt

A name may be mangled or demangled. Names of every scheme are replaced, unless --scheme picks one. A FILE that ends in
.json is a stored table. With no FILE and no -p, each long name is shortened from the name alone.";

/// Copy standard input, replacing each kernel name by a short label and its origin
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args = |arg| arg.required_unless_present(Resettable::Reset))]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(mut self) -> anyhow::Result<ExitCode> {
        let tables = self.inputs.take_tables()?;
        let mut jobs = self.inputs.jobs(Scheme::Clang)?;
        if tables.is_empty() && jobs.is_empty() {
            let mut shortener = Shortener::default();
            to_stdout(|out| relabel::copy(io::stdin().lock(), out, &mut |name| shortener.label(name)))?;
            return Ok(ExitCode::SUCCESS);
        }
        jobs.iter_mut().for_each(|job| job.options.scheme = self.inputs.scheme);
        let units = self.inputs.run(&jobs, |job| usn::aliases(&job.file, &job.options))?;
        let report = Report::new(Content::Kernels, &jobs, &units);
        if units.iter().any(|unit| !unit.diagnostics.is_empty()) {
            report.print_diagnostics();
        }
        let stored = tables.iter().flat_map(|table| &table.units);
        let labels = Labels::of(stored.chain(&units));
        to_stdout(|out| relabel::copy(io::stdin().lock(), out, &mut |name| labels.get(name)))?;
        Ok(report.exit_code())
    }
}
