//! A compiler's answers about itself. They are remembered for as long as it, its flags and the files that it
//! depends on stay as they are.

mod interview;
mod process;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use usn_base::{Diagnostic, Language};

use self::interview::interview;
use self::process::{run, unusable};
use crate::configuration::Profile;
use crate::flags::Flags;
use crate::store::COMPILERS;
use crate::{Request, Stamp, fingerprint, program_identity};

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
