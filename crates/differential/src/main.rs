//! The command that generates, compares and reduces programs. See `docs/testing.md`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use usn_differential::{Bench, Cases, Profile, Verdict, reduce};

/// Compares usn with real compilers on generated programs.
#[derive(Parser)]
struct Arguments {
    /// The command under test.
    #[arg(long, global = true, default_value = "target/release/usn")]
    usn: PathBuf,
    /// The conformance cases, which the `mutant` profile rewrites.
    #[arg(long, global = true, default_value = "tests/cases")]
    cases: PathBuf,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Prints the program of each seed, with a NUL between them.
    Print {
        profile: Profile,
        #[arg(required = true)]
        seeds: Vec<u64>,
    },
    /// Compares a run of seeds, and exits 1 if any is wrong or crashes.
    Run {
        #[arg(required = true)]
        profiles: Vec<Profile>,
        #[arg(long, default_value_t = 0)]
        first: u64,
        #[arg(long, default_value_t = 100)]
        count: u64,
    },
    /// Prints a small program that has the same kind of verdict as the program of one seed.
    Reduce { profile: Profile, seed: u64 },
    /// Compares one file.
    Judge { profile: Profile, file: PathBuf },
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    let default_peers = || std::env::home_dir().unwrap_or_default().join(".cache/usn-peers");
    let peers = std::env::var_os("USN_PEERS").map_or_else(default_peers, PathBuf::from);
    let bench = Bench {
        usn: std::path::absolute(arguments.usn)?,
        peers,
        cases: Cases::read(&arguments.cases)?,
    };
    match arguments.action {
        Action::Print { profile, seeds } => {
            let programs: Vec<_> = seeds.into_iter().map(|seed| bench.program(profile, seed)).collect();
            print!("{}", programs.join("\0"));
        }
        Action::Run { profiles, first, count } => return run(&bench, &profiles, first..first + count),
        Action::Reduce { profile, seed } => {
            let program = bench.program(profile, seed);
            let kind = bench.judge(profile, &program)?.kind();
            let small = reduce(&program, |text| Ok(bench.judge(profile, text)?.kind() == kind))?;
            print!("{small}");
            eprintln!("{}", bench.judge(profile, &small)?);
        }
        Action::Judge { profile, file } => println!("{}", bench.judge(profile, &std::fs::read_to_string(file)?)?),
    }
    Ok(ExitCode::SUCCESS)
}

fn run(bench: &Bench, profiles: &[Profile], seeds: std::ops::Range<u64>) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for &profile in profiles {
        let (mut tally, mut facts) = (BTreeMap::<_, usize>::new(), 0);
        bench.judge_seeds(profile, seeds.clone(), &mut |judged, verdict| {
            *tally.entry(verdict.kind()).or_default() += judged.clone().count();
            match &verdict {
                Verdict::Right(count) => facts += count,
                _ => println!("{profile} {}: {verdict}", judged.start),
            }
            if matches!(verdict, Verdict::Wrong(_) | Verdict::Crashed(_)) {
                status = ExitCode::FAILURE;
            }
        })?;
        let tally: Vec<_> = tally.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        println!("{profile}: {} ({facts} names agree)", tally.join(", "));
    }
    Ok(status)
}
