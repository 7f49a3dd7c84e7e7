//! Decides through which compilations each open document is read.
//!
//! A file that a database lists is read by all its entries. Any other, a header or a part of a unity build, is read
//! through one file that includes it. Which those are is known only once they have been read.

use std::path::Path;

use usn::Location;

use super::{Document, Entry, EntryId, Workspace};

const SOURCE_EXTENSIONS: [&str; 7] = ["cpp", "cc", "cxx", "c++", "C", "cu", "hip"];

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Route {
    Listed(Vec<EntryId>),
    Included(EntryId),
    /// A source file that is read with the server's own options.
    Unlisted(EntryId),
    /// A file that has not been read yet may include it.
    Searching,
    /// Why it is not read.
    Unchecked(String),
}

impl Route {
    pub fn entries(&self) -> &[EntryId] {
        match self {
            Self::Listed(entries) => entries,
            Self::Included(entry) | Self::Unlisted(entry) => std::slice::from_ref(entry),
            Self::Searching | Self::Unchecked(_) => &[],
        }
    }
}

impl Workspace<'_> {
    /// Must follow every change, before routes are used. False if there was none.
    pub fn settle_routes(&mut self) -> bool {
        if !std::mem::take(&mut self.has_changed) {
            return false;
        }
        // Sources come first, since one that gets an entry here may include an open header.
        let mut order: Vec<_> = (0..self.documents.len()).collect();
        order.sort_by_key(|&index| !is_source(&self.documents[index].path));
        let is_open = |entry: &Entry| self.documents.iter().any(|document| document.file == entry.source);
        (self.entries).retain(|_, entry| entry.database.is_some() || is_open(entry));
        for index in order {
            let (route, file) = (self.route(&self.documents[index]), self.documents[index].file);
            self.documents[index].route = match route {
                Some(route) => {
                    self.entries
                        .retain(|_, entry| entry.database.is_some() || entry.source != file);
                    route
                }
                None => Route::Unlisted(self.unlisted_entry(index)),
            };
        }
        for document in &mut self.documents {
            if !document.route.entries().iter().all(|id| self.entries.contains_key(id)) {
                document.route = Route::Searching;
                self.has_changed = true;
            }
        }
        true
    }

    /// `None` for a source that nothing lists or includes.
    fn route(&self, document: &Document) -> Option<Route> {
        let failure = (document.database.as_ref()).and_then(|database| self.databases[database].failure());
        if let Some(failure) = failure {
            return Some(Route::Unchecked(failure.to_owned()));
        }
        let (own, others): (Vec<_>, Vec<_>) = self.entries().partition(|(_, entry)| entry.source == document.file);
        let listed: Vec<_> = own.into_iter().filter(|(_, entry)| entry.database.is_some()).collect();
        if !listed.is_empty() {
            let ids = listed.iter().map(|&(id, _)| id);
            return Some(objection(&listed).unwrap_or_else(|| Route::Listed(ids.collect())));
        }
        let is_source = is_source(&document.path);
        if is_source && document.database.is_none() {
            return None;
        }
        if let Some(includer) = self.best_includer(document, &others) {
            return Some(Route::Included(includer));
        }
        if others.iter().any(|(_, entry)| entry.is_due() && entry.unit.is_none()) {
            return Some(Route::Searching);
        }
        let unknown = || Route::Unchecked("no open file and no file of a compilation database includes it".to_owned());
        (!is_source).then(|| objection(&others).unwrap_or_else(unknown))
    }

    /// A template has kernels and faults only where it is used, so an includer that shows some is best. While the user
    /// types, the choice stays: the chosen one is read first, and the others' results are then out of date.
    fn best_includer(&self, document: &Document, entries: &[(EntryId, &Entry)]) -> Option<EntryId> {
        let is_here = |place: &Location| self.is_path_of(document, &place.file);
        let merit = |&&(id, entry): &&(EntryId, &Entry)| {
            let is_chosen = document.route == Route::Included(id);
            let answer = entry.current().filter(|unit| unit.answered);
            let diagnostics = answer.iter().flat_map(|unit| &unit.diagnostics);
            let mut kernels = answer.iter().flat_map(|unit| &unit.kernels);
            let is_awaited = is_chosen && !entry.is_current;
            let shows_fault = diagnostics.flat_map(|diagnostic| &diagnostic.location).any(is_here);
            let has_kernel = kernels.any(|kernel| is_here(&kernel.location) || is_here(kernel.origin()));
            (is_awaited, shows_fault, has_kernel, answer.is_some(), is_chosen)
        };
        let includers = entries.iter().filter(|(_, entry)| entry.reads(document.file));
        includers.max_by_key(merit).map(|&(id, _)| id)
    }

    fn unlisted_entry(&mut self, index: usize) -> EntryId {
        let Document { file, path, .. } = &self.documents[index];
        let known = self.entries().find(|(_, entry)| entry.source == *file);
        match known {
            Some((id, _)) => id,
            None => self.add_entry(self.build.unlisted(path), None),
        }
    }
}

fn is_source(path: &Path) -> bool {
    (path.extension()).is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|source| extension == *source))
}

fn objection(entries: &[(EntryId, &Entry)]) -> Option<Route> {
    let mut objections = entries
        .iter()
        .filter_map(|(_, entry)| entry.compilation.objection.clone());
    objections.next().map(Route::Unchecked)
}
