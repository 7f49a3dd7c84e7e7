//! What a compiler and its flags settle before any source is read.
use std::path::{Path, PathBuf};
use usn_base::{Code, Diagnostic, Dialect, Severity, Side};

/// One compilation of one file.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub file: &'a Path,
    /// GCC's and Clang's flags, without the compiler's name. Inputs, `-c` and `-o FILE` are passed over.
    pub flags: &'a [String],
    pub side: Side,
    pub compiler: Option<&'a Path>,
    /// What relative paths start from, if not the current directory.
    pub directory: Option<&'a Path>,
    /// Where the compiler's answers are remembered: usually [`cache_directory`].
    pub cache: Option<&'a Path>,
}

#[derive(Clone, Debug)]
pub struct Configuration {
    pub dialect: Dialect,
    /// The file as the request spelled it.
    pub file: PathBuf,
    pub warnings: WarningFlags,
    pub sycl: SyclFlags,
    /// Remarks about the flags and the compiler, such as that an `nvcc` command gets Clang's names.
    pub notes: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Default)]
pub struct SyclFlags {
    /// `-fsycl`.
    pub enabled: bool,
    /// `-fsycl-host-compiler=`.
    pub host_compiler: Option<String>,
    /// `-fsycl-unique-prefix=`.
    pub unique_prefix: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct WarningFlags {}

impl WarningFlags {
    /// What `-w`, `-Werror`, `-Werror=NAME` and `-Wno-NAME` make of a warning that is on by default.
    pub fn severity(&self, _name: &str) -> Option<Severity> {
        Some(Severity::Warning)
    }
}

/// `USN_CACHE_DIR`, or the user's cache directory.
pub fn cache_directory() -> Option<PathBuf> {
    None
}

pub fn configure(_request: &Request) -> Result<Configuration, Diagnostic> {
    Err(Diagnostic::error(Code::Unsupported, None, "flags cannot be read yet"))
}
