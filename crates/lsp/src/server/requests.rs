//! Requests wait until the results that they rest on are current, and are then answered from those.

use gen_lsp_types::{CodeActionParams, HoverParams, LspRequestMethod, Position, Uri, WorkspaceSymbolParams};
use lsp_server::{ErrorCode, Request, RequestId};
use serde_json::{Value, from_value, json};
use usn::Cancellation;

use super::Server;
use crate::features::{actions, hover, symbols};
use crate::inbox::Interrupts;
use crate::workspace::{Cancelled, Route, Workspace};

pub struct Pending {
    pub id: RequestId,
    question: Question,
}

enum Question {
    Hover(Uri, Position),
    Actions(Box<CodeActionParams>),
    Symbols(String),
}

impl Pending {
    pub fn is_about(&self, uri: &Uri) -> bool {
        self.uri() == Some(uri)
    }

    fn uri(&self) -> Option<&Uri> {
        match &self.question {
            Question::Hover(uri, _) => Some(uri),
            Question::Actions(params) => Some(&params.text_document.uri),
            Question::Symbols(_) => None,
        }
    }
}

impl Server<'_> {
    pub(super) fn queue(&mut self, Request { id, method, params }: Request) {
        if self.is_shut_down {
            return (self.client).decline(id, ErrorCode::InvalidRequest, "the server is shut down");
        }
        let question = match LspRequestMethod::from(method.as_str()) {
            LspRequestMethod::TextDocumentHover => from_value(params).map(|params: HoverParams| {
                let place = params.text_document_position_params;
                Question::Hover(place.text_document.uri, place.position)
            }),
            LspRequestMethod::TextDocumentCodeAction => from_value(params).map(Question::Actions),
            LspRequestMethod::WorkspaceSymbol => {
                from_value(params).map(|params: WorkspaceSymbolParams| Question::Symbols(params.query))
            }
            LspRequestMethod::Shutdown => {
                self.drop_requests(|_| true, ErrorCode::RequestCanceled, "the server is shut down");
                self.is_shut_down = true;
                return self.client.answer(id, ());
            }
            _ => return (self.client).decline(id, ErrorCode::MethodNotFound, format!("usn has no `{method}`")),
        };
        match question {
            Ok(question) => {
                match question {
                    Question::Symbols(_) => self.workspace.look_at_whole_disk(),
                    Question::Hover(..) | Question::Actions(_) => self.workspace.look_at_disk(),
                }
                self.pending.push(Pending { id, question });
            }
            Err(error) => self.client.decline(id, ErrorCode::InvalidParams, error),
        }
    }

    pub(super) fn drop_requests(&mut self, is_void: impl Fn(&Pending) -> bool, code: ErrorCode, reason: &str) {
        for pending in self.pending.extract_if(.., |pending| is_void(pending)) {
            self.client.decline(pending.id, code, reason);
        }
    }

    /// Asked only when the open documents' results are current.
    pub(super) fn is_ready(&self, pending: &Pending) -> bool {
        let is_routed = |uri| (self.workspace.document(uri)).is_none_or(|document| document.route != Route::Searching);
        pending.uri().is_some_and(is_routed) || self.workspace.due_entry().is_none()
    }

    pub(super) fn answer(&mut self, index: usize, interrupts: &Interrupts) {
        let (workspace, client) = (&mut self.workspace, &self.client);
        let result = match &self.pending[index].question {
            Question::Symbols(query) => find_symbols(workspace, query, &interrupts.by_message),
            Question::Hover(uri, position) => workspace.document(uri).map_or(Ok(Value::Null), |document| {
                hover::at(workspace, client, document, *position, &interrupts.by_edit).map(|hover| json!(hover))
            }),
            Question::Actions(params) => {
                actions::within(workspace, client, params, &interrupts.by_edit).map(|actions| json!(actions))
            }
        };
        if let Ok(result) = result {
            self.client.answer(self.pending.remove(index).id, result);
        }
    }
}

/// The names in the binary are at hand. The others take a second reading of each file, so they are the last resort.
fn find_symbols(workspace: &mut Workspace, query: &str, cancellation: &Cancellation) -> Result<Value, Cancelled> {
    let mut found = symbols::search(workspace, query);
    if found.is_empty() {
        workspace.learn_aliases(cancellation)?;
        found = symbols::search(workspace, query);
    }
    Ok(json!(found))
}
