//! The stand-in for a compiler: Clang 22 on x86-64 Linux, with our own headers and the machine's C++ library.

mod flags;
mod predefined;

use std::path::{Path, PathBuf};

use usn_base::{Device, Diagnostic, Language, Processor, Side, Target};

use crate::configuration::Compilation;
use crate::driver::Family;
use crate::profile::Profile;
use crate::settings::Settings;
use crate::{Features, Request, SyclFlags, architectures, embedded, target};

pub fn compilation(words: &[String], request: &Request, directory: &Path) -> Result<Compilation, Diagnostic> {
    let mut settings = flags::read(words, request.side)?;
    if settings.directories.root.is_none() {
        settings.directories.root = settings.value("--sysroot=").map(str::to_owned);
    }
    let language = settings.language_for(request.file);
    let has_sycl = settings.is_on("sycl") == Some(true);
    let triple = settings.value("--target=").unwrap_or("x86_64-pc-linux-gnu").to_owned();
    let host = target::of_host(&triple, &settings)?;
    if language == Language::Hip && host.pointer_size == 4 {
        return Err(flags::needs_compiler("a 32-bit host for HIP"));
    }
    let target = match (request.side, language) {
        (Side::Device, Language::Cuda) => target::of_device(host, Device::Nvptx, false),
        (Side::Device, Language::Hip) => target::of_device(host, Device::Amdgpu, false),
        (Side::Device, Language::Sycl) if has_sycl => target::of_device(host, Device::Spir, true),
        _ => host,
    };
    let processors = flags::processors(&settings, language)?;
    let chosen = architectures::chosen(&processors, request)?;
    let mut profile = Profile {
        predefined: predefined::macros(&settings, language, &processors, chosen, &target)?,
        directories: system_directories(&settings, &target, directory),
    };
    add_library(language, &mut settings, &mut profile);
    let sycl = SyclFlags {
        enabled: has_sycl,
        has_unnamed_lambdas: settings.is_on("sycl-unnamed-lambda") != Some(false),
        host_compiler: None,
        unique_prefix: settings.unique_prefix.clone(),
    };
    let features = Features::builtin(profile.standard(), &settings);
    Ok(Compilation {
        settings,
        profile,
        target,
        features,
        sycl,
        family: Family::Clang,
        architectures: processors,
        notes: Vec::new(),
    })
}

/// Puts the embedded SYCL, CUDA or HIP headers on the include path.
///
/// A real CUDA or HIP runtime is made to be read after a compiler's own wrappers; without those, `__global__` is
/// nothing. So the embedded headers come before it, wherever the flags put it.
fn add_library(language: Language, settings: &mut Settings, profile: &mut Profile) {
    let (name, runtime) = match language {
        Language::Sycl => ("sycl", None),
        _ if settings.has("-nogpuinc") => return,
        Language::Cuda => ("cuda", Some("cuda_runtime.h")),
        Language::Hip => ("hip", Some("hip/hip_runtime.h")),
    };
    let library = embedded::directory(name);
    if let Some(runtime) = runtime {
        settings
            .forced_includes
            .insert(0, library.join(runtime).display().to_string());
        settings.directories.preferred = Some((library.clone(), runtime));
    }
    profile.directories.insert(0, library);
}

fn system_directories(settings: &Settings, target: &Target, directory: &Path) -> Vec<PathBuf> {
    let root = directory.join(settings.value("--sysroot=").unwrap_or("/"));
    let has_system = !target.is_windows && settings.last_of(&["-nostdinc", "-nostdlibinc"]).is_none();
    let processor = match (target.processor, target.pointer_size) {
        (Processor::X86, 4) => "i386",
        (Processor::X86, _) => "x86_64",
        (Processor::Arm | Processor::AppleArm, _) => "aarch64",
        (Processor::Power, _) => "powerpc64le",
        (Processor::RiscV, _) => "riscv64",
    };
    let multiarch = format!("{processor}-linux-gnu");
    let mut directories = Vec::new();
    if has_system && !settings.has("-nostdinc++") {
        directories.extend(standard_library(
            &root,
            &multiarch,
            settings.value("-stdlib=") == Some("libc++"),
        ));
    }
    if settings.last_of(&["-nostdinc", "-nobuiltininc"]).is_none() {
        directories.push(embedded::directory(embedded::FREESTANDING));
    }
    if has_system {
        let folders = ["usr/local/include", &format!("usr/include/{multiarch}"), "usr/include"];
        directories.extend(
            folders
                .into_iter()
                .map(|folder| root.join(folder))
                .filter(|path| path.is_dir()),
        );
    }
    directories
}

/// The directories of the newest libstdc++, in the layouts of Debian, Fedora and Arch; or that of libc++.
fn standard_library(root: &Path, multiarch: &str, is_libcxx: bool) -> Vec<PathBuf> {
    let versions = root.join("usr/include/c++");
    if is_libcxx {
        return vec![versions.join("v1")];
    }
    let number = |name: &str| {
        name.split('.')
            .map(|part| part.parse().ok())
            .collect::<Option<Vec<u32>>>()
    };
    let installed = folder_names(&versions).filter(|name| versions.join(name).join("vector").is_file());
    let Some((_, version)) = installed.filter_map(|name| Some((number(&name)?, name))).max() else {
        return Vec::new();
    };
    let main = versions.join(&version);
    let debian = |multiarch: &str| root.join("usr/include").join(multiarch).join("c++").join(&version);
    let nested = std::iter::once_with(|| folder_names(&main))
        .flatten()
        .filter(|name| name.contains("-linux"));
    // An x86-64 machine may have the configuration for `-m32` in a folder below its own.
    let below = if multiarch.starts_with("i386") { "32" } else { "" };
    let others = nested
        .map(|name| main.join(name))
        .chain((!below.is_empty()).then(|| debian("x86_64-linux-gnu")));
    let mut candidates = [debian(multiarch)]
        .into_iter()
        .chain(others.map(|path| path.join(below)));
    // Without the configuration for this target, the library is another target's.
    let configuration = candidates.find(|path| path.join("bits/c++config.h").is_file());
    configuration.map_or_else(Vec::new, |configuration| {
        vec![main.clone(), configuration, main.join("backward")]
    })
}

fn folder_names(directory: &Path) -> impl Iterator<Item = String> + use<> {
    std::fs::read_dir(directory)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|item| item.file_name().into_string().ok())
}
