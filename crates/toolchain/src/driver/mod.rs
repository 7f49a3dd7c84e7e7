//! Asks a compiler's driver what it would run for a command: one *job* of a front end for each compilation.
//!
//! The driver gets the whole command with `-###`, and an empty file in place of the source. So only the driver needs
//! to know its flags, configuration files and environment. `question` prepares the command, `listing` reads the
//! answer, and `grounds` says whether it may be remembered.

mod grounds;
mod listing;
mod question;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use usn_base::{Diagnostic, Side};

use self::listing::Listing;
pub use self::listing::commands;
use self::question::Question;
use crate::memory::{self, Grounds};
use crate::process::{self, unusable};
use crate::{Stamp, fingerprint, program_identity, response};

/// Stands in a job for the directory of the source.
pub(crate) const SOURCE_DIRECTORY: &str = "<source directory>";

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Family {
    Clang,
    Gcc,
}

/// One run of a front end on the source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    pub family: Family,
    /// `None` for plain C++, which has one compilation.
    #[serde(with = "side")]
    pub side: Option<Side>,
    pub program: PathBuf,
    /// The front end's options, without `-cc1` and the source.
    pub options: Vec<String>,
    /// The triple that the driver was built for.
    pub default_target: String,
    /// The driver that `-fsycl-host-compiler` put in charge of this job.
    pub host_compiler: Option<String>,
}

/// The jobs for one source of a command, in the driver's order. There is at least one.
///
/// `flags` may name the source, other inputs and outputs. Nothing is compiled or written.
pub fn jobs(
    compiler: &Path,
    flags: &[String],
    source: &Path,
    directory: &Path,
    cache: Option<&Path>,
) -> Result<Vec<Job>, Diagnostic> {
    let program = which::which_in(compiler, std::env::var_os("PATH"), directory).map_err(|_| {
        unusable(format!("the compiler `{}` was not found", compiler.display()))
            .with_help("give its path, or leave out `--compiler` to use the built-in declarations")
    })?;
    let question = Question::new(response::expand(flags, directory)?, source, directory);
    let asked = (
        &program,
        Stamp::at(&program),
        &question,
        directory,
        grounds::environment(),
    );
    let key = fingerprint((program_identity(), "driver", asked));
    if let Some((jobs, _)) = memory::recall(cache, key) {
        return Ok(jobs);
    }
    let scratch = process::scratch()?;
    let mut inquiry = Inquiry {
        directory,
        scratch: scratch.path(),
        grounds: Some(Vec::new()),
    };
    let jobs = inquiry.jobs(&program, &question, true)?;
    if let Some(paths) = inquiry.grounds {
        memory::remember(cache, key, &jobs, &Grounds::of(paths));
    }
    Ok(jobs)
}

struct Inquiry<'a> {
    directory: &'a Path,
    scratch: &'a Path,
    /// The files on which the answer rests, or `None` if it rests on more.
    grounds: Option<Vec<PathBuf>>,
}

impl Inquiry<'_> {
    fn jobs(&mut self, program: &Path, question: &Question, may_delegate: bool) -> Result<Vec<Job>, Diagnostic> {
        let stand_in = question.write_stand_in(self.scratch)?;
        let ask = |more: &[&str]| {
            let mut command = Command::new(program);
            command
                .args(more)
                .args(question.words(&stand_in))
                .current_dir(self.directory);
            process::run(&mut command, self.scratch, "")?.succeeded()
        };
        // The device libraries are only linked, so names need none.
        let lacks_library =
            |error: &Diagnostic| ["-nogpulib", "-nocudalib"].iter().any(|it| error.message.contains(it));
        let output = ask(&[]).or_else(|error| {
            if lacks_library(&error) {
                ask(&["-nogpulib"])
            } else {
                Err(error)
            }
        })?;
        let listing = Listing::read(&output, &stand_in)?;
        let mut jobs = listing.jobs();
        let more = grounds::of(program, question, &listing, &jobs, self.directory);
        self.grounds = self
            .grounds
            .take()
            .zip(more)
            .map(|(known, more)| [known, more].concat());
        if let Some((host, flags)) = listing.host_command().filter(|_| may_delegate) {
            let path = which::which_in(host, std::env::var_os("PATH"), self.directory)
                .map_err(|_| unusable(format!("the host compiler `{host}` was not found")))?;
            let question = Question::new(response::expand(&flags, self.directory)?, &stand_in, self.directory);
            let adopt = |job| Job {
                side: Some(Side::Host),
                host_compiler: Some(host.to_owned()),
                ..job
            };
            jobs.extend(self.jobs(&path, &question, false)?.into_iter().map(adopt));
        }
        if jobs.is_empty() {
            let message = format!(
                "`{}` would not compile this file as C++, CUDA or HIP",
                program.display()
            );
            return Err(unusable(message).with_help("`--compiler` takes a driver such as GCC's or Clang's"));
        }
        Ok(jobs)
    }
}

/// A job's side on disk: whether it is the device.
mod side {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use usn_base::Side;

    pub fn serialize<S: Serializer>(side: &Option<Side>, serializer: S) -> Result<S::Ok, S::Error> {
        side.map(|side| side == Side::Device).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Side>, D::Error> {
        Ok(Option::deserialize(deserializer)?.map(|is_device| if is_device { Side::Device } else { Side::Host }))
    }
}
