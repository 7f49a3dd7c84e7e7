//! Stored tables of kernels: what `usn snapshot` keeps in version control, and `usn names -o` hands to a later step.

mod diff;
mod rename;

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use serde::{Deserialize, Serialize};
use usn_base::Code;
use usn_mangle::nvcc::file_id::without_path;
use usn_sides::Claim;

pub use diff::Change;

use crate::{Diagnostic, Kernel, Location, Scheme, Side, Unit};

/// The newest format that is read, and the one that is written.
const FORMAT: u64 = 1;

/// The kernels of several files, sorted, with no absolute path.
///
/// ```
/// use usn::{Options, Scheme, Side, Table};
///
/// let source = "template <class N, class F> [[clang::sycl_kernel]] void launch(const F &) {}
///               int main() { launch<class Fill>([] {}); }";
/// let unit = usn::names("fill.cpp", &Options::default().with_file("fill.cpp", source));
/// let table = Table::new(Scheme::Stable, Side::Device, &[unit], ".".as_ref())?;
///
/// let stored = Table::from_json(table.to_json().as_bytes())?;
/// assert!(stored.changes_to(&table).is_empty());
/// # Ok::<(), Box<usn::Diagnostic>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Table {
    /// The scheme of every name.
    pub scheme: Scheme,
    /// The side that was seen.
    pub side: Side,
    /// Each has only a file and kernels.
    pub units: Vec<Unit>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u64,
    scheme: Scheme,
    side: Side,
    units: Vec<StoredUnit>,
}

#[derive(Serialize, Deserialize)]
struct StoredUnit {
    file: String,
    /// The output of `names --format json` reads as a table too, and has this.
    #[serde(default, skip_serializing)]
    answered: Option<bool>,
    kernels: Vec<Kernel>,
    /// What `check` knows of the kernels beyond their names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    claims: Vec<Claim>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    defines_main: bool,
}

/// All that a table of any format is known to have.
#[derive(Deserialize)]
struct Versioned {
    format: u64,
}

impl Table {
    /// Gathers the results of [`names`](crate::names) or [`check`](crate::check()), with paths made relative to `root`. A system header keeps only
    /// its file name. Files with no kernels are left out.
    ///
    /// # Errors
    ///
    /// If a unit has no answer, since the table would look whole.
    pub fn new(scheme: Scheme, side: Side, units: &[Unit], root: &Path) -> Result<Self, Box<Diagnostic>> {
        require_answers(units)?;
        let root = absolute(root);
        let mut units: Vec<_> = units
            .iter()
            .filter(|unit| !unit.kernels.is_empty())
            .map(|unit| portable(unit, &root))
            .collect();
        units.sort_by(|a, b| a.file.cmp(&b.file).then_with(|| names(a).cmp(names(b))));
        units.dedup();
        Ok(Self { scheme, side, units })
    }

    /// The units with their paths and their order as they are, for a table that stays on this machine.
    ///
    /// # Errors
    ///
    /// If a unit has no answer.
    pub fn local(scheme: Scheme, side: Side, units: &[Unit]) -> Result<Self, Box<Diagnostic>> {
        require_answers(units)?;
        Ok(Self {
            scheme,
            side,
            units: units.to_vec(),
        })
    }

    /// Drops lines and columns, and the checksum of the source's path from nvcc's names. Moving code, or the whole
    /// checkout, then leaves the table as it is.
    #[must_use]
    pub fn without_positions(mut self) -> Self {
        for kernel in self.units.iter_mut().flat_map(|unit| &mut unit.kernels) {
            for name in kernel.wraps.iter_mut().chain([&mut kernel.name]) {
                *name = without_path(name).into_owned();
            }
            for place in kernel.origin.iter_mut().chain([&mut kernel.location]) {
                (place.line, place.column) = (0, 0);
            }
        }
        self
    }

    /// Reads a stored table.
    ///
    /// # Errors
    ///
    /// If it is damaged, incomplete or of a newer format.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Box<Diagnostic>> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let damaged = |error| bad_table(format!("this is not a table of kernels, or it is damaged: {error}"));
        match serde_json::from_str::<Versioned>(&text).map_err(damaged)?.format {
            FORMAT => {}
            newer @ FORMAT.. => {
                return Err(bad_table(format!(
                    "the table has format {newer} and this usn reads {FORMAT}; upgrade usn"
                )));
            }
            other => return Err(bad_table(format!("the table has format {other}, which no usn writes"))),
        }
        let Stored {
            scheme, side, units, ..
        } = serde_json::from_str(&text).map_err(damaged)?;
        let unit = |stored: StoredUnit| Unit {
            file: stored.file,
            answered: stored.answered.unwrap_or(true),
            kernels: stored.kernels,
            claims: stored.claims,
            defines_main: stored.defines_main,
            ..Unit::default()
        };
        let units: Vec<_> = units.into_iter().map(unit).collect();
        require_answers(&units)?;
        Ok(Self { scheme, side, units })
    }

    /// The text to store. The same table gives the same bytes.
    pub fn to_json(&self) -> String {
        let unit = |unit: &Unit| StoredUnit {
            file: unit.file.clone(),
            answered: None,
            kernels: unit.kernels.clone(),
            claims: unit.claims.clone(),
            defines_main: unit.defines_main,
        };
        let units = self.units.iter().map(unit).collect();
        let stored = Stored {
            format: FORMAT,
            scheme: self.scheme,
            side: self.side,
            units,
        };
        serde_json::to_string_pretty(&stored).expect("a table holds only strings, numbers and lists") + "\n"
    }
}

fn require_answers(units: &[Unit]) -> Result<(), Box<Diagnostic>> {
    match units.iter().find(|unit| !unit.answered) {
        Some(unit) => Err(bad_table(format!(
            "the table is incomplete: there is no answer for {}",
            unit.file
        ))),
        None => Ok(()),
    }
}

fn bad_table(message: String) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Code::BadTable, None, message))
}

fn names(unit: &Unit) -> impl Iterator<Item = &str> {
    unit.kernels.iter().map(|kernel| kernel.name.as_str())
}

/// The unit as it would be on any machine.
fn portable(unit: &Unit, root: &Path) -> Unit {
    let mut kernels = unit.kernels.clone();
    for Kernel {
        location,
        origin,
        in_library,
        ..
    } in &mut kernels
    {
        origin.take_if(|origin| origin == location);
        if let Some(Location { file, .. }) = origin {
            *file = relative(Path::new(file), root);
        }
        let file = &mut location.file;
        let path = Path::new(file);
        *file = match path.file_name().filter(|_| *in_library) {
            Some(name) => format!("<{}>", name.display()),
            None => relative(path, root),
        };
    }
    kernels.sort_by(|a, b| (&a.name, &a.location).cmp(&(&b.name, &b.location)));
    let mut claims = unit.claims.clone();
    for site in claims.iter_mut().flat_map(Claim::sites_mut) {
        site.file = relative(Path::new(&site.file), root);
    }
    Unit {
        claims,
        file: relative(Path::new(&unit.file), root),
        answered: true,
        kernels,
        ..Unit::default()
    }
}

fn relative(path: &Path, root: &Path) -> String {
    pathdiff::diff_paths(absolute(path), root)
        .as_deref()
        .unwrap_or(path)
        .display()
        .to_string()
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).as_deref().unwrap_or(path).clean()
}
