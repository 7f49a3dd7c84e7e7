//! One side of a compilation as nvcc sees it.
//!
//! nvcc has no preprocessor. It has the host compiler preprocess the source once for the host and once for each
//! architecture, and its own front end reads the results. So each such *pass* is a plain command of GCC or Clang, with
//! every macro and directory on it, and is read as any other. `dry_run` asks nvcc for them, and `steps` reads its answer.
//! `identity` tells which compilers are nvcc.

mod dry_run;
mod identity;
mod steps;

use std::path::Path;

use usn_base::{Device, Diagnostic, Language, Side};

pub use self::identity::is_nvcc;
use crate::configuration::Compilation;
use crate::process::unusable;
use crate::table::bad_flag;
use crate::{Request, architectures, compiler, target};

/// The builtins of nvcc's front end that its headers call and do not declare, each with its like in Clang.
const BUILTINS: [(&str, &str); 4] = [
    ("__match32_any_sync", "__nvvm_match_any_sync_i32"),
    ("__match64_any_sync", "__nvvm_match_any_sync_i64"),
    ("__match32_all_sync", "__nvvm_match_all_sync_i32p"),
    ("__match64_all_sync", "__nvvm_match_all_sync_i64p"),
];

pub(crate) fn compilation(
    nvcc: &Path,
    words: &[String],
    request: &Request,
    directory: &Path,
) -> Result<Compilation, Diagnostic> {
    let Some(plan) = dry_run::plan(nvcc, words, request.file, directory, request.cache)? else {
        return compiler::compilation(nvcc, words, request, directory);
    };
    let architectures: Vec<String> = plan.devices.iter().map(|pass| pass.architecture.clone()).collect();
    let device = plan.devices.get(architectures::chosen(&architectures, request)?);
    let flags = match device.filter(|_| request.side == Side::Device) {
        Some(pass) => &pass.flags,
        None => &plan.host_flags,
    };
    let for_host_compiler = Request {
        architecture: None,
        ..*request
    };
    let mut compilation = compiler::compilation(&plan.host_compiler, flags, &for_host_compiler, directory)?;
    // A file that is not CUDA goes to the host compiler as it is.
    if device.is_none() {
        return Ok(compilation);
    }
    if compilation.target.is_windows {
        return Err(bad_flag("nvcc is not supported with a Windows host".into()));
    }
    if request.side == Side::Device {
        compilation.target = target::of_device(compilation.target, Device::Nvptx, true);
    }
    for (name, clangs) in BUILTINS {
        compilation.profile.define_unless_defined(name, clangs);
    }
    let settings = &mut compilation.settings;
    settings.language = Some(Language::Cuda);
    settings.nvcc_release = Some(release(flags)?);
    // nvcc names its toolkit with `-I`, but the headers are the compiler's and not the user's.
    settings.directories.system_header = Some("cuda_runtime.h");
    if plan.has_relocatable_device_code {
        settings.follow("-fgpu-rdc", "")?;
    }
    Ok(Compilation {
        architectures,
        ..compilation
    })
}

/// The major and minor release, which nvcc gives each pass as macros.
fn release(flags: &[String]) -> Result<(u16, u16), Diagnostic> {
    let number = |start| flags.iter().find_map(|flag| flag.strip_prefix(start)?.parse().ok());
    let release = number("-D__CUDACC_VER_MAJOR__=").zip(number("-D__CUDACC_VER_MINOR__="));
    release.ok_or_else(|| unusable("nvcc does not tell its release".into()))
}
