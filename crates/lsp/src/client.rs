//! The editor: what it can do, and the sending of messages to it.

use std::path::PathBuf;

use gen_lsp_types::{LogMessageNotification, LogMessageParams, MessageType, Notification, Uri};
use lsp_server::{ErrorCode, Message, RequestId, Response};
use serde::Serialize;
use serde_json::Value;

pub struct Client {
    /// The folders that it has open.
    pub folders: Vec<PathBuf>,
    pub shows_markdown: bool,
    /// Whether an edit may name the version of the text that it is for.
    pub takes_versioned_edits: bool,
    send: Box<dyn Fn(Message)>,
}

impl Client {
    /// `greeting` holds the parameters of `initialize`.
    pub fn new(greeting: &Value, send: impl Fn(Message) + 'static) -> Self {
        let folders = greeting["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&greeting["rootUri"]]);
        let path = |uri: &Value| Uri::parse(uri.as_str()?).ok()?.to_file_path().ok();
        let capabilities = &greeting["capabilities"];
        let hover_formats = capabilities["textDocument"]["hover"]["contentFormat"].as_array();
        Self {
            folders: uris.filter_map(path).collect(),
            shows_markdown: hover_formats.is_some_and(|formats| formats.contains(&"markdown".into())),
            takes_versioned_edits: capabilities["workspace"]["workspaceEdit"]["documentChanges"] == true,
            send: Box::new(send),
        }
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        (self.send)(lsp_server::Notification::new(N::METHOD.into(), params).into());
    }

    pub fn log(&self, message: String) {
        let kind = MessageType::Info;
        self.notify::<LogMessageNotification>(LogMessageParams { kind, message });
    }

    pub fn answer(&self, id: RequestId, result: impl Serialize) {
        (self.send)(Response::new_ok(id, result).into());
    }

    pub fn decline(&self, id: RequestId, code: ErrorCode, reason: impl ToString) {
        (self.send)(Response::new_err(id, code as i32, reason.to_string()).into());
    }
}
