//! The server's loop: read all messages, then take one step.
//!
//! The steps, the most urgent first: check an open document, answer a request, check a file that is not open. That last
//! tells which files include a header, which names they give to kernels, and where a name from a profiler lies.

mod messages;
mod requests;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use gen_lsp_types::{
    CodeActionProvider, Diagnostic, HoverProvider, InitializeResult, PublishDiagnosticsNotification,
    PublishDiagnosticsParams, Save, ServerCapabilities, ServerInfo, TextDocumentSync, TextDocumentSyncKind,
    TextDocumentSyncOptions, Uri, WorkspaceSymbolProvider,
};

use self::requests::Pending;
use crate::client::Client;
use crate::features::findings;
use crate::inbox::{Closed, Inbox, Interrupts};
use crate::workspace::{Route, Workspace};
use crate::{Build, Ending};

/// How long after an edit files that are not open are left alone, unless something waits for them.
const TYPING_PAUSE: Duration = Duration::from_secs(1);
/// How often the disk is looked at. Few editors report changes to files that they have not open.
const DISK_INTERVAL: Duration = Duration::from_secs(2);

pub struct Server<'b> {
    client: Client,
    workspace: Workspace<'b>,
    pending: Vec<Pending>,
    /// The version and the diagnostics that the client has of each open document.
    published: HashMap<Uri, (i32, Vec<Diagnostic>)>,
    last_edit: Instant,
    last_look: Instant,
    is_shut_down: bool,
    has_exited: bool,
}

/// The answer to `initialize`.
pub fn introduction() -> InitializeResult {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::Full),
        save: Some(Save::Bool(true)),
        ..TextDocumentSyncOptions::default()
    };
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(TextDocumentSync::Options(sync)),
            hover_provider: Some(HoverProvider::Bool(true)),
            code_action_provider: Some(CodeActionProvider::Bool(true)),
            workspace_symbol_provider: Some(WorkspaceSymbolProvider::Bool(true)),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: "usn".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    }
}

impl<'b> Server<'b> {
    pub fn new(client: Client, build: &'b dyn Build) -> Self {
        let mut workspace = Workspace::new(build);
        for folder in &client.folders {
            workspace.load_database_for(folder);
        }
        Self {
            client,
            workspace,
            pending: Vec::new(),
            published: HashMap::new(),
            last_edit: Instant::now(),
            last_look: Instant::now(),
            is_shut_down: false,
            has_exited: false,
        }
    }

    pub fn run(mut self, inbox: &Inbox) -> Ending {
        let mut patience = Duration::ZERO;
        while let Ok(interrupts) = self.read_messages(inbox, patience) {
            let has_worked = !self.is_shut_down && self.step(&interrupts);
            patience = if has_worked { Duration::ZERO } else { TYPING_PAUSE };
        }
        if self.is_shut_down {
            Ending::AfterShutdown
        } else {
            Ending::WithoutShutdown
        }
    }

    /// Waits that long for a first message, and reads all that have come.
    fn read_messages(&mut self, inbox: &Inbox, patience: Duration) -> Result<Interrupts, Closed> {
        let mut message = inbox.next(patience)?;
        let interrupts = inbox.new_interrupts();
        loop {
            if let Some(message) = message {
                self.receive(message);
            }
            message = inbox.next(Duration::ZERO)?;
            if self.has_exited {
                return Err(Closed);
            } else if message.is_none() {
                return Ok(interrupts);
            }
        }
    }

    /// False if there is nothing to do. Work that was cancelled is simply still due at the next step.
    fn step(&mut self, interrupts: &Interrupts) -> bool {
        if self.workspace.settle_routes() {
            self.publish();
        }
        if let Some(entry) = self.workspace.urgent_entry() {
            drop(self.workspace.check(entry, &interrupts.by_edit));
        } else if let Some(index) = self.pending.iter().position(|pending| self.is_ready(pending)) {
            self.answer(index, interrupts);
        } else if self.last_look.elapsed() >= DISK_INTERVAL {
            self.workspace.look_at_disk();
            self.last_look = Instant::now();
        } else if let Some(entry) = self.workspace.due_entry().filter(|_| self.may_read_closed_files()) {
            drop(self.workspace.check(entry, &interrupts.by_message));
        } else {
            return false;
        }
        true
    }

    fn may_read_closed_files(&self) -> bool {
        let mut routes = self.workspace.documents().iter().map(|document| &document.route);
        let is_awaited = !self.pending.is_empty() || routes.any(|route| *route == Route::Searching);
        is_awaited || self.last_edit.elapsed() >= TYPING_PAUSE
    }

    /// Sends the diagnostics that are current and that the client lacks.
    fn publish(&mut self) {
        for document in self.workspace.documents() {
            let Some(findings) = findings::of(&self.workspace, document) else {
                continue;
            };
            let diagnostics = findings.into_iter().map(|finding| finding.shown).collect();
            let state = (document.version, diagnostics);
            if self.published.get(&document.uri) != Some(&state) {
                self.send_diagnostics(&document.uri, Some(state.0), state.1.clone());
                self.published.insert(document.uri.clone(), state);
            }
        }
    }

    fn send_diagnostics(&self, uri: &Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
        let uri = uri.clone();
        (self.client).notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
            uri,
            version,
            diagnostics,
        });
    }
}
