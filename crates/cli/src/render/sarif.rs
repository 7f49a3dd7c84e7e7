//! Diagnostics as a SARIF 2.1.0 log, for code-scanning services.
//!
//! A service makes an alert of each result, so a note is a notification of the run instead.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use twox_hash::XxHash3_64;
use usn::{Diagnostic, Fix, Location, Severity, Unit};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn write(out: &mut dyn Write, units: &[Unit]) -> io::Result<()> {
    let diagnostics = super::distinct_diagnostics(units);
    let (notes, findings): (Vec<_>, Vec<_>) = diagnostics.partition(|(_, found)| found.severity == Severity::Note);
    let mut log = Log::default();
    let results: Vec<_> = findings.iter().map(|(unit, found)| log.result(unit, found)).collect();
    let notifications: Vec<_> = notes.iter().map(|(unit, note)| log.notification(unit, note)).collect();
    let codes: BTreeSet<_> = findings.iter().map(|(_, found)| found.code).collect();
    let rules: Vec<_> = codes.into_iter().map(rule).collect();
    let document = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "usn", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "invocations": [{
                "executionSuccessful": units.iter().all(|unit| unit.answered),
                "toolExecutionNotifications": notifications,
            }],
            "columnKind": "utf16CodeUnits",
            "results": results,
        }],
    });
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}

fn rule(code: &str) -> Value {
    let meaning = message(Diagnostic::meaning_of(code).unwrap_or(code));
    json!({ "id": code, "shortDescription": meaning, "fullDescription": meaning })
}

#[derive(Default)]
struct Log {
    /// The lines of each file that was asked for.
    files: HashMap<String, Vec<Vec<u8>>>,
    /// How many results have had each fingerprint.
    fingerprints: HashMap<u64, u32>,
}

impl Log {
    fn result(&mut self, unit: &Unit, diagnostic: &Diagnostic) -> Value {
        let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
            json!({ "id": id, "physicalLocation": self.physical(&related.location), "message": message(&related.message) })
        });
        let related: Vec<_> = related.collect();
        let mut result = json!({
            "ruleId": diagnostic.code,
            "level": diagnostic.severity,
            "message": full_message(diagnostic),
            "locations": self.locations(unit, diagnostic),
            "relatedLocations": related,
            "partialFingerprints": { "usnFinding/v1": self.fingerprint(unit, diagnostic) },
        });
        if let Some(fix) = &diagnostic.fix {
            result["fixes"] = json!([self.fix(fix)]);
        }
        result
    }

    fn notification(&mut self, unit: &Unit, note: &Diagnostic) -> Value {
        json!({
            "descriptor": { "id": note.code },
            "level": "note",
            "message": full_message(note),
            "locations": self.locations(unit, note),
        })
    }

    /// It holds while the finding's line keeps its text, wherever that moves in its file.
    fn fingerprint(&mut self, unit: &Unit, diagnostic: &Diagnostic) -> String {
        let (file, mut line) = match &diagnostic.location {
            Some(at) => (&at.file, self.line(at).to_vec()),
            None => (&unit.file, Vec::new()),
        };
        line.retain(|byte| !byte.is_ascii_whitespace());
        let hash = XxHash3_64::oneshot(&[diagnostic.code.as_bytes(), uri(file).as_bytes(), &line].join(&0));
        let count = self
            .fingerprints
            .entry(hash)
            .and_modify(|count| *count += 1)
            .or_insert(1);
        format!("{hash:016x}:{count}")
    }

    fn fix(&mut self, fix: &Fix) -> Value {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for edit in &fix.edits {
            let mut region = self.region(&edit.start);
            (region["endLine"], region["endColumn"]) = (edit.end.line.into(), self.column(&edit.end).into());
            let replacement = json!({ "deletedRegion": region, "insertedContent": { "text": edit.text } });
            by_file.entry(&edit.start.file).or_default().push(replacement);
        }
        let change = |(file, replacements): (&String, _)| json!({ "artifactLocation": { "uri": uri(file) }, "replacements": replacements });
        json!({ "description": message(&fix.title), "artifactChanges": by_file.into_iter().map(change).collect::<Vec<_>>() })
    }

    fn locations(&mut self, unit: &Unit, diagnostic: &Diagnostic) -> Value {
        let place = diagnostic
            .location
            .as_ref()
            .map_or_else(|| whole_file(&unit.file), |at| self.physical(at));
        json!([{ "physicalLocation": place }])
    }

    fn physical(&mut self, location: &Location) -> Value {
        let mut physical = whole_file(&location.file);
        if location.line > 0 {
            physical["region"] = self.region(location);
        }
        physical
    }

    fn region(&mut self, start: &Location) -> Value {
        json!({ "startLine": start.line, "startColumn": self.column(start) })
    }

    /// In UTF-16 code units. Where the line cannot be read, it is taken for ASCII.
    fn column(&mut self, at: &Location) -> usize {
        let bytes = at.column.saturating_sub(1) as usize;
        let before = self.line(at).get(..bytes).map(String::from_utf8_lossy);
        1 + before.map_or(bytes, |text| text.encode_utf16().count())
    }

    fn line(&mut self, at: &Location) -> &[u8] {
        let lines = self.files.entry(at.file.clone()).or_insert_with(|| {
            let bytes = Path::new(&at.file)
                .is_file()
                .then(|| std::fs::read(&at.file).ok())
                .flatten()
                .unwrap_or_default();
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
            text.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect()
        });
        lines.get((at.line as usize).wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }
}

fn full_message(diagnostic: &Diagnostic) -> Value {
    let compilations = (!diagnostic.architectures.is_empty())
        .then(|| format!("when compiled for {}", diagnostic.architectures.join(", ")));
    let lines = [
        Some(&diagnostic.message),
        compilations.as_ref(),
        diagnostic.help.as_ref(),
    ];
    message(
        &lines
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

/// Braces would be placeholders in SARIF.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn whole_file(file: &str) -> Value {
    json!({ "artifactLocation": { "uri": uri(file) } })
}

/// Relative inside the current directory, which services take for the checkout.
fn uri(file: &str) -> String {
    let path = super::nearby(&file);
    let scheme = if Path::new(&path).is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED_IN_PATHS))
}
