//! The first questions to a compiler: its macros, target and include path for one side.
//!
//! A Clang driver may run several passes for one command. `-###` shows them, and the pass of the wanted side is then
//! run by itself on a few lines of ours. Any other compiler is run as it is.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use usn_base::{Diagnostic, Language, Side};

use super::process::{Output, run, unusable};
use super::{Knowledge, MARK};
use crate::flags::{Flags, Forwarded, abi_version};
use crate::{QUESTION_OPERATORS, Stamp, fingerprint};

pub(super) fn interview(path: &Path, flags: &Flags, language: Language, side: Side) -> Result<Knowledge, Diagnostic> {
    let (driver, plan) = plan(path, flags.forwarded.clone(), language, side)?;
    let mut knowledge = Knowledge::default();
    match pass_of_side(&plan.stderr, side) {
        Some(pass) => adopt_pass(pass, side, &mut knowledge),
        None => knowledge.command = driver,
    }
    let mut probe = String::new();
    for operator in QUESTION_OPERATORS {
        let _ = writeln!(probe, "#ifdef {operator}\n#define {MARK}{operator}\n#endif");
    }
    let output = run(&knowledge.command, &["-dM", "-v"], &probe)?.succeeded()?;
    let profile = &mut knowledge.profile;
    for line in output.stdout.lines() {
        match line.strip_prefix("#define ").and_then(|rest| rest.strip_prefix(MARK)) {
            Some(operator) => knowledge.operators.push(operator.trim().to_owned()),
            None => profile.predefined.extend([line, "\n"]),
        }
    }
    if profile.macro_value("__cplusplus").is_none() {
        return Err(unusable(format!("`{}` does not answer as GCC and Clang do", path.display())));
    }
    let listing = output.stderr.lines().skip_while(|line| !line.starts_with("#include <...>"));
    profile.directories = listing.skip(1).map_while(|line| line.strip_prefix(' ')).map(PathBuf::from).collect();
    let told = |label: &'static str| {
        plan.stderr.lines().chain(output.stderr.lines()).filter_map(move |line| line.strip_prefix(label))
    };
    if profile.host_triple.is_empty() {
        profile.host_triple = told("Target: ").next().unwrap_or_default().to_owned();
    }
    profile.abi_version = profile.abi_version.or_else(|| profile.macro_value("__clang_major__")?.parse().ok());
    let missing = told("ignoring nonexistent directory ").map(|quoted| Path::new(quoted.trim_matches('"')));
    let versions = told("Selected GCC installation: ").filter_map(|folder| Path::new(folder).parent());
    let files = told("Configuration file: ").chain([knowledge.command[0].as_str()]).map(Path::new);
    let mut watched: Vec<&Path> = missing.chain(versions).chain(files).collect();
    watched.sort();
    watched.dedup();
    knowledge.watched = watched.into_iter().map(|path| (path.to_owned(), fingerprint(Stamp::at(path)))).collect();
    Ok(knowledge)
}

/// The driver's command and what `-###` prints for it. Flags that the driver refuses by name are left out.
fn plan(
    path: &Path,
    mut flags: Vec<Forwarded>,
    language: Language,
    side: Side,
) -> Result<(Vec<String>, Output), Diagnostic> {
    let one_side = if side == Side::Device { "--cuda-device-only" } else { "--cuda-host-only" };
    let choice: &[&str] = match language {
        Language::Sycl => &["-x", "c++"],
        Language::Cuda => &[one_side, "-nogpulib", "-x", "cuda"],
        Language::Hip => &[one_side, "-nogpulib", "-x", "hip"],
    };
    loop {
        let words =
            flags.iter().flat_map(|word| word.is_internal.then_some("-Xclang").into_iter().chain([&*word.flag]));
        let mut command = vec![path.to_string_lossy().into_owned()];
        command.extend(words.chain(choice.iter().copied()).map(str::to_owned));
        let output = run(&command, &["-###", "-v", "-fsyntax-only"], "")?;
        let errors: Vec<&str> = output.stderr.lines().filter(|line| line.contains("error: ")).collect();
        let is_unknown = |line: &&&str| {
            ["unknown argument", "unrecognized", "unsupported option"].iter().any(|it| line.contains(it))
        };
        let count = flags.len();
        flags.retain(|word| !errors.iter().filter(is_unknown).any(|line| line.contains(&format!("'{}'", word.flag))));
        if flags.len() == count {
            command.push("-E".to_owned());
            return Ok((command, output.succeeded()?));
        }
    }
}

/// The words of the `-cc1` line that compiles for a side. Plain C++ has one line for both.
fn pass_of_side(plan: &str, side: Side) -> Option<Vec<String>> {
    let lines = plan.lines().filter(|line| line.starts_with(" \"")).filter_map(shlex::split);
    let passes: Vec<Vec<String>> = lines.filter(|words| words.get(1).is_some_and(|word| word == "-cc1")).collect();
    passes.iter().find(|pass| is_for_device(pass) == (side == Side::Device)).or(passes.first()).cloned()
}

fn is_for_device(pass: &[String]) -> bool {
    pass.iter().any(|word| word == "-fsycl-is-device" || word == "-fcuda-is-device")
}

/// Takes a pass's target and forced includes, and keeps the rest of it without its inputs and outputs.
fn adopt_pass(mut pass: Vec<String>, side: Side, knowledge: &mut Knowledge) {
    const DROPPED: [&str; 5] = ["-fsyntax-only", "-emit-", "-fsycl-int-", "-fsycl-unique-prefix", "-cuid="];
    let triple_flag = if side == Side::Device && is_for_device(&pass) { "-aux-triple" } else { "-triple" };
    let Knowledge { profile, command, .. } = knowledge;
    profile.host_triple = pass.iter().skip_while(|word| *word != triple_flag).nth(1).cloned().unwrap_or_default();
    pass.pop();
    let mut words = pass.into_iter();
    while let Some(word) = words.next() {
        match word.as_str() {
            "-include" => profile.forced_includes.extend(words.next()),
            "-o" | "-include-internal-header" | "-include-internal-footer" | "-dependency-filter" => drop(words.next()),
            _ if word == "-v" || DROPPED.iter().any(|prefix| word.starts_with(prefix)) => {}
            _ => command.push(word),
        }
    }
    profile.abi_version = command.iter().rev().find_map(|word| abi_version(word.strip_prefix("-fclang-abi-compat=")?));
    command.push("-E".to_owned());
}
