//! The language server: `check`'s findings and fixes, and the names of kernels, in an editor.
//!
//! It knows no rule of C++ and reads no compilation database; it has the public `usn` library and a [`Build`].
//!
//! | Module | Job |
//! |---|---|
//! | `inbox`, `client` | Messages in and out. A message that comes in cancels the work that it outdates |
//! | `server` | Takes one step at a time, the most urgent first |
//! | `workspace` | The open documents, the compilations, and which results still hold |
//! | `features` | Turns results into diagnostics, code actions, hovers and symbols |
//! | `text` | The library's places as the protocol's |

mod client;
mod features;
mod inbox;
mod server;
mod text;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::Context;
use lsp_server::Connection;
use usn::{Options, Program};

use crate::client::Client;
use crate::inbox::Inbox;
use crate::server::Server;

/// One way in which a source file is compiled.
pub struct Compilation {
    pub file: PathBuf,
    pub options: Options,
    /// Why it must not be read, if it must not.
    pub objection: Option<String>,
}

/// What a compilation database lists.
pub struct Listing {
    pub compilations: Vec<Compilation>,
    pub linker: Box<dyn Linker>,
}

/// Knows which compilations of a [`Listing`] are linked together.
pub trait Linker {
    /// `defines_main` tells that of the compilation at an index, and the programs hold such indices.
    fn programs(&self, defines_main: &dyn Fn(usize) -> bool) -> Vec<Program>;
}

/// A compilation database.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Database {
    pub path: PathBuf,
    /// The directory in or under which the server found it. `None` for one that the user named.
    pub project: Option<PathBuf>,
}

/// How the user's files are compiled.
pub trait Build {
    /// The database for every file, if the user named one.
    fn named_database(&self) -> Option<PathBuf>;

    fn read(&self, database: &Database) -> anyhow::Result<Listing>;

    /// For a file that no database lists.
    fn unlisted(&self, file: &Path) -> Compilation;
}

/// How the client ended the session.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Ending {
    AfterShutdown,
    WithoutShutdown,
}

/// Serves one client on standard input and output.
pub fn serve(build: &dyn Build) -> anyhow::Result<Ending> {
    let (connection, threads) = Connection::stdio();
    let ending = serve_connection(connection, build);
    // After a failed handshake the reader still waits for input, so it is not joined.
    let ending = ending.context("the client did not begin with `initialize`")?;
    threads.join().context("cannot talk to the client")?;
    Ok(ending)
}

fn serve_connection(connection: Connection, build: &dyn Build) -> anyhow::Result<Ending> {
    let (id, greeting) = connection.initialize_start()?;
    connection.initialize_finish(id, serde_json::to_value(server::introduction())?)?;
    let Connection { sender, receiver } = connection;
    let client = Client::new(&greeting, move |message| drop(sender.send(message)));
    Ok(Server::new(client, build).run(&Inbox::of(receiver)))
}
