//! A client of `usn lsp`, for tests that speak the protocol themselves.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use lsp_server::{Message, Notification, Request, RequestId, ResponseError};
use serde_json::{Value, json};

use crate::project::Project;
use crate::support::items;

/// Turns a hang into a failure. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor<'p> {
    project: &'p Project,
    server: Child,
    input: ChildStdin,
    output: Receiver<Message>,
    versions: HashMap<String, i64>,
    next_id: i32,
    /// The parameters of each `publishDiagnostics` so far.
    pub published: Vec<Value>,
}

impl<'p> Editor<'p> {
    /// Starts `usn lsp ARGUMENTS` in the project.
    pub fn start(project: &'p Project, arguments: &str) -> Self {
        let mut command = project.command(&format!("lsp {arguments}"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stdout).unwrap()).try_for_each(|message| sender.send(message))
        });
        let mut editor = Self {
            project,
            input: server.stdin.take().unwrap(),
            server,
            output,
            versions: HashMap::new(),
            next_id: 0,
            published: Vec::new(),
        };
        editor.request("initialize", json!({"rootUri": editor.uri(""), "capabilities": {}}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        format!("file://{}", self.project.path(name).display()).replace(' ', "%20")
    }

    pub fn open(&mut self, name: &str) -> &mut Self {
        self.open_as(name, &self.project.read(name))
    }

    pub fn open_as(&mut self, name: &str, text: &str) -> &mut Self {
        let version = self.next_version(name);
        let document = json!({"uri": self.uri(name), "languageId": "cpp", "version": version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}))
    }

    pub fn edit(&mut self, name: &str, text: &str) -> &mut Self {
        let document = json!({"uri": self.uri(name), "version": self.next_version(name)});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params)
    }

    pub fn close(&mut self, name: &str) -> &mut Self {
        self.notify(
            "textDocument/didClose",
            json!({"textDocument": {"uri": self.uri(name)}}),
        )
    }

    /// The diagnostics of a document's last version.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.diagnostics_when(name, |_| true)
    }

    /// Waits until a document's last version has just these, each as its code and its line from 1.
    pub fn shows(&mut self, name: &str, expected: &[(&str, u64)]) -> Vec<Value> {
        self.diagnostics_when(name, |diagnostics| {
            let line = |it: &Value| it["range"]["start"]["line"].as_u64().unwrap() + 1;
            let shown = diagnostics
                .iter()
                .map(|it| (it["code"].as_str().unwrap_or(""), line(it)));
            shown.eq(expected.iter().copied())
        })
    }

    pub fn diagnostics_when(&mut self, name: &str, holds: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let (uri, version) = (self.uri(name), self.versions[name]);
        loop {
            let last = self.published.iter().rfind(|params| params["uri"] == uri);
            match last.filter(|last| last["version"] == version && holds(items(&last["diagnostics"]))) {
                Some(last) => return items(&last["diagnostics"]).to_vec(),
                None => drop(self.receive()),
            }
        }
    }

    /// The text of the hover on a line, counted from 1; empty if there is none.
    pub fn hover(&mut self, name: &str, line: u32) -> String {
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": {"line": line - 1, "character": 3}});
        let hover = self.request("textDocument/hover", params);
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        self.response(&id).unwrap()
    }

    pub fn send_request(&mut self, method: &str, params: Value) -> RequestId {
        self.next_id += 1;
        let request = Request::new(self.next_id.into(), method.to_owned(), params);
        Message::from(request).write(&mut self.input).unwrap();
        self.next_id.into()
    }

    pub fn response(&mut self, id: &RequestId) -> Result<Value, ResponseError> {
        loop {
            if let Message::Response(response) = self.receive() {
                assert_eq!(response.id, *id);
                return response.response_result;
            }
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) -> &mut Self {
        let notification = Notification::new(method.to_owned(), params);
        Message::from(notification).write(&mut self.input).unwrap();
        self
    }

    /// Sends `exit`, and gives the exit code.
    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }

    fn receive(&mut self) -> Message {
        let silence = |_| {
            panic!(
                "the server says no more; it last published {:#?}",
                self.published.last()
            )
        };
        let message = self.output.recv_timeout(PATIENCE).unwrap_or_else(silence);
        if let Message::Notification(Notification { method, params }) = &message
            && method == "textDocument/publishDiagnostics"
        {
            self.published.push(params.clone());
        }
        message
    }

    fn next_version(&mut self, name: &str) -> i64 {
        let version = self.versions.entry(name.to_owned()).or_default();
        *version += 1;
        *version
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
