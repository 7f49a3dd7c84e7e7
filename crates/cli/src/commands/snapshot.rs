//! `usn snapshot`: compares the kernels of some source with a stored table.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use usn::{Outcome, Table};

use crate::inputs::{Inputs, read_table};
use crate::outputs::{self, Output};
use crate::render::{Content, Report, changes, counted, to_stderr};

const EXAMPLES: &str = "\
Examples:
  Store today's kernels:
    usn snapshot kernels.json add.cpp --update -- -fsycl
  Exit 1 if one was added, removed, renamed or laid out anew:
    usn snapshot kernels.json add.cpp -- -fsycl
    usn snapshot kernels.json -p build

The scheme and the side are the table's, unless you give others. A new table has the compiler's scheme with
--compiler or -p, and else the stable one.";

/// Compare the kernels with a stored table, or write it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The stored table; the paths in it are relative to its directory
    table: PathBuf,
    #[command(flatten)]
    inputs: Inputs,
    /// Accept the differences and write the table
    #[arg(long)]
    update: bool,
    /// How to print the differences
    #[arg(long, value_enum, default_value_t)]
    format: changes::Format,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let path = self.table.display();
        ensure!(
            self.update || self.table.exists(),
            "there is no table at {path}; write it with --update"
        );
        let stored = self.table.exists().then(|| read_table(&self.table)).transpose()?;
        let Some(current) = self.current_table(stored.as_ref())? else {
            to_stderr(&format!("{path} was left as it is, since not every file was answered"));
            return Ok(crate::exit_code(Outcome::Unanswered));
        };
        let differences = stored
            .as_ref()
            .map(|stored| stored.changes_to(&current))
            .unwrap_or_default();
        changes::print(&differences, current.scheme, self.format)?;
        let count = current.units.iter().map(|unit| unit.kernels.len()).sum();
        let kernels = format!("{} in the {} scheme", counted(count, "kernel"), current.scheme);
        let summary = changes::summary(&differences);
        if self.update {
            outputs::write(
                &[Output::if_changed(
                    &self.table,
                    current.clone().without_positions().to_json(),
                )],
                &[],
            )?;
            to_stderr(&format!("{path}: stored {kernels}"));
            return Ok(ExitCode::SUCCESS);
        }
        let advice = if differences.is_empty() {
            ""
        } else {
            "; accept them with --update"
        };
        to_stderr(&format!("{path}: {kernels}, {summary}{advice}"));
        Ok(changes::exit_code(&differences))
    }

    /// The table of the source as it is now, unless a file has no answer.
    fn current_table(&self, stored: Option<&Table>) -> anyhow::Result<Option<Table>> {
        let side = self.inputs.side.or(stored.map(|table| table.side)).unwrap_or_default();
        let mut jobs = match stored {
            Some(table) => self.inputs.jobs_beside(table)?,
            None => self.inputs.listing_jobs()?,
        };
        for job in &mut jobs {
            job.options.side = Some(side);
            job.options.params = true;
        }
        let units = self.inputs.run(&jobs, |job| usn::names(&job.file, &job.options))?;
        let report = Report::new(Content::Kernels, &jobs, &units);
        report.print_diagnostics();
        if report.outcome() == Outcome::Unanswered {
            return Ok(None);
        }
        let root = Path::new(".").join(self.table.parent().unwrap_or(Path::new("")));
        Ok(Some(Table::new(report.scheme(), side, &units, &root)?))
    }
}
