//! `usn graph`: the declarations behind the kernels, for Graphviz.

use std::process::ExitCode;

use usn::Scheme;

use crate::inputs::Inputs;
use crate::render::{self, Content, Report, dot, to_stdout};

const EXAMPLES: &str = "\
Examples:
  usn graph add.cpp -- -fsycl | dot -Tsvg -o add.svg
  usn graph --format json scale.cu";

/// Print the declarations behind the kernels as a graph
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the graph
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// One digraph for each file; diagnostics go to standard error
    #[default]
    Dot,
    /// One document, diagnostics included
    Json,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let scheme = self.inputs.scheme.unwrap_or(Scheme::Stable);
        let jobs = self.inputs.jobs(scheme)?;
        let units = self.inputs.run(&jobs, |job| usn::graph(&job.file, &job.options))?;
        let report = Report::new(Content::Findings, &jobs, &units);
        match self.format {
            Format::Json => report.print(render::Format::Json)?,
            Format::Dot => {
                to_stdout(|out| units.iter().try_for_each(|unit| dot::write(out, unit, scheme)))?;
                report.print_diagnostics();
            }
        }
        Ok(report.exit_code())
    }
}
