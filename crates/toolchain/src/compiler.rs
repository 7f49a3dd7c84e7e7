//! One side of a compilation as a real compiler sees it: the driver's job for that side, read option by option.
//!
//! Each option is followed, or known to act only through macros, or known to be harmless. Any other is refused.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use usn_base::{Diagnostic, Side};

use crate::configuration::Compilation;
use crate::driver::{self, Family, Job, SOURCE_DIRECTORY};
use crate::front_end::{FrontEnd, PATH_VARIABLES};
use crate::settings::Settings;
use crate::table::{Flag, Table, bad_flag};
use crate::{Features, Request, SyclFlags, architectures, target};

static OPTIONS: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("../data/front-end-options.txt")));

/// They bound usn's own work, so they hold for every job.
const LIMITS: [&str; 4] = [
    "-fbracket-depth=",
    "-ftemplate-depth=",
    "-fconstexpr-depth=",
    "-fconstexpr-steps=",
];

/// Another host compiler is told nothing of SYCL but these macros of the device, by the integration header.
const HANDED_TO_HOST: [&str; 4] = [
    "SYCL_LANGUAGE_VERSION",
    "__SYCL_DISABLE_PARALLEL_FOR_RANGE_ROUNDING__",
    "__SYCL_FORCE_PARALLEL_FOR_RANGE_ROUNDING__",
    "__SYCL_EXP_PARALLEL_FOR_RANGE_ROUNDING__",
];

pub fn compilation(
    compiler: &Path,
    words: &[String],
    request: &Request,
    directory: &Path,
) -> Result<Compilation, Diagnostic> {
    let ask = || driver::jobs(compiler, words, request.file, directory, request.cache).map(Arc::from);
    let jobs = &*request
        .shared
        .jobs
        .get((compiler, words, request.file, directory), ask)?;
    let architectures = architectures::of_jobs(jobs);
    let mut own = jobs
        .iter()
        .filter(|job| job.side.is_none_or(|side| side == request.side));
    let side = if request.side == Side::Device { "device" } else { "host" };
    let job = own
        .nth(architectures::chosen(&architectures, request)?)
        .ok_or_else(|| bad_flag(format!("these flags leave out the compilation for the {side}")))?;
    let flags = OPTIONS.read(&job.options)?;
    let (mut settings, shown) = read(job, &flags, request.file, directory)?;
    for word in words {
        for (name, value) in LIMITS
            .into_iter()
            .filter_map(|name| Some((name, word.strip_prefix(name)?)))
        {
            settings.follow(name, value)?;
        }
    }
    let consult = |job: &Job, shown: Vec<String>| {
        let ask = || FrontEnd::consult(&job.program, shown.clone(), request.cache).map(Arc::new);
        request.shared.front_ends.get((&job.program, &shown), ask)
    };
    let front_end = consult(job, shown)?;
    let mut profile = front_end.profile().clone();
    let target = target::of_job(job, &settings, &profile)?;
    let is_out_of_place = |flag: &&Flag| match flag.class {
        "windows" => !target.is_windows,
        "since 2020" => profile.standard() < 2020,
        _ => false,
    };
    if let Some(flag) = flags.iter().find(is_out_of_place) {
        return Err(unsupported(flag));
    }
    let device = jobs.iter().find(|job| job.side == Some(Side::Device));
    let of_device = |prefix| {
        device?
            .options
            .iter()
            .rev()
            .find_map(|option| option.strip_prefix(prefix))
    };
    if let Some(device) = device.filter(|_| job.host_compiler.is_some()) {
        let (its_settings, shown) = read(device, &OPTIONS.read(&device.options)?, request.file, directory)?;
        let its_front_end = consult(device, shown)?;
        for name in HANDED_TO_HOST {
            its_front_end
                .profile()
                .macro_value(name)
                .inspect(|value| profile.define_unless_defined(name, value));
        }
        // The names are the device compiler's, whoever compiles the host.
        settings.abi_version = its_settings
            .abi_version
            .or(its_front_end.profile().macro_number("__clang_major__"));
    }
    settings.abi_version = settings.abi_version.or(profile.macro_number("__clang_major__"));
    let host_compiler = jobs.iter().find_map(|job| job.host_compiler.clone());
    // The driver makes up a new prefix in every run, unless the command has one.
    let is_given = |prefix: &&str| {
        words
            .iter()
            .any(|word| word.ends_with(&format!("-fsycl-unique-prefix={prefix}")))
    };
    let sycl = SyclFlags {
        enabled: of_device("-fsycl-is-device").is_some(),
        has_unnamed_lambdas: host_compiler.is_none() && settings.is_on("sycl-unnamed-lambda") != Some(false),
        host_compiler,
        unique_prefix: of_device("-fsycl-unique-prefix=")
            .or(settings.unique_prefix.as_deref())
            .filter(is_given)
            .map(str::to_owned),
    };
    Ok(Compilation {
        settings,
        profile,
        target,
        features: Features::of(front_end),
        sycl,
        family: job.family,
        architectures,
        notes: Vec::new(),
    })
}

/// What a job's options ask for, and those of them that its front end must see to tell its macros and include path.
fn read(job: &Job, flags: &[Flag], file: &Path, directory: &Path) -> Result<(Settings, Vec<String>), Diagnostic> {
    let mut settings = Settings::default();
    let mut shown = vec![if job.family == Family::Clang { "-cc1" } else { "-quiet" }.to_owned()];
    settings.directories.are_for_gcc = job.family == Family::Gcc;
    let folder = file
        .parent()
        .filter(|folder| *folder != "")
        .unwrap_or(Path::new("."))
        .to_string_lossy();
    for flag in flags {
        if matches!(flag.class, "applied" | "followed" | "paths") {
            settings.follow(
                flag.name,
                if flag.value == SOURCE_DIRECTORY {
                    &folder
                } else {
                    flag.value
                },
            )?;
        }
        match flag.class {
            "applied" | "harmless" => {}
            "paths" => shown.extend([
                flag.name.to_owned(),
                directory.join(flag.value).to_string_lossy().into_owned(),
            ]),
            "followed" | "macros" | "windows" | "since 2020" => shown.extend_from_slice(flag.words),
            _ => return Err(unsupported(flag)),
        }
    }
    for (variable, option) in PATH_VARIABLES.into_iter().filter(|_| job.family == Family::Gcc) {
        let list = std::env::var_os(variable).filter(|list| !list.is_empty());
        for path in list.iter().flat_map(std::env::split_paths) {
            settings.follow(
                option,
                &if path == *"" {
                    ".".into()
                } else {
                    path.to_string_lossy()
                },
            )?;
        }
    }
    Ok((settings, shown))
}

fn unsupported(flag: &Flag) -> Diagnostic {
    bad_flag(format!("`{}` is not supported", flag.words.join(" ")))
        .with_help("the compiler's front end gets this option, which may change types or rules of the language")
}
