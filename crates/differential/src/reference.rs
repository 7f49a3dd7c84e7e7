//! Asks the reference compilers, and reads their answers out of LLVM IR, PTX and integration headers.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use regex_lite::Regex;

use crate::Profile;
use crate::process;

/// Facts about a program, each an evaluation's line or a kernel's name, and what is said of it.
pub type Facts = BTreeSet<(String, String)>;

const RENAME: &str = "-D__builtin_unique_stable_name=__builtin_sycl_unique_stable_name";
const EMIT: [&str; 5] = [
    "-disable-llvm-passes",
    "-debug-info-kind=line-tables-only",
    "-emit-llvm",
    "-o",
    "-",
];
const HEADER: &str = "integration.h";

/// The reference compiler of a profile: a name on the `PATH`, or a file under `peers`.
pub fn compiler(profile: Profile, peers: &Path) -> PathBuf {
    match profile {
        Profile::Clang | Profile::Cuda | Profile::Library | Profile::Mutant => "clang-22".into(),
        Profile::Stable => "clang-13".into(),
        Profile::Location => peers.join("clang11/bin/clang"),
        Profile::Nvcc => peers.join("nvcc/bin/nvcc"),
        Profile::Layout => peers.join("dpcpp/bin/icpx"),
    }
}

/// The compiler's facts about `file` in `folder`, or the first error with which it rejects the file.
pub fn ask(profile: Profile, peers: &Path, folder: &Path, file: &str, flags: &[&str]) -> Result<Result<Facts, String>> {
    let mut command = Command::new(compiler(profile, peers));
    match profile {
        Profile::Clang => command
            .args(["-cc1", "-triple", "x86_64-linux-gnu", "-fsycl-is-host", RENAME])
            .args(EMIT),
        Profile::Stable => command
            .args(["-cc1", "-triple", "spir64", "-fsycl-is-device", RENAME])
            .args(EMIT),
        Profile::Location => command
            .args(["-cc1", "-triple", "spir64", "-fsycl", "-fsycl-is-device"])
            .args(EMIT),
        Profile::Cuda | Profile::Library | Profile::Mutant => command
            .args(["--cuda-device-only", "-fno-crash-diagnostics", "-S", "-Xclang"])
            .args(["-disable-llvm-passes", "-emit-llvm", "-o", "-"]),
        Profile::Nvcc => command.args(["-ptx", "-o", "-"]),
        Profile::Layout => command.args([
            "-fsycl-device-only",
            "-fsyntax-only",
            "-Xclang",
            &format!("-fsycl-int-header={HEADER}"),
        ]),
    };
    let done = process::run(command.current_dir(folder).arg("-w").args(flags).arg(file))?;
    if done.code != Some(0) {
        let error = done.stderr.lines().find(|line| line.contains("error"));
        return Ok(Err(error.unwrap_or("the compiler crashed").to_owned()));
    }
    Ok(Ok(match profile {
        Profile::Nvcc => ptx_entries(&done.stdout),
        _ if profile.is_cuda() => defined_kernels(&done.stdout),
        // A file without kernels gets no header.
        Profile::Layout if !folder.join(HEADER).exists() => Facts::new(),
        Profile::Layout => layouts(&std::fs::read_to_string(folder.join(HEADER))?),
        _ => evaluations(&done.stdout),
    }))
}

/// The line and the value of each string that is handed to `sink`.
fn evaluations(ir: &str) -> Facts {
    let strings: HashMap<_, _> = pairs(pattern!(r#"^(@\S+) = .* c"(_ZTS[^"]*)\\00""#), ir, "c\"_ZTS").collect();
    let lines: HashMap<_, _> = pairs(pattern!(r"^(!\d+) = !DILocation\(line: (\d+)"), ir, "!DILocation").collect();
    let calls = pairs(
        pattern!(r#"@_Z4sinkPKc\(.*?(@(?:"[^"]+"|[\w.$]+)).*!dbg (!\d+)"#),
        ir,
        "@_Z4sinkPKc",
    );
    calls
        .map(|(string, place)| (lines[place].to_owned(), strings[string].to_owned()))
        .collect()
}

/// The two groups of `pattern` in each line of `text` that holds `hint`.
fn pairs<'a>(pattern: &'a Regex, text: &'a str, hint: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let found = text
        .lines()
        .filter(move |line| line.contains(hint))
        .filter_map(|line| pattern.captures(line));
    found
        .map(|groups| groups.extract().1)
        .map(|[first, second]| (first, second))
}

fn defined_kernels(ir: &str) -> Facts {
    let kernels = pairs(pattern!(r#"^define .*ptx_kernel [^@]*@"?([^"(]+)()"#), ir, "ptx_kernel");
    kernels.map(|(name, _)| (name.to_owned(), String::new())).collect()
}

fn ptx_entries(ptx: &str) -> Facts {
    let entries = pairs(pattern!(r"\.entry ([^\s(]+)()"), ptx, ".entry");
    entries.map(|(name, _)| (name.to_owned(), String::new())).collect()
}

fn layouts(header: &str) -> Facts {
    let sizes = pattern!(r#"(?s)getName\(\) \{ return "([^"]+)".*?getKernelSize\(\) \{ return (\d+)"#);
    let sizes: HashMap<_, _> = sizes
        .captures_iter(header)
        .map(|groups| groups.extract().1)
        .map(|[a, b]| (a, b))
        .collect();
    let kernels = pattern!(r"//--- (\S+)\n((?:  \{ .*\n)*)")
        .captures_iter(header)
        .map(|groups| groups.extract().1);
    let layout = |[name, rows]: [&str; 2]| {
        let rows = pattern!(r"kind_(\w+), (-?\d+), (-?\d+)")
            .captures_iter(rows)
            .map(|groups| groups.extract().1);
        (
            name.to_owned(),
            describe_layout(sizes[name], rows.map(|row: [&str; 3]| row.map(str::to_owned))),
        )
    };
    kernels.map(layout).collect()
}

/// A kernel's size, then the kind, info and offset of each parameter.
pub fn describe_layout(size: &str, parameters: impl Iterator<Item = [String; 3]>) -> String {
    parameters.fold(format!("{size} bytes"), |text, [kind, info, offset]| {
        format!("{text}, {kind} {info} at {offset}")
    })
}
