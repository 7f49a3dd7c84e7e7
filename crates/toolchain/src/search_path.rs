//! The include path: the directories that options name, around the compiler's own.
//!
//! The order goes by the kind of option first, and by the command line only within a kind.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::stamp::directory_identity;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DirectoryKind {
    /// Only for `#include "…"`.
    Quote,
    User,
    System,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct SearchDirectory {
    pub path: PathBuf,
    pub kind: DirectoryKind,
}

/// In the order of the search.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Quote,
    User,
    PrefixedUser,
    System,
    CxxSystem,
    Compiler,
    PrefixedLate,
    Late,
}

/// Marks a path that lies below the system root if there is one, and else is meant as it stands. No path has it.
const ROOT_IF_ANY: &str = "\0";

#[derive(Default)]
pub struct Directories {
    listed: Vec<(Group, String)>,
    /// The last `-iprefix`.
    prefix: String,
    pub root: Option<String>,
    /// GCC takes `-iwithprefix` for `-isystem`, and Clang for `-idirafter`.
    pub are_for_gcc: bool,
    /// A system directory, and a header that it has. It is searched before any other that has this header.
    pub preferred: Option<(PathBuf, &'static str)>,
    /// A directory that has this header is a system directory, and keeps the place that its option gives it.
    pub system_header: Option<&'static str>,
}

impl Directories {
    /// Whether the option is one of those that make the include path.
    pub fn follow(&mut self, name: &str, value: &str) -> bool {
        let (group, start) = match name {
            "-iquote" => (Group::Quote, ""),
            "-I" => (Group::User, ""),
            "-isystem" => (Group::System, ""),
            "-iwithsysroot" => (Group::System, if value.starts_with('/') { ROOT_IF_ANY } else { "" }),
            "-cxx-isystem" => (Group::CxxSystem, ""),
            "-idirafter" => (Group::Late, ""),
            "-iwithprefix" => (
                if self.are_for_gcc {
                    Group::System
                } else {
                    Group::PrefixedLate
                },
                &*self.prefix,
            ),
            "-iwithprefixbefore" => (
                if self.are_for_gcc {
                    Group::User
                } else {
                    Group::PrefixedUser
                },
                &*self.prefix,
            ),
            "-iprefix" => {
                value.clone_into(&mut self.prefix);
                return true;
            }
            "-isysroot" => {
                self.root = Some(value.to_owned());
                return true;
            }
            _ => return false,
        };
        self.listed.push((group, [start, value].concat()));
        true
    }

    /// Of two entries for one directory the first stays, except that a system directory keeps its place and kind.
    pub fn search_path(&self, compilers: &[PathBuf], directory: &Path) -> Vec<SearchDirectory> {
        let listed = self.listed.iter().map(|(group, path)| (*group, self.below_root(path)));
        let mut all: Vec<_> = listed
            .chain(compilers.iter().map(|path| (Group::Compiler, path.clone())))
            .collect();
        all.sort_by_key(|&(group, _)| (group < Group::System, group));
        let mut seen = HashSet::new();
        all.retain(|(group, path)| *group == Group::Quote || seen.insert(directory_identity(&directory.join(path))));
        all.sort_by_key(|&(group, _)| group);
        let kind = |group| match group {
            Group::Quote => DirectoryKind::Quote,
            Group::User | Group::PrefixedUser => DirectoryKind::User,
            _ => DirectoryKind::System,
        };
        let mut all: Vec<_> = all
            .into_iter()
            .map(|(group, path)| SearchDirectory {
                path,
                kind: kind(group),
            })
            .collect();
        if let Some(header) = self.system_header {
            let has_header = |it: &&mut SearchDirectory| directory.join(&it.path).join(header).is_file();
            for found in all
                .iter_mut()
                .filter(|it| it.kind == DirectoryKind::User)
                .filter(has_header)
            {
                found.kind = DirectoryKind::System;
            }
        }
        if let Some((path, header)) = &self.preferred {
            let has_header = |it: &SearchDirectory| it.path == *path || directory.join(&it.path).join(header).is_file();
            let first = all
                .iter()
                .position(|it| it.kind != DirectoryKind::Quote && has_header(it));
            all.retain(|it| it.path != *path);
            all.insert(
                first.unwrap_or(all.len()),
                SearchDirectory {
                    path: path.clone(),
                    kind: DirectoryKind::System,
                },
            );
        }
        all
    }

    /// A leading `=` stands for the system root.
    fn below_root(&self, path: &str) -> PathBuf {
        let rest = path
            .strip_prefix('=')
            .or(path.strip_prefix("$SYSROOT").filter(|_| self.are_for_gcc));
        let rest = rest.or(path.strip_prefix(ROOT_IF_ANY));
        match (rest, &self.root) {
            (Some(rest), Some(root)) => Path::new(root).join(rest.trim_start_matches('/')),
            _ => path.trim_start_matches(ROOT_IF_ANY).into(),
        }
    }
}
