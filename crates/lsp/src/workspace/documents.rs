//! The files that the editor has open. Their text is the editor's, whatever is on disk.

use std::path::PathBuf;

use gen_lsp_types::Uri;

use super::files::FileId;
use super::{Route, Workspace};
use crate::Database;
use crate::text::Text;

pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    pub version: i32,
    pub text: Text,
    pub route: Route,
    pub(super) file: FileId,
    pub(super) database: Option<Database>,
}

impl Document {
    pub fn has_database(&self) -> bool {
        self.database.is_some()
    }

    fn differs_from_disk(&self) -> bool {
        !std::fs::read(&self.path).is_ok_and(|saved| saved[..] == self.text.bytes()[..])
    }
}

impl Workspace<'_> {
    /// A document that is no file has no place in a build, and is left alone.
    pub fn open(&mut self, uri: Uri, version: i32, text: &str) {
        let Some(path) = uri.to_file_path().ok().filter(|_| uri.scheme() == "file") else {
            return;
        };
        self.close(&uri);
        let document = Document {
            file: self.files.add(&path),
            database: path.parent().and_then(|folder| self.load_database_for(folder)),
            uri,
            path,
            version,
            text: Text::new(text.as_bytes()),
            route: Route::Searching,
        };
        self.hand_over(&document);
        self.documents.push(document);
    }

    pub fn edit(&mut self, uri: &Uri, version: i32, text: &str) {
        if let Some(mut document) = self.take(uri) {
            (document.version, document.text) = (version, Text::new(text.as_bytes()));
            self.outdate_readers(document.file, self.files.is_on_disk(document.file));
            self.documents.push(document);
        }
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(document) = self.take(uri) {
            self.hand_over(&document);
        }
    }

    /// Between the disk and the editor, in either direction.
    fn hand_over(&mut self, document: &Document) {
        self.has_changed = true;
        let was_on_disk = self.files.is_on_disk(document.file);
        if self.files.look_again(document.file) || document.differs_from_disk() {
            self.outdate_readers(document.file, was_on_disk && self.files.is_on_disk(document.file));
        }
    }

    fn take(&mut self, uri: &Uri) -> Option<Document> {
        let index = self.documents.iter().position(|document| document.uri == *uri)?;
        Some(self.documents.remove(index))
    }
}
