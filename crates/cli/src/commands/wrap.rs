//! `usn wrap`: one compile command, with `usn`'s integration header in place of the compiler's.
//!
//! The compiler still writes its own header, to a file that nothing reads, and keeps its own footer.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use anyhow::Context;
use usn::{Options, Outcome};

use crate::launchers::past_launchers;
use crate::render::{diagnostics, to_stderr};

const EXAMPLES: &str = "\
A command that compiles no SYCL source runs untouched. Where usn has no answer, it warns and runs the command as it
is. Where no header can be right, it reports why and exits with 1. Otherwise the exit code is the compiler's.

Examples:
  usn wrap icpx -fsycl -c add.cpp -o add.o
  cmake -B build -DCMAKE_CXX_COMPILER=icpx '-DCMAKE_CXX_COMPILER_LAUNCHER=usn;wrap'";

const SOURCE_EXTENSIONS: &[&str] = &["cpp", "cc", "cxx", "c++", "cp", "C", "CPP"];
/// Flags with which no host object is made.
const WITHOUT_HOST_CODE: &[&str] = &["-E", "-M", "-MM", "-###", "-fsyntax-only", "-fsycl-device-only"];
/// Flags whose value may look like a source file.
const TAKING_A_PATH: &[&str] = &["-o", "-MF", "-MT", "-MQ", "-include", "-imacros", "-I", "-isystem", "-Xclang", "-D"];
/// How the code of each finding about SYCL kernels starts.
const SYCL_FINDINGS: &str = "U01";
const HOST_OPTIONS: &str = "-fsycl-host-compiler-options=";

/// Run one compile command with usn's integration header
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The compiler and its arguments
    #[arg(value_name = "COMPILER ARGS", required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let words: Vec<_> = self.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
        let Some((compiler, flags)) = past_launchers(&words).split_first() else { return self.run_original() };
        let source = match sycl_sources(flags)[..] {
            [] => return self.run_original(),
            [source] => source,
            _ => return self.fall_back("one command with several sources cannot be given a header for each"),
        };
        let mut options = Options::default();
        (options.compiler, options.flags) = (Some(compiler.into()), flags.to_vec());
        let usn::Integration { unit, header, .. } = usn::header(source, &options);
        if unit.outcome() == Outcome::Unanswered {
            let reason = unit.diagnostics.last().map(|reason| match &reason.location {
                Some(location) => format!("{location}: {} [{}]", reason.message, reason.code),
                None => format!("{} [{}]", reason.message, reason.code),
            });
            return self.fall_back(&reason.unwrap_or_default());
        }
        // The compiler will say for itself what there is to say about the flags and the directives.
        let mut printer = diagnostics::Printer::default();
        unit.diagnostics
            .iter()
            .filter(|found| found.code.starts_with(SYCL_FINDINGS))
            .for_each(|found| printer.print(found));
        let Some(header) = header else { return Ok(crate::exit_code(Outcome::Fault)) };
        match self.compile_with(&header, flags) {
            Ok(true) => Ok(ExitCode::SUCCESS),
            Ok(false) => {
                let status = self.original()?;
                if status.success() {
                    warn(&format!("{source} does not compile with usn's header"));
                }
                Ok(exit_code(status))
            }
            Err(error) => self.fall_back(&format!("{error:#}")),
        }
    }

    /// Whether it compiled. If not, the compiler's messages are dropped, since the original command runs next.
    fn compile_with(&self, header: &str, flags: &[String]) -> anyhow::Result<bool> {
        let directory =
            tempfile::Builder::new().prefix("usn-").tempdir().context("cannot make a temporary directory")?;
        let path = directory.path().join("header.h");
        fs::write(&path, header).with_context(|| format!("cannot write {}", path.display()))?;
        let added = header_flags(&path, &directory.path().join("unused.h"), flags)?;
        // What follows `--` is input.
        let end = self.command.iter().position(|word| word == "--").unwrap_or(self.command.len()).max(1);
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..end]).args(added).args(&self.command[end..]);
        let output =
            command.stdin(Stdio::inherit()).stdout(Stdio::inherit()).output().context("cannot run the compiler")?;
        if output.status.success() {
            let _ = io::stderr().write_all(&output.stderr);
        }
        Ok(output.status.success())
    }

    fn original(&self) -> anyhow::Result<ExitStatus> {
        let program = &self.command[0];
        Command::new(program)
            .args(&self.command[1..])
            .status()
            .with_context(|| format!("cannot run {}", program.display()))
    }

    fn run_original(&self) -> anyhow::Result<ExitCode> {
        self.original().map(exit_code)
    }

    fn fall_back(&self, reason: &str) -> anyhow::Result<ExitCode> {
        warn(reason);
        self.run_original()
    }
}

fn warn(reason: &str) {
    to_stderr(&format!("usn: warning: using the compiler's own header, with no repairs: {reason}"));
}

fn exit_code(status: ExitStatus) -> ExitCode {
    status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}

/// The sources of which a command makes SYCL host code.
fn sycl_sources(flags: &[String]) -> Vec<&str> {
    let is_sycl =
        flags.iter().rfind(|flag| *flag == "-fsycl" || *flag == "-fno-sycl").is_some_and(|flag| flag == "-fsycl");
    if !is_sycl || flags.iter().any(|flag| WITHOUT_HOST_CODE.contains(&flag.as_str())) {
        return Vec::new();
    }
    let is_source =
        |word: &str| Path::new(word).extension().is_some_and(|own| SOURCE_EXTENSIONS.iter().any(|known| own == *known));
    let before = [""].into_iter().chain(flags.iter().map(String::as_str));
    let operands =
        flags.iter().zip(before).filter(|(word, before)| !word.starts_with('-') && !TAKING_A_PATH.contains(before));
    operands.map(|(word, _)| word.as_str()).filter(|word| is_source(word)).collect()
}

/// The flags that send the compiler's header to `unused` and give the host `header`, which no depfile may list.
fn header_flags(header: &Path, unused: &Path, flags: &[String]) -> anyhow::Result<Vec<String>> {
    let header = header.to_str().context("the path of the temporary directory is not UTF-8")?;
    let mut added = vec!["-Xclang".to_owned(), format!("-fsycl-int-header={}", unused.display())];
    if flags.iter().any(|flag| flag.starts_with("-fsycl-host-compiler=")) {
        let own = flags.iter().rev().find_map(|flag| flag.strip_prefix(HOST_OPTIONS)).unwrap_or("");
        added.push(format!("{HOST_OPTIONS}-include {} {own}", shlex::try_quote(header)?));
    } else {
        let include = format!("-include{header}");
        added.extend(["-Xarch_host", &include, "-Xclang", "-dependency-filter", "-Xclang", header].map(String::from));
    }
    Ok(added)
}

#[cfg(test)]
mod tests {
    fn sources(command: &str) -> String {
        super::sycl_sources(&shlex::split(command).unwrap()).join(" ")
    }

    #[test]
    fn only_sycl_sources_that_become_host_code_count() {
        assert_eq!(sources("-fsycl -MT a.cpp -DX=b.cpp -include c.cc -o d.cpp -c src/e.cpp"), "src/e.cpp");
        for untouched in ["-c a.cpp", "-fsycl -fno-sycl a.cpp", "-fsycl a.cpp.o -o app", "-fsycl -E a.cpp"] {
            assert_eq!(sources(untouched), "", "{untouched}");
        }
    }
}
