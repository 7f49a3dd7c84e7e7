//! The diagnostics of an open document.
//!
//! Half-typed code leaves a file with no answer. clangd says what is wrong with it, so this server says only, and once,
//! that the kernels are not checked. The old findings go, since they may no longer hold.

use gen_lsp_types::{Code, DiagnosticRelatedInformation, DiagnosticSeverity, Range};
use usn::{Diagnostic, Fix, Location, Severity, Unit};

use super::across;
use super::places::Places;
use crate::workspace::{Document, Route, Workspace};

/// How many findings one document shows.
const MOST_FINDINGS: usize = 100;

const UNCHECKED: &str = "kernels are not checked";

pub struct Finding {
    pub shown: gen_lsp_types::Diagnostic,
    pub fix: Option<Fix>,
}

/// `None` until all results that they rest on are current.
pub fn of(workspace: &Workspace, document: &Document) -> Option<Vec<Finding>> {
    let mut list = List {
        workspace,
        document,
        places: Places::new(workspace),
        findings: Vec::new(),
    };
    let entries = document.route.entries();
    let units: Vec<_> = (entries.iter().map(|&id| workspace.entry(id).current())).collect::<Option<_>>()?;
    match &document.route {
        Route::Searching => list.remark(format!("{UNCHECKED} yet: looking for a file that includes this one")),
        Route::Unchecked(reason) => list.remark(format!("{UNCHECKED}: {reason}")),
        Route::Unlisted(_) if document.has_database() && units.iter().all(|unit| unit.answered) => {
            list.remark("the compilation database lacks this file, so it is read without its flags".to_owned());
        }
        _ => {}
    }
    if let Some(unanswered) = units.iter().find(|unit| !unit.answered) {
        list.add_reason(unanswered);
    }
    for (&id, unit) in entries.iter().zip(units).filter(|(_, unit)| unit.answered) {
        let between_files = across::findings(workspace, id, unit);
        (unit.diagnostics.iter().chain(&between_files)).for_each(|diagnostic| list.add(diagnostic));
    }
    if list.findings.len() > MOST_FINDINGS {
        list.findings.truncate(MOST_FINDINGS);
        list.remark(format!(
            "only {MOST_FINDINGS} findings are shown; `usn check` lists all"
        ));
    }
    Some(list.findings)
}

struct List<'w> {
    workspace: &'w Workspace<'w>,
    document: &'w Document,
    places: Places<'w>,
    findings: Vec<Finding>,
}

impl List<'_> {
    /// Says something about the document as a whole.
    fn remark(&mut self, message: String) {
        let shown = plain(self.start(), DiagnosticSeverity::Information, message);
        self.findings.push(Finding { shown, fix: None });
    }

    /// Says why there is no answer.
    fn add_reason(&mut self, unit: &Unit) {
        match unit.diagnostics.iter().find(|it| it.severity == Severity::Error) {
            Some(reason) => {
                let message = format!("{UNCHECKED}: {}", self.message(reason));
                let shown = self.show(reason, DiagnosticSeverity::Information, message);
                self.findings.push(Finding { shown, fix: None });
            }
            None => self.remark(format!("{UNCHECKED}: internal error in usn")),
        }
    }

    /// A source file shows all that its compilation finds, and a header what touches it.
    fn add(&mut self, diagnostic: &Diagnostic) {
        let severity = match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            // A note with no place tells how the file was read, and would stand on every file for good.
            _ if diagnostic.location.is_none() => return,
            _ => DiagnosticSeverity::Information,
        };
        let is_foreign = matches!(self.document.route, Route::Included(_)) && self.anchor(diagnostic).is_none();
        if is_foreign || self.findings.len() > MOST_FINDINGS {
            return;
        }
        let shown = self.show(diagnostic, severity, self.message(diagnostic));
        if !self.findings.iter().any(|known| known.shown == shown) {
            let fix = diagnostic.fix.clone();
            self.findings.push(Finding { shown, fix });
        }
    }

    fn show(
        &mut self,
        diagnostic: &Diagnostic,
        severity: DiagnosticSeverity,
        message: String,
    ) -> gen_lsp_types::Diagnostic {
        let anchor = self.anchor(diagnostic);
        let range = anchor.map_or_else(|| self.start(), |at| self.document.text.mark(at.line, at.column));
        let own_place = self
            .place_elsewhere(diagnostic)
            .map(|place| (place, &diagnostic.message));
        let related = diagnostic.related.iter().map(|it| (&it.location, &it.message));
        let related = own_place.into_iter().chain(related).filter_map(|(place, message)| {
            let location = self.places.location(place)?;
            Some(DiagnosticRelatedInformation::new(location, message.clone()))
        });
        gen_lsp_types::Diagnostic {
            code: Some(Code::String(diagnostic.code.to_owned())),
            related_information: Some(related.collect()),
            ..plain(range, severity, message)
        }
    }

    fn message(&self, diagnostic: &Diagnostic) -> String {
        let place = (self.place_elsewhere(diagnostic)).map_or_else(String::new, |place| format!(" (in {place})"));
        let help = (diagnostic.help.as_ref()).map_or_else(String::new, |help| format!("\nhelp: {help}"));
        let architectures = match &diagnostic.architectures[..] {
            [] => String::new(),
            names => format!(" (for {})", names.join(", ")),
        };
        format!("{}{architectures}{place}{help}", diagnostic.message)
    }

    /// The first of its places that lies in the document.
    fn anchor<'d>(&self, diagnostic: &'d Diagnostic) -> Option<&'d Location> {
        let related = diagnostic.related.iter().map(|related| &related.location);
        diagnostic
            .location
            .iter()
            .chain(related)
            .find(|place| self.is_here(place))
    }

    fn place_elsewhere<'d>(&self, diagnostic: &'d Diagnostic) -> Option<&'d Location> {
        diagnostic.location.as_ref().filter(|place| !self.is_here(place))
    }

    fn is_here(&self, place: &Location) -> bool {
        self.workspace.is_path_of(self.document, &place.file)
    }

    fn start(&self) -> Range {
        self.document.text.mark(1, 1)
    }
}

fn plain(range: Range, severity: DiagnosticSeverity, message: String) -> gen_lsp_types::Diagnostic {
    gen_lsp_types::Diagnostic {
        range,
        severity: Some(severity),
        code: None,
        code_description: None,
        source: Some("usn".to_owned()),
        message: message.into(),
        tags: None,
        related_information: None,
        data: None,
    }
}
