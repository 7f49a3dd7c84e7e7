//! The integration header and footer for the DPC++ runtime.

use std::path::Path;

use usn_base::{Code, Language};
use usn_sycl::Plan;

use crate::analysis::{Request, Source};
use crate::sycl::{self, Extent};
use crate::{Diagnostic, Options, Scheme, Side, Unit, sides};

/// The name under which a header's own declarations are put ahead of the host's second reading.
const PREAMBLE: &str = "/usn/preamble.h";

/// What the host compilation of one SYCL file needs to find its kernels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Integration {
    /// The device's kernels and the files that were read. Its notes say what was repaired; its errors say why there is
    /// no header.
    pub unit: Unit,
    /// To include before the source. Absent if no header can be right, or the file has no answer.
    pub header: Option<String>,
    /// To include after the source. Present when the header is. It is an error where a variable with internal linkage
    /// needs `-fsycl-unique-prefix` and the flags give none; the compiler's own footer can then stand in.
    pub footer: Option<Result<String, Diagnostic>>,
}

/// Writes a SYCL file's integration header and footer, repairing what the compiler's own would get wrong.
///
/// The same input gives the same text. `examples/build_script.rs` calls this as a `build.rs` would.
///
/// ```
/// let source = "template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &) {}
///               void fill(int *p) { launch<class Fill>([=] { *p = 1; }); }";
/// let integration = usn::header("fill.cpp", &usn::Options::default().with_file("fill.cpp", source));
///
/// assert!(integration.header.unwrap().contains("struct KernelInfo<::Fill>"));
/// ```
pub fn header(file: impl AsRef<Path>, options: &Options) -> Integration {
    integrate(file.as_ref(), options).unwrap_or_else(|unit| Integration { unit: *unit, header: None, footer: None })
}

fn integrate(file: &Path, options: &Options) -> Result<Integration, Box<Unit>> {
    let configuration = Source::configure(file, options, Side::Device).map_err(|said| Unit::unanswered(file, said))?;
    if configuration.dialect.language != Language::Sycl {
        let reason = Diagnostic::error(Code::BadFlag, None, "only a SYCL file has an integration header");
        return Err(Unit::unanswered(file, vec![reason]).into());
    }
    let request = Request::new(file, options, Scheme::Clang);
    let extent = |side| if side == Side::Device { Extent::KernelsAndGlobals } else { Extent::Kernels };
    let (mut unit, device, host) = sides::both(|side| sycl::survey(request.on(side), extent(side)))?;
    if device.used_embedded_library {
        let reason = Diagnostic::error(
            Code::UnusableCompiler,
            None,
            "a header must be written from the SYCL library that the program is built with",
        );
        let help = Some("name the compiler, as in `--compiler icpx`".to_owned());
        return Err(unit.refused(Diagnostic { help, ..reason }).into());
    }
    let plan = match Plan::new(&device.survey, &host.survey, device.lookup) {
        Ok(plan) => plan,
        Err(faults) => {
            unit.answered = faults.iter().all(|fault| fault.code != Code::Unsupported);
            unit.kernels.retain(|_| unit.answered);
            unit.report(faults);
            return Err(unit.into());
        }
    };
    let behind_preamble = plan.preamble().map(|preamble| {
        let mut options = options.clone().with_file(PREAMBLE, preamble);
        options.flags.splice(..0, ["-include".to_owned(), PREAMBLE.to_owned()]);
        sycl::survey(Request { options: &options, ..request.on(Side::Host) }, Extent::Kernels)
    });
    let header = match plan.header(behind_preamble.transpose()?.as_ref().map(|(_, host)| &host.survey)) {
        Ok(header) => header,
        Err(reason) => return Err(unit.refused(Diagnostic::of(*reason)).into()),
    };
    let footer = usn_sycl::footer(&device.survey, device.unique_prefix.as_deref());
    unit.report(plan.repairs);
    Ok(Integration { unit, header: Some(header), footer: Some(footer.map_err(|reason| Diagnostic::of(*reason))) })
}
