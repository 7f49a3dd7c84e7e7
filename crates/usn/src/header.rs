//! The integration header and footer for the DPC++ runtime.

use std::path::Path;

use usn_base::{Code, Language};
use usn_sycl::{Disagreement, HOST_ONLY_MARK, Manifest, Outlook, Plan};

use crate::analysis::{Request, Source};
use crate::architectures::Compilation;
use crate::sycl::{self, Extent, Surveyed, Surveys};
use crate::{Diagnostic, Options, Scheme, Side, Unit, architectures};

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
    /// What the file needs. Absent if it has no answer.
    pub remedy: Option<Remedy>,
    manifest: Manifest,
}

/// What a SYCL file needs, if it was read as its compiler reads it. [`Integration::hold_against`] tells whether it was.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Remedy {
    /// Nothing: the compiler's own header is right.
    Nothing,
    /// [`Integration::header`], in place of the compiler's. It does not compile if the host was misread in a way that
    /// C++ can assert.
    Header,
    /// A change to the source, which the compiler rejects too.
    Rejected,
    /// A change to the source, which the compiler may build without a word. There is a witness if the fault rests on
    /// how the host was read.
    Broken(Option<Witness>),
}

/// A header that makes the compiler confirm how the host was read. A program must not be built with it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Witness {
    /// To include in place of the compiler's header.
    pub header: String,
    /// The reading is confirmed if the compiler's messages have this text; with none, if the file compiles.
    pub expected_error: Option<&'static str>,
}

impl Integration {
    /// Holds the device's kernels, with their sizes and parameters, against the header that the compiler writes for
    /// the same file and flags.
    ///
    /// # Errors
    ///
    /// If they differ, or that header is of an unknown format. Nothing here can then be trusted.
    pub fn hold_against(&self, compilers_header: &str) -> Result<(), Box<Diagnostic>> {
        self.manifest.hold_against(compilers_header).map_err(|disagreement| {
            let message = match disagreement {
                Disagreement::Misread(how) => format!("usn has misread the device: {how}"),
                Disagreement::UnknownFormat(line) => {
                    format!("the compiler's header has a format that usn does not know, with the line `{line}`")
                }
            };
            Box::new(Diagnostic::error(Code::Unverified, None, message))
        })
    }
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
    integrate(file.as_ref(), options).unwrap_or_else(|unit| Integration {
        unit: *unit,
        header: None,
        footer: None,
        remedy: None,
        manifest: Manifest::default(),
    })
}

fn integrate(file: &Path, options: &Options) -> Result<Integration, Box<Unit>> {
    let configuration = Source::configure(file, options, Side::Device).map_err(|said| Unit::unanswered(file, said))?;
    if configuration.dialect.language != Language::Sycl {
        let reason = Diagnostic::error(Code::BadFlag, None, "only a SYCL file has an integration header");
        return Err(Unit::unanswered(file, vec![reason]).into());
    }
    let request = Request::new(file, options, Scheme::Clang);
    let Surveys { devices, host } = sycl::survey_all(request, Extent::KernelsAndGlobals)?;
    let mut unit = architectures::union(&devices, |_| Vec::new());
    unit.add_host(host.unit);
    let host = host.found;
    let Some(device) = described_device(&devices, &host, configuration.architectures.last()) else {
        let message = "the device compilations disagree about their kernels, so no one header can be right";
        let reason = Diagnostic::error(Code::Unsupported, None, message);
        let help = Some("`usn check` shows where each differs from the host".to_owned());
        return Err(unit.refused(Diagnostic { help, ..reason }).into());
    };
    if device.used_embedded_library {
        let reason = Diagnostic::error(
            Code::UnusableCompiler,
            None,
            "a header must be written from the SYCL library that the program is built with",
        );
        let help = Some("name the compiler, as in `--compiler icpx`".to_owned());
        return Err(unit.refused(Diagnostic { help, ..reason }).into());
    }
    let plan = Plan::new(&device.survey, &host.survey, device.lookup);
    let text = |unit: &Unit| {
        let behind_preamble = plan
            .preamble()
            .map(|preamble| sycl::survey_host_behind(request, &preamble, Extent::Kernels, None));
        let header = plan.header(
            behind_preamble.transpose()?.as_ref().map(|(_, host)| &host.survey),
            &device.macros,
        );
        header.map_err(|reason| Box::new(unit.clone().refused(Diagnostic::of(*reason))))
    };
    let witness = |expected_error| text(&unit).map(|header| Remedy::Broken(Some(Witness { header, expected_error })));
    let (remedy, header) = match plan.outlook {
        Outlook::Sound => (Remedy::Nothing, Some(text(&unit)?)),
        Outlook::Repairable => (Remedy::Header, Some(text(&unit)?)),
        Outlook::Rejected => (Remedy::Rejected, None),
        Outlook::BrokenOnDevice => (Remedy::Broken(None), None),
        Outlook::HostOnlyKernel => (witness(Some(HOST_ONLY_MARK))?, None),
        Outlook::BrokenBetweenSides => (witness(None)?, None),
    };
    let footer = usn_sycl::footer(&device.survey, device.unique_prefix.as_deref());
    let footer = header
        .is_some()
        .then_some(footer.map_err(|reason| Diagnostic::of(*reason)));
    unit.report(plan.findings);
    let manifest = Manifest::of(&device.survey, &device.macros);
    Ok(Integration {
        unit,
        header,
        footer,
        remedy: Some(remedy),
        manifest,
    })
}

/// The compiler's own header is that of its `last` device compilation. Another header must serve all of them, so they
/// must all agree with the host, or with each other.
fn described_device<'d>(
    devices: &'d [Compilation<Surveyed>],
    host: &Surveyed,
    last: Option<&String>,
) -> Option<&'d Surveyed> {
    let is_last = |device: &&Compilation<Surveyed>| last.is_none_or(|name| device.unit.architectures.contains(name));
    let described = &devices.iter().find(is_last)?.found;
    let all = || devices.iter().map(|device| &device.found);
    let manifest = |device: &Surveyed| Manifest::of(&device.survey, &device.macros);
    let is_sound = |device: &Surveyed| Plan::new(&device.survey, &host.survey, device.lookup).outlook == Outlook::Sound;
    let serves_all = devices.len() == 1
        || all().all(is_sound)
        || all().all(|other| manifest(other).has_kernels_of(&manifest(described)));
    serves_all.then_some(described)
}
