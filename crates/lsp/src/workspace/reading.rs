//! Runs the library on an entry, and finds the entries that are due.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::SystemTime;

use rustc_hash::FxHashSet;
use usn::{Cancellation, Options, Unit};

use super::files::FileId;
use super::{Entry, EntryId, Route, Workspace};

/// A message from the client ended the work.
pub struct Cancelled;

impl Workspace<'_> {
    /// An entry that an open document waits for, the last edited first.
    pub fn urgent_entry(&self) -> Option<EntryId> {
        self.shown_entries().find(|&id| self.entry(id).is_due())
    }

    /// Any entry with no current result. If a header waits for an includer, the one whose name is nearest to its own.
    pub fn due_entry(&self) -> Option<EntryId> {
        let mut due = self.entries().filter(|(_, entry)| entry.is_due());
        let Some(header) = self.documents.iter().rfind(|it| it.route == Route::Searching) else {
            return due.next().map(|(id, _)| id);
        };
        let nearness = |file: &Path| {
            let shared = file.iter().zip(&header.path).take_while(|(own, other)| own == other);
            (file.file_stem() == header.path.file_stem(), shared.count())
        };
        let nearest = due.max_by_key(|(_, entry)| (entry.unit.is_none(), nearness(&entry.compilation.file)));
        nearest.map(|(id, _)| id)
    }

    /// Asks the library about an entry's file, with the editor's text in place of what is saved.
    pub fn ask(
        &self,
        id: EntryId,
        cancellation: &Cancellation,
        question: impl FnOnce(&Path, &Options) -> Unit,
    ) -> Result<Unit, Cancelled> {
        let compilation = &self.entry(id).compilation;
        let mut options = compilation.options.clone();
        let buffers = self
            .documents
            .iter()
            .map(|it| (it.path.clone(), it.text.bytes().clone()));
        options.memory.extend(buffers);
        options.cancellation = cancellation.clone();
        // A panic gives a unit with no answer, and the server goes on.
        let unit = catch_unwind(AssertUnwindSafe(|| question(&compilation.file, &options))).unwrap_or_default();
        if cancellation.is_cancelled() {
            Err(Cancelled)
        } else {
            Ok(unit)
        }
    }

    /// Gives an entry a current result.
    pub fn check(&mut self, id: EntryId, cancellation: &Cancellation) -> Result<(), Cancelled> {
        let start = SystemTime::now();
        let mut unit = self.ask(id, cancellation, |file, options| usn::check(file, options))?;
        let paths = std::mem::take(&mut unit.dependencies);
        let mut inputs: Vec<_> = paths.iter().map(|path| self.files.add(path)).collect();
        let is_overtaken = |&file: &FileId| !self.is_open(file) && self.files.was_written_since(file, start);
        let is_current = !inputs.iter().any(is_overtaken);
        let entry = self.entries.get_mut(&id).expect("the entry was just read");
        // A reading that ended early says nothing of the files that it did not come to.
        if !unit.answered {
            inputs.append(&mut entry.inputs);
        }
        inputs.sort_unstable();
        inputs.dedup();
        (entry.inputs, entry.unit, entry.is_current) = (inputs, Some(unit), is_current);
        entry.aliased = None;
        self.has_changed = true;
        Ok(())
    }

    /// Learns the other names of the kernels of each entry that has some.
    pub fn learn_aliases(&mut self, cancellation: &Cancellation) -> Result<(), Cancelled> {
        let lacks_them = |entry: &Entry| entry.aliased.is_none() && !entry.kernels().is_empty();
        let lacking = self.entries().filter(|(_, entry)| lacks_them(entry));
        for id in lacking.map(|(id, _)| id).collect::<Vec<_>>() {
            let unit = self.ask(id, cancellation, |file, options| usn::aliases(file, options))?;
            let entry = self.entries.get_mut(&id).expect("the entry was just read");
            let own = || entry.kernels().to_vec();
            entry.aliased = Some(if unit.answered { unit.kernels } else { own() });
        }
        Ok(())
    }

    /// Notices what has changed on disk under the open documents' results.
    pub fn look_at_disk(&mut self) {
        self.look_at_inputs(self.shown_entries().collect());
        self.reload_databases();
    }

    /// The same for every result.
    pub fn look_at_whole_disk(&mut self) {
        self.look_at_inputs(self.entries.keys().copied().collect());
        self.reload_databases();
    }

    /// What stopped a reading, such as a missing header, may be mended in a way that no stamp shows.
    pub fn retry_unanswered(&mut self) {
        for id in self.shown_entries().collect::<Vec<_>>() {
            if let Some(entry) = self.entries.get_mut(&id) {
                entry.is_current &= entry.unit.as_ref().is_some_and(|unit| unit.answered);
            }
        }
    }

    fn look_at_inputs(&mut self, ids: Vec<EntryId>) {
        let entries = ids.iter().filter_map(|id| self.entries.get(id));
        let files: FxHashSet<_> = entries
            .flat_map(|entry| entry.inputs.iter().copied().chain([entry.source]))
            .collect();
        for file in files {
            let was_on_disk = self.files.is_on_disk(file);
            if self.files.look_again(file) && !(was_on_disk && self.is_open(file)) {
                self.outdate_readers(file, was_on_disk);
            }
        }
    }

    fn is_open(&self, file: FileId) -> bool {
        self.documents.iter().any(|document| document.file == file)
    }

    /// The entries through which the open documents are read, the last edited first.
    fn shown_entries(&self) -> impl Iterator<Item = EntryId> {
        let documents = self.documents.iter().rev();
        documents.flat_map(|document| document.route.entries()).copied()
    }
}
