//! Asks the compiler's driver what a command would do.
//!
//! With `-###` it prints each program that it would run, and runs none. That shows a SYCL compilation wherever
//! `-fsycl` comes from: a response file, a configuration file, a script or the driver's own name.

use std::process::Command;

use anyhow::{Context, bail, ensure};

use super::line::Line;
use super::process;

const WRITES_HEADER: &str = "-fsycl-int-header=";
/// The front end's actions that make no code.
const WITHOUT_CODE: [&str; 4] = ["-E", "-Eonly", "-fsyntax-only", "-emit-pch"];
const WITH_CODE: [&str; 4] = ["-emit-obj", "-emit-llvm-bc", "-emit-llvm", "-S"];
/// The front end's flags whose next word is a file that it writes.
const WRITING: [&str; 5] = [
    "-o",
    "-dependency-file",
    "-serialize-diagnostic-file",
    "-opt-record-file",
    "-header-include-file",
];

/// One program with its arguments.
type Job = Vec<String>;

/// One SYCL source of which a command makes host code.
pub struct Compilation {
    pub source: String,
    /// One job for each target, which reads the source.
    devices: Vec<Job>,
    pub host: Option<Host>,
    pub depfile: Option<Depfile>,
}

/// What includes the compiler's header.
pub enum Host {
    /// The compiler's own front end. With `-save-temps` it preprocesses in a step of its own.
    Own { preprocesses_apart: bool },
    /// Another compiler, with the options that the command gives it.
    Other(Vec<String>),
}

pub struct Depfile {
    pub path: String,
    pub target: String,
}

/// Fails if the command seems to compile SYCL and its driver does not say how.
pub fn compilations(line: &Line) -> anyhow::Result<Vec<Compilation>> {
    if !line.may_compile() {
        return Ok(Vec::new());
    }
    let jobs = jobs(line)?;
    // A device's jobs come before the host's, and with `-save-temps` later ones read what the first wrote.
    let mut found: Vec<Compilation> = Vec::new();
    for job in jobs.iter().filter(|job| has(job, "-fsycl-is-device")) {
        let (source, header) = (job.last().cloned().unwrap_or_default(), headers(job).next());
        let is_same = |other: &&mut Compilation| match header {
            Some(_) => headers(&other.devices[0]).next() == header,
            None => other.source == source,
        };
        match found.iter_mut().find(is_same) {
            Some(other) => other.devices.extend((other.source == source).then(|| job.clone())),
            None => {
                let depfile = value(job, "-dependency-file").zip(value(job, "-MT"));
                let depfile = depfile.map(|(path, target)| Depfile {
                    path: path.into(),
                    target: target.into(),
                });
                let host = header.and_then(|header| jobs.iter().find_map(|job| host(job, header)));
                found.push(Compilation {
                    source,
                    devices: vec![job.clone()],
                    host,
                    depfile,
                });
            }
        }
    }
    let makes_code = |job: &Job| !WITHOUT_CODE.iter().any(|action| has(job, action));
    let is_hosts = |job: &&Job| {
        has(job, "-fsycl-is-host")
            || found
                .iter()
                .flat_map(|own| headers(&own.devices[0]))
                .any(|header| host(job, header).is_some())
    };
    let makes_host_code = jobs.iter().filter(is_hosts).any(makes_code);
    Ok(if makes_host_code { found } else { Vec::new() })
}

/// Whether the driver would go on to link what it compiles.
pub fn links(line: &Line) -> anyhow::Result<bool> {
    Ok(jobs(line)?.len() > jobs(&line.with(["-c"]))?.len())
}

fn jobs(line: &Line) -> anyhow::Result<Vec<Job>> {
    ensure!(
        !line.has_fleeting_response_file(),
        "a response file is a pipe, which only the compiler may read"
    );
    // Running the command itself reports a compiler that cannot be run.
    let Ok(output) = process::capture(line.uncached().with(["-###"]).command()) else {
        return Ok(Vec::new());
    };
    let text = String::from_utf8_lossy(&[&output.stderr[..], &output.stdout].concat()).into_owned();
    let jobs = usn_toolchain::driver::commands(&text).unwrap_or_default();
    if jobs.is_empty() && (line.mentions_sycl() || text.contains("-fsycl")) {
        let why = if output.status.success() {
            "it lists nothing".into()
        } else {
            process::first_error(&output)
        };
        bail!(
            "`{} -###` does not tell what it would run: {why}",
            line.compiler_and_flags().0
        );
    }
    Ok(jobs)
}

fn has(job: &Job, flag: &str) -> bool {
    job.iter().any(|word| word == flag)
}

fn value<'j>(job: &'j Job, flag: &str) -> Option<&'j str> {
    job.windows(2)
        .rfind(|pair| pair[0] == flag)
        .map(|pair| pair[1].as_str())
}

/// The driver's own, then any that the command asks for.
fn headers(device: &Job) -> impl Iterator<Item = &str> {
    device.iter().filter_map(|word| word.strip_prefix(WRITES_HEADER))
}

fn host(job: &Job, header: &str) -> Option<Host> {
    let includes = |flag: &str| job.windows(2).any(|pair| pair == [flag, header]);
    if has(job, "-cc1") {
        return includes("-include-internal-header").then_some(Host::Own {
            preprocesses_apart: has(job, "-E"),
        });
    }
    let options = job.iter().skip_while(|word| *word != "-o").skip(2);
    includes("-include").then(|| Host::Other(options.cloned().collect()))
}

impl Compilation {
    /// Fails unless the compiler writes a header and includes it, in a way that is known.
    pub fn require_known_form(&self) -> anyhow::Result<()> {
        match headers(&self.devices[0]).count() {
            0 => bail!("this compiler writes no integration header"),
            1 => self
                .host
                .as_ref()
                .map(drop)
                .context("this compiler includes its header in a way that usn does not know"),
            _ => bail!("the command sends the compiler's header elsewhere"),
        }
    }

    /// The header that each target's front end writes, or none if one of them rejects the source. It leaves no file.
    pub fn compilers_headers(&self) -> anyhow::Result<Option<Vec<String>>> {
        let scratch = super::header::scratch()?;
        let mut texts = Vec::new();
        for (index, job) in self.devices.iter().enumerate() {
            let path = scratch.path().join(format!("{index}.h"));
            // A file with no kernels leaves it as it is.
            std::fs::write(&path, "").with_context(|| format!("cannot write {}", path.display()))?;
            let mut command = Command::new(&job[0]);
            command.args(without_outputs(&job[1..])).arg("-fsyntax-only");
            command.arg(format!("{WRITES_HEADER}{}", path.display()));
            // The header registers device globals only if a footer is written too.
            command.arg(format!(
                "-fsycl-int-footer={}",
                scratch.path().join("footer.h").display()
            ));
            if !process::capture(command)?.status.success() {
                return Ok(None);
            }
            texts.push(String::from_utf8_lossy(&std::fs::read(&path)?).into_owned());
        }
        Ok(Some(texts))
    }
}

fn without_outputs(arguments: &[String]) -> Vec<&str> {
    let (mut kept, mut words) = (Vec::new(), arguments.iter().map(String::as_str));
    while let Some(word) = words.next() {
        if WRITING.contains(&word) {
            words.next();
        } else if !(WITH_CODE.contains(&word)
            || WITHOUT_CODE.contains(&word)
            || word.starts_with("-fsycl-int-")
            || word.starts_with("-ftime-trace"))
        {
            kept.push(word);
        }
    }
    kept
}
