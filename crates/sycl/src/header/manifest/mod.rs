//! What a header says of the device, and whether the compiler's own header says the same.
//!
//! That header is the one sure account of the device compilation. A reading that differs from it in any name, size or
//! parameter is a misreading, and nothing that follows from it can be trusted.

mod reader;

use std::collections::{BTreeMap, BTreeSet};

use super::Macros;
use super::footer::REGISTRIES;
use crate::params::enumerator;
use crate::{Param, Survey};

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    /// Several kernels may have one name.
    kernels: BTreeMap<String, Vec<Record>>,
    /// The classes that register device globals and host pipes.
    registries: BTreeSet<&'static str>,
    macros: Macros,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
struct Record {
    /// Kind, info and offset.
    params: Vec<(String, i64, u64)>,
    /// A free function has none.
    size: Option<u64>,
    is_esimd: bool,
}

/// Why the compiler's header does not confirm a reading.
#[derive(PartialEq, Eq, Debug)]
pub enum Disagreement {
    /// It has this line, which is of no known format.
    UnknownFormat(String),
    /// It says something else, as this tells.
    Misread(String),
}

impl Manifest {
    pub fn of(device: &Survey, macros: &Macros) -> Self {
        let mut kernels = BTreeMap::<_, Vec<_>>::new();
        let mut add = |name: &String, params: &[Param], size, is_esimd| {
            let params = params
                .iter()
                .map(|param| (enumerator(param.kind).to_owned(), param.info, param.offset));
            kernels.entry(name.clone()).or_default().push(Record {
                params: params.collect(),
                size,
                is_esimd,
            });
        };
        for kernel in &device.kernels {
            let shape = &kernel.object.shape;
            add(
                &kernel.name,
                &kernel.object.params(shape),
                Some(shape.size),
                kernel.is_esimd,
            );
        }
        device
            .functions
            .iter()
            .for_each(|function| add(&function.name, &function.params, None, false));
        let registries = REGISTRIES.iter().filter(|registry| registry.is_used_by(device));
        Self {
            kernels,
            registries: registries.map(|registry| registry.class).collect(),
            macros: macros.clone(),
        }
    }

    /// Whether both have the same kernels, with the same parameters.
    pub fn has_kernels_of(&self, other: &Self) -> bool {
        self.kernels == other.kernels
    }

    /// Fails with the first thing in which the compiler's header differs.
    pub fn hold_against(&self, compilers_header: &str) -> Result<(), Disagreement> {
        let theirs = reader::read(compilers_header).map_err(Disagreement::UnknownFormat)?;
        self.difference(&theirs)
            .map_or(Ok(()), |difference| Err(Disagreement::Misread(difference)))
    }

    fn difference(&self, theirs: &Self) -> Option<String> {
        if let Some(name) = theirs.kernels.keys().find(|name| !self.kernels.contains_key(*name)) {
            return Some(format!("the compiler has the kernel {name}, and usn does not"));
        }
        for (name, own) in &self.kernels {
            let Some(other) = theirs.kernels.get(name) else {
                return Some(format!("usn has the kernel {name}, and the compiler does not"));
            };
            if BTreeSet::from_iter(own) != BTreeSet::from_iter(other) || own.len() != other.len() {
                let (own, other) = (described(own), described(other));
                return Some(format!(
                    "the kernel {name} has {other} for the compiler, and {own} for usn"
                ));
            }
        }
        if self.registries != theirs.registries {
            return Some("the compiler finds other device globals or host pipes than usn".into());
        }
        let (name, value) = theirs
            .macros
            .0
            .iter()
            .find(|definition| !self.macros.0.contains(definition))?;
        Some(format!(
            "the compiler defines {name} as {value} for the host, and usn does not"
        ))
    }
}

/// Such as "16 bytes and the parameters [pointer 8 at 0, std_layout 4 at 8]".
fn described(records: &[Record]) -> String {
    let one = |Record { params, size, is_esimd }: &Record| {
        let param =
            |(kind, info, offset): &(String, _, _)| format!("{} {info} at {offset}", kind.trim_start_matches("kind_"));
        let size = size.map(|size| format!("{size} bytes and ")).unwrap_or_default();
        let params: Vec<_> = params.iter().map(param).collect();
        format!(
            "{size}the parameters [{}]{}",
            params.join(", "),
            if *is_esimd { " in ESIMD" } else { "" }
        )
    };
    records.iter().map(one).collect::<Vec<_>>().join(", then ")
}
