//! The compiler's own view: its driver's lines, each run with all its options. None of usn's code has a part in it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use usn_base::Side;

use crate::view::{View, facts_in};

pub const SOURCE: &str = "source.cpp";
pub const HEADER: &str = "header.h";
pub const FOLDER: &str = "folder";

/// The front end's command for the first compilation of each side.
pub type Lines = Vec<(Side, Vec<String>)>;

pub struct Oracle {
    pub compiler: PathBuf,
    scratch: TempDir,
    views: HashMap<Vec<String>, Option<View>>,
}

impl Oracle {
    pub fn new(compiler: &Path) -> anyhow::Result<Self> {
        let oracle = Self {
            compiler: compiler.to_owned(),
            scratch: tempfile::tempdir()?,
            views: HashMap::new(),
        };
        std::fs::create_dir_all(oracle.directory().join(FOLDER).join(FOLDER))?;
        oracle.write_files()?;
        Ok(oracle)
    }

    /// Some options overwrite the file that they are given.
    pub fn write_files(&self) -> std::io::Result<()> {
        let files = [
            ("facts.h", include_str!("facts.h")),
            (SOURCE, "#include \"facts.h\"\nFACTS facts;\n"),
            (HEADER, ""),
        ];
        files
            .into_iter()
            .try_for_each(|(name, text)| std::fs::write(self.directory().join(name), text))
    }

    pub fn directory(&self) -> PathBuf {
        self.scratch.path().join("work")
    }

    /// What the driver prints.
    pub fn driver(&self, words: &[&str]) -> anyhow::Result<String> {
        Ok(String::from_utf8_lossy(&self.run(Command::new(&self.compiler).args(words))?.stdout).into_owned())
    }

    /// `None` if the driver rejects the flags, or compiles no SYCL, CUDA or HIP with them.
    pub fn lines(&self, flags: &[String]) -> Option<Lines> {
        let output = self
            .run(
                Command::new(&self.compiler)
                    .args(["-###", "-c"])
                    .args(flags)
                    .arg(SOURCE),
            )
            .ok()?;
        let text = String::from_utf8_lossy(&output.stderr);
        let mut lines = Lines::new();
        for words in text
            .lines()
            .filter(|line| line.contains(" \"-cc1\" "))
            .filter_map(shlex::split)
        {
            let has = |flag: &str| words.iter().any(|word| word == flag);
            let side = if has("-fcuda-is-device") || has("-fsycl-is-device") {
                Side::Device
            } else {
                Side::Host
            };
            // usn reads plain C++ as SYCL, with macros of its own.
            let offloads = has("-aux-triple") || has("-fsycl-is-host");
            if has(SOURCE)
                && offloads
                && !has("-fopenmp-is-target-device")
                && lines.iter().all(|(known, _)| *known != side)
            {
                lines.push((side, without_outputs(words)));
            }
        }
        Some(lines).filter(|lines| output.status.success() && !text.contains("error: ") && !lines.is_empty())
    }

    /// `None` if the front end rejects the line.
    pub fn view(&mut self, line: &[String]) -> Option<View> {
        if !self.views.contains_key(line) {
            let view = self.observe(line);
            self.views.insert(line.to_vec(), view);
        }
        self.views[line].clone()
    }

    fn observe(&self, line: &[String]) -> Option<View> {
        let (mut view, mut kept, mut included) = (View::default(), Vec::new(), Vec::new());
        let mut words = line[1..].iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "-imacros" => view.first_files.extend(words.next().cloned()),
                "-include" => included.extend(words.next().cloned()),
                _ => kept.push(word),
            }
        }
        view.first_files.extend(included);
        let run = |more: &[&str]| self.run(Command::new(&line[0]).args(&kept).args(more)).ok();
        let output = run(&["-E", "-dM", "-v"]).filter(|output| output.status.success())?;
        view.read_directives(String::from_utf8_lossy(&output.stdout).lines());
        view.macros
            .retain(|name, _| name != "FACTS" && !name.starts_with("BOTH("));
        let mut is_for_quotes = true;
        for line in String::from_utf8_lossy(&output.stderr)
            .lines()
            .skip_while(|line| !line.starts_with("#include "))
        {
            is_for_quotes &= !line.starts_with("#include <");
            line.strip_prefix(' ')
                .inspect(|path| view.add_directory(&self.directory().join(path), is_for_quotes));
        }
        // The complaint about an incomplete type spells out its arguments.
        view.facts = facts_in(&String::from_utf8_lossy(&run(&["-fsyntax-only"])?.stderr));
        Some(view).filter(|view| !view.facts.is_empty())
    }

    fn run(&self, command: &mut Command) -> std::io::Result<Output> {
        command
            .current_dir(self.directory())
            .env("TMPDIR", self.scratch.path())
            .output()
    }
}

/// Without the action, and without what another step of the command would have written.
fn without_outputs(words: Vec<String>) -> Vec<String> {
    const WITH_FILE: [&str; 5] = [
        "-o",
        "-include-internal-header",
        "-include-internal-footer",
        "-dependency-filter",
        "-fcuda-include-gpubinary",
    ];
    const STARTS: [&str; 5] = [
        "-emit-",
        "-fsycl-int-",
        "-fsycl-unique-prefix=",
        "-cuid=",
        "-fembed-offload-object=",
    ];
    let (mut kept, mut words) = (Vec::new(), words.into_iter());
    while let Some(word) = words.next() {
        if WITH_FILE.contains(&word.as_str()) {
            words.next();
        } else if !["-S", "-E", "-fsyntax-only"].contains(&word.as_str())
            && !STARTS.iter().any(|it| word.starts_with(it))
        {
            kept.push(word);
        }
    }
    kept
}
