//! The client's messages, which a thread of their own receives while the server works.
//!
//! That thread first delivers a message and then cancels; the server first takes its [`Interrupts`] and then reads its
//! messages. So work that began without a message is always cancelled by it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use lsp_server::Message;
use usn::Cancellation;

/// The messages after which the work under way may be of no use.
const OUTDATING: [&str; 4] = [
    "textDocument/didChange",
    "textDocument/didOpen",
    "textDocument/didClose",
    "shutdown",
];

/// What ends the server's next step early.
#[derive(Clone, Default)]
pub struct Interrupts {
    /// For work that the user waits for: a change of a document.
    pub by_edit: Cancellation,
    /// For work in the background: any message.
    pub by_message: Cancellation,
}

pub struct Inbox {
    messages: Receiver<Message>,
    interrupts: Arc<Mutex<Interrupts>>,
}

/// The client has gone.
pub struct Closed;

impl Inbox {
    pub fn of(incoming: impl IntoIterator<Item = Message> + Send + 'static) -> Self {
        let (deliver, messages) = mpsc::channel();
        let interrupts = Arc::<Mutex<Interrupts>>::default();
        let shared = Arc::clone(&interrupts);
        thread::spawn(move || {
            for message in incoming {
                let is_outdating = OUTDATING.contains(&method(&message));
                let interrupts = lock(&shared);
                drop(deliver.send(message));
                interrupts.by_message.cancel();
                if is_outdating {
                    interrupts.by_edit.cancel();
                }
            }
            drop(deliver);
            let interrupts = lock(&shared);
            interrupts.by_message.cancel();
            interrupts.by_edit.cancel();
        });
        Self { messages, interrupts }
    }

    /// Those that the messages from now on set off.
    pub fn new_interrupts(&self) -> Interrupts {
        let mut interrupts = lock(&self.interrupts);
        *interrupts = Interrupts::default();
        interrupts.clone()
    }

    /// The next message, if one comes in time.
    pub fn next(&self, patience: Duration) -> Result<Option<Message>, Closed> {
        match self.messages.recv_timeout(patience) {
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Closed),
        }
    }
}

fn lock(interrupts: &Mutex<Interrupts>) -> MutexGuard<'_, Interrupts> {
    interrupts.lock().unwrap_or_else(PoisonError::into_inner)
}

fn method(message: &Message) -> &str {
    match message {
        Message::Request(request) => &request.method,
        Message::Notification(notification) => &notification.method,
        Message::Response(_) => "",
    }
}
