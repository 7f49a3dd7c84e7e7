//! Runs `usn` and the reference compilers, for both test programs.

#![allow(dead_code, reason = "each test program uses its own part")]

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::Value;
use wait_timeout::ChildExt;

pub const USN: &str = env!("CARGO_BIN_EXE_usn");

/// Where among the [`peers`] the oldest release is that `wrap` works with.
pub const OLDER_DPCPP: &str = "dpcpp-2025.1";

/// Turns a hang into a failure. It is no measure of speed.
const PATIENCE: Duration = Duration::from_secs(600);

/// What a process did.
#[derive(Debug)]
pub struct Done {
    /// `None` after a signal or a hang.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Something that the machine may lack.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Peer {
    Dpcpp,
    OlderDpcpp,
    Ccache,
    Clang,
    CudaHeaders,
    Nvcc,
    HipHeaders,
    StandardHeaders,
    Libcxx,
    CMakeAndNinja,
    Graphviz,
    Neovim,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Where `.ci/install-peers` puts what no system package has.
pub fn peers() -> PathBuf {
    let default = || std::env::home_dir().unwrap_or_default().join(".cache/usn-peers");
    std::env::var_os("USN_PEERS").map_or_else(default, PathBuf::from)
}

pub fn icpx() -> PathBuf {
    peers().join("dpcpp/bin/icpx")
}

pub fn neovim() -> PathBuf {
    peers().join("nvim/bin/nvim")
}

pub fn nvcc() -> PathBuf {
    peers().join("nvcc/bin/nvcc")
}

/// A command with the tests' own cache and no colour.
pub fn command(program: impl AsRef<OsStr>, directory: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(directory)
        .env("USN_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command
}

/// A command with DPC++ and its CPU runtime in reach.
pub fn dpcpp_command(program: impl AsRef<OsStr>, directory: &Path) -> Command {
    command_with_release("dpcpp", program, directory)
}

/// The same for the release in this directory of the [`peers`].
pub fn command_with_release(release: &str, program: impl AsRef<OsStr>, directory: &Path) -> Command {
    let (mut command, dpcpp) = (command(program, directory), peers().join(release));
    command.env(
        "PATH",
        std::env::join_paths(search_path().chain([dpcpp.join("bin")])).unwrap(),
    );
    command
        .env("LD_LIBRARY_PATH", dpcpp.join("lib"))
        .env("OCL_ICD_VENDORS", dpcpp.join("etc/OpenCL/vendors"));
    command
}

pub fn run(command: &mut Command) -> Done {
    run_with_input(command, b"")
}

pub fn run_with_input(command: &mut Command, input: &[u8]) -> Done {
    let [mut stdin, stdout, stderr] = [(); 3].map(|()| tempfile::tempfile().unwrap());
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    command
        .stdin(stdin)
        .stdout(stdout.try_clone().unwrap())
        .stderr(stderr.try_clone().unwrap());
    let mut child = command
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let status = child.wait_timeout(PATIENCE).unwrap().unwrap_or_else(|| {
        child.kill().unwrap();
        child.wait().unwrap()
    });
    Done {
        code: status.code(),
        stdout: text(stdout),
        stderr: text(stderr),
    }
}

fn text(mut file: File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn search_path() -> impl Iterator<Item = PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .collect::<Vec<_>>()
        .into_iter()
}

impl Done {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "standard error lacks {text:?}:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "standard output lacks {text:?}:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}

impl Peer {
    /// Whether a test that needs this must be skipped. With `USN_REQUIRE_PEERS` set, as in CI, none is.
    pub fn is_missing(self) -> bool {
        let on_path = |program: &str| search_path().any(|directory| directory.join(program).is_file());
        let present = match self {
            Self::Dpcpp => icpx().is_file(),
            Self::OlderDpcpp => peers().join(OLDER_DPCPP).join("bin/icpx").is_file(),
            Self::Ccache => on_path("ccache"),
            Self::Clang => on_path("clang++-22"),
            Self::CudaHeaders => peers().join("cuda").is_dir(),
            Self::Nvcc => nvcc().is_file(),
            Self::HipHeaders => Path::new("/usr/include/hip/hip_runtime.h").is_file(),
            Self::StandardHeaders => Path::new("/usr/include/c++").is_dir(),
            Self::Libcxx => Path::new("/usr/lib/llvm-22/include/c++/v1").is_dir(),
            Self::CMakeAndNinja => on_path("cmake") && on_path("ninja"),
            Self::Graphviz => on_path("dot"),
            Self::Neovim => neovim().is_file(),
        };
        !present && std::env::var_os("USN_REQUIRE_PEERS").is_none()
    }
}

/// Whether the running test must be skipped. Says so past the test harness, which would hide it.
pub fn skipped_without(needs: &[Peer]) -> bool {
    let Some(peer) = needs.iter().find(|peer| peer.is_missing()) else {
        return false;
    };
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let _ = writeln!(
        std::io::stderr(),
        "skipped {test}: it needs {peer:?}, which .ci/install-peers installs"
    );
    true
}

/// The items of a JSON array, or none.
pub fn items(array: &Value) -> &[Value] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// The sorted kernel names of one unit in the output of `names --format json`.
pub fn kernel_names(unit: &Value) -> Vec<String> {
    let mut names: Vec<_> = items(&unit["kernels"])
        .iter()
        .map(|kernel| kernel["name"].as_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}
