//! Keeps a compilation database that the user did not name from running the project's own programs.
//!
//! `usn` runs an entry's compiler to ask it about itself. The language server finds a database by itself, so without
//! this, opening a file of a stranger's repository would run whatever its `compile_commands.json` says.

use std::path::{Path, PathBuf};

use usn::Options;
use usn_toolchain::response;

use crate::paths::identity;

/// What a compiler's file is called, apart from a target before it and a version after it.
#[rustfmt::skip]
const COMPILERS: &[&str] = &[
    "c++", "cc", "CC", "g++", "gcc", "clang++", "clang", "icpx", "icx", "dpcpp", "nvcc", "nvcc_wrapper", "nvc++",
    "hipcc", "amdclang++", "amdclang", "acpp", "syclcc", "mpicxx", "mpic++", "mpiCC", "mpicc", "mpiicpx", "mpiicx",
];

/// The drivers that hand their words to no shell.
const DIRECT_DRIVERS: &[&str] = &["c++", "cc", "g++", "gcc", "clang++", "clang", "icpx", "icx", "dpcpp"];

/// The flags whose value is another compiler that the driver runs, or a directory that holds one.
const HOST_COMPILER_FLAGS: &[&str] = &["-ccbin", "--compiler-bindir", "-fsycl-host-compiler"];

/// How the flags start that tell a driver where else to find its programs, or what else to run.
#[rustfmt::skip]
const REDIRECTING_FLAGS: &[&str] = &[
    "-B", "--prefix", "-wrapper", "-specs", "--specs", "--config", "-ccc-install-dir", "-cxx=", "-cc=", "--acpp-clang",
    "--acpp-cpu-cxx", "--acpp-config-file", "--hipcc-compile-flags-append",
];

/// Why an entry of a database that was found in `project` is not read. What the user has `given` is trusted.
pub fn objection(entry: &Options, given: &Options, project: &Path) -> Option<String> {
    let guard = Guard {
        project: &identity(project),
        directory: entry.directory.as_deref().unwrap_or(project),
    };
    let compiler = entry.compiler.as_deref().filter(|_| given.compiler.is_none());
    let own_flags = &entry.flags[..entry.flags.len() - given.flags.len()];
    if let Some(missing) = compiler.filter(|compiler| compiler.is_absolute() && !compiler.exists()) {
        return Some(format!("the compiler `{}` was not found", missing.display()));
    }
    let suspect = match compiler.filter(|compiler| !guard.is_installed_compiler(compiler)) {
        Some(compiler) => compiler.display().to_string(),
        None => guard.suspect_flag(own_flags, entry.compiler.as_deref()?)?,
    };
    Some(format!(
        "its command has `{suspect}`, which could run code of this project; to allow that, name the database with `usn lsp -p`"
    ))
}

fn is_called(program: &Path, names: &[&str]) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.split('-').any(|part| names.contains(&part))
}

struct Guard<'a> {
    project: &'a Path,
    directory: &'a Path,
}

impl Guard<'_> {
    fn is_installed_compiler(&self, program: &Path) -> bool {
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let is_compiler = is_called(program, COMPILERS);
        let is_on_path = || which::which(&*name).is_ok_and(|found| identity(&found) == self.resolve(program));
        is_compiler && (program.components().count() == 1 || self.is_outside(program) || is_on_path())
    }

    fn suspect_flag(&self, flags: &[String], compiler: &Path) -> Option<String> {
        let words = match self.opened(flags) {
            Ok(words) => words,
            Err(file) => return Some(file),
        };
        let is_shell_code = |word: &&String| word.contains(['`', ';', '|', '&', '<', '>', '\n']) || word.contains("$(");
        if let Some(word) = words
            .iter()
            .find(is_shell_code)
            .filter(|_| !is_called(compiler, DIRECT_DRIVERS))
        {
            return Some(word.clone());
        }
        // A flag may stand within another's value, as in `-Xcompiler=-O2,-B.`.
        let pieces: Vec<_> = words
            .iter()
            .flat_map(|word| word.split([',', ' ', '"', '\'']))
            .collect();
        let is_redirecting = |piece: &str| {
            let mut starts = [piece].into_iter().chain(piece.split_once('=').map(|(_, value)| value));
            starts.any(|start| start.starts_with('@') || REDIRECTING_FLAGS.iter().any(|flag| start.starts_with(flag)))
        };
        let after_linker = |at: usize| at > 0 && matches!(pieces[at - 1], "-Wl" | "-Xlinker");
        let redirecting = (0..pieces.len()).find(|&at| is_redirecting(pieces[at]) && !after_linker(at));
        let host_compiler = || {
            words.iter().enumerate().find_map(|(at, word)| {
                let rest = HOST_COMPILER_FLAGS.iter().find_map(|flag| word.strip_prefix(flag))?;
                let value = if rest.is_empty() {
                    words.get(at + 1)?
                } else {
                    rest.strip_prefix('=')?
                };
                let path = Path::new(value);
                let is_safe = match self.resolve(path).is_dir() {
                    true => self.is_outside(path),
                    false => self.is_installed_compiler(path),
                };
                (!is_safe).then(|| value.to_owned())
            })
        };
        redirecting.map(|at| pieces[at].to_owned()).or_else(host_compiler)
    }

    /// The flags with every response file and nvcc's option files opened. Fails with the flag for one that cannot be.
    fn opened(&self, flags: &[String]) -> Result<Vec<String>, String> {
        let is_option_file = |word: &str| ["--options-file", "-optf"].iter().any(|flag| word.starts_with(flag));
        let (mut marked, mut words) = (Vec::new(), flags.iter());
        while let Some(word) = words.next() {
            if is_option_file(word) {
                let files = word.split_once('=').map(|(_, files)| files);
                let files = files.or_else(|| words.next().map(String::as_str)).unwrap_or_default();
                marked.extend(files.split(',').map(|file| format!("@{file}")));
            } else {
                marked.push(word.clone());
            }
        }
        let unreadable = |_| {
            marked
                .iter()
                .find(|word| word.starts_with('@'))
                .cloned()
                .unwrap_or_default()
        };
        let opened = response::expand(&marked, self.directory).map_err(unreadable)?;
        match opened.iter().find(|word| is_option_file(word)) {
            Some(nested) => Err(nested.clone()),
            None => Ok(opened),
        }
    }

    fn is_outside(&self, path: &Path) -> bool {
        let real = self.directory.join(path).canonicalize();
        real.is_ok_and(|real| !real.starts_with(self.project))
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        identity(&self.directory.join(path))
    }
}
