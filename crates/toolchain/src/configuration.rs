//! Joins the flags with what the compiler, or our stand-in for one, says about itself.

use std::path::{Path, PathBuf};

use usn_base::{Diagnostic, Dialect, Language, Side, Target};

use crate::driver::Family;
use crate::profile::Profile;
use crate::settings::Settings;
use crate::table::bad_flag;
use crate::{Features, SearchDirectory, Shared, WarningFlags, builtin, compiler, nvcc, response};

/// One compilation of one file.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub file: &'a Path,
    /// GCC's and Clang's flags, without the compiler's name. They may name the file, `-c` and `-o FILE`.
    pub flags: &'a [String],
    pub side: Side,
    /// One of [`Configuration::architectures`]. `None` is the first.
    pub architecture: Option<&'a str>,
    /// A driver of GCC or Clang, or `nvcc`, whose own flags the request then has.
    pub compiler: Option<&'a Path>,
    /// What relative paths start from, if not the current directory.
    pub directory: Option<&'a Path>,
    /// Where the compiler's answers are remembered: usually [`cache_directory`](crate::cache_directory).
    pub cache: Option<&'a Path>,
    pub shared: &'a Shared,
}

#[derive(Clone, Debug)]
pub struct Configuration {
    pub dialect: Dialect,
    /// The file as the request spelled it.
    pub file: PathBuf,
    /// What relative paths start from. It is absolute, or empty if there is no current directory.
    pub directory: PathBuf,
    /// The `#define` lines of the compiler's own macros.
    pub predefined: String,
    /// One directive for each `-D` and `-U`.
    pub command_line: Vec<String>,
    /// An `#include` for each file of which only the macros are kept.
    pub macro_files: Vec<String>,
    /// An `#include` for each file that comes before the source.
    pub forced_includes: Vec<String>,
    /// Starts of paths and what `__FILE__` shows in their place. The first that fits holds.
    pub prefix_maps: Vec<(String, String)>,
    /// In the order of the search, without repeats.
    pub search_path: Vec<SearchDirectory>,
    /// Whether `typeof` is a keyword.
    pub has_gnu_keywords: bool,
    /// Whether `and`, `or` and their kin are operators.
    pub has_operator_names: bool,
    /// Whether `__int64`, `__pragma` and their kin are keywords.
    pub has_microsoft_keywords: bool,
    /// `-fgpu-allow-device-init`.
    pub allows_device_initialization: bool,
    pub features: Features,
    pub warnings: WarningFlags,
    pub sycl: SyclFlags,
    /// The name of each of the command's device compilations, in the driver's order. Plain C++ has none.
    pub architectures: Vec<String>,
    /// Remarks about the flags and the compiler.
    pub notes: Vec<Diagnostic>,
}

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct SyclFlags {
    /// `-fsycl`.
    pub enabled: bool,
    /// Neither `-fno-sycl-unnamed-lambda` nor another host compiler is asked for.
    pub has_unnamed_lambdas: bool,
    /// `-fsycl-host-compiler=`.
    pub host_compiler: Option<String>,
    /// `-fsycl-unique-prefix=`.
    pub unique_prefix: Option<String>,
}

/// One side of a compilation, as the compiler or our stand-in for one tells it.
pub(crate) struct Compilation {
    pub settings: Settings,
    pub profile: Profile,
    pub target: Target,
    pub features: Features,
    pub sycl: SyclFlags,
    pub family: Family,
    /// As in [`Configuration::architectures`].
    pub architectures: Vec<String>,
    pub notes: Vec<Diagnostic>,
}

impl Configuration {
    /// No macros and no include path.
    pub fn bare(file: PathBuf, dialect: Dialect) -> Self {
        Self {
            dialect,
            file,
            directory: PathBuf::new(),
            predefined: String::new(),
            command_line: Vec::new(),
            macro_files: Vec::new(),
            forced_includes: Vec::new(),
            prefix_maps: Vec::new(),
            search_path: Vec::new(),
            has_gnu_keywords: false,
            has_operator_names: true,
            has_microsoft_keywords: dialect.target.is_windows,
            allows_device_initialization: false,
            features: Features::builtin(dialect.standard, &Settings::default()),
            warnings: WarningFlags::default(),
            sycl: SyclFlags::default(),
            architectures: Vec::new(),
            notes: Vec::new(),
        }
    }
}

