//! Keeps the entries in step with the compilation databases on disk.

use std::path::Path;

use super::files::Stamp;
use super::{Route, Workspace, discovery};
use crate::Database;

/// A database as it was last read.
pub struct Loaded {
    stamp: Stamp,
    /// Why it gave no entries.
    pub failure: Option<String>,
}

impl Workspace<'_> {
    /// The database that holds for a directory, with its entries up to date.
    pub fn load_database_for(&mut self, directory: &Path) -> Option<Database> {
        let named = self.build.named_database().map(|path| Database { path, project: None });
        let found = named.or_else(|| discovery::database_for(directory))?;
        // A file within the build directory comes to the same database from another directory.
        let known = self.databases.keys().find(|known| known.path == found.path);
        let database = known.cloned().unwrap_or(found);
        self.load(&database);
        Some(database)
    }

    /// Notices the databases that were written, made or removed.
    pub(super) fn reload_databases(&mut self) {
        for index in 0..self.documents.len() {
            let folder = self.documents[index].path.parent().map(Path::to_owned);
            self.documents[index].database = folder.and_then(|folder| self.load_database_for(&folder));
        }
        for database in self.databases.keys().cloned().collect::<Vec<_>>() {
            self.load(&database);
        }
    }

    fn load(&mut self, database: &Database) {
        let stamp = Stamp::of(&database.path);
        if self.databases.get(database).is_some_and(|loaded| loaded.stamp == stamp) {
            return;
        }
        self.entries
            .retain(|_, entry| entry.database.as_ref() != Some(database));
        for document in &mut self.documents {
            document.route = Route::Searching;
        }
        let (compilations, failure) = match self.build.compilations(database) {
            Ok(compilations) => (compilations, None),
            Err(error) => (Vec::new(), Some(format!("{error:#}"))),
        };
        for compilation in compilations {
            self.add_entry(compilation, Some(database.clone()));
        }
        self.databases.insert(database.clone(), Loaded { stamp, failure });
    }
}
