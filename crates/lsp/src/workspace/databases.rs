//! Keeps the entries in step with the compilation databases on disk.

use std::path::Path;

use usn::Program;

use super::files::Stamp;
use super::{EntryId, Route, Workspace, discovery};
use crate::{Database, Linker, Listing};

/// A database as it was last read.
pub struct Loaded {
    stamp: Stamp,
    contents: Result<Contents, String>,
}

struct Contents {
    /// In the order of the listing.
    entries: Vec<EntryId>,
    linker: Box<dyn Linker>,
}

impl Loaded {
    /// Why it gave no entries.
    pub fn failure(&self) -> Option<&str> {
        self.contents.as_ref().err().map(String::as_str)
    }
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
            let database = folder.and_then(|folder| self.load_database_for(&folder));
            self.has_changed |= self.documents[index].database != database;
            self.documents[index].database = database;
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
        self.has_changed = true;
        self.entries
            .retain(|_, entry| entry.database.as_ref() != Some(database));
        for document in &mut self.documents {
            document.route = Route::Searching;
        }
        let contents = match self.build.read(database) {
            Ok(Listing { compilations, linker }) => {
                let add = |compilation| self.add_entry(compilation, Some(database.clone()));
                let entries = compilations.into_iter().map(add).collect();
                Ok(Contents { entries, linker })
            }
            Err(error) => Err(format!("{error:#}")),
        };
        self.databases.insert(database.clone(), Loaded { stamp, contents });
    }

    /// The programs that an entry is part of, each as whether it is only presumed and as its entries.
    pub fn programs_of(&self, id: EntryId) -> Vec<(bool, Vec<EntryId>)> {
        let loaded = self.entry(id).database.as_ref().map(|it| &self.databases[it].contents);
        let Some(Ok(Contents { entries, linker })) = loaded else {
            return Vec::new();
        };
        let defines_main = |index: usize| {
            self.entry(entries[index])
                .unit
                .as_ref()
                .is_some_and(|it| it.defines_main)
        };
        let with_ids = |program: Program| {
            let ids: Vec<_> = program.units.iter().map(|&index| entries[index]).collect();
            ids.contains(&id).then_some((program.is_presumed, ids))
        };
        linker
            .programs(&defines_main)
            .into_iter()
            .filter_map(with_ids)
            .collect()
    }
}
