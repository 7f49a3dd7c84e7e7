//! What would break between host and device, or between files.

use std::path::Path;

use usn_base::Language;
use usn_sides::Site;
use usn_sycl::Claim;

use crate::analysis::{Request, Source};
use crate::{Kernel, Options, Scheme, Unit, cuda, sycl};

/// Finds what would break between a file's two compilations, as today's compilers build it. With
/// [`Options::side`], finds only what breaks that side's own rules.
///
/// The findings are the unit's diagnostics. The scheme is [the compiler's](Scheme::of_compiler) unless `options`
/// gives one.
///
/// ```
/// let source = "template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &) {}
///               template <class F> void run(const F &body) { launch<F>(body); }
///               int main() {
///               #ifndef __SYCL_DEVICE_ONLY__
///                 [] {}();
///               #endif
///                 run([] {});
///               }";
/// let unit = usn::check("a.cpp", &usn::Options::default().with_file("a.cpp", source));
///
/// assert_eq!(unit.outcome(), usn::Outcome::Fault);
/// assert_eq!(unit.diagnostics[0].related[0].location.line, 5);
/// ```
pub fn check(file: impl AsRef<Path>, options: &Options) -> Unit {
    let request = Request::new(file.as_ref(), options, Scheme::Clang);
    let checked = match Source::configure(request.file, options, request.side) {
        Ok(configuration) if configuration.dialect.language == Language::Sycl => sycl::check(request),
        Ok(_) => cuda::check(request),
        Err(diagnostics) => return Unit::unanswered(request.file, diagnostics),
    };
    checked.unwrap_or_else(|unanswered| *unanswered)
}

/// Adds an error to each unit that gives a SYCL kernel a name that an earlier unit gives to another kernel.
///
/// The units are the files of one program, from [`check`] or from a [`Table`](crate::Table). One inline kernel that
/// several files have is no fault, and two files that both define `main` are not compared.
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
    let is_stored = |unit: &Unit| unit.claims.is_empty() && unit.kernels.iter().any(is_sycl);
    let stored: Option<Vec<Vec<_>>> = (units.iter().any(is_stored)).then(|| {
        units
            .iter()
            .map(|unit| unit.kernels.iter().filter_map(stored_claim).collect())
            .collect()
    });
    let claims = |index: usize| {
        stored
            .as_ref()
            .map_or(&units[index].claims[..], |stored| &stored[index])
    };
    let files: Vec<_> = units
        .iter()
        .enumerate()
        .map(|(index, unit)| (unit.file.as_str(), claims(index)))
        .collect();
    let findings = usn_sycl::check_across(&files);
    for (unit, findings) in units.iter_mut().zip(findings) {
        unit.report(findings);
    }
}

fn is_sycl(kernel: &Kernel) -> bool {
    kernel.name.starts_with("_ZTS")
}

/// A wrapper collides only if the kernel that it wraps does.
fn stored_claim(kernel: &Kernel) -> Option<Claim> {
    let crate::Location { file, line, column } = kernel.location.clone();
    let (site, fingerprint) = (
        Site {
            file,
            line,
            column,
            ..Site::default()
        },
        kernel.fingerprint.as_deref(),
    );
    (is_sycl(kernel) && kernel.wraps.is_none()).then(|| {
        Claim::stored(
            &kernel.name,
            &kernel.description,
            site,
            fingerprint.unwrap_or(""),
            kernel.size,
        )
    })
}
