//! Takes in the client's messages. A notification changes the workspace at once; a request is queued.

use std::time::Instant;

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, LspNotificationMethod,
    TextDocumentContentChangeEvent,
};
use lsp_server::{ErrorCode, Message, Notification, RequestId};
use serde::de::Error;
use serde_json::from_value;

use super::Server;

impl Server<'_> {
    pub(super) fn receive(&mut self, message: Message) {
        match message {
            Message::Request(request) => self.queue(request),
            Message::Notification(notification) => {
                let method = notification.method.clone();
                if let Err(error) = self.take_note(notification) {
                    self.client.log(format!("cannot make sense of `{method}`: {error}"));
                }
            }
            Message::Response(_) => {}
        }
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        match LspNotificationMethod::from(method.as_str()) {
            LspNotificationMethod::TextDocumentDidOpen => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.published.remove(&document.uri);
                self.workspace.open(document.uri, document.version, &document.text);
            }
            LspNotificationMethod::TextDocumentDidChange => self.edit(from_value(params)?)?,
            LspNotificationMethod::TextDocumentDidClose => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.drop_requests(|it| it.is_about(&uri), ErrorCode::ContentModified, "it was closed");
                self.workspace.close(&uri);
                self.published.remove(&uri);
                self.send_diagnostics(&uri, None, Vec::new());
            }
            LspNotificationMethod::TextDocumentDidSave | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                self.workspace.retry_unanswered();
                self.workspace.look_at_whole_disk();
            }
            LspNotificationMethod::CancelRequest => {
                let id: RequestId = from_value(params["id"].clone())?;
                self.drop_requests(|it| it.id == id, ErrorCode::RequestCanceled, "it was cancelled");
            }
            LspNotificationMethod::Exit => self.has_exited = true,
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, params: DidChangeTextDocumentParams) -> serde_json::Result<()> {
        let (version, uri) = (
            params.text_document.version,
            params.text_document.text_document_identifier.uri,
        );
        self.drop_requests(|it| it.is_about(&uri), ErrorCode::ContentModified, "it was edited");
        self.last_edit = Instant::now();
        match params.content_changes.last() {
            Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(change)) => {
                self.workspace.edit(&uri, version, &change.text);
                Ok(())
            }
            Some(TextDocumentContentChangeEvent::TextDocumentContentChangePartial(_)) => {
                // The text is unknown from here on, so nothing is said about it.
                self.workspace.close(&uri);
                self.send_diagnostics(&uri, None, Vec::new());
                Err(Error::custom("the server asked for the whole text"))
            }
            None => Ok(()),
        }
    }
}
