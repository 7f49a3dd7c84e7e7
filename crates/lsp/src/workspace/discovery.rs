//! Finds the compilation database for a directory.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Database;

const NAME: &str = "compile_commands.json";

/// How the names of build directories start, as people, CMake's presets, Meson and CLion write them.
const BUILD_PREFIXES: [&str; 3] = ["build", "_build", "cmake-build"];

/// The nearest one: in the directory, in a build directory within it, or else likewise further up.
pub fn database_for(directory: &Path) -> Option<Database> {
    directory.ancestors().find_map(|project| {
        Some(Database {
            path: database_within(project)?,
            project: Some(project.to_owned()),
        })
    })
}

/// The first two places are clangd's, so that both servers see one build.
fn database_within(project: &Path) -> Option<PathBuf> {
    let database_in = |directory: &Path| Some(directory.join(NAME)).filter(|path| path.is_file());
    let in_other_build = || {
        let is_build = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            BUILD_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        };
        let builds: Vec<_> = children(project).into_iter().filter(is_build).collect();
        let presets = builds.iter().flat_map(|build| children(build));
        (builds.iter().cloned().chain(presets)).find_map(|build| database_in(&build))
    };
    database_in(project)
        .or_else(|| database_in(&project.join("build")))
        .or_else(in_other_build)
}

/// Sorted.
fn children(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
