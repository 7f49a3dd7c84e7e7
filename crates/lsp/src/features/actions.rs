//! The edits of `check --fix`, as code actions.

use std::collections::BTreeMap;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DocumentChange, Edit, OptionalVersionedTextDocumentIdentifier, Range,
    TextDocumentEdit, TextDocumentIdentifier, TextEdit, Uri, WorkspaceEdit,
};
use usn::Fix;

use super::findings::{self, Finding};
use super::places::Places;
use crate::client::Client;
use crate::workspace::{Document, Workspace};

/// One action for each distinct fix of the findings on the lines that are asked about.
pub fn within(
    workspace: &Workspace,
    client: &Client,
    document: &Document,
    asked: &CodeActionParams,
) -> Vec<CodeAction> {
    let is_wanted =
        |kinds: &Vec<_>| kinds.contains(&CodeActionKind::QuickFix) || kinds.contains(&CodeActionKind::Empty);
    if !asked.context.only.as_ref().is_none_or(is_wanted) {
        return Vec::new();
    }
    let findings = findings::of(workspace, document).unwrap_or_default();
    let lines = asked.range.start.line..=asked.range.end.line;
    let on_lines = findings.iter().filter(|it| lines.contains(&it.shown.range.start.line));
    let mut fixes = Vec::new();
    for fix in on_lines.filter_map(|finding| finding.fix.as_ref()) {
        if !fixes.contains(&fix) {
            fixes.push(fix);
        }
    }
    let action = |fix: &Fix| {
        let is_removed = |finding: &&Finding| finding.fix.as_ref() == Some(fix);
        Some(CodeAction {
            title: fix.title.clone(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(findings.iter().filter(is_removed).map(|it| it.shown.clone()).collect()),
            is_preferred: Some(true),
            edit: Some(workspace_edit(workspace, client, fix)?),
            ..CodeAction::default()
        })
    };
    fixes.into_iter().filter_map(action).collect()
}

/// `None` if one of the files cannot be read, since the edits are made together or not at all.
fn workspace_edit(workspace: &Workspace, client: &Client, fix: &Fix) -> Option<WorkspaceEdit> {
    let mut places = Places::new(workspace);
    let mut by_file = BTreeMap::<Uri, Vec<TextEdit>>::new();
    for usn::Edit { start, end, text, .. } in &fix.edits {
        let (uri, old) = places.file(&start.file)?;
        let range = Range::new(
            old.position(start.line, start.column),
            old.position(end.line, end.column),
        );
        (by_file.entry(uri.clone()).or_default()).push(TextEdit::new(range, text.clone()));
    }
    let mut edit = WorkspaceEdit::default();
    if client.takes_versioned_edits {
        let change = |(uri, edits): (Uri, Vec<TextEdit>)| {
            DocumentChange::TextDocumentEdit(TextDocumentEdit {
                text_document: OptionalVersionedTextDocumentIdentifier {
                    version: workspace.document(&uri).map(|document| document.version),
                    text_document_identifier: TextDocumentIdentifier { uri },
                },
                edits: edits.into_iter().map(Edit::TextEdit).collect(),
            })
        };
        edit.document_changes = Some(by_file.into_iter().map(change).collect());
    } else {
        edit.changes = Some(by_file.into_iter().collect());
    }
    Some(edit)
}
