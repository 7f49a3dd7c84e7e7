//! What a caller settles before a file is read.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use path_clean::PathClean;
use serde::{Deserialize, Serialize};
use usn_graph::scheme;

use crate::Cancellation;

/// How lambdas are told apart in a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scheme {
    /// Kernels are counted apart from other lambdas, so host and device agree.
    Stable,
    /// What Clang and DPC++ do today: every lambda counts.
    Clang,
    /// By line, column and macro history.
    Location,
    /// What nvcc does, for CUDA.
    Nvcc,
}

/// Which of a file's two compilations is seen.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The compilation for the GPU.
    #[default]
    Device,
    /// The compilation for the CPU that launches the kernels.
    Host,
}

/// How to read a file. Start from [`Options::default`] and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `None` leaves the choice to the function that is called.
    pub scheme: Option<Scheme>,
    /// `None` is the device, or both sides for a function that compares them.
    pub side: Option<Side>,
    /// The compiler whose macros, include paths, target and ABI hold. It is asked about itself and the flags only.
    pub compiler: Option<PathBuf>,
    /// The compiler's flags. With no compiler they are Clang's, and one that `usn` does not know is refused.
    pub flags: Vec<String>,
    /// Where relative paths start, if not in the current directory. In results they are joined to it.
    pub directory: Option<PathBuf>,
    /// Files that are read from here, whether or not they exist on disk.
    pub memory: BTreeMap<PathBuf, Arc<[u8]>>,
    /// Whether to work out each kernel's size and parameters.
    pub params: bool,
    /// Whether [`dump`](crate::dump()) also shows what lies in the included files.
    pub dump_headers: bool,
    /// The codes of the findings that [`check`](crate::check()) leaves out, such as `U0104`.
    pub ignore: Vec<String>,
    /// Whether to prune nothing. The result is the same, only slower.
    pub exhaustive: bool,
    /// Whether to read and write no header cache.
    pub no_cache: bool,
    /// Where preprocessed headers and a compiler's answers about itself are kept. `None` is `USN_CACHE_DIR`, or else
    /// `usn` in the user's cache directory. A relative path starts in the current directory.
    pub cache_directory: Option<PathBuf>,
    /// Lets another thread end the call.
    pub cancellation: Cancellation,
}

impl Scheme {
    /// Every scheme. A later release may have more.
    pub const ALL: &'static [Self] = &[Self::Stable, Self::Clang, Self::Location, Self::Nvcc];

    /// The scheme of the binaries that a compiler makes. With no compiler, that is Clang's.
    ///
    /// A compiler that may be a wrapper of nvcc is run with `--version`.
    pub fn of_compiler(compiler: Option<&Path>) -> Self {
        Self::of_compiler_in(compiler, None)
    }

    fn of_compiler_in(compiler: Option<&Path>, directory: Option<&Path>) -> Self {
        let directory = std::path::absolute(directory.unwrap_or(Path::new("."))).unwrap_or_default();
        if compiler.is_some_and(|compiler| usn_toolchain::is_nvcc(compiler, &directory)) {
            Self::Nvcc
        } else {
            Self::Clang
        }
    }

    /// One line for a user who chooses a scheme.
    pub fn summary(self) -> &'static str {
        self.numbering().summary()
    }

    pub(crate) fn numbering(self) -> &'static dyn scheme::Scheme {
        match self {
            Self::Stable => &scheme::Stable,
            Self::Clang => &scheme::Clang,
            Self::Location => &scheme::Location,
            Self::Nvcc => &scheme::Nvcc,
        }
    }
}

impl Options {
    /// Supplies the text of a source file or header from memory.
    #[must_use]
    pub fn with_file(mut self, path: impl Into<PathBuf>, text: impl AsRef<[u8]>) -> Self {
        self.memory.insert(path.into(), text.as_ref().into());
        self
    }

    pub(crate) fn compilers_scheme(&self) -> Scheme {
        Scheme::of_compiler_in(self.compiler.as_deref(), self.directory.as_deref())
    }

    pub(crate) fn cache(&self) -> Option<PathBuf> {
        self.cache_directory.clone().or_else(usn_toolchain::cache_directory)
    }
}

/// A path as results give it: one that holds in the caller's current directory.
pub(crate) fn reported_path(directory: Option<&Path>, path: &Path) -> PathBuf {
    directory
        .filter(|_| path.is_relative())
        .map_or_else(|| path.to_owned(), |directory| directory.join(path).clean())
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
