//! What would break between host and device.

use std::path::Path;

use usn_base::Language;
use usn_toolchain::Shared;

use crate::analysis::{Request, Source, causes};
use crate::{Options, Scheme, Unit, cuda, fix, silence, sycl};

/// Finds what would break between a file's two compilations, as today's compilers build it. With
/// [`Options::side`], finds only what breaks that side's own rules.
///
/// The findings are the unit's diagnostics, less those that [`Options::ignore`] or a comment silences. The scheme is [the compiler's](Scheme::of_compiler) unless `options`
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
    let request = Request {
        shared: Some(&Shared::default()),
        ..Request::new(file.as_ref(), options, Scheme::Clang)
    };
    let checked = match Source::configure_side(request, request.side) {
        Ok(configuration) if configuration.dialect.language == Language::Sycl => sycl::check(request),
        Ok(_) => cuda::check(request),
        Err(diagnostics) => return Unit::unanswered(request.file, diagnostics),
    };
    let mut unit = checked.unwrap_or_else(|unanswered| *unanswered);
    silence::silence(&mut unit, options);
    fix::reconcile(&mut unit.diagnostics);
    if unit.answered && options.side.is_none() {
        causes::explain(request, &mut unit);
    }
    unit
}
