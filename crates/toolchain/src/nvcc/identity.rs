//! Which compilers are nvcc. Besides nvcc itself, that is a wrapper which hands its words on, and so answers `--version`
//! as nvcc does.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use crate::{Stamp, fingerprint, memory, process};

/// What the files of GCC's and Clang's drivers are called, apart from a target before and a version after.
const OTHER_DRIVERS: [&str; 9] = ["c++", "cc", "g++", "gcc", "clang++", "clang", "icpx", "icx", "dpcpp"];

/// Only nvcc's answer to `--version` has it.
const BANNER: &str = "Cuda compilation tools, release ";

/// Whether a compiler is NVIDIA's driver, or runs it. A relative path starts in `directory`.
pub fn is_nvcc(compiler: &Path, directory: &Path) -> bool {
    if is_called_nvcc(compiler) {
        return true;
    }
    let Ok(program) = which::which_in(compiler, std::env::var_os("PATH"), directory) else {
        return false;
    };
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    let is_other_driver = name.split('-').any(|part| OTHER_DRIVERS.contains(&part)) && !memory::is_script(&program);
    !is_other_driver && answers_as_nvcc(&program, directory)
}

pub(super) fn is_called_nvcc(compiler: &Path) -> bool {
    compiler.file_stem().is_some_and(|name| name == "nvcc")
}

/// A wrapper may run another program tomorrow, so its answer holds only for this process. One that fails is left to say
/// why when it is asked about the flags.
fn answers_as_nvcc(program: &Path, directory: &Path) -> bool {
    static ANSWERS: Mutex<BTreeMap<u64, bool>> = Mutex::new(BTreeMap::new());
    let ask = || {
        let mut command = Command::new(program);
        command.arg("--version").current_dir(directory);
        let output = process::scratch().and_then(|scratch| process::run(&mut command, scratch.path(), ""));
        output.is_ok_and(|output| output.stdout.contains(BANNER))
    };
    let key = fingerprint((program, Stamp::at(program)));
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    *answers.entry(key).or_insert_with(ask)
}
