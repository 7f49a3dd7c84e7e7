//! A front end's answers about itself: its macros, its own include path, and questions such as `__has_builtin`.
//!
//! It is run by itself on a few lines of ours, with the options of a job that bear on those answers. The user's macros
//! and directories are not among them, so most of a project's files share the answers and the header cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};
use usn_base::Diagnostic;

use crate::features::usual_questions;
use crate::memory::{self, Grounds};
use crate::process::{self, Output, unusable};
use crate::profile::Profile;
use crate::{Stamp, fingerprint, probe, program_identity};

/// GCC's front end reads these itself, where Clang's gets options from its driver.
pub const PATH_VARIABLES: [(&str, &str); 2] = [("CPATH", "-I"), ("CPLUS_INCLUDE_PATH", "-cxx-isystem")];

/// The other variables that move a front end's headers or change its macros.
const OWN_VARIABLES: [&str; 4] = ["GCC_EXEC_PREFIX", "GCC_ROOT", "G++_ROOT", "NO_OVERRIDE_CLANG_VERSION"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Knowledge {
    profile: Profile,
    operators: Vec<String>,
    answers: BTreeMap<String, u64>,
}

#[derive(Clone, Debug)]
pub struct FrontEnd {
    program: PathBuf,
    options: Vec<String>,
    key: u64,
    cache: Option<PathBuf>,
    knowledge: Knowledge,
    grounds: Grounds,
}

impl FrontEnd {
    pub fn consult(program: &Path, options: Vec<String>, cache: Option<&Path>) -> Result<Self, Diagnostic> {
        let environment = OWN_VARIABLES.map(std::env::var_os);
        let key = fingerprint((program_identity(), program, Stamp::at(program), &options, environment));
        let cache = cache.filter(|_| !memory::is_script(program));
        let recalled = memory::recall(cache, key);
        let is_known = recalled.is_some();
        let (knowledge, grounds) = recalled.unwrap_or_default();
        let mut front_end = Self {
            program: program.to_owned(),
            options,
            key,
            cache: cache.map(Path::to_owned),
            knowledge,
            grounds,
        };
        if !is_known {
            front_end.interview()?;
            front_end.remember();
        }
        Ok(front_end)
    }

    pub fn profile(&self) -> &Profile {
        &self.knowledge.profile
    }

    pub fn identity(&self) -> u64 {
        fingerprint((self.key, &self.knowledge.profile.predefined))
    }

    pub fn has_operator(&self, operator: &str) -> bool {
        self.knowledge.operators.iter().any(|known| known == operator)
    }

    pub fn answer(&self, question: &str) -> Option<u64> {
        self.knowledge.answers.get(question).copied()
    }

    pub fn ask(&self, questions: &[&str]) -> Result<Self, Diagnostic> {
        let new = probe::read(&self.run(questions)?.stdout, questions).answers;
        if let Some(question) = questions.iter().find(|&&question| !new.contains_key(question)) {
            let program = self.program.display();
            return Err(unusable(format!("`{program}` gave no answer to `{question}`")));
        }
        let mut told = self.clone();
        let answers = &mut told.knowledge.answers;
        let stored = memory::recall::<Knowledge>(self.cache.as_deref(), self.key);
        answers.extend(stored.into_iter().flat_map(|(others, _)| others.answers));
        answers.extend(new);
        told.remember();
        Ok(told)
    }

    fn interview(&mut self) -> Result<(), Diagnostic> {
        let usual = usual_questions();
        let usual: Vec<&str> = usual.iter().map(String::as_str).collect();
        // No unit may fail for a question that it does not ask.
        let output = self.run(&usual).or_else(|_| self.run(&[]))?;
        let replies = probe::read(&output.stdout, &usual);
        let Knowledge {
            profile,
            operators,
            answers,
        } = &mut self.knowledge;
        (profile.predefined, *operators, *answers) = (replies.predefined, replies.operators, replies.answers);
        if profile.macro_value("__cplusplus").is_none() {
            return Err(unusable(format!(
                "`{}` does not answer as GCC and Clang do",
                output.program
            )));
        }
        let listing = output
            .stderr
            .lines()
            .skip_while(|line| !line.starts_with("#include <...>"))
            .skip(1);
        let listing = listing.map_while(|line| line.strip_prefix(' '));
        profile.directories = listing
            .filter(|it| !it.ends_with("(framework directory)"))
            .map(PathBuf::from)
            .collect();
        let missing = output
            .stderr
            .lines()
            .filter_map(|line| line.strip_prefix("ignoring nonexistent directory "));
        let missing = missing.map(|quoted| PathBuf::from(quoted.trim_matches('"')));
        // GCC's macros include those of this header.
        let implied = profile
            .directories
            .iter()
            .map(|directory| directory.join("stdc-predef.h"));
        self.grounds = Grounds::of(missing.chain(implied).chain([self.program.clone()]).collect());
        Ok(())
    }

    fn run(&self, questions: &[&str]) -> Result<Output, Diagnostic> {
        let (scratch, mut command) = (process::scratch()?, Command::new(&self.program));
        command
            .args(&self.options)
            .args(["-E", "-dM", "-v", "-"])
            .current_dir(scratch.path());
        for (variable, _) in PATH_VARIABLES {
            command.env_remove(variable);
        }
        command
            .env_remove("DEPENDENCIES_OUTPUT")
            .env_remove("SUNPRO_DEPENDENCIES");
        process::run(&mut command, scratch.path(), &probe::text(questions))?.succeeded()
    }

    fn remember(&self) {
        memory::remember(self.cache.as_deref(), self.key, &self.knowledge, &self.grounds);
    }
}
