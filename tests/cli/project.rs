//! A scratch directory of source files, and snapshots of what `usn` says there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::support::{self, Done, kernel_names};

/// Two lines that give a file `launch<Name>(body)` and `run(body)`, with no library.
pub const PRELUDE: &str = "\
template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &body) { body(); }
template <class F> void run(const F &body) { launch<F>(body); }
";

pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project whose `a.cpp` is the prelude and `source`.
    pub fn with_source(source: &str) -> Self {
        let project = Self::new();
        project.source("a.cpp", source);
        project
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Writes the prelude and `source`.
    pub fn source(&self, name: &str, source: &str) -> &Self {
        self.write(name, format!("{PRELUDE}{source}"))
    }

    /// Copies a file from the repository.
    pub fn copy(&self, from: &str, name: &str) -> &Self {
        self.write(name, fs::read(support::repository().join(from)).unwrap())
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `usn` with arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = support::command(support::USN, self.root());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn usn(&self, arguments: &str) -> Done {
        support::run(&mut self.command(arguments))
    }

    /// Runs a script with DPC++ in reach, and `usn` as `$USN`.
    pub fn shell(&self, script: &str) -> Done {
        support::run(
            support::dpcpp_command("sh", self.root())
                .args(["-ec", script])
                .env("USN", support::USN),
        )
    }

    /// The sorted names that `usn names ARGUMENTS` gives for its first file.
    #[track_caller]
    pub fn names(&self, arguments: &str) -> Vec<String> {
        kernel_names(&self.usn(&format!("names --format json {arguments}")).exits(0).json()["units"][0])
    }

    /// Compares all that the command does with `snapshots/NAME.snap`.
    pub fn snapshot(&self, name: &str, arguments: &str) {
        let Done { code, stdout, stderr } = self.usn(arguments);
        let section = |title: &str, text: &str| {
            if text.is_empty() {
                String::new()
            } else {
                format!("--- {title}\n{text}")
            }
        };
        let (stdout, stderr) = (section("stdout", &stdout), section("stderr", &stderr));
        snapshot(
            name,
            &format!(
                "$ usn {arguments}\n--- exit {}\n{stdout}{stderr}",
                code.expect("a crash")
            ),
        );
    }
}

pub fn snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(support::repository().join("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}
