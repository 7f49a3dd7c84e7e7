//! `usn explain`: what a kernel's name stands for.

use std::process::ExitCode;

use usn::{Outcome, Scheme};

use crate::inputs::Inputs;
use crate::render::{self, Content, Report, explanation, to_stdout};

const EXAMPLES: &str = "\
Examples:
  usn explain _ZTSZ4mainEUlvE0_ add.cpp -- -fsycl
  usn explain scale.cu:14 scale.cu
  usn explain _Z5applyIZ4mainEUlvE_EvT_ -p build
  usn explain 'void apply<main::{lambda()#1}>(main::{lambda()#1})' -p build";

/// Say which source a kernel's name stands for, and why it has its numbers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name in any scheme, mangled or as a profiler or a demangler prints it, or the FILE:LINE of a kernel or its origin
    name: String,
    #[command(flatten)]
    inputs: Inputs,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For people; diagnostics go to standard error
    #[default]
    Table,
    /// One document, diagnostics included
    Json,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let jobs = self.inputs.jobs(Scheme::Stable)?;
        let units = self
            .inputs
            .run(&jobs, |job| usn::explain(&self.name, &job.file, &job.options))?;
        let report = Report::new(Content::Findings, &jobs, &units);
        let found: Vec<_> = units.iter().flat_map(|unit| &unit.explanations).collect();
        match self.format {
            Format::Json => report.print(render::Format::Json)?,
            Format::Table => {
                to_stdout(|out| explanation::write(out, &found, self.inputs.scheme))?;
                report.print_diagnostics();
            }
        }
        if found.is_empty() && report.outcome() == Outcome::Answered {
            anyhow::bail!(
                "no kernel has the name or place `{}`; `usn names` lists them",
                self.name
            );
        }
        Ok(report.exit_code())
    }
}
