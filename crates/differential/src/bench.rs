//! Puts one program to `usn` and to the reference compiler, and compares what they say.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::Value;

use crate::generate::nvcc;
use crate::reference::{self, Facts};
use crate::{Cases, Profile, files, generate, process};

const FILE: &str = "case.cpp";

/// The programs under comparison.
pub struct Bench {
    /// The `usn` command, by an absolute path.
    pub usn: PathBuf,
    /// Where `.ci/install-peers` put Clang 11, DPC++ and nvcc.
    pub peers: PathBuf,
    /// What mutants are made of.
    pub cases: Cases,
}

/// How a comparison ended, with the evidence.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Verdict {
    /// Both gave the same facts, of which there were this many.
    Right(usize),
    /// The compiler did not accept the program, so there is nothing to compare.
    Rejected(String),
    /// `usn` said that it could not answer.
    Refused(String),
    Wrong(String),
    Crashed(String),
}

impl Bench {
    /// Whether the reference compiler of `profile` is installed.
    pub fn has_reference(&self, profile: Profile) -> bool {
        process::run(Command::new(reference::compiler(profile, &self.peers)).arg("--version")).is_ok()
    }

    pub fn program(&self, profile: Profile, seed: u64) -> String {
        if profile == Profile::Mutant {
            self.cases.mutant(seed)
        } else {
            generate(profile, seed)
        }
    }

    /// Tells `report` the verdict on each run of seeds that was compiled as one file. A run that is not right is halved,
    /// so any other verdict is about one seed.
    pub fn judge_seeds(
        &self,
        profile: Profile,
        seeds: Range<u64>,
        report: &mut dyn FnMut(Range<u64>, Verdict),
    ) -> Result<()> {
        let mut start = seeds.start;
        while start < seeds.end {
            let end = (start + 1).next_multiple_of(profile.batch()).min(seeds.end);
            self.judge_batch(profile, start..end, report)?;
            start = end;
        }
        Ok(())
    }

    fn judge_batch(
        &self,
        profile: Profile,
        seeds: Range<u64>,
        report: &mut dyn FnMut(Range<u64>, Verdict),
    ) -> Result<()> {
        let programs: Vec<_> = seeds.clone().map(|seed| self.program(profile, seed)).collect();
        let verdict = self.judge(profile, &nvcc::joined(&programs))?;
        if programs.len() == 1 || matches!(verdict, Verdict::Right(_)) {
            report(seeds, verdict);
            return Ok(());
        }
        let middle = seeds.start.midpoint(seeds.end);
        self.judge_batch(profile, seeds.start..middle, report)?;
        self.judge_batch(profile, middle..seeds.end, report)
    }

    /// `usn` is asked twice: as it is, and with nothing pruned. Fails only if a command cannot be run at all.
    pub fn judge(&self, profile: Profile, program: &str) -> Result<Verdict> {
        let folder = tempfile::tempdir()?;
        files::write(folder.path(), FILE, program)?;
        let own_flags = program
            .lines()
            .filter_map(|line| line.strip_prefix("// flags: "))
            .flat_map(str::split_whitespace);
        let flags: Vec<_> = profile
            .flags()
            .iter()
            .copied()
            .chain(own_flags)
            .chain(files::FLAGS)
            .collect();
        let expected = match reference::ask(profile, &self.peers, folder.path(), FILE, &flags)? {
            Ok(facts) => facts,
            Err(error) => return Ok(Verdict::Rejected(error)),
        };

        match self.ask(profile, folder.path(), &[], &flags, &expected)? {
            Verdict::Right(_) => self.ask(profile, folder.path(), &["--exhaustive"], &flags, &expected),
            verdict => Ok(verdict),
        }
    }

    fn ask(
        &self,
        profile: Profile,
        folder: &Path,
        options: &[&str],
        flags: &[&str],
        expected: &Facts,
    ) -> Result<Verdict> {
        let mut usn = Command::new(&self.usn);
        usn.current_dir(folder)
            .args(profile.command())
            .args(options)
            .args(["--format", "json"]);
        if matches!(profile, Profile::Layout | Profile::Nvcc) {
            usn.arg("--compiler").arg(reference::compiler(profile, &self.peers));
        }
        let done = process::run(usn.args([FILE, "--"]).args(flags))?;
        let document = serde_json::from_str(&done.stdout).unwrap_or(Value::Null);
        let unit = &document["units"][0];
        Ok(match done.code {
            Some(0) => compare(expected, &facts(profile, unit, expected)),
            Some(2) if !done.stderr.contains("panicked") => Verdict::Refused(first_error(unit).unwrap_or(done.stderr)),
            code => Verdict::Crashed(format!("exit {code:?}: {}", done.stderr.trim())),
        })
    }
}

fn facts(profile: Profile, unit: &Value, expected: &Facts) -> Facts {
    let kernels = items(&unit["kernels"]);
    match profile {
        _ if profile.is_cuda() => kernels.map(|kernel| (text(&kernel["name"]), String::new())).collect(),
        Profile::Layout => kernels.map(|kernel| (text(&kernel["name"]), layout(kernel))).collect(),
        _ => items(&unit["evaluations"])
            .map(|evaluation| (text(&evaluation["location"]["line"]), text(&evaluation["value"])))
            // A compiler shows only the evaluations that it emits.
            .filter(|(line, _)| expected.iter().any(|(emitted, _)| emitted == line))
            .collect(),
    }
}

fn layout(kernel: &Value) -> String {
    let parameters =
        items(&kernel["params"]).map(|parameter| ["kind", "info", "offset"].map(|key| text(&parameter[key])));
    reference::describe_layout(&text(&kernel["size"]), parameters)
}

fn compare(expected: &Facts, found: &Facts) -> Verdict {
    if expected == found {
        return Verdict::Right(expected.len());
    }
    let only = |who: &str, these: &Facts, others: &Facts| -> String {
        these
            .difference(others)
            .take(3)
            .map(|(key, value)| format!("\n  {who} {key} {value}"))
            .collect()
    };
    Verdict::Wrong(only("compiler:", expected, found) + &only("usn:     ", found, expected))
}

fn first_error(unit: &Value) -> Option<String> {
    let error = items(&unit["diagnostics"]).find(|diagnostic| diagnostic["severity"] == "error")?;
    Some(format!(
        "line {}: {}",
        error["location"]["line"],
        text(&error["message"])
    ))
}

fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Verdict {
    /// The verdict without its evidence.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Right(_) => "right",
            Self::Rejected(_) => "rejected",
            Self::Refused(_) => "refused",
            Self::Wrong(_) => "wrong",
            Self::Crashed(_) => "crashed",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Right(count) => write!(out, "right: {count} facts"),
            Self::Rejected(why) | Self::Refused(why) | Self::Wrong(why) | Self::Crashed(why) => {
                write!(out, "{}: {why}", self.kind())
            }
        }
    }
}
