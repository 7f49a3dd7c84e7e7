//! Edits one file through `usn lsp`, as an editor does.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::job::Job;
use crate::measure::Cost;

/// A server with one open document.
pub struct Session {
    server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: String,
    version: u32,
}

impl Session {
    pub fn open(usn: &Path, job: &Job, text: &str) -> Result<Self> {
        let mut command = job.server(usn);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut server = started.with_context(|| format!("cannot run {command:?}"))?;
        let mut session = Self {
            input: server.stdin.take().context("no pipe to the server")?,
            output: BufReader::new(server.stdout.take().context("no pipe from the server")?),
            server,
            uri: format!("file://{}", job.folder.join(&job.file).display()),
            version: 0,
        };
        let greeting = Request::new(0.into(), "initialize".to_owned(), json!({"capabilities": {}}));
        Message::from(greeting).write(&mut session.input)?;
        session.notify("initialized", json!({}))?;
        let document = json!({"uri": session.uri, "languageId": "cpp", "version": 0, "text": text});
        session.notify("textDocument/didOpen", json!({"textDocument": document}))?;
        session.findings()?;
        Ok(session)
    }

    /// The time from sending a new text to having its findings, and the server's resident size then.
    pub fn edit(&mut self, text: &str) -> Result<(Cost, Vec<Value>)> {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        let start = Instant::now();
        let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", change)?;
        let findings = self.findings()?;
        let (seconds, megabytes) = (start.elapsed().as_secs_f64(), self.resident_megabytes()?);
        Ok((Cost { seconds, megabytes }, findings))
    }

    fn notify(&mut self, method: &str, params: Value) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), params)).write(&mut self.input)?)
    }

    fn findings(&mut self) -> Result<Vec<Value>> {
        loop {
            let message = Message::read(&mut self.output)?.context("the server has ended")?;
            if let Message::Notification(Notification { method, mut params }) = message
                && method == "textDocument/publishDiagnostics"
            {
                ensure!(params["version"] == self.version, "the server answered twice");
                return Ok(serde_json::from_value(params["diagnostics"].take())?);
            }
        }
    }

    fn resident_megabytes(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.server.id()))?;
        let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        let kibibytes: f64 = size
            .context("no resident size")?
            .trim_end_matches("kB")
            .trim()
            .parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
