//! Holds usn against a compiler under each option in that compiler's help. docs/flags.md has the method.

mod options;
mod oracle;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;

use oracle::{Lines, Oracle};
use view::View;

/// Finds the options under which usn's macros, include path or layouts are not the compiler's
#[derive(Parser)]
struct Args {
    /// A Clang or DPC++ driver
    compiler: PathBuf,
    /// Also try usn with no compiler, which stands in for Clang 22
    #[arg(long)]
    without_compiler: bool,
    /// Keep the options whose names hold one of these
    #[arg(long, value_delimiter = ',', allow_hyphen_values = true)]
    only: Vec<String>,
    /// Print the refusals too
    #[arg(long)]
    refusals: bool,
    /// The flags to which each option is added
    #[arg(last = true)]
    flags: Vec<String>,
}

/// From best to worst.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    /// The compiler takes no value that was tried, or compiles nothing.
    Rejected,
    /// The front end's lines are as without the option.
    Unchanged,
    Same,
    Refused(String),
    Different(String),
}

/// usn with the compiler, or without.
struct Candidate<'a> {
    compiler: Option<&'a Path>,
    /// What differs with no option at all. It is reported once.
    standing: BTreeSet<String>,
    tally: BTreeMap<&'static str, usize>,
}

fn main() -> anyhow::Result<ExitCode> {
    let args = Args::parse();
    let mut oracle = Oracle::new(&args.compiler)?;
    let baseline = oracle
        .lines(&args.flags)
        .context("the compiler compiles nothing with these flags")?;
    let mut candidates = Vec::new();
    for compiler in [Some(&*args.compiler)]
        .into_iter()
        .chain(args.without_compiler.then_some(None))
    {
        let mut candidate = Candidate {
            compiler,
            standing: BTreeSet::new(),
            tally: BTreeMap::new(),
        };
        let standing = candidate.differences(&mut oracle, &args.flags, &baseline);
        candidate.standing = standing.ok().context("there is no answer for these flags alone")?;
        candidate
            .standing
            .iter()
            .for_each(|difference| println!("{}, always: {difference}", candidate.name()));
        candidates.push(candidate);
    }
    let mut options = options::all(&oracle)?;
    options.retain(|option| args.only.is_empty() || args.only.iter().any(|part| option.name.contains(part)));
    for option in &options {
        let mut worst = vec![Verdict::Rejected; candidates.len()];
        for spellings in option.spellings(&oracle) {
            oracle.write_files()?;
            let mut commands = spellings.into_iter().map(|words| [args.flags.clone(), words].concat());
            let Some((lines, flags)) = commands.find_map(|flags| Some((oracle.lines(&flags)?, flags))) else {
                continue;
            };
            for (candidate, worst) in candidates.iter().zip(&mut worst) {
                let verdict = candidate.judge(&mut oracle, &flags, &lines, &baseline);
                if let (Verdict::Different(why), _) | (Verdict::Refused(why), true) = (&verdict, args.refusals) {
                    println!(
                        "{}, {}: {}: {why}",
                        candidate.name(),
                        verdict.name(),
                        flags[args.flags.len()..].join(" ")
                    );
                }
                *worst = verdict.max(worst.clone());
            }
        }
        candidates
            .iter_mut()
            .zip(worst)
            .for_each(|(candidate, it)| *candidate.tally.entry(it.name()).or_default() += 1);
    }
    for candidate in &candidates {
        let counts: Vec<_> = candidate
            .tally
            .iter()
            .map(|(name, count)| format!("{count} {name}"))
            .collect();
        println!("{}: {} options: {}", candidate.name(), options.len(), counts.join(", "));
    }
    let has_fault =
        |it: &Candidate| it.tally.contains_key("different") || it.compiler.is_some() && !it.standing.is_empty();
    Ok(ExitCode::from(u8::from(candidates.iter().any(has_fault))))
}

impl Candidate<'_> {
    fn name(&self) -> &'static str {
        if self.compiler.is_some() {
            "with the compiler"
        } else {
            "with no compiler"
        }
    }

    fn judge(&self, oracle: &mut Oracle, flags: &[String], lines: &Lines, baseline: &Lines) -> Verdict {
        // With a compiler, usn knows of a flag only what these lines say.
        if self.compiler.is_some() && lines == baseline {
            return Verdict::Unchanged;
        }
        match self.differences(oracle, flags, lines) {
            Ok(found) if found.is_subset(&self.standing) => Verdict::Same,
            Ok(found) => Verdict::Different(found.difference(&self.standing).cloned().collect::<Vec<_>>().join("; ")),
            Err(verdict) => verdict,
        }
    }

    fn differences(&self, oracle: &mut Oracle, flags: &[String], lines: &Lines) -> Result<BTreeSet<String>, Verdict> {
        let mut found = BTreeSet::new();
        for (side, line) in lines {
            let ours = View::of_usn(self.compiler, flags, *side, &oracle.directory());
            // A front end that rejects its line has no view to miss, so usn may pass on its complaint.
            let ours = ours.map_err(|why| {
                if why.contains("failed when asked") && oracle.view(line).is_none() {
                    Verdict::Rejected
                } else {
                    Verdict::Refused(why)
                }
            })?;
            let theirs = oracle.view(line).ok_or(Verdict::Rejected)?;
            let theirs = if self.compiler.is_some() {
                theirs
            } else {
                theirs.without_resources()
            };
            found.extend(
                ours.differences(&theirs)
                    .into_iter()
                    .map(|difference| format!("{side:?}: {difference}")),
            );
        }
        Ok(found)
    }
}

impl Verdict {
    fn name(&self) -> &'static str {
        match self {
            Self::Rejected => "rejected by the compiler",
            Self::Unchanged => "without effect",
            Self::Same => "the same",
            Self::Refused(_) => "refused",
            Self::Different(_) => "different",
        }
    }
}
