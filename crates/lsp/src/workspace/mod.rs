//! The open documents, the compilations of the project, and the last result of each.
//!
//! A result is *current* until a file that it read changes, in the editor or on disk. Only a current one is shown. One
//! result is kept for each compilation and one text for each document, so nothing here grows with the edits.

mod databases;
mod discovery;
mod documents;
mod files;
mod reading;
mod routes;

use std::collections::BTreeMap;
use std::path::Path;

use gen_lsp_types::Uri;
use usn::{Kernel, Unit};

use self::databases::Loaded;
pub use self::documents::Document;
use self::files::{FileId, Files};
pub use self::reading::Cancelled;
pub use self::routes::Route;
use crate::{Build, Compilation, Database};

pub struct Workspace<'b> {
    build: &'b dyn Build,
    /// The last one is the one that was last opened or edited.
    documents: Vec<Document>,
    databases: BTreeMap<Database, Loaded>,
    entries: BTreeMap<EntryId, Entry>,
    next_entry: EntryId,
    files: Files,
    /// Whether a document, an entry or a result has changed since the routes were settled.
    has_changed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct EntryId(u64);

/// A compilation, and what `check` last said about it.
pub struct Entry {
    pub compilation: Compilation,
    /// The one that lists it.
    pub database: Option<Database>,
    source: FileId,
    /// The files that it read, sorted.
    inputs: Vec<FileId>,
    unit: Option<Unit>,
    /// The unit's kernels with their names in the other schemes and on the host, once a search has needed those.
    aliased: Option<Vec<Kernel>>,
    is_current: bool,
}

impl Entry {
    /// The result, if it still holds.
    pub fn current(&self) -> Option<&Unit> {
        self.unit.as_ref().filter(|_| self.is_current)
    }

    /// Those of the current result, with all the names that are known.
    pub fn kernels(&self) -> &[Kernel] {
        let kernels = self
            .current()
            .map(|unit| self.aliased.as_ref().unwrap_or(&unit.kernels));
        kernels.map_or(&[], Vec::as_slice)
    }

    fn is_due(&self) -> bool {
        !self.is_current && self.compilation.objection.is_none()
    }

    fn reads(&self, file: FileId) -> bool {
        self.source == file || self.inputs.binary_search(&file).is_ok()
    }
}

impl<'b> Workspace<'b> {
    pub fn new(build: &'b dyn Build) -> Self {
        Self {
            build,
            documents: Vec::new(),
            databases: BTreeMap::new(),
            entries: BTreeMap::new(),
            next_entry: EntryId(0),
            files: Files::default(),
            has_changed: false,
        }
    }

    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    pub fn document(&self, uri: &Uri) -> Option<&Document> {
        self.documents.iter().find(|document| document.uri == *uri)
    }

    /// The open document that a path in a result stands for.
    pub fn document_at(&self, path: &str) -> Option<&Document> {
        let file = self.files.find(Path::new(path))?;
        self.documents.iter().find(|document| document.file == file)
    }

    /// Whether a path in a result stands for this document.
    pub fn is_path_of(&self, document: &Document, path: &str) -> bool {
        self.files.find(Path::new(path)) == Some(document.file)
    }

    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[&id]
    }

    pub fn entries(&self) -> impl Iterator<Item = (EntryId, &Entry)> {
        self.entries.iter().map(|(&id, entry)| (id, entry))
    }

    fn add_entry(&mut self, compilation: Compilation, database: Option<Database>) -> EntryId {
        let id = self.next_entry;
        self.next_entry.0 += 1;
        let entry = Entry {
            source: self.files.add(&compilation.file),
            compilation,
            database,
            inputs: Vec::new(),
            unit: None,
            aliased: None,
            is_current: false,
        };
        self.entries.insert(id, entry);
        id
    }

    /// Marks the results that read a file. They list only files on disk, so any may have read one that was not.
    fn outdate_readers(&mut self, file: FileId, was_on_disk: bool) {
        self.has_changed = true;
        for entry in self.entries.values_mut().filter(|it| !was_on_disk || it.reads(file)) {
            entry.is_current = false;
        }
    }
}
