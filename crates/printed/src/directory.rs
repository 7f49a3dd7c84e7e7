//! Known kernels, to be looked up by any spelling of their names.

use std::collections::HashMap;

use crate::key::{Detail, differs_only_in_generic_lambdas, key};
use crate::mangled;
use crate::scan::{Form, Printed};
use crate::tree::Name;

/// Values under the mangled names of kernels.
pub struct Directory<V> {
    values: Vec<V>,
    by_symbol: HashMap<String, Vec<usize>>,
    /// By the common key, each with its full key.
    by_key: HashMap<String, Vec<(usize, String)>>,
    /// Those that may hold a generic lambda, by their outlines.
    by_outline: HashMap<String, Vec<(usize, Name)>>,
    /// The functions that are no templates, by their keys without the parameters.
    by_bare_name: HashMap<String, Vec<usize>>,
}

impl<V> Default for Directory<V> {
    fn default() -> Self {
        Self {
            values: Vec::new(),
            by_symbol: HashMap::new(),
            by_key: HashMap::new(),
            by_outline: HashMap::new(),
            by_bare_name: HashMap::new(),
        }
    }
}

impl<V> Directory<V> {
    /// Files a value under each of a kernel's names.
    pub fn insert<'s>(&mut self, symbols: impl IntoIterator<Item = &'s str>, value: V) {
        let index = self.values.len();
        self.values.push(value);
        for symbol in symbols {
            let symbol = mangled::normalized(symbol);
            if let Some(mut name) = demangled_name(&symbol) {
                let common = key(&name, Detail::Common);
                if common.contains("auto") {
                    let entry = self.by_outline.entry(key(&name, Detail::Outline));
                    entry.or_default().push((index, name.clone()));
                }
                self.by_key
                    .entry(common)
                    .or_default()
                    .push((index, key(&name, Detail::Full)));
                if name.0.last_mut().and_then(|last| last.parameters.take()).is_some() {
                    let entry = self.by_bare_name.entry(key(&name, Detail::Common));
                    entry.or_default().push(index);
                }
            }
            self.by_symbol.entry(symbol).or_default().push(index);
        }
    }

    /// What a name in a text stands for, in the order of insertion. A lone word counts only if it is a symbol.
    pub fn get(&self, printed: &Printed) -> Vec<&V> {
        self.values_at(self.indices(printed))
    }

    /// What a user means by a name. A kernel's name without its parameters is enough.
    pub fn search(&self, text: &str) -> Vec<&V> {
        let Some(printed) = Printed::read(text) else {
            return Vec::new();
        };
        let mut indices = self.indices(&printed);
        let name = match printed.form {
            Form::Symbol(word) if indices.is_empty() => Name::of_word(&word),
            Form::Other(name) if indices.is_empty() => name,
            _ => return self.values_at(indices),
        };
        indices.extend(self.by_name(&name));
        indices.extend(self.by_bare_name.get(&key(&name, Detail::Common)).into_iter().flatten());
        self.values_at(indices)
    }

    fn indices(&self, printed: &Printed) -> Vec<usize> {
        match &printed.form {
            Form::Symbol(symbol) if let Some(indices) = self.by_symbol.get(symbol) => indices.clone(),
            Form::Symbol(symbol) if is_hosts(symbol) => {
                demangled_name(symbol).map_or_else(Vec::new, |name| self.by_name(&name))
            }
            Form::Symbol(_) => Vec::new(),
            Form::Function(name) | Form::TypeName(name) | Form::Other(name) => self.by_name(name),
        }
    }

    fn by_name(&self, name: &Name) -> Vec<usize> {
        let Some(candidates) = self.by_key.get(&key(name, Detail::Common)) else {
            let alike = self.by_outline.get(&key(name, Detail::Outline)).into_iter().flatten();
            let kept = alike.filter(|(_, known)| differs_only_in_generic_lambdas(known, name));
            return kept.map(|&(index, _)| index).collect();
        };
        let full = key(name, Detail::Full);
        let has_exact = candidates.iter().any(|(_, other)| *other == full);
        let kept = candidates.iter().filter(|(_, other)| !has_exact || *other == full);
        kept.map(|&(index, _)| index).collect()
    }

    fn values_at(&self, mut indices: Vec<usize>) -> Vec<&V> {
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| &self.values[index]).collect()
    }
}

/// Whether it is the host's symbol for a kernel, and mangled otherwise than the device's.
fn is_hosts(symbol: &str) -> bool {
    let marks = ["device_stub_", "dl_wrapper_t", "12_GLOBAL__N_1"];
    symbol.starts_with("_ZL") || symbol.starts_with("_Z") && marks.iter().any(|mark| symbol.contains(mark))
}

pub(crate) fn demangled_name(symbol: &str) -> Option<Name> {
    let text = mangled::demangled(symbol).filter(|_| symbol.starts_with("_Z"))?;
    let mut names = crate::names_in(&text).into_iter().rev();
    // Whatever stands before the last name is a result.
    names.find_map(|printed| match printed.form {
        Form::Function(name) | Form::TypeName(name) | Form::Other(name) => Some(name),
        Form::Symbol(_) => None,
    })
}
