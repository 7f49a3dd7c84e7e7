//! Short labels for kernel names. Different kernels never share one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use usn::{Kernel, Unit};
use usn_printed::{Directory, Printed, normalized};

use crate::paths::nearby;

/// A longer description is cut.
const LABEL_CHARS: usize = 60;

/// The labels of known kernels, under all their names.
pub struct Labels(Directory<String>);

/// For each label, the kernels that would have it: each by one name, with its names in all schemes.
type Claims<'u> = BTreeMap<String, BTreeMap<String, BTreeSet<&'u str>>>;

impl Labels {
    /// Kernels that would share a label are numbered in the order of their names.
    pub fn of<'u>(units: impl Iterator<Item = &'u Unit>) -> Self {
        let (mut claims, mut directory) = (Claims::new(), Directory::default());
        units.for_each(|unit| claim(&unit.kernels, &mut claims));
        for (label, kernels) in claims {
            let is_shared = kernels.len() > 1;
            for (names, number) in kernels.into_values().zip(1..) {
                let numbered = is_shared.then(|| format!("{label} #{number}"));
                directory.insert(names, numbered.unwrap_or_else(|| label.clone()));
            }
        }
        Self(directory)
    }

    /// A name that several kernels have gets all their labels.
    pub fn get(&self, name: &Printed) -> Option<String> {
        let labels: Vec<&str> = self.0.get(name).into_iter().map(String::as_str).collect();
        (!labels.is_empty()).then(|| labels.join(" or "))
    }
}

fn claim<'u>(kernels: &'u [Kernel], claims: &mut Claims<'u>) {
    let by_name: HashMap<_, _> = kernels.iter().map(|kernel| (&kernel.name, kernel)).collect();
    for kernel in kernels {
        let label = match kernel.wraps.as_ref().and_then(|name| by_name.get(name)) {
            Some(wrapped) => format!("wrapper of {}", label(wrapped)),
            None => label(kernel),
        };
        let names = claims
            .entry(label)
            .or_default()
            .entry(normalized(&kernel.name))
            .or_default();
        names.extend(kernel.aliases.iter().chain([&kernel.name]).map(String::as_str));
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
