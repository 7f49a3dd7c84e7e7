//! What would break between the files of a program.

use usn_sides::{Claim, Linked};

use crate::{Kernel, Unit};

/// Units whose files are linked together. A library's units are part of each program that links it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Program {
    /// Indices into the units.
    pub units: Vec<usize>,
    /// Nothing says that they are linked, so two that a linker would refuse together are not compared.
    pub is_presumed: bool,
}

impl Program {
    /// Units that are known to be linked.
    pub fn linked(units: impl IntoIterator<Item = usize>) -> Self {
        Self {
            units: units.into_iter().collect(),
            is_presumed: false,
        }
    }

    /// Units that may be linked.
    pub fn presumed(units: impl IntoIterator<Item = usize>) -> Self {
        Self {
            is_presumed: true,
            ..Self::linked(units)
        }
    }
}

/// Adds an error to each unit that gives a kernel a name that an earlier unit gives to another kernel.
///
/// The units are [presumed](Program::presumed) to be the files of one program, from [`check`](crate::check()) or from a
/// [`Table`](crate::Table). One inline kernel that several files have is no fault, and two files that both define `main`
/// are not compared.
///
/// ```
/// let file = |name: &str, body: &str| {
///     let source = format!(
///         "template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &) {{}}
///          static void step(int *p) {{ launch<class Step>([=] {{ {body}; }}); }}"
///     );
///     usn::check(name, &usn::Options::default().with_file(name, source))
/// };
/// let mut units = [file("a.cpp", "*p = 1"), file("b.cpp", "*p = 2")];
/// usn::check_across(&mut units);
///
/// assert_eq!(units[1].diagnostics[0].code, "U0101");
/// ```
pub fn check_across(units: &mut [Unit]) {
    check_programs(units, &[Program::presumed(0..units.len())]);
}

/// As [`check_across`], for units that make several programs. Only those of one program are compared.
pub fn check_programs(units: &mut [Unit], programs: &[Program]) {
    // A table of names knows less of a kernel, and what it knows can be compared only with the same of others.
    let has_only_names = |unit: &Unit| unit.claims.is_empty() && unit.kernels.iter().any(is_sycl);
    let lesser = |unit: &Unit| {
        let global_functions = unit.claims.iter().filter(|claim| claim.is_global_function).cloned();
        unit.kernels
            .iter()
            .filter_map(stored_claim)
            .chain(global_functions)
            .collect::<Vec<_>>()
    };
    let stored: Option<Vec<_>> = units
        .iter()
        .any(has_only_names)
        .then(|| units.iter().map(lesser).collect());
    let claims = |index: usize| {
        stored
            .as_ref()
            .map_or(&units[index].claims[..], |stored| &stored[index])
    };
    let files: Vec<_> = (0..units.len())
        .map(|index| (units[index].file.as_str(), claims(index)))
        .collect();
    let linked: Vec<_> = programs
        .iter()
        .map(|program| Linked {
            files: &program.units,
            is_presumed: program.is_presumed,
        })
        .collect();
    let findings = usn_sides::check_across(&files, &linked);
    for (unit, findings) in units.iter_mut().zip(findings) {
        unit.report(findings);
    }
}

fn is_sycl(kernel: &Kernel) -> bool {
    kernel.name.starts_with("_ZTS")
}

/// A wrapper collides only if the kernel that it wraps does.
fn stored_claim(kernel: &Kernel) -> Option<Claim> {
    let (site, fingerprint) = (
        kernel.location.clone().into_site(),
        kernel.fingerprint.as_deref().unwrap_or(""),
    );
    (is_sycl(kernel) && kernel.wraps.is_none())
        .then(|| Claim::stored(&kernel.name, &kernel.description, site, fingerprint, kernel.size))
}
