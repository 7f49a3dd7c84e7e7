//! Runs `usn` and its peer in turn on the same files, and prints a table. See `docs/speed.md`.

mod architectures;
mod editing;
mod growth;
mod job;
mod measure;
mod nvcc;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tempfile::tempdir;

use crate::editing::Session;
use crate::job::Job;
use crate::measure::Cost;

/// Times usn beside DPC++, Clang and nvcc.
#[derive(Parser)]
struct Arguments {
    /// The command under test.
    #[arg(long, default_value = "target/release/usn")]
    usn: PathBuf,
    /// Where `.ci/install-peers` put the compilers [default: ~/.cache/usn-peers].
    #[arg(long)]
    peers: Option<PathBuf>,
    /// How often each command on one file runs. The median counts.
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// How many edits the language server gets while its memory is watched.
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(20..))]
    edits: u32,
    /// A list of cases, each of which is run from an empty cache and from a filled one.
    #[arg(long, value_name = "JSONL", default_value = "tests/cases/cuda-sdk/expected.jsonl")]
    suite: Vec<PathBuf>,
    /// The folder under which a list's `repo` lies.
    #[arg(long, default_value = ".")]
    corpus: PathBuf,
}

const EXAMPLE: &str = include_str!("../../../tests/cases/sycl/vector_add.cpp");

fn main() -> Result<()> {
    let mut arguments = Arguments::parse();
    arguments.usn = std::path::absolute(&arguments.usn)?;
    let peers = arguments
        .peers
        .clone()
        .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache/usn-peers"));
    println!("| Work | usn | Peer | Ratio |\n|---|---|---|---|");
    one_file(&arguments, &peers)?;
    let (six, one) = architectures::six_and_one(&arguments.usn, &peers, arguments.runs)?;
    println!(
        "| `check` on a CUDA vector add for six architectures, beside `check` for one | {six} | {one} | {:.2} times the cost |",
        six.seconds / one.seconds
    );
    let memory = editor(&arguments, &peers)?;
    for list in &arguments.suite {
        suite(&arguments, list, &peers)?;
    }
    nvcc::thrust_sort(&arguments, &peers)?;
    println!("\n{memory}");
    growth::table(&arguments, &peers)
}

fn row(work: &str, own: Cost, peer: Cost, remark: &str) {
    println!(
        "| {work} | {own} | {peer} | {:.1}{remark} |",
        peer.seconds / own.seconds
    );
}

/// The file is edited before each round.
fn one_file(arguments: &Arguments, peers: &Path) -> Result<()> {
    const WORKS: [&[&str]; 3] = [&["names", "--params", "--no-cache"], &["names", "--params"], &["check"]];
    let scratch = tempdir()?;
    let (folder, job) = (scratch.path(), Job::sycl(scratch.path(), "vector_add.cpp", peers));
    let (mut peer, mut own) = (Vec::new(), WORKS.map(|_| Vec::new()));
    for round in 0..=arguments.runs {
        fs::write(folder.join(&job.file), format!("{EXAMPLE}\nint edit_{round};\n"))?;
        peer.push(Cost::of(&mut job.peer(folder))?);
        for (words, costs) in WORKS.iter().zip(&mut own) {
            costs.push(Cost::of(&mut job.usn(&arguments.usn, words, folder))?);
        }
    }
    // The first round fills the caches.
    for (words, costs) in WORKS.iter().zip(own) {
        row(
            &format!("`{}` on `vector_add.cpp`", words.join(" ")),
            Cost::median(&costs[1..]),
            Cost::median(&peer[1..]),
            "",
        );
    }
    Ok(())
}

/// Prints the row of an edit in the kernel's body, and gives a sentence on the server's memory. The peer runs between
/// the timed edits, so each finds the processor's caches cold, as after a pause in typing.
fn editor(arguments: &Arguments, peers: &Path) -> Result<String> {
    let scratch = tempdir()?;
    let (folder, job) = (scratch.path(), Job::sycl(scratch.path(), "vector_add.cpp", peers));
    fs::write(folder.join(&job.file), EXAMPLE)?;
    let mut session = Session::open(&arguments.usn, &job, EXAMPLE)?;
    let mut edit = |number: u32, is_whole: bool| {
        let statement = format!("int edit_{number} = {}; out[i] =", if is_whole { "0" } else { "(" });
        let (cost, findings) = session.edit(&EXAMPLE.replace("out[i] =", &statement))?;
        ensure!(findings.is_empty() == is_whole, "edit {number} gave {findings:?}");
        Ok(cost)
    };
    let rounds = (0..=arguments.runs).map(|round| Ok((Cost::of(&mut job.peer(folder))?, edit(round, true)?)));
    let (peer, own): (Vec<_>, Vec<_>) = rounds.collect::<Result<_>>()?;
    // The first round fills the caches.
    let (own, peer) = (Cost::median(&own[1..]), Cost::median(&peer[1..]));
    row("An edit of `vector_add.cpp` in `lsp`", own, peer, "");

    let edits = (0..arguments.edits).map(|number| edit(number, number % 4 != 3));
    let costs: Vec<_> = edits.collect::<Result<_>>()?;
    let tenth = costs.len() / 10;
    let largest = |costs: &[Cost]| costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max);
    Ok(format!(
        "Over {} edits, a quarter of them half typed, `lsp` holds at most {:.0} MB in the first tenth and {:.0} MB in the last.",
        costs.len(),
        largest(&costs[..tenth]),
        largest(&costs[costs.len() - tenth..]),
    ))
}

/// One row from an empty cache, where `usn` also asks the compiler about itself, and one from a filled cache.
fn suite(arguments: &Arguments, list: &Path, peers: &Path) -> Result<()> {
    let mut files = Vec::new();
    for job in Job::list(list, peers, &arguments.corpus)? {
        let peer = Cost::of(&mut job.peer(tempdir()?.path()))?;
        let round = |_| {
            let cache = tempdir()?;
            let run = || Cost::of(&mut job.usn(&arguments.usn, &["names", "--params"], cache.path()));
            Ok((run()?, run()?))
        };
        let (cold, cached): (Vec<_>, Vec<_>) = (0..arguments.runs).map(round).collect::<Result<_>>()?;
        files.push((peer, [Cost::median(&cold), Cost::median(&cached)]));
    }
    let name = list.parent().and_then(Path::file_name).unwrap_or_default().display();
    for (column, state) in ["from an empty cache", "cached"].into_iter().enumerate() {
        let costs = || files.iter().map(|&(peer, own)| (own[column], peer));
        let total = costs().reduce(|sum, next| (sum.0.then(next.0), sum.1.then(next.1)));
        let (own, peer) = total.with_context(|| format!("{} has no case", list.display()))?;
        let ratios = costs().map(|(own, peer)| peer.seconds / own.seconds);
        match (files.len(), ratios.fold(f64::INFINITY, f64::min)) {
            (1, _) => row(&format!("`{name}`, {state}"), own, peer, ""),
            (count, least) => row(
                &format!("`{name}`, {count} files, {state}"),
                own,
                peer,
                &format!(" (least {least:.1})"),
            ),
        }
    }
    Ok(())
}
