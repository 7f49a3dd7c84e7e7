//! The device compilations of one command. Each has a name, and most differ from the others only in a few macros.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::{FxBuildHasher, FxHashMap};
use usn_base::{Diagnostic, Side};

use crate::driver::Job;
use crate::table::bad_flag;
use crate::{Configuration, Features, Request};

/// A compilation that differs from another only in what the preprocessor can ask about.
#[derive(Clone, Debug)]
pub struct Variant {
    /// The macros that differ.
    pub macros: Vec<String>,
    /// The `#undef` and `#define` lines that give them this compilation's values.
    pub directives: String,
    pub features: Features,
}

impl Variant {
    /// `own` has the directives of the compilation that is read.
    fn of(other: &Configuration, own: &FxHashMap<&str, &str>) -> Self {
        let others = other.last_directives();
        let changed = own.iter().filter(|&(name, line)| others.get(name) != Some(line));
        let added = others.iter().filter(|&(name, _)| !own.contains_key(name));
        let differing: BTreeSet<&str> = changed.chain(added).map(|(&name, _)| name).collect();
        let directive = |name: &&str| match others.get(name) {
            Some(line) => format!("{line}\n"),
            None => format!("#undef {name}\n"),
        };
        Self {
            directives: differing.iter().map(directive).collect(),
            macros: differing.into_iter().map(str::to_owned).collect(),
            features: other.features.clone(),
        }
    }
}

impl Configuration {
    /// For each of other compilations of the same file, how it differs, unless that is in more than macros and features.
    pub fn variants<'c>(&self, others: impl Iterator<Item = &'c Self>) -> Vec<Option<Variant>> {
        let own = LazyCell::new(|| self.last_directives());
        let variant = |other| self.is_like(other).then(|| Variant::of(other, &own));
        others.map(variant).collect()
    }

    fn is_like(&self, other: &Self) -> bool {
        let Self {
            dialect,
            file,
            directory,
            macro_files,
            forced_includes,
            prefix_maps,
            search_path,
            has_gnu_keywords,
            has_operator_names,
            has_microsoft_keywords,
            allows_device_initialization,
            warnings,
            sycl,
            notes,
            predefined: _,
            command_line: _,
            features: _,
            architectures: _,
        } = self;
        *dialect == other.dialect
            && *file == other.file
            && *directory == other.directory
            && *macro_files == other.macro_files
            && *forced_includes == other.forced_includes
            && *prefix_maps == other.prefix_maps
            && *search_path == other.search_path
            && *has_gnu_keywords == other.has_gnu_keywords
            && *has_operator_names == other.has_operator_names
            && *has_microsoft_keywords == other.has_microsoft_keywords
            && *allows_device_initialization == other.allows_device_initialization
            && *warnings == other.warnings
            && *sycl == other.sycl
            && *notes == other.notes
    }

    /// For each macro, the last `#define` or `#undef` before the source.
    fn last_directives(&self) -> FxHashMap<&str, &str> {
        let lines = self
            .predefined
            .lines()
            .chain(self.command_line.iter().map(String::as_str));
        let mut last = FxHashMap::with_capacity_and_hasher(1024, FxBuildHasher);
        for line in lines {
            if let Some(name) = line
                .split_once(' ')
                .and_then(|(_, rest)| rest.trim_start().split([' ', '(']).next())
            {
                last.insert(name, line);
            }
        }
        last
    }
}

/// Which of a command's architectures a request asks for. The host takes the first, where it needs one.
pub(crate) fn chosen(architectures: &[String], request: &Request) -> Result<usize, Diagnostic> {
    let Some(wanted) = request.architecture.filter(|_| request.side == Side::Device) else {
        return Ok(0);
    };
    let index = architectures.iter().position(|name| name == wanted);
    index.ok_or_else(|| bad_flag(format!("the command has no compilation for `{wanted}`")))
}

/// The names of a driver's device jobs, as `--offload-arch` and `-fsycl-targets` spell them. No two are equal.
pub(crate) fn of_jobs(jobs: &[Job]) -> Vec<String> {
    let mut names = Vec::new();
    for job in jobs.iter().filter(|job| job.side == Some(Side::Device)) {
        let name = name_of(job);
        let is_taken = names.contains(&name);
        names.push(if is_taken {
            format!("{name}#{}", names.len() + 1)
        } else {
            name
        });
    }
    names
}

fn name_of(job: &Job) -> String {
    let values = |option: &'static str| {
        let pairs = job.options.windows(2).filter(move |pair| pair[0] == option);
        pairs.map(|pair| pair[1].as_str())
    };
    if let Some(processor) = values("-target-cpu").next_back() {
        // An AMD target ID also has the features that change the code object.
        let features = values("-target-feature").filter_map(|feature| feature.split_at_checked(1));
        let in_name = features.filter(|(_, name)| matches!(*name, "sramecc" | "xnack"));
        return in_name.fold(processor.to_owned(), |id, (sign, name)| format!("{id}:{name}{sign}"));
    }
    // Intel's GPUs share one triple, and only a macro tells which is meant.
    let mut options = job.options.iter();
    match options.find_map(|option| option.strip_prefix("-D__SYCL_TARGET_INTEL_GPU_")) {
        Some(gpu) => format!("intel_gpu_{}", gpu.trim_end_matches('_').to_lowercase()),
        None => {
            let triple = values("-triple").next_back().unwrap_or(&job.default_target);
            triple.split('-').next().unwrap_or(triple).to_owned()
        }
    }
}
