//! One source file, and the commands that ask `usn` and its peer about it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;

/// A line of a conformance suite's `expected.jsonl`.
#[derive(Clone, Deserialize)]
pub struct Job {
    pub file: PathBuf,
    pub flags: Vec<String>,
    pub compiler: String,
    #[serde(default)]
    command: Vec<String>,
    /// The folder of the sources under the corpus, if they are not beside the list.
    #[serde(default)]
    repo: Option<PathBuf>,
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Job {
    pub fn sycl(folder: &Path, file: &str, peers: &Path) -> Self {
        let compiler = peers.join("dpcpp/bin/icpx").display().to_string();
        Self {
            file: file.into(),
            flags: vec!["-fsycl".into()],
            compiler,
            command: Vec::new(),
            repo: None,
            folder: folder.into(),
        }
    }

    /// By Clang, with CUDA's real headers.
    pub fn cuda(folder: &Path, file: &str, architectures: &str, peers: &Path) -> Self {
        let toolkit = format!("--cuda-path={}", peers.join("cuda/targets/x86_64-linux").display());
        let architectures = format!("--offload-arch={architectures}");
        let flags = ["-nogpulib", "--no-cuda-version-check", &toolkit, &architectures];
        Self {
            compiler: "clang++-22".into(),
            flags: flags.map(str::to_owned).into(),
            ..Self::sycl(folder, file, peers)
        }
    }

    /// The lines that ask for the device's names.
    pub fn list(path: &Path, peers: &Path, corpus: &Path) -> Result<Vec<Self>> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut jobs = text
            .lines()
            .map(serde_json::from_str)
            .collect::<Result<Vec<Self>, _>>()?;
        jobs.retain(|job| {
            job.command.first().is_some_and(|word| word == "names") && !job.command.iter().any(|word| word == "host")
        });
        let suites = std::path::absolute(path.with_file_name(".."))?;
        for job in &mut jobs {
            job.folder = job
                .repo
                .as_ref()
                .map_or_else(|| path.with_file_name("."), |repo| corpus.join(repo));
            for word in job.flags.iter_mut().chain([&mut job.compiler]) {
                for (variable, folder) in [("$PEERS", peers), ("$CORPUS", corpus), ("$CASES", &suites)] {
                    *word = word.replace(variable, &folder.display().to_string());
                }
            }
        }
        Ok(jobs)
    }

    pub fn usn(&self, usn: &Path, words: &[&str], cache: &Path) -> Command {
        let mut command = Command::new(usn);
        command.current_dir(&self.folder).env("USN_CACHE_DIR", cache);
        command
            .args(words)
            .args(["--compiler", &self.compiler])
            .arg(&self.file)
            .arg("--")
            .args(&self.flags);
        command
    }

    /// The language server, with its cache in the file's folder.
    pub fn server(&self, usn: &Path) -> Command {
        let mut command = Command::new(usn);
        command.current_dir(&self.folder).env("USN_CACHE_DIR", &self.folder);
        command
            .args(["lsp", "--compiler", &self.compiler, "--"])
            .args(&self.flags);
        command
    }

    /// The least that the compiler can do and still know the kernels.
    pub fn peer(&self, scratch: &Path) -> Command {
        let mut command = Command::new(&self.compiler);
        command
            .current_dir(&self.folder)
            .args(&self.flags)
            .args(["-fsyntax-only", "-w"]);
        if self.flags.iter().any(|flag| flag == "-fsycl") {
            command
                .args(["-fsycl-device-only", "-Xclang"])
                .arg(format!("-fsycl-int-header={}/header.h", scratch.display()));
        } else {
            command.arg("--cuda-device-only");
        }
        command.arg(&self.file);
        command
    }
}