pub fn configure(request: &Request) -> Result<Configuration, Diagnostic> {
    let directory = std::path::absolute(request.directory.unwrap_or(Path::new("."))).unwrap_or_default();
    let words = response::expand(request.flags, &directory)?;
    let is_nvcc = |path| (request.shared.is_nvcc).get((path, &directory), || nvcc::is_nvcc(path, &directory));
    let Compilation {
        mut settings,
        mut profile,
        target,
        features,
        sycl,
        family,
        architectures,
        notes,
    } = match request.compiler {
        Some(path) if is_nvcc(path) => nvcc::compilation(path, &words, request, &directory)?,
        Some(path) => compiler::compilation(path, &words, request, &directory)?,
        None => builtin::compilation(&words, request, &directory)?,
    };
    settings.replace_precompiled_header(&words)?;
    let language = settings.language_for(request.file);
    let has_other_compiler = request.side == Side::Host && sycl.host_compiler.is_some();
    if language == Language::Sycl {
        // C++ is always read with SYCL, also where the compiler was not asked for it.
        profile.define_unless_defined("SYCL_LANGUAGE_VERSION", "202012L");
        if request.side == Side::Device {
            profile.define_unless_defined("__SYCL_DEVICE_ONLY__", "1");
        }
    }
    let standard = profile.standard();
    if standard < 2011 {
        return Err(bad_flag("C++98 is not supported".into()).with_help("use C++11 or later"));
    }
    let dialect = Dialect {
        language,
        side: request.side,
        standard,
        has_char8: profile.macro_value("__cpp_char8_t").is_some(),
        has_exceptions: profile.macro_value("__cpp_exceptions").is_some(),
        new_alignment: profile
            .macro_value("__cpp_aligned_new")
            .and(profile.macro_value("__STDCPP_DEFAULT_NEW_ALIGNMENT__"))
            .and_then(|value| value.trim_end_matches(['U', 'L']).parse().ok()),
        abi_version: settings
            .abi_version
            .unwrap_or(if sycl.enabled { 17 } else { Dialect::LATEST_ABI }),
        target,
        limits: settings.limits,
        captures_as_gcc: has_other_compiler && family == Family::Gcc,
        is_optimized: settings.optimization() != "0",
        has_relocatable_device_code: settings.is_on("gpu-rdc") == Some(true),
        is_nvcc: settings.nvcc_release.is_some(),
        folds_named_constants: settings.nvcc_release >= Some((13, 1)),
    };
    Ok(Configuration {
        dialect,
        file: request.file.to_owned(),
        macro_files: include_lines(&settings.macro_files)?,
        forced_includes: include_lines(&settings.forced_includes)?,
        prefix_maps: by_priority(settings.prefix_maps.clone(), family),
        search_path: settings.directories.search_path(&profile.directories, &directory),
        has_gnu_keywords: settings
            .is_on("gnu-keywords")
            .unwrap_or(profile.macro_value("__STRICT_ANSI__").is_none()),
        has_operator_names: settings.is_on("operator-names") != Some(false),
        has_microsoft_keywords: target.is_windows
            || settings.is_on("ms-extensions") == Some(true) && family == Family::Clang,
        allows_device_initialization: settings.is_on("gpu-allow-device-init") == Some(true),
        command_line: settings.macros,
        predefined: profile.predefined,
        directory,
        features,
        warnings: settings.warnings,
        sycl,
        architectures,
        notes,
    })
}

fn include_lines(names: &[String]) -> Result<Vec<String>, Diagnostic> {
    if let Some(name) = names.iter().find(|name| name.contains(['"', '\n', '\r'])) {
        return Err(bad_flag(format!("`-include` cannot name {name:?}")));
    }
    Ok(names.iter().map(|name| format!("#include \"{name}\"\n")).collect())
}

/// GCC takes the last map that fits a path, and Clang the longest.
fn by_priority(mut maps: Vec<(String, String)>, family: Family) -> Vec<(String, String)> {
    match family {
        Family::Gcc => maps.reverse(),
        Family::Clang => maps.sort_by_key(|(old, _)| std::cmp::Reverse(old.len())),
    }
    maps
}
