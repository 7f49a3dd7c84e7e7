//! Diagnostics as a SARIF 2.1.0 log, for code-scanning services.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use usn::{Diagnostic, Location, Unit};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(out: &mut dyn Write, units: &[Unit]) -> io::Result<()> {
    let diagnostics = || {
        units
            .iter()
            .flat_map(|unit| unit.diagnostics.iter().map(move |found| (unit, found)))
    };
    let codes: BTreeSet<_> = diagnostics().map(|(_, found)| found.code).collect();
    let rules: Vec<_> = codes.into_iter().map(|code| json!({ "id": code })).collect();
    let results: Vec<_> = diagnostics().map(|(unit, found)| result(unit, found)).collect();
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "usn", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{ "executionSuccessful": units.iter().all(|unit| unit.answered) }],
            "results": results,
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &log)?;
    writeln!(out)
}

fn result(unit: &Unit, diagnostic: &Diagnostic) -> Value {
    let place = diagnostic
        .location
        .as_ref()
        .map_or_else(|| whole_file(&unit.file), physical);
    let help = diagnostic
        .help
        .as_ref()
        .map(|help| format!("\n{help}"))
        .unwrap_or_default();
    let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
        json!({ "id": id, "physicalLocation": physical(&related.location), "message": message(&related.message) })
    });
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": message(&format!("{}{help}", diagnostic.message)),
        "locations": [{ "physicalLocation": place }],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

/// Braces would be placeholders in SARIF.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn whole_file(file: &str) -> Value {
    json!({ "artifactLocation": { "uri": uri(file) } })
}

fn physical(location: &Location) -> Value {
    let mut physical = whole_file(&location.file);
    if location.line > 0 {
        physical["region"] = json!({ "startLine": location.line, "startColumn": location.column.max(1) });
    }
    physical
}

/// Relative inside the current directory, which services take for the checkout.
fn uri(file: &str) -> String {
    let path = super::nearby(&file);
    let scheme = if Path::new(&path).is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED_IN_PATHS))
}
