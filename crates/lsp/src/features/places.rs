//! Turns places in any file into the protocol's.

use std::collections::HashMap;

use gen_lsp_types::{Location, Uri};

use crate::text::Text;
use crate::workspace::Workspace;

/// Reads each file that is not open once.
pub struct Places<'w> {
    workspace: &'w Workspace<'w>,
    saved: HashMap<String, Option<(Uri, Text)>>,
}

impl<'w> Places<'w> {
    pub fn new(workspace: &'w Workspace<'w>) -> Self {
        let saved = HashMap::new();
        Self { workspace, saved }
    }

    /// `None` for a file that the editor cannot open, such as an embedded header.
    pub fn file(&mut self, path: &str) -> Option<(&Uri, &Text)> {
        if let Some(document) = self.workspace.document_at(path) {
            return Some((&document.uri, &document.text));
        }
        let read = || {
            let uri = Uri::from_file_path(std::path::absolute(path).ok()?).ok()?;
            // Parsing takes `..` out of the path, as the editor will.
            Some((uri.as_str().parse().ok()?, Text::saved(&std::fs::read(path).ok()?)))
        };
        let (uri, text) = self.saved.entry(path.to_owned()).or_insert_with(read).as_ref()?;
        Some((uri, text))
    }

    pub fn location(&mut self, place: &usn::Location) -> Option<Location> {
        let (uri, text) = self.file(&place.file)?;
        Some(Location::new(uri.clone(), text.mark(place.line, place.column)))
    }
}
