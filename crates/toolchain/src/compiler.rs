//! Asks a compiler about itself, and remembers what it says.
//!
//! A Clang driver may run several passes for one command. `-###` shows them, and the pass of the wanted side is then
//! run by itself on a few lines of ours. Any other compiler is run as it is.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use usn_base::{Code, Diagnostic, Language, Side};

use crate::configuration::Profile;
use crate::flags::{Flags, Forwarded, abi_version};
use crate::store::COMPILERS;
use crate::{QUESTION_OPERATORS, Request, Stamp, fingerprint, program_identity};

/// The variables that change a compiler's include path or flags.
#[rustfmt::skip]
const ENVIRONMENT: [&str; 12] = [
    "CPATH", "CPLUS_INCLUDE_PATH", "INCLUDE", "SDKROOT", "CUDA_PATH", "ROCM_PATH", "HIP_PATH", "MKLROOT", "TBBROOT",
    "GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "ICPXCFG",
];

/// Starts the names that our probes define and print.
const MARK: &str = "usn_probe_";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Knowledge {
    profile: Profile,
    /// Preprocesses standard input for the wanted side.
    command: Vec<String>,
    operators: Vec<String>,
    answers: BTreeMap<String, u64>,
    /// The files and directories on which all this rests, with the fingerprints of their stamps.
    watched: Vec<(PathBuf, u64)>,
}

#[derive(Clone, Debug)]
pub struct Compiler {
    key: u64,
    cache: Option<PathBuf>,
    knowledge: Knowledge,
}

impl Compiler {
    pub fn consult(
        name: &Path,
        flags: &Flags,
        language: Language,
        request: &Request,
        directory: &Path,
    ) -> Result<Self, Diagnostic> {
        let path = which::which_in(name, std::env::var_os("PATH"), directory).map_err(|_| {
            unusable(format!("the compiler `{}` was not found", name.display()))
                .with_help("give its path, or leave out `--compiler` to use the built-in declarations")
        })?;
        let environment: [Option<OsString>; _] = ENVIRONMENT.map(std::env::var_os);
        let question = (&flags.forwarded, language, request.side, environment);
        let key = fingerprint((program_identity(), path.as_os_str(), Stamp::at(&path), question));
        let mut compiler = Self { key, cache: request.cache.map(Path::to_owned), knowledge: Knowledge::default() };
        match compiler.recall() {
            Some(knowledge) => compiler.knowledge = knowledge,
            None => {
                compiler.knowledge = interview(&path, flags, language, request.side)?;
                compiler.remember();
            }
        }
        Ok(compiler)
    }

    pub fn profile(&self) -> &Profile {
        &self.knowledge.profile
    }

    pub fn identity(&self) -> u64 {
        fingerprint((self.key, &self.knowledge.watched))
    }

    pub fn has_operator(&self, operator: &str) -> bool {
        self.knowledge.operators.iter().any(|known| known == operator)
    }

    pub fn answer(&self, question: &str) -> Option<u64> {
        self.knowledge.answers.get(question).copied()
    }

    pub fn ask(&self, questions: &[&str]) -> Result<Self, Diagnostic> {
        let probe: String = questions.iter().map(|question| format!("{MARK} {question}\n")).collect();
        let output = run(&self.knowledge.command, &["-P"], &probe)?.succeeded()?;
        let number = |text: &str| text.trim().trim_end_matches('L').parse::<u64>().ok();
        let values: Vec<u64> = output.stdout.split(MARK).skip(1).filter_map(number).collect();
        if values.len() != questions.len() {
            return Err(unusable(format!("`{}` gave no answer to `{}`", output.program, questions.join("`, `"))));
        }
        let mut told = self.clone();
        let answers = &mut told.knowledge.answers;
        answers.extend(self.recall().into_iter().flat_map(|others| others.answers));
        answers.extend(questions.iter().map(|&question| question.to_owned()).zip(values));
        told.remember();
        Ok(told)
    }

    /// An entry is a checksum, a newline and JSON.
    fn recall(&self) -> Option<Knowledge> {
        let text = std::fs::read_to_string(COMPILERS.path(self.cache.as_ref()?, self.key)).ok()?;
        let (_, json) = text.split_once('\n').filter(|(checksum, json)| checksum.parse() == Ok(fingerprint(json)))?;
        let knowledge: Knowledge = serde_json::from_str(json).ok()?;
        knowledge.watched.iter().all(|(path, stamp)| fingerprint(Stamp::at(path)) == *stamp).then_some(knowledge)
    }

    /// A cache that cannot be written is no error.
    fn remember(&self) {
        if let (Some(cache), Ok(json)) = (&self.cache, serde_json::to_string(&self.knowledge)) {
            let _ = COMPILERS.write(cache, self.key, |output| write!(output, "{}\n{json}", fingerprint(&json)));
        }
    }
}

fn interview(path: &Path, flags: &Flags, language: Language, side: Side) -> Result<Knowledge, Diagnostic> {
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

struct Output {
    program: String,
    is_success: bool,
    stdout: String,
    stderr: String,
}

impl Output {
    fn succeeded(self) -> Result<Self, Diagnostic> {
        if self.is_success {
            return Ok(self);
        }
        let cause = self.stderr.lines().find(|line| line.contains("error")).or(self.stderr.lines().last());
        Err(unusable(format!(
            "`{}` failed when asked about itself: {}",
            self.program,
            cause.unwrap_or("it gave no reason")
        )))
    }
}

/// Runs a command on a text of ours, in an empty directory that also takes its temporary files.
fn run(command: &[String], more: &[&str], input: &str) -> Result<Output, Diagnostic> {
    let program = command[0].clone();
    let attempt = || {
        let scratch = tempfile::tempdir()?;
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut process = Command::new(&program);
        process.args(&command[1..]).args(more).arg("-").stdin(stdin).current_dir(scratch.path());
        process.env("TMPDIR", scratch.path()).env("LC_ALL", "C").output()
    };
    let output = attempt().map_err(|error| unusable(format!("cannot run `{program}`: {error}")))?;
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Output {
        program,
        is_success: output.status.success(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    })
}

fn unusable(message: String) -> Diagnostic {
    Diagnostic::error(Code::UnusableCompiler, None, message)
}
