//! The edits of `check --fix`, as code actions.

use std::collections::BTreeMap;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, DocumentChange, Edit, OptionalVersionedTextDocumentIdentifier, Range,
    TextDocumentEdit, TextDocumentIdentifier, TextEdit, Uri, WorkspaceEdit,
};
use rustc_hash::FxHashSet;
use usn::{Cancellation, Corrections, Fix, Unit};

use super::findings;
use super::places::Places;
use crate::client::Client;
use crate::workspace::{Cancelled, Document, Workspace};

/// One action for each distinct fix of the findings on the lines that are asked about.
pub fn within(
    workspace: &Workspace,
    client: &Client,
    asked: &CodeActionParams,
    cancellation: &Cancellation,
) -> Result<Vec<CodeAction>, Cancelled> {
    let covers_fixes = |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
    let is_wanted = (asked.context.only.as_ref()).is_none_or(|kinds| kinds.iter().any(covers_fixes));
    let Some(document) = workspace.document(&asked.text_document.uri).filter(|_| is_wanted) else {
        return Ok(Vec::new());
    };
    let findings = findings::of(workspace, document).unwrap_or_default();
    let lines = asked.range.start.line..=asked.range.end.line;
    let on_lines = findings.iter().filter(|it| lines.contains(&it.shown.range.start.line));
    let (mut seen, mut actions) = (FxHashSet::default(), Vec::new());
    for fix in on_lines.filter_map(|finding| finding.fix.as_ref()) {
        if seen.insert(fix)
            && is_confirmed(workspace, document, fix, cancellation)?
            && let Some(edit) = workspace_edit(workspace, client, fix)
        {
            let removed = findings.iter().filter(|finding| finding.fix.as_ref() == Some(fix));
            actions.push(CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(removed.map(|finding| finding.shown.clone()).collect()),
                is_preferred: Some(true),
                edit: Some(edit),
                ..CodeAction::default()
            });
        }
    }
    Ok(actions)
}

/// As for `--fix`, a new check must show that each of the document's compilations is none the worse for it.
fn is_confirmed(
    workspace: &Workspace,
    document: &Document,
    fix: &Fix,
    cancellation: &Cancellation,
) -> Result<bool, Cancelled> {
    for &id in document.route.entries() {
        let Some(before) = workspace.entry(id).current() else {
            return Ok(false);
        };
        let after = workspace.ask(id, cancellation, |file, options| {
            let corrections = Corrections::of(fix, options);
            corrections.map_or_else(Unit::default, |it| it.check(file, options, before))
        })?;
        if !Corrections::spare(before, &after) {
            return Ok(false);
        }
    }
    Ok(true)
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
