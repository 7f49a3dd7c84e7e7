//! The answers about one source file.

use std::fmt;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Location, Severity};

/// The answers about one source file.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Unit {
    /// The path as it was given.
    pub file: String,
    /// Whether there is an answer. If not, there are no kernels or evaluations, and a diagnostic says why.
    pub answered: bool,
    /// The device compilations that were read, such as `sm_80` or `spir64`, sorted. Plain C++ and the host have none.
    pub architectures: Vec<String>,
    /// In order of first use. With several architectures, those that any of them has.
    pub kernels: Vec<Kernel>,
    /// In source order.
    pub evaluations: Vec<Evaluation>,
    /// What [`explain`](crate::explain()) found.
    pub explanations: Vec<crate::Explanation>,
    /// What [`graph`](crate::graph()) found.
    pub graph: Option<crate::Graph>,
    /// What [`dump`](crate::dump()) wrote.
    pub dump: String,
    /// Errors, warnings and notes.
    pub diagnostics: Vec<Diagnostic>,
    /// Each file on disk that was read or that memory stood in for, the source itself and response files included.
    pub dependencies: Vec<PathBuf>,
    /// Whether [`check`](crate::check()) found that the file defines `main`.
    pub defines_main: bool,
    /// What [`check`](crate::check()) leaves for [`check_across`](crate::check_across).
    pub(crate) claims: Vec<usn_sides::Claim>,
}

/// How a question ended. Later variants are worse, so the outcome of several files is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub enum Outcome {
    /// Answered, perhaps with warnings.
    #[default]
    Answered,
    /// Found a fault of a kind that `usn` is built to find.
    Fault,
    /// Could not answer.
    Unanswered,
}

/// One kernel.
#[derive(Clone, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    /// The mangled name. In the `nvcc` scheme, `*` stands for what changes with every build.
    pub name: String,
    /// Its other mangled names, if [`aliases`](crate::aliases()) was asked. They are for matching, and no table stores them.
    #[serde(skip)]
    pub aliases: Vec<String>,
    /// Its lambda's `[`, or the definition of its functor or `__global__` function.
    pub location: Location,
    /// Where its user would look; see [`Kernel::origin()`]. A stored table has it only where it is not `location`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Location>,
    /// For a kernel that a library makes, what stands at its origin, such as "lambda in main()".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin_description: Option<String>,
    /// What it is in plain C++, such as "lambda in scale<float>(float *)". Holds no path, line or column.
    pub description: String,
    /// Whether `location` lies in a system header, as for a kernel that the SYCL library makes for itself.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_library: bool,
    /// For a library's wrapper, the name of the user's kernel that it wraps.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wraps: Option<String>,
    /// A hash of the tokens of its definition, which lets a comparison follow it through a change of name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// The size of a SYCL kernel's object in bytes, if [`Options::params`](crate::Options::params) asked for it. A free
    /// function kernel has no object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<u64>,
    /// A SYCL kernel's parameters, if [`Options::params`](crate::Options::params) asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub params: Option<Vec<Param>>,
    /// If the command has several device compilations, the sorted names of those that have this kernel.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub architectures: Vec<String>,
}

/// One parameter of a SYCL kernel, as in DPC++'s `kernel_param_desc_t`.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Param {
    /// How the runtime passes it.
    pub kind: ParamKind,
    /// The size in bytes, or for an accessor its target and dimensions.
    pub info: i64,
    /// In bytes from the start of the kernel's object.
    pub offset: u64,
    /// The capture or member, such as `grid.cells[1]`.
    pub path: String,
    /// Its type in plain C++.
    #[serde(rename = "type")]
    pub ty: String,
}

/// How the runtime passes a parameter. Displays as DPC++ spells it, without `kind_`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParamKind {
    /// An accessor or a local accessor.
    Accessor,
    /// Bytes that are copied as they are.
    StdLayout,
    /// A sampler.
    Sampler,
    /// A pointer that is captured directly.
    Pointer,
    /// The extra parameter of a kernel that takes a `kernel_handler`.
    SpecializationConstantsBuffer,
    /// A stream.
    Stream,
    /// Work-group memory.
    WorkGroupMemory,
    /// Work-group memory whose size is set on a graph.
    DynamicWorkGroupMemory,
    /// An accessor that is set on a graph.
    DynamicAccessor,
}

/// One value of `__builtin_unique_stable_name` or `__builtin_sycl_unique_stable_name`.
#[derive(Clone, PartialEq, Eq, Debug, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The string that the builtin gives.
    pub value: String,
    /// Where the builtin is written.
    pub location: Location,
    /// The type that is named, in plain C++.
    pub description: String,
}

impl Kernel {
    /// Where its user would look: the user's own lambda or functor within its name, or else the user's line that led to
    /// it. For a kernel in the user's own code, that is its `location`.
    pub fn origin(&self) -> &Location {
        self.origin.as_ref().unwrap_or(&self.location)
    }
}

impl Unit {
    /// A file with no answer.
    pub(crate) fn unanswered(file: &Path, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            file: file.display().to_string(),
            answered: false,
            diagnostics,
            ..Self::default()
        }
    }

    /// The unit without its answer, and with the reason.
    pub(crate) fn refused(self, reason: Diagnostic) -> Self {
        let Self {
            file,
            mut diagnostics,
            dependencies,
            ..
        } = self;
        diagnostics.push(reason);
        Self {
            file,
            answered: false,
            diagnostics,
            dependencies,
            ..Self::default()
        }
    }

    pub(crate) fn report(&mut self, findings: Vec<usn_sides::Finding>) {
        self.diagnostics.extend(findings.into_iter().map(Diagnostic::of));
    }

    /// Adds what was read and said on the host, unless the device has it too.
    pub(crate) fn add_host(&mut self, host: Self) {
        let key = |it: &Diagnostic| (it.code, it.location.clone(), it.message.clone());
        let known: FxHashSet<_> = self.diagnostics.iter().map(key).collect();
        let own = host.diagnostics.into_iter().filter(|it| !known.contains(&key(it)));
        self.diagnostics.extend(own);
        self.add_dependencies(host.dependencies);
    }

    pub(crate) fn add_dependencies(&mut self, mut more: Vec<PathBuf>) {
        let known: FxHashSet<_> = self.dependencies.iter().collect();
        more.retain(|file| !known.contains(file));
        self.dependencies.extend(more);
    }

    /// Whether the file was answered, and whether a fault was found in it.
    pub fn outcome(&self) -> Outcome {
        if !self.answered {
            Outcome::Unanswered
        } else if self
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Error)
        {
            Outcome::Fault
        } else {
            Outcome::Answered
        }
    }
}

impl fmt::Display for ParamKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
