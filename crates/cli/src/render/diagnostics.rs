//! Diagnostics with their source lines, through codespan-reporting.
//!
//! Causes and macro definitions are shown in the source. Instantiation and include backtraces are listed below it,
//! one step a line, since they are long and their order matters.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;

use codespan_reporting::diagnostic::{self as codespan, Label};
use codespan_reporting::files::{Files, SimpleFiles};
use codespan_reporting::term::{self, termcolor::Ansi};
use usn::{Diagnostic, Location, Relation, Severity};

use super::{nearby, to_stderr};

/// A longer backtrace loses its middle.
const BACKTRACE_STEPS: usize = 12;

/// A longer line is generated code, and is not shown.
const LINE_BYTES: usize = 1000;

/// Prints to standard error, reading each source file once.
pub struct Printer {
    files: SimpleFiles<String, String>,
    ids: HashMap<PathBuf, Option<usize>>,
    notes: HashSet<String>,
}

impl Default for Printer {
    fn default() -> Self {
        Self {
            files: SimpleFiles::new(),
            ids: HashMap::new(),
            notes: HashSet::new(),
        }
    }
}

impl Printer {
    /// A note that has no place is printed once, however many files repeat it.
    pub fn print(&mut self, diagnostic: &Diagnostic) {
        if diagnostic.severity == Severity::Note && diagnostic.location.is_none() {
            if self.notes.insert(diagnostic.message.clone()) {
                to_stderr(&diagnostic.to_string());
            }
            return;
        }
        let converted = self.convert(diagnostic);
        let mut text = Ansi::new(Vec::new());
        match term::emit_to_write_style(&mut text, &term::Config::default(), &self.files, &converted) {
            Ok(()) => drop(anstream::stderr().write_all(text.get_ref())),
            Err(_) => to_stderr(&diagnostic.to_string()),
        }
    }

    fn convert(&mut self, diagnostic: &Diagnostic) -> codespan::Diagnostic<usize> {
        let mut converted = codespan::Diagnostic::new(match diagnostic.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
            _ => codespan::Severity::Note,
        });
        if let Some(location) = &diagnostic.location {
            match self.span(location) {
                Some((file, range)) => converted.labels.push(Label::primary(file, range)),
                None => converted.notes.push(format!("at {location}")),
            }
        }
        let (mut steps, mut directives) = (Vec::new(), Vec::new());
        for related in &diagnostic.related {
            let line = (&related.location.file, related.location.line);
            let in_source = matches!(related.relation, Relation::Cause | Relation::Macro);
            match in_source.then(|| self.span(&related.location)).flatten() {
                // A second label would hang below a directive's line, which has no room for it.
                Some(_) if directives.contains(&line) => converted.notes.push(related.message.clone()),
                Some((file, range)) => {
                    let is_directive = self
                        .files
                        .source(file)
                        .is_ok_and(|text| text[range.clone()].starts_with('#'));
                    directives.extend(is_directive.then_some(line));
                    converted
                        .labels
                        .push(Label::secondary(file, range).with_message(&related.message));
                }
                None => steps.push(format!("{}: {}", nearby(&related.location), related.message)),
            }
        }
        converted.notes.extend(shortened(steps));
        if !diagnostic.architectures.is_empty() {
            converted
                .notes
                .push(format!("when compiled for {}", diagnostic.architectures.join(", ")));
        }
        converted
            .notes
            .extend(diagnostic.help.iter().map(|help| format!("help: {help}")));
        converted.notes.extend(
            diagnostic
                .fix
                .iter()
                .map(|fix| format!("`usn check --fix`: {}", fix.title)),
        );
        converted.with_code(diagnostic.code).with_message(&diagnostic.message)
    }

    /// The word, directive name or character at a place, if its file can be shown.
    fn span(&mut self, location: &Location) -> Option<(usize, Range<usize>)> {
        let file = self.load(&location.file)?;
        let line = self
            .files
            .line_range(file, location.line.checked_sub(1)? as usize)
            .ok()?;
        let source = self.files.source(file).ok().filter(|_| line.len() <= LINE_BYTES)?;
        let start = source.floor_char_boundary((line.start + location.column.saturating_sub(1) as usize).min(line.end));
        let rest = &source[start..line.end];
        let name = rest.strip_prefix('#').unwrap_or(rest);
        let word = rest.len() - name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_').len();
        Some((file, start..start + word.max(rest.ceil_char_boundary(1))))
    }

    fn load(&mut self, name: &str) -> Option<usize> {
        *self.ids.entry(name.into()).or_insert_with_key(|path| {
            let bytes = path.is_file().then(|| std::fs::read(path).ok())??;
            Some(self.files.add(nearby(&name), column_for_column(&bytes)))
        })
    }
}

/// Text in which every byte keeps its column: a byte-order mark has none, and a byte that is not UTF-8 has one.
fn column_for_column(bytes: &[u8]) -> String {
    let chunks = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|_| '?')))
        .collect()
}

fn shortened(mut steps: Vec<String>) -> Vec<String> {
    if steps.len() > BACKTRACE_STEPS + 1 {
        let middle = BACKTRACE_STEPS / 2..steps.len() - BACKTRACE_STEPS / 2;
        let gap = format!("({} more steps; --format json has them)", middle.len());
        steps.splice(middle, [gap]);
    }
    steps
}
