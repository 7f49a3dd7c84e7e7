//! Short labels for kernel names. Different kernels never share one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use usn::Kernel;

use crate::paths::nearby;

/// A longer description is cut.
const LABEL_CHARS: usize = 60;

/// For each label, the kernels that would have it: each by one name, with its names in all schemes.
#[derive(Default)]
pub struct Labels(BTreeMap<String, BTreeMap<String, BTreeSet<String>>>);

impl Labels {
    /// Adds one file's kernels. `other_schemes` has them again, in the same order, under other names.
    pub fn add(&mut self, kernels: &[Kernel], other_schemes: &[Vec<Kernel>]) {
        let by_name: HashMap<_, _> = kernels.iter().map(|kernel| (&kernel.name, kernel)).collect();
        for (index, kernel) in kernels.iter().enumerate() {
            let label = match kernel.wraps.as_ref().and_then(|name| by_name.get(name)) {
                Some(wrapped) => format!("wrapper of {}", label(wrapped)),
                None => label(kernel),
            };
            let twins = other_schemes.iter().filter_map(|kernels| kernels.get(index));
            let names = self.0.entry(label).or_default().entry(kernel.name.clone()).or_default();
            names.extend(twins.chain([kernel]).map(|twin| twin.name.clone()));
        }
    }

    /// What stands for each name. Kernels that would share a label are numbered in the order of their names, and a
    /// name that several kernels have gets all their labels.
    pub fn by_name(self) -> HashMap<Vec<u8>, String> {
        let mut by_name = HashMap::<_, String>::new();
        for (label, kernels) in self.0 {
            let is_shared = kernels.len() > 1;
            for (names, number) in kernels.into_values().zip(1..) {
                let label = if is_shared {
                    format!("{label} #{number}")
                } else {
                    label.clone()
                };
                for name in names {
                    let known = by_name.entry(name.into_bytes());
                    known
                        .and_modify(|all| *all = format!("{all} or {label}"))
                        .or_insert_with(|| label.clone());
                }
            }
        }
        by_name
    }
}

fn label(kernel: &Kernel) -> String {
    let (place, description) = (nearby(kernel.origin()), short(&kernel.description));
    match &kernel.origin_description {
        Some(origin) => format!("{} [{place}] via {description}", short(origin)),
        None => format!("{description} [{place}]"),
    }
}

fn short(description: &str) -> String {
    match description.char_indices().nth(LABEL_CHARS) {
        Some((cut, _)) => format!("{}...", &description[..cut]),
        None => description.to_owned(),
    }
}
