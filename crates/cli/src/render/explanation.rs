//! What kernels' names stand for, for people.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use usn::{Explanation, Location, Scheme, Side, Site};

use super::{nearby, on_stdout};
use crate::paths::without_folders;

/// Of a longer list of places, the last ones are shown.
const MOST_PLACES: usize = 5;

/// Shows every scheme, unless `only` picks one.
pub fn write(out: &mut dyn Write, explanations: &[&Explanation], only: Option<Scheme>) -> io::Result<()> {
    explanations.iter().enumerate().try_for_each(|(index, explanation)| {
        out.write_all(if index == 0 { b"" } else { b"\n" })?;
        write_one(out, explanation, only)
    })
}

fn write_one(out: &mut dyn Write, explanation: &Explanation, only: Option<Scheme>) -> io::Result<()> {
    let (bold, cyan) = (on_stdout(Style::new().bold()), on_stdout(AnsiColor::Cyan.on_default()));
    let is_shown = |scheme| only.is_none_or(|chosen| chosen == scheme);
    let Site {
        location, description, ..
    } = explanation.origin.as_ref().unwrap_or(&explanation.kernel);
    let side = if explanation.side == Side::Host {
        " (on the host)"
    } else {
        ""
    };
    writeln!(out, "{bold}{}{bold:#}  {description}{side}", nearby(location))?;
    for name in explanation.names.iter().filter(|name| is_shown(name.scheme)) {
        writeln!(out, "    {:<8}  {cyan}{}{cyan:#}", name.scheme.to_string(), name.name)?;
    }
    if explanation.origin.is_some() {
        write_sites(out, "Via", std::slice::from_ref(&explanation.kernel))?;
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

fn write_sites(out: &mut dyn Write, heading: &str, sites: &[Site]) -> io::Result<()> {
    if !sites.is_empty() {
        writeln!(out, "  {heading}")?;
    }
    sites.iter().try_for_each(|site| writeln!(out, "    {}", line(site)))
}

fn line(site: &Site) -> String {
    let place = if site.in_library {
        without_folders(&site.location)
    } else {
        nearby(&site.location)
    };
    format!("{place}  {}", site.description)
}

/// Such as ", after 5:14, 8:3".
fn after(places: &[Location], own: &Location) -> String {
    let left_out = places.len().saturating_sub(MOST_PLACES);
    let short = |at: &Location| {
        if at.file == own.file {
            format!("{}:{}", at.line, at.column)
        } else {
            nearby(at)
        }
    };
    let listed = places[left_out..].iter().map(short).collect::<Vec<_>>().join(", ");
    match left_out {
        _ if places.is_empty() => String::new(),
        0 => format!(", after {listed}"),
        _ => format!(", after {listed} and {left_out} earlier"),
    }
}
