//! Reads `compile_commands.json`, as CMake, Meson and Bear write it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use path_clean::PathClean;
use serde::Deserialize;
use usn::Options;

use crate::jobs::Job;
use crate::launchers::past_launchers;
use crate::paths::identity;

/// Extensions of C, assembly, Fortran and other sources that are not C++ unless a flag says so.
const OTHER_LANGUAGES: &[&str] = &[
    "c", "i", "m", "s", "S", "sx", "asm", "f", "F", "for", "f90", "F90", "f95", "f03", "rc", "swift", "rs", "vala",
];

/// Parts of the names that `-x` has for what is no source of C++.
const OTHER_KINDS: &[&str] = &[
    "-header",
    "-module",
    "assembler",
    "objective",
    "cpp-output",
    "f77",
    "f95",
];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    command: Option<String>,
    arguments: Option<Vec<String>>,
    output: Option<PathBuf>,
}

/// One job for each distinct C++ compilation, sorted by file. If `only` names files, just theirs.
///
/// The compiler in `options`, if any, replaces each entry's; its flags follow each entry's.
pub fn jobs(build: &Path, only: &[PathBuf], options: &Options) -> anyhow::Result<Vec<Job>> {
    let path = path_in(build);
    let base = path.parent().unwrap_or(build);
    let wanted: HashSet<_> = only.iter().map(|file| identity(file)).collect();
    let (mut jobs, mut seen, mut found) = (Vec::new(), HashMap::new(), HashSet::new());
    for entry in read(&path)? {
        let directory = identity(&base.join(&entry.directory));
        let file = identity(&directory.join(&entry.file));
        if !only.is_empty() && !wanted.contains(&file) {
            continue;
        }
        let context = || format!("{}: the entry for {}", path.display(), entry.file.display());
        let (compiler, mut flags) = entry.command_line().with_context(context)?;
        let object = take_output(&mut flags)
            .or(entry.output)
            .map(|object| directory.join(object).clean());
        if !is_cpp(&entry.file, &flags) {
            continue;
        }
        let key = (file.clone(), directory.clone(), compiler.clone(), flags.clone());
        let index = *seen.entry(key).or_insert(jobs.len());
        if index == jobs.len() {
            let mut options = options.clone();
            options.compiler = Some(located(options.compiler.as_deref(), &compiler, &directory)?);
            options.flags.splice(..0, flags);
            let source = directory.join(&entry.file).clean();
            options.directory = Some(directory);
            jobs.push(Job::new(source, options));
            found.insert(file);
        }
        jobs[index].objects.extend(object);
    }
    if let Some(file) = only.iter().find(|file| !found.contains(&identity(file))) {
        bail!(
            "{} has no C++, CUDA or HIP entry for {}",
            path.display(),
            file.display()
        );
    }
    ensure!(!jobs.is_empty(), "{} has no C++, CUDA or HIP entry", path.display());
    jobs.sort_by(|a, b| a.file.cmp(&b.file));
    Ok(jobs)
}

/// The database of a build directory, or `build` itself if that is a file.
pub fn path_in(build: &Path) -> PathBuf {
    if build.is_file() {
        build.to_owned()
    } else {
        build.join("compile_commands.json")
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<Entry>> {
    let bytes = fs::read(path).with_context(|| {
        format!(
            "cannot read {} (CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)",
            path.display()
        )
    })?;
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .with_context(|| format!("{} is not a compilation database", path.display()))
}

impl Entry {
    /// The compiler, past any launchers, and its flags.
    fn command_line(&self) -> anyhow::Result<(PathBuf, Vec<String>)> {
        let words = match (&self.arguments, &self.command) {
            (Some(arguments), _) => arguments.clone(),
            (None, Some(command)) => shlex::split(command).context("its command has an unclosed quotation")?,
            (None, None) => bail!("it has neither `command` nor `arguments`"),
        };
        let (compiler, flags) = past_launchers(&words)
            .split_first()
            .context("its command names no compiler")?;
        Ok((compiler.into(), flags.to_vec()))
    }
}

/// Removes `-o FILE`, and gives the file. CMake 3.25 does not quote an object whose path has spaces, and has `-c` next.
fn take_output(flags: &mut Vec<String>) -> Option<PathBuf> {
    let at = flags.iter().position(|flag| flag == "-o")?;
    let rest = &flags[at + 1..];
    let words = rest.iter().position(|word| word.starts_with('-')).unwrap_or(0);
    let is_split = words > 1
        && rest[words] == "-c"
        && rest[..words].concat().contains("CMakeFiles/")
        && rest[words - 1].ends_with(".o")
        && !rest[0].ends_with(".o");
    let end = flags.len().min(at + 1 + if is_split { words } else { 1 });
    Some(flags.drain(at..end).skip(1).collect::<Vec<_>>().join(" ").into())
}

/// Intel's compilers also name a processor with `-x`, as in `-xHost`.
fn is_cpp(file: &Path, flags: &[String]) -> bool {
    let before = [""].into_iter().chain(flags.iter().map(String::as_str));
    let values = before.zip(flags).filter_map(|(before, flag)| match before {
        "-x" => Some(flag.as_str()),
        _ => flag.strip_prefix("-x").filter(|joined| !joined.is_empty()),
    });
    let is_other = |value: &str| value == "c" || OTHER_KINDS.iter().any(|part| value.contains(part));
    match values
        .filter(|value| is_other(value) || matches!(*value, "none" | "c++" | "cuda" | "cu" | "hip"))
        .last()
    {
        Some(language) if language != "none" => !is_other(language),
        _ => !file
            .extension()
            .is_some_and(|extension| OTHER_LANGUAGES.iter().any(|other| extension == *other)),
    }
}

/// The compiler as a path that holds in any directory. A bare name is left to the `PATH`.
fn located(given: Option<&Path>, own: &Path, directory: &Path) -> anyhow::Result<PathBuf> {
    let (compiler, start) = given.map_or((own, directory), |given| (given, Path::new("")));
    Ok(if compiler.components().count() > 1 {
        std::path::absolute(start.join(compiler))?
    } else {
        compiler.into()
    })
}
