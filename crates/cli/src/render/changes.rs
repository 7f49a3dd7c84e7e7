//! The differences between two tables.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use serde_json::json;
use usn::{Change, Kernel, Outcome, Scheme};

use super::{counted, on_stdout, to_stdout};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Table,
    /// One document
    Json,
}

/// `scheme` is that of the later table.
pub fn print(changes: &[Change], scheme: Scheme, format: Format) -> anyhow::Result<()> {
    to_stdout(|out| match format {
        Format::Table => changes.iter().try_for_each(|change| write_change(out, change)),
        Format::Json => writeln!(
            out,
            "{:#}",
            json!({ "format": 1, "scheme": scheme, "changes": changes })
        ),
    })
}

pub fn exit_code(changes: &[Change]) -> ExitCode {
    crate::exit_code(if changes.is_empty() {
        Outcome::Answered
    } else {
        Outcome::Fault
    })
}

/// Such as "1 added, 2 renamed".
pub fn summary(changes: &[Change]) -> String {
    let count = |verb: &str| changes.iter().filter(|change| self::verb(change) == verb).count();
    let counts = ["added", "removed", "renamed", "changed layout"].map(|verb| (count(verb), verb));
    let parts: Vec<_> = counts
        .iter()
        .filter(|(n, _)| *n > 0)
        .map(|(n, verb)| format!("{n} {verb}"))
        .collect();
    if parts.is_empty() {
        "no differences".into()
    } else {
        parts.join(", ")
    }
}

fn verb(change: &Change) -> &'static str {
    match change {
        Change::Added { .. } => "added",
        Change::Removed { .. } => "removed",
        Change::Renamed { .. } => "renamed",
        Change::LayoutChanged { .. } => "changed layout",
        _ => "changed",
    }
}

fn write_change(out: &mut dyn Write, change: &Change) -> io::Result<()> {
    let bold = on_stdout(Style::new().bold());
    let mut heading = |file: &str, kernel: &Kernel| {
        let (origin, description) = (kernel.origin(), &kernel.description);
        let compiled = if origin.file == file {
            String::new()
        } else {
            format!(" (from {file})")
        };
        let via = kernel
            .origin_description
            .as_ref()
            .map(|what| format!("{what} via "))
            .unwrap_or_default();
        writeln!(
            out,
            "{bold}{}{bold:#}  {origin}{compiled}  {via}{description}",
            verb(change)
        )
    };
    match change {
        Change::Added { file, new, .. } => heading(file, new).and_then(|()| write_line(out, '+', &new.name)),
        Change::Removed { file, old, .. } => heading(file, old).and_then(|()| write_line(out, '-', &old.name)),
        Change::Renamed {
            file, old, new, reason, ..
        } => {
            heading(file, new)?;
            write_line(out, '-', &old.name)?;
            write_line(out, '+', &new.name)?;
            writeln!(out, "    because {reason}")
        }
        Change::LayoutChanged { file, old, new, .. } => {
            heading(file, new)?;
            writeln!(out, "    {}", new.name)?;
            write_line(out, '-', &layout(old))?;
            write_line(out, '+', &layout(new))
        }
        _ => Ok(()),
    }
}

fn write_line(out: &mut dyn Write, sign: char, text: &str) -> io::Result<()> {
    let style = on_stdout(if sign == '+' { AnsiColor::Green } else { AnsiColor::Red }.on_default());
    writeln!(out, "  {style}{sign} {text}{style:#}")
}

fn layout(kernel: &Kernel) -> String {
    let size = kernel.size.map(|size| counted(size as usize, "byte"));
    let params = kernel
        .params
        .iter()
        .flatten()
        .map(|param| format!("{} at {}: {}", param.path, param.offset, param.ty));
    size.into_iter().chain(params).collect::<Vec<_>>().join("; ")
}
