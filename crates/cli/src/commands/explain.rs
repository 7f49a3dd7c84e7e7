//! `usn explain`: what a kernel's name stands for.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use usn::{Explanation, Location, Outcome, Scheme, Side, Site};

use crate::inputs::Inputs;
use crate::render::{self, Content, Report, nearby, on_stdout, to_stdout};

const EXAMPLES: &str = "\
Examples:
  usn explain _ZTSZ4mainEUlvE0_ add.cpp -- -fsycl
  usn explain scale.cu:14 scale.cu
  usn explain _Z5applyIZ4mainEUlvE_EvT_ -p build";

/// Of a longer list of places, the last ones are shown.
const MOST_PLACES: usize = 5;

/// Say which source a kernel's name stands for, and why it has its numbers
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A mangled name in any scheme, or a kernel's FILE:LINE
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
        let units = self.inputs.run(&jobs, |job| usn::explain(&self.name, &job.file, &job.options));
        let report = Report::new(Content::Findings, &jobs, &units);
        let found: Vec<_> = units.iter().flat_map(|unit| &unit.explanations).collect();
        match self.format {
            Format::Json => report.print(render::Format::Json)?,
            Format::Table => {
                to_stdout(|out| {
                    found.iter().enumerate().try_for_each(|(index, explanation)| {
                        out.write_all(if index == 0 { b"" } else { b"\n" })?;
                        self.write(out, explanation)
                    })
                })?;
                report.print_diagnostics();
            }
        }
        if found.is_empty() && report.outcome() == Outcome::Answered {
            anyhow::bail!("no kernel has the name or place `{}`; `usn names` lists them", self.name);
        }
        Ok(report.exit_code())
    }

    fn write(&self, out: &mut dyn Write, explanation: &Explanation) -> io::Result<()> {
        let (bold, cyan) = (on_stdout(Style::new().bold()), on_stdout(AnsiColor::Cyan.on_default()));
        let is_shown = |scheme| self.inputs.scheme.is_none_or(|chosen| chosen == scheme);
        let Site { location, description, .. } = &explanation.kernel;
        let side = if explanation.side == Side::Host { " (on the host)" } else { "" };
        writeln!(out, "{bold}{}{bold:#}  {description}{side}", nearby(location))?;
        for name in explanation.names.iter().filter(|name| is_shown(name.scheme)) {
            writeln!(out, "    {:<8}  {cyan}{}{cyan:#}", name.scheme.to_string(), name.name)?;
        }
        write_sites(out, "Wraps", explanation.wraps.as_slice())?;
        write_sites(out, "Wrapped by", &explanation.wrappers)?;
        write_sites(out, "Reached through", &explanation.uses)?;
        if !explanation.parts.is_empty() {
            writeln!(out, "  Numbers")?;
        }
        for part in &explanation.parts {
            writeln!(out, "    {}", line(&part.site))?;
            for reason in part.reasons.iter().filter(|reason| is_shown(reason.scheme)) {
                let after = after(&reason.after, &part.site.location);
                writeln!(out, "      {:<8}  {}{after}", reason.scheme.to_string(), reason.rule)?;
            }
        }
        Ok(())
    }
}

fn write_sites(out: &mut dyn Write, heading: &str, sites: &[Site]) -> io::Result<()> {
    if !sites.is_empty() {
        writeln!(out, "  {heading}")?;
    }
    sites.iter().try_for_each(|site| writeln!(out, "    {}", line(site)))
}

/// A library's folders are long, and the same on every line.
fn line(site: &Site) -> String {
    let Location { file, line, column } = &site.location;
    let file = if site.in_library { file.rsplit(['/', '\\']).next().unwrap_or(file) } else { file };
    format!("{}:{line}:{column}  {}", nearby(&file), site.description)
}

/// Such as ", after 5:14, 8:3".
fn after(places: &[Location], own: &Location) -> String {
    let left_out = places.len().saturating_sub(MOST_PLACES);
    let short = |at: &Location| if at.file == own.file { format!("{}:{}", at.line, at.column) } else { nearby(at) };
    let listed = places[left_out..].iter().map(short).collect::<Vec<_>>().join(", ");
    match left_out {
        _ if places.is_empty() => String::new(),
        0 => format!(", after {listed}"),
        _ => format!(", after {listed} and {left_out} earlier"),
    }
}
