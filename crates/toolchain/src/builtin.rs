//! The stand-in for a compiler: Clang 22 on x86-64 Linux, with our own headers and the machine's C++ library.

use std::path::{Path, PathBuf};

use usn_base::{Code, Diagnostic, Language, Side};

use crate::configuration::Profile;
use crate::flags::Flags;
use crate::{embedded, predefined, target};

pub fn profile(flags: &Flags, language: Language, side: Side) -> Result<Profile, Diagnostic> {
    let triple = flags.value("--target=").unwrap_or("x86_64-pc-linux-gnu");
    let target = target::of(triple, flags)?;
    let has_any = |names: &[&str]| names.iter().any(|name| flags.has(name));
    let mut profile = Profile {
        predefined: predefined::macros(flags, language, side, triple, &target)?,
        host_triple: triple.to_owned(),
        ..Profile::default()
    };
    let library = match language {
        Language::Sycl => Some(("sycl", None)),
        _ if has_any(&["-nogpuinc", "-nocudainc", "--no-offload-inc"]) => None,
        Language::Cuda => Some(("cuda", Some("__usn_cuda.h"))),
        Language::Hip => Some(("hip", Some("__usn_hip.h"))),
    };
    if let Some((name, forced)) = library {
        let directory = embedded::directory(name);
        profile.forced_includes.extend(forced.map(|header| directory.join(header).display().to_string()));
        profile.directories.push(directory);
    }
    let root = Path::new(flags.value("--sysroot=").or(flags.value("-isysroot")).unwrap_or("/"));
    let has_system = !target.is_windows && !has_any(&["-nostdinc", "-nostdlibinc"]);
    let multiarch = format!("{}-linux-gnu", triple.split('-').next().unwrap_or_default());
    if has_system && !flags.has("-nostdinc++") {
        profile.directories.extend(standard_library(root, &multiarch, flags.value("-stdlib=") == Some("libc++")));
    }
    if !has_any(&["-nostdinc", "-nobuiltininc"]) {
        profile.directories.push(embedded::directory(embedded::FREESTANDING));
    }
    if has_system {
        let folders = ["usr/local/include", &format!("usr/include/{multiarch}"), "usr/include"];
        profile.directories.extend(folders.into_iter().map(|folder| root.join(folder)).filter(|path| path.is_dir()));
    }
    Ok(profile)
}

/// A note on the first flag that picks an instruction set, whose macros only a compiler knows.
pub fn unknown_macros(flags: &Flags) -> Option<Diagnostic> {
    let starts = ["-march=", "-mcpu=", "-mavx", "-msse3", "-mssse3", "-msse4", "-mfma", "-mf16c"];
    let flag = flags.words().find(|flag| starts.iter().any(|start| flag.starts_with(start)))?;
    let message = format!("the macros that `{flag}` defines are not known without `--compiler`");
    Some(Diagnostic::note(Code::UnusableCompiler, None, message))
}

/// The directories of the newest libstdc++, in the layouts of Debian, Fedora and Arch; or that of libc++.
fn standard_library(root: &Path, multiarch: &str, is_libcxx: bool) -> Vec<PathBuf> {
    let versions = root.join("usr/include/c++");
    if is_libcxx {
        return vec![versions.join("v1")];
    }
    let number = |name: &str| name.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>();
    let installed = folder_names(&versions).filter(|name| versions.join(name).join("vector").is_file());
    let Some((_, version)) = installed.filter_map(|name| Some((number(&name)?, name))).max() else {
        return Vec::new();
    };
    let main = versions.join(&version);
    let debian = root.join("usr/include").join(multiarch).join("c++").join(&version);
    let nested = std::iter::once_with(|| folder_names(&main)).flatten().filter(|name| name.contains("-linux"));
    let mut candidates = [debian].into_iter().chain(nested.map(|name| main.join(name)));
    let configuration = candidates.find(|path| path.join("bits/c++config.h").is_file());
    [Some(main.clone()), configuration, Some(main.join("backward"))].into_iter().flatten().collect()
}

fn folder_names(directory: &Path) -> impl Iterator<Item = String> + use<> {
    std::fs::read_dir(directory).into_iter().flatten().flatten().filter_map(|item| item.file_name().into_string().ok())
}
