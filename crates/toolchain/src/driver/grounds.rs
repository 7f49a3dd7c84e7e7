//! What a driver's answer rests on, besides the command.
//!
//! An answer is remembered only if the driver itself gave it. What stands in front of one, such as `mpicxx` or a link
//! to `ccache`, chooses its compiler by rules of its own, and is asked every time.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Job;
use super::listing::Listing;
use super::question::Question;
use crate::memory::is_script;

/// A variable that the drivers of Clang, GCC or DPC++ read has one of these in its name.
#[rustfmt::skip]
const VARIABLES: [&str; 17] = [
    "PATH", "ROOT", "INCLUDE", "CFG", "CLANG", "CCC_", "GCC", "INTEL", "SYCL", "CUDA", "HIP", "ROCM", "DEPLOYMENT_TARGET",
    "SOURCE_DATE_EPOCH", "HOME", "VCTOOLS", "VCINSTALL",
];

/// Where a driver looks for GCC, a standard library or an SDK, below the system root and its own prefix.
const PLACES: [&str; 8] = [
    "include",
    "include/c++",
    "lib/gcc",
    "lib64/gcc",
    "lib/gcc-cross",
    "local",
    "lib/cuda",
    "../opt",
];

/// Intel's drivers start a Clang in a directory below their own.
const INTEL_DRIVERS: [&str; 3] = ["icpx", "icx", "dpcpp"];

pub fn environment() -> Vec<(OsString, OsString)> {
    let bears = |name: &str| VARIABLES.iter().any(|part| name.contains(part));
    let mut variables: Vec<_> = std::env::vars_os()
        .filter(|(name, _)| bears(&name.to_string_lossy().to_uppercase()))
        .collect();
    variables.sort();
    variables
}

/// The files and directories in which any change may change the answer, or `None` if more than those can.
pub fn of(
    program: &Path,
    question: &Question,
    listing: &Listing,
    jobs: &[Job],
    directory: &Path,
) -> Option<Vec<PathBuf>> {
    let driver = program
        .canonicalize()
        .ok()
        .filter(|driver| is_driver(driver, listing, jobs))?;
    let files: Vec<PathBuf> = (listing
        .told("Configuration file: ")
        .chain(listing.told("Reading specs from ")))
    .map(|file| directory.join(file))
    .collect();
    let mut words = question.flags.clone();
    for file in &files {
        words.extend(
            std::fs::read_to_string(file)
                .ok()?
                .split_ascii_whitespace()
                .map(str::to_owned),
        );
    }
    let variables = environment();
    let values = variables.iter().filter_map(|(_, value)| value.to_str());
    words.extend(
        values
            .flat_map(str::split_ascii_whitespace)
            .map(|word| word.trim_start_matches(['+', '^']).to_owned()),
    );
    let (given, indirect) = words.split_at(question.flags.len());
    let names_a_file = |word: &String| word.starts_with('@') || word.starts_with("--config") || word == "%include";
    if indirect.iter().any(names_a_file) || words.iter().any(|word| asks_the_machine(word)) {
        return None;
    }
    let mut paths = files;
    paths.extend(
        [program, &driver]
            .into_iter()
            .flat_map(|path| path.ancestors().take(2))
            .map(Path::to_owned),
    );
    paths.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    let configurations = variables
        .iter()
        .filter(|(name, _)| name.to_string_lossy().ends_with("CFG"));
    paths.extend(configurations.map(|(_, file)| file.into()));
    let mut prefixes = vec![PathBuf::from("/usr")];
    prefixes.extend(driver.ancestors().nth(2).map(Path::to_owned));
    for value in given.iter().chain(indirect).filter_map(|word| location(word)) {
        prefixes.extend([value.into(), Path::new(value).join("usr")]);
        paths.push(value.into());
    }
    for label in [
        "InstalledDir: ",
        "System configuration file directory: ",
        "User configuration file directory: ",
    ] {
        paths.extend(listing.told(label).map(PathBuf::from));
    }
    let installations = listing.told("Found candidate GCC installation: ");
    paths.extend(
        installations
            .flat_map(|folder| Path::new(folder).ancestors().take(3))
            .map(Path::to_owned),
    );
    for found in listing
        .told("Found CUDA installation: ")
        .chain(listing.told("Found HIP installation: "))
    {
        let folder = Path::new(found.rsplit_once(", version").map_or(found, |(folder, _)| folder));
        paths.extend(["", "bin", "include/cuda.h", "nvvm/libdevice"].map(|part| folder.join(part)));
    }
    for job in jobs {
        paths.extend(job.program.ancestors().take(2).map(Path::to_owned));
        for pair in job.options.windows(2) {
            match pair[0].as_str() {
                "-isysroot" => prefixes.push(Path::new(&pair[1]).join("usr")),
                "-internal-isystem" | "-internal-externc-isystem" => paths.push(pair[1].clone().into()),
                _ => {}
            }
        }
    }
    paths.extend(
        prefixes
            .iter()
            .flat_map(|prefix| PLACES.map(|place| prefix.join(place))),
    );
    Some(paths.into_iter().map(|path| directory.join(path)).collect())
}

fn is_driver(program: &Path, listing: &Listing, jobs: &[Job]) -> bool {
    let is_same = |path: &Path, other: Option<&Path>| path.canonicalize().is_ok_and(|path| Some(&*path) == other);
    let is_intels = program
        .file_stem()
        .is_some_and(|name| INTEL_DRIVERS.iter().any(|known| name == *known))
        && listing
            .told("InstalledDir: ")
            .any(|folder| is_same(&Path::new(folder).join(".."), program.parent()));
    let is_gcc = listing
        .told("COLLECT_GCC=")
        .any(|path| is_same(Path::new(path), Some(program)));
    let is_clang = jobs.iter().any(|job| is_same(&job.program, Some(program)));
    !is_script(program) && (is_intels || is_gcc || is_clang)
}

/// `-march=native`, `--offload-arch=native` and `-xHost` depend on the machine, and several may share one cache.
fn asks_the_machine(word: &str) -> bool {
    word.starts_with('-') && word.contains("=native") || word.eq_ignore_ascii_case("-xhost") || word == "Host"
}

/// The directory in a flag such as `--gcc-toolchain=DIR` or `-BDIR`.
fn location(word: &str) -> Option<&str> {
    let long = word
        .strip_prefix("--")
        .and_then(|rest| rest.split_once('='))
        .map(|(_, value)| value);
    long.filter(|value| value.contains('/')).or(word.strip_prefix("-B"))
}
