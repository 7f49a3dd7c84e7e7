//! Tells the user's files from a library's, by how each was included. `-I` serves for both, so it does not say.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use path_clean::PathClean;
use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_pp::{FileId, Place};
use usn_sides::Owner;

use super::Source;

/// The owner of each file that was asked about.
#[derive(Default)]
pub(super) struct Owners(RefCell<FxHashMap<u32, Owner>>);

impl Source {
    pub fn owner(&self, at: Pos) -> Owner {
        match self.tokens().file_run(at) {
            Some(run) if run.is_system => Owner::System,
            Some(run) => *self
                .owners
                .0
                .borrow_mut()
                .entry(run.file)
                .or_insert_with(|| self.inclusion(at).0),
            None => Owner::Source,
        }
    }

    /// The user's `#include` that brought in the library's code at `at`, unless the command line did.
    pub fn users_include(&self, at: Pos) -> Option<Place> {
        let outermost = self.sources().include_chain(self.tokens().loc(at)?).pop()?;
        self.inclusion(at)
            .1
            .filter(|_| outermost.file == self.sources().main_file())
    }

    /// Follows the `#include`s down to a token. Gives its file's owner, and the one that leaves the user's files.
    fn inclusion(&self, at: Pos) -> (Owner, Option<Place>) {
        let Some(loc) = self.tokens().loc(at) else {
            return (Owner::Source, None);
        };
        let chain = self.sources().include_chain(loc);
        let files: Vec<_> = [self.sources().place(loc)]
            .iter()
            .chain(&chain)
            .map(|place| place.file)
            .collect();
        let mut owner = Owner::Source;
        for (&directive, &header) in chain.iter().zip(&files).rev() {
            owner = self.owner_of_header(header, directive, owner);
            if !owner.is_user() {
                return (owner, Some(directive));
            }
        }
        (owner, chain.first().copied())
    }

    /// A header that is named in quotes is its includer's if it lies beside it. It is the project's if the source finds
    /// it in a directory beside one of its own folders, as `include` is beside `src`.
    fn owner_of_header(&self, header: FileId, directive: Place, includer: Owner) -> Owner {
        let Some(name) = self.quoted_name(directive) else {
            return Owner::Library;
        };
        let path = self.absolute(header);
        if self.absolute(directive.file).with_file_name(&name).clean() == path {
            return includer;
        }
        let above_directory = path.ancestors().nth(name.components().count() + 1);
        let source = self.absolute(self.sources().main_file());
        let is_near = above_directory.is_some_and(|above| source.starts_with(above));
        if includer == Owner::Source && is_near {
            Owner::Project
        } else {
            Owner::Library
        }
    }

    fn quoted_name(&self, directive: Place) -> Option<PathBuf> {
        let text = &self.sources().text(directive.file)[directive.offset + 1 - directive.column as usize..];
        let line = String::from_utf8_lossy(text.split(|&byte| byte == b'\n').next()?);
        let (name, _) = line[line.find(['"', '<'])?..].strip_prefix('"')?.split_once('"')?;
        Some(Path::new(name).clean())
    }

    fn absolute(&self, file: FileId) -> PathBuf {
        self.configuration.directory.join(self.sources().path(file)).clean()
    }
}
