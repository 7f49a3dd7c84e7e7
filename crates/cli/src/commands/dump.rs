//! `usn dump`: one stage of the front end as text.

use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use usn::{Scheme, Stage};

use crate::inputs::Inputs;
use crate::render::{Content, Report, to_stdout};

const EXAMPLES: &str = "\
Examples:
  usn dump types add.cpp -- -fsycl
  usn dump tokens --headers --side host scale.cu";

/// Print what a stage of the front end makes of a file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The stage to print
    #[arg(value_parser = stage_parser())]
    stage: Stage,
    #[command(flatten)]
    inputs: Inputs,
    /// Also print what lies in the included files
    #[arg(long)]
    headers: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let mut jobs = self.inputs.jobs(Scheme::Stable)?;
        jobs.iter_mut().for_each(|job| job.options.dump_headers = self.headers);
        let units = self
            .inputs
            .run(&jobs, |job| usn::dump(self.stage, &job.file, &job.options))?;
        to_stdout(|out| match &units[..] {
            [unit] => write!(out, "{}", unit.dump),
            _ => units
                .iter()
                .try_for_each(|unit| write!(out, "==> {} <==\n{}", unit.file, unit.dump)),
        })?;
        let report = Report::new(Content::Findings, &jobs, &units);
        report.print_each_diagnostic();
        Ok(report.exit_code())
    }
}

fn stage_parser() -> impl TypedValueParser<Value = Stage> {
    let values = [
        PossibleValue::new("tokens").help("The preprocessed tokens"),
        PossibleValue::new("index").help("The names that each namespace and class declares"),
        PossibleValue::new("syntax").help("The trees that the parser builds"),
        PossibleValue::new("types").help("The types of definitions, variables, captures and full-expressions"),
    ];
    PossibleValuesParser::new(values).try_map(|name| serde_json::from_value(name.into()))
}
