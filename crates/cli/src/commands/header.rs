//! `usn header`: the integration header and footer for the DPC++ runtime.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use usn::Scheme;

use crate::depfile;
use crate::inputs::Inputs;
use crate::outputs::{self, Output};
use crate::render::{Content, Format, Report};

const EXAMPLES: &str = "\
Nothing is written unless the exit code is 0. A file that would not change keeps its time stamp.

Examples:
  usn header --compiler icpx add.cpp -o add.h -- -fsycl
  usn header -p build src/add.cpp -o add.h --footer add_footer.h --depfile add.d";

/// Write the SYCL integration header and footer, with repairs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Write the header here
    #[arg(short, long, value_name = "HEADER")]
    output: PathBuf,
    /// Write the footer here
    #[arg(long, value_name = "FOOTER")]
    footer: Option<PathBuf>,
    /// Write the files that HEADER depends on, for Make and Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// How to print the findings and repairs
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        ensure!(
            self.inputs.side.is_none(),
            "a header is made from both sides, so --side does not apply"
        );
        let jobs = self.inputs.jobs(Scheme::Clang)?;
        let [job] = &jobs[..] else {
            bail!(
                "a header is for one compilation of one file, and {} are given",
                jobs.len()
            )
        };
        let usn::Integration {
            mut unit,
            mut header,
            footer,
            ..
        } = usn::header(&job.file, &job.options);
        let footer = footer
            .filter(|_| self.footer.is_some())
            .transpose()
            .unwrap_or_else(|reason| {
                (unit.answered, header) = (false, None);
                unit.diagnostics.push(reason);
                None
            });
        if let Some(header) = header {
            let mut files = Vec::new();
            if let Some(path) = &self.depfile {
                files.push(Output::fresh(
                    path,
                    depfile::text(path, &self.output, &unit.dependencies)?,
                ));
            }
            files.extend(
                self.footer
                    .as_ref()
                    .zip(footer)
                    .map(|(path, footer)| Output::if_changed(path, footer)),
            );
            files.push(Output::if_changed(&self.output, header));
            outputs::write(&files, &unit.dependencies)?;
        }
        let units = [unit];
        let report = Report::new(Content::Findings, &jobs, &units);
        report.print(self.format)?;
        Ok(report.exit_code())
    }
}
