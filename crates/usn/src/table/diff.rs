//! Compares two tables.
//!
//! A name alone cannot identify a kernel: one inserted above another takes its name. So kernels are paired in passes,
//! from the surest evidence to the weakest, and the fingerprint of a kernel's tokens follows it through a rename.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use serde::Serialize;
use usn_mangle::nvcc::file_id::without_path;

use super::{Table, rename};
use crate::{Kernel, Param};

/// One difference between two tables. `file` is the compiled file that has the kernel.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Change<'a> {
    /// Only the new table has the kernel.
    #[non_exhaustive]
    Added { file: &'a str, new: &'a Kernel },
    /// Only the old table has the kernel.
    #[non_exhaustive]
    Removed { file: &'a str, old: &'a Kernel },
    /// The same kernel has another name.
    #[non_exhaustive]
    Renamed {
        file: &'a str,
        old: &'a Kernel,
        new: &'a Kernel,
        reason: String,
    },
    /// The same kernel has another size or other parameters.
    #[non_exhaustive]
    LayoutChanged {
        file: &'a str,
        old: &'a Kernel,
        new: &'a Kernel,
    },
}

#[derive(Clone, Copy)]
struct Entry<'a> {
    file: &'a str,
    kernel: &'a Kernel,
    /// Its fingerprint and that of the kernel it wraps, since all of a library's wrappers share one definition.
    identity: (Option<&'a str>, Option<&'a str>),
}

/// The entries that have been paired, and those of each table that are left.
struct Pairing<'a> {
    pairs: Vec<(Entry<'a>, Entry<'a>)>,
    old: Vec<Entry<'a>>,
    new: Vec<Entry<'a>>,
}

impl Table {
    /// What differs in `new`, by file and name. A kernel that only moved, or whose body changed, is no difference.
    pub fn changes_to<'a>(&'a self, new: &'a Self) -> Vec<Change<'a>> {
        let mut pairing = Pairing {
            pairs: Vec::new(),
            old: entries(self),
            new: entries(new),
        };
        pairing.pair_by(|entry| Some((entry.file, entry.known_identity()?, entry.name())));
        pairing.pair_by(|entry| Some((entry.file, entry.known_identity()?, &entry.kernel.description)));
        pairing.pair_by(|entry| Some((entry.file, entry.known_identity().filter(|_| !entry.is_librarys_own())?)));
        pairing.pair_by(|entry| Some((entry.file, entry.name())));
        pairing.pair_by(|entry| Some(entry.name()));

        let mut changes = Vec::new();
        for (
            Entry { kernel: before, .. },
            Entry {
                file, kernel: after, ..
            },
        ) in pairing.pairs
        {
            if without_path(&before.name) != without_path(&after.name) {
                let reason = rename::reason((self, before), (new, after));
                changes.push(Change::Renamed {
                    file,
                    old: before,
                    new: after,
                    reason,
                });
            }
            if layouts_differ(before, after) {
                changes.push(Change::LayoutChanged {
                    file,
                    old: before,
                    new: after,
                });
            }
        }
        changes.extend(pairing.old.iter().map(|entry| Change::Removed {
            file: entry.file,
            old: entry.kernel,
        }));
        changes.extend(pairing.new.iter().map(|entry| Change::Added {
            file: entry.file,
            new: entry.kernel,
        }));
        changes.sort_by_key(Change::sort_key);
        changes
    }
}

impl<'a> Change<'a> {
    fn sort_key(&self) -> (&'a str, &'a str) {
        let (Self::Added { file, new: kernel }
        | Self::Removed { file, old: kernel }
        | Self::Renamed { file, new: kernel, .. }
        | Self::LayoutChanged { file, new: kernel, .. }) = *self;
        (file, &kernel.name)
    }
}

impl<'a> Entry<'a> {
    /// As it is in every checkout.
    fn name(self) -> Cow<'a, str> {
        without_path(&self.kernel.name)
    }

    fn known_identity(self) -> Option<(&'a str, Option<&'a str>)> {
        Some((self.identity.0?, self.identity.1))
    }

    /// Such kernels share their tokens with others that have nothing to do with them.
    fn is_librarys_own(self) -> bool {
        self.kernel.in_library && self.kernel.wraps.is_none()
    }
}

impl<'a> Pairing<'a> {
    /// Pairs the remaining entries that have equal keys, first with first.
    fn pair_by<K: Eq + Hash>(&mut self, key: impl Fn(Entry<'a>) -> Option<K>) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for (index, &entry) in self.old.iter().enumerate() {
            if let Some(key) = key(entry) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let mut old: Vec<_> = self.old.drain(..).map(Some).collect();
        self.new.retain(|&entry| {
            let partner = key(entry).and_then(|key| old[waiting.get_mut(&key)?.pop_front()?].take());
            self.pairs.extend(partner.map(|partner| (partner, entry)));
            partner.is_none()
        });
        self.old.extend(old.into_iter().flatten());
    }
}

fn entries(table: &Table) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for unit in &table.units {
        let fingerprints: HashMap<_, _> = unit
            .kernels
            .iter()
            .map(|kernel| (&kernel.name, kernel.fingerprint.as_deref()))
            .collect();
        entries.extend(unit.kernels.iter().map(|kernel| {
            let wrapped = kernel.wraps.as_ref().and_then(|name| *fingerprints.get(name)?);
            Entry {
                file: &unit.file,
                kernel,
                identity: (kernel.fingerprint.as_deref(), wrapped),
            }
        }));
    }
    entries
}

/// Renaming a capture changes no layout, but swapping two of one type does.
fn layouts_differ(old: &Kernel, new: &Kernel) -> bool {
    let (Some(before), Some(after)) = (&old.params, &new.params) else {
        return false;
    };
    let differ = |(a, b): (&Param, &Param)| {
        let has_moved = a.path != b.path && after.iter().any(|other| other.path == a.path);
        (a.kind, a.info, a.offset, &a.ty) != (b.kind, b.info, b.offset, &b.ty) || has_moved
    };
    old.size != new.size || before.len() != after.len() || before.iter().zip(after).any(differ)
}
