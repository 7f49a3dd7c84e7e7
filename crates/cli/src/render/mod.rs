//! Prints results for people and for programs.

pub mod changes;
mod csv;
pub mod diagnostics;
pub mod dot;
pub mod explanation;
mod json;
mod sarif;
mod streams;
mod table;

use std::process::ExitCode;

use usn::{Diagnostic, Outcome, Scheme, Severity, Side, Unit};

use self::streams::on_stdout;
pub use self::streams::{to_stderr, to_stdout};
use crate::jobs::{self, Job};
use crate::paths::nearby;

#[derive(Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Format {
    /// For people; diagnostics go to standard error
    #[default]
    Table,
    /// One document, diagnostics included
    Json,
    /// One row for each result; diagnostics go to standard error
    Csv,
    /// The diagnostics alone, as SARIF 2.1.0 for code-scanning services
    Sarif,
}

/// What a command lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Kernels,
    Evaluations,
    Findings,
}

/// What one command found in its files.
pub struct Report<'a> {
    content: Content,
    scheme: Scheme,
    side: Side,
    units: &'a [Unit],
}

impl<'a> Report<'a> {
    pub fn scheme(&self) -> Scheme {
        self.scheme
    }

    /// The scheme and the side are those of the jobs.
    pub fn new(content: Content, jobs: &[Job], units: &'a [Unit]) -> Self {
        let options = jobs.first().map(|job| &job.options);
        let scheme = jobs::scheme(jobs).unwrap_or(Scheme::Clang);
        Self {
            content,
            scheme,
            side: options.and_then(|options| options.side).unwrap_or_default(),
            units,
        }
    }

    /// For units that no job made.
    pub fn with_scheme(self, scheme: Scheme) -> Self {
        Self { scheme, ..self }
    }

    pub fn print(&self, format: Format) -> anyhow::Result<()> {
        match format {
            Format::Json => return to_stdout(|out| json::write(out, self)),
            Format::Sarif => return to_stdout(|out| sarif::write(out, self.units)),
            Format::Table => to_stdout(|out| table::write(out, self))?,
            Format::Csv => to_stdout(|out| csv::write(out, self))?,
        }
        self.print_diagnostics();
        Ok(())
    }

    /// Prints each diagnostic to standard error, and for several files a closing count.
    pub fn print_diagnostics(&self) {
        self.print_each_diagnostic();
        if self.units.len() > 1 {
            self.print_summary();
        }
    }

    pub fn print_each_diagnostic(&self) {
        let mut printer = diagnostics::Printer::default();
        distinct_diagnostics(self.units).for_each(|(_, diagnostic)| printer.print(diagnostic));
    }

    pub fn outcome(&self) -> Outcome {
        self.units.iter().map(Unit::outcome).max().unwrap_or_default()
    }

    pub fn exit_code(&self) -> ExitCode {
        crate::exit_code(self.outcome())
    }

    /// Prints the count of files, results and findings to standard error.
    pub fn print_summary(&self) {
        let total = |count: fn(&Unit) -> usize| self.units.iter().map(count).sum::<usize>();
        let mut parts = vec![counted(self.units.len(), "file")];
        parts.push(match self.content {
            Content::Evaluations => counted(total(|unit| unit.evaluations.len()), "evaluation"),
            Content::Kernels | Content::Findings => counted(total(|unit| unit.kernels.len()), "kernel"),
        });
        let findings =
            distinct_diagnostics(self.units).filter(|(unit, found)| unit.answered && found.severity != Severity::Note);
        parts.push(counted(findings.count(), "finding"));
        let unanswered = total(|unit| usize::from(!unit.answered));
        if unanswered > 0 {
            parts.push(format!("{} not answered", counted(unanswered, "file")));
        }
        to_stderr(&parts.join(", "));
    }
}

/// A file that is built several times, as in each of CMake's configurations, may say the same each time.
fn distinct_diagnostics(units: &[Unit]) -> impl Iterator<Item = (&Unit, &Diagnostic)> {
    units.iter().enumerate().flat_map(move |(index, unit)| {
        let is_repeated = move |diagnostic| {
            let mut twins = units[..index]
                .iter()
                .rev()
                .take_while(|earlier| earlier.file == unit.file);
            twins.any(|twin| twin.diagnostics.contains(diagnostic))
        };
        let new = unit
            .diagnostics
            .iter()
            .filter(move |&diagnostic| !is_repeated(diagnostic));
        new.map(move |diagnostic| (unit, diagnostic))
    })
}

/// Such as "1 kernel" or "2 kernels".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
