//! Joins the flags with what the compiler, or our stand-in for one, says about itself.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use usn_base::{Code, Diagnostic, Dialect, Language, Side};

use crate::compiler::Compiler;
use crate::flags::Flags;
use crate::stamp::directory_identity;
use crate::{Features, WarningFlags, builtin, target};

/// One compilation of one file.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub file: &'a Path,
    /// GCC's and Clang's flags, without the compiler's name. Inputs, `-c` and `-o FILE` are passed over.
    pub flags: &'a [String],
    pub side: Side,
    /// `nvcc` is not run: its flags are read as if there were no compiler.
    pub compiler: Option<&'a Path>,
    /// What relative paths start from, if not the current directory.
    pub directory: Option<&'a Path>,
    /// Where the compiler's answers are remembered: usually [`cache_directory`](crate::cache_directory).
    pub cache: Option<&'a Path>,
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
    /// One directive for each `-D` and `-U`, then one for each forced include.
    pub command_line: Vec<String>,
    /// In the order of the search, without repeats.
    pub search_path: Vec<SearchDirectory>,
    /// Whether `typeof` is a keyword.
    pub has_gnu_keywords: bool,
    /// `-fgpu-allow-device-init`.
    pub allows_device_initialization: bool,
    pub features: Features,
    pub warnings: WarningFlags,
    pub sycl: SyclFlags,
    /// Remarks about the flags and the compiler, such as that an `nvcc` command gets Clang's names.
    pub notes: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default)]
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

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum DirectoryKind {
    /// Only for `#include "…"`.
    Quote,
    User,
    System,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct SearchDirectory {
    pub path: PathBuf,
    pub kind: DirectoryKind,
}

/// What a compiler brings to one side of a compilation.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub predefined: String,
    pub directories: Vec<PathBuf>,
    pub forced_includes: Vec<String>,
    pub host_triple: String,
    pub abi_version: Option<u16>,
}

impl Profile {
    pub fn macro_value(&self, name: &str) -> Option<&str> {
        let (_, rest) = self.predefined.split_once(&format!("#define {name} "))?;
        rest.lines().next()
    }

    fn standard(&self) -> u16 {
        let date: u32 =
            self.macro_value("__cplusplus").and_then(|date| date.trim_end_matches('L').parse().ok()).unwrap_or(0);
        // A draft has a date between those of two standards, and counts as the later.
        let standards =
            [(199_711, 1998), (201_103, 2011), (201_402, 2014), (201_703, 2017), (202_002, 2020), (202_302, 2023)];
        standards.into_iter().find(|&(last, _)| date <= last).map_or(2026, |(_, year)| year)
    }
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
            search_path: Vec::new(),
            has_gnu_keywords: false,
            allows_device_initialization: false,
            features: Features::builtin(dialect.standard, &Flags::default()),
            warnings: WarningFlags::default(),
            sycl: SyclFlags::default(),
            notes: Vec::new(),
        }
    }
}

pub fn configure(request: &Request) -> Result<Configuration, Diagnostic> {
    let directory = std::path::absolute(request.directory.unwrap_or(Path::new("."))).unwrap_or_default();
    let flags = Flags::parse(request.flags, request.side, &directory)?;
    let is_nvcc = request.compiler.is_some_and(|path| path.file_stem().is_some_and(|name| name == "nvcc"));
    let language = flags.language.unwrap_or_else(|| language_of(request.file));
    let (mut profile, features) = match request.compiler.filter(|_| !is_nvcc) {
        Some(path) => {
            let compiler = Compiler::consult(path, &flags, language, request, &directory)?;
            (compiler.profile().clone(), Features::of(compiler))
        }
        None => {
            let profile = builtin::profile(&flags, language, request.side)?;
            let features = Features::builtin(profile.standard(), &flags);
            (profile, features)
        }
    };
    if language == Language::Sycl {
        define_sycl_macros(&mut profile, request.side);
    }
    let usual_abi = if flags.sycl.enabled { 17 } else { Dialect::LATEST_ABI };
    let dialect = Dialect {
        language,
        side: request.side,
        standard: profile.standard(),
        has_char8: flags.is_on("char8_t").unwrap_or(profile.standard() >= 2020),
        abi_version: flags.abi_version.or(profile.abi_version).unwrap_or(usual_abi),
        target: target::of(&profile.host_triple, &flags)?,
        limits: flags.limits,
        captures_as_gcc: flags.is_for_gcc(request.side),
        is_optimized: flags.optimization() != "0",
    };
    let includes = profile.forced_includes.iter().chain(&flags.forced_includes);
    let includes = includes.map(|name| include_line(name)).collect::<Result<Vec<_>, _>>()?;
    let note =
        Diagnostic::note(Code::UnusableCompiler, None, "`nvcc` is not asked: these are the names that Clang gives");
    let mut notes: Vec<_> = is_nvcc.then_some(note).into_iter().collect();
    notes.extend(builtin::unknown_macros(&flags).filter(|_| request.compiler.is_none()));
    Ok(Configuration {
        dialect,
        file: request.file.to_owned(),
        command_line: flags.macros.iter().cloned().chain(includes).collect(),
        search_path: search_path(&flags, &profile.directories, &directory),
        has_gnu_keywords: flags.is_on("gnu-keywords").unwrap_or(profile.macro_value("__STRICT_ANSI__").is_none()),
        allows_device_initialization: flags.is_on("gpu-allow-device-init") == Some(true),
        predefined: profile.predefined,
        directory,
        features,
        warnings: flags.warnings,
        sycl: flags.sycl,
        notes,
    })
}

fn language_of(file: &Path) -> Language {
    match file.extension().and_then(|extension| extension.to_str()) {
        Some("cu" | "cuh") => Language::Cuda,
        Some("hip") => Language::Hip,
        _ => Language::Sycl,
    }
}

/// C++ is always read with SYCL, also where the compiler was not asked for it.
fn define_sycl_macros(profile: &mut Profile, side: Side) {
    if profile.macro_value("SYCL_LANGUAGE_VERSION").is_none() {
        profile.predefined += "#define SYCL_LANGUAGE_VERSION 202012L\n";
    }
    if side == Side::Device && profile.macro_value("__SYCL_DEVICE_ONLY__").is_none() {
        profile.predefined += "#define __SYCL_DEVICE_ONLY__ 1\n";
    }
}

fn include_line(name: &str) -> Result<String, Diagnostic> {
    if name.contains(['"', '\n', '\r']) {
        return Err(Diagnostic::error(Code::BadFlag, None, format!("`-include` cannot name {name:?}")));
    }
    Ok(format!("#include \"{name}\"\n"))
}

/// Of two entries for one directory the first stays, except that a system directory keeps its place and kind.
fn search_path(flags: &Flags, compilers: &[PathBuf], directory: &Path) -> Vec<SearchDirectory> {
    let system = flags.system_directories.iter().chain(compilers).chain(&flags.late_directories);
    let mut seen = HashSet::new();
    let mut is_new = |path: &&PathBuf| seen.insert(directory_identity(&directory.join(path)));
    let system: Vec<_> = system.filter(&mut is_new).collect();
    let user: Vec<_> = flags.user_directories.iter().filter(is_new).collect();
    let quote: Vec<_> = flags.quote_directories.iter().collect();
    [(quote, DirectoryKind::Quote), (user, DirectoryKind::User), (system, DirectoryKind::System)]
        .into_iter()
        .flat_map(|(paths, kind)| paths.into_iter().map(move |path| SearchDirectory { path: path.clone(), kind }))
        .collect()
}
