//! One line of an `expected.jsonl`: a command, and what a reference compiler says it must give.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;

use crate::support::{self, Done, Peer};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(skip)]
    pub suite: String,
    pub file: String,
    /// Further files of the same program.
    #[serde(default)]
    pub others: Vec<String>,
    pub command: Vec<String>,
    pub compiler: Option<String>,
    pub flags: Vec<String>,
    pub expect: Expectation,
    /// Whether it is a program that checks its own result.
    #[serde(default)]
    pub runs: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    #[serde(default)]
    pub exit: i32,
    pub evaluations: Option<BTreeSet<(u64, String)>>,
    pub kernels: Option<BTreeMap<String, Layout>>,
    /// The lines of the kernels.
    pub lines: Option<BTreeSet<u64>>,
    pub error_lines: Option<BTreeSet<u64>>,
    /// Lines that some error must point at.
    #[serde(default)]
    pub culprits: BTreeSet<u64>,
}

#[derive(Clone, PartialEq, Eq, Debug, Deserialize)]
pub struct Layout {
    pub size: Option<u64>,
    /// Kind, info and offset.
    #[serde(default)]
    pub params: Vec<(String, i64, u64)>,
}

/// The cases of every directory under `tests/cases` that has an `expected.jsonl`.
pub fn all() -> Vec<Case> {
    let suites = std::fs::read_dir(support::repository().join("tests/cases")).unwrap();
    let suites: BTreeSet<_> = suites.map(|entry| entry.unwrap().path()).collect();
    let mut cases = Vec::new();
    for suite in suites.iter().filter(|suite| suite.join("expected.jsonl").is_file()) {
        for line in std::fs::read_to_string(suite.join("expected.jsonl")).unwrap().lines() {
            let case = serde_json::from_str(line).unwrap_or_else(|error| panic!("{}: {error}", suite.display()));
            let suite = suite.file_name().unwrap().display().to_string();
            cases.push(Case { suite, ..case }.with_path_checksum());
        }
    }
    cases
}

impl Case {
    pub fn root(&self) -> PathBuf {
        support::repository().join("tests/cases").join(&self.suite)
    }

    pub fn uses_dpcpp(&self) -> bool {
        self.compiler
            .as_ref()
            .is_some_and(|compiler| compiler.ends_with("icpx"))
    }

    pub fn uses_nvcc(&self) -> bool {
        self.compiler
            .as_ref()
            .is_some_and(|compiler| compiler.ends_with("nvcc"))
    }

    /// Puts the checksum of the file's real path, which nvcc's internal names hold, in place of `$PATHCRC`.
    fn with_path_checksum(mut self) -> Self {
        let path = self.root().join(&self.file).canonicalize().unwrap();
        let checksum = format!("{:08x}", crc32fast::hash(path.as_os_str().as_encoded_bytes()));
        let filled = |(name, layout): (String, Layout)| (name.replace("$PATHCRC", &checksum), layout);
        self.expect.kernels = self.expect.kernels.map(|all| all.into_iter().map(filled).collect());
        self
    }

    pub fn has(&self, word: &str) -> bool {
        self.command.iter().any(|own| own == word)
    }

    /// The same files, compiler and flags under another command, with nothing expected but success.
    pub fn with_command(&self, words: &[&str]) -> Self {
        let command = words.iter().map(ToString::to_string).collect();
        Self {
            command,
            expect: Expectation::default(),
            ..self.clone()
        }
    }

    pub fn needs(&self) -> Vec<Peer> {
        let has_flag = |start: &str| self.flags.iter().any(|flag| flag.starts_with(start));
        let needs = [
            (self.uses_dpcpp(), Peer::Dpcpp),
            (self.uses_nvcc(), Peer::Nvcc),
            (
                self.compiler.is_some() && !self.uses_dpcpp() && !self.uses_nvcc(),
                Peer::Clang,
            ),
            (
                has_flag("--cuda-path") || has_flag("$PEERS/cuda") || has_flag("-I$PEERS/cuda"),
                Peer::CudaHeaders,
            ),
            (has_flag("--rocm-path"), Peer::HipHeaders),
            (has_flag("-stdlib=libc++"), Peer::Libcxx),
            (has_flag("-fsycl") || self.suite == "cuda-sdk", Peer::StandardHeaders),
        ];
        needs
            .into_iter()
            .filter_map(|(needed, peer)| needed.then_some(peer))
            .collect()
    }

    /// Runs the case's command with further options.
    pub fn call(&self, options: &[&str]) -> Done {
        let expand = |word: &String| word.replace("$PEERS", &support::peers().to_string_lossy());
        let mut usn = support::command(support::USN, &self.root());
        usn.args(&self.command).args(options);
        usn.args(
            self.compiler
                .iter()
                .flat_map(|compiler| ["--compiler".into(), expand(compiler)]),
        );
        support::run(
            usn.arg(&self.file)
                .args(&self.others)
                .arg("--")
                .args(self.flags.iter().map(expand)),
        )
    }
}
