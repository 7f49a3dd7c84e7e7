//! Runs `usn` and its peer in turn on the same files, and prints a table. See `docs/speed.md`.

mod architectures;
mod editing;
mod growth;
mod job;
mod measure;
mod nvcc;
mod suites;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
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
    /// A list of cases, each of which is run from an empty cache, with none and with a filled one.
    #[arg(long, value_name = "JSONL", default_value = "tests/cases/cuda-sdk/expected.jsonl")]
    suite: Vec<PathBuf>,
    /// The folder under which a list's `repo` lies.
    #[arg(long, default_value = ".")]
    corpus: PathBuf,
}

/// The first run fills the header cache, and the second stores the preamble.
const FILLING_RUNS: usize = 2;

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
    nvcc::thrust_sort(&arguments, &peers)?;
    println!("\n{memory}");
    suites::table(&arguments, &peers)?;
    growth::table(&arguments, &peers)
}

fn row(work: &str, own: Cost, peer: Cost) {
    println!("| {work} | {own} | {peer} | {:.1} |", peer.seconds / own.seconds);
}

/// The file is edited before each round.
fn one_file(arguments: &Arguments, peers: &Path) -> Result<()> {
    const WORKS: [&[&str]; 3] = [&["names", "--params", "--no-cache"], &["names", "--params"], &["check"]];
    let scratch = tempdir()?;
    let (folder, job) = (scratch.path(), Job::sycl(scratch.path(), "vector_add.cpp", peers));
    let (mut peer, mut own) = (Vec::new(), WORKS.map(|_| Vec::new()));
    for round in 0..FILLING_RUNS + arguments.runs as usize {
        fs::write(folder.join(&job.file), format!("{EXAMPLE}\nint edit_{round};\n"))?;
        peer.push(Cost::of(&mut job.peer(folder))?);
        for (words, costs) in WORKS.iter().zip(&mut own) {
            costs.push(Cost::of(&mut job.usn(&arguments.usn, words, folder))?);
        }
    }
    for (words, costs) in WORKS.iter().zip(own) {
        row(
            &format!("`{}` on `vector_add.cpp`", words.join(" ")),
            Cost::median(&costs[FILLING_RUNS..]),
            Cost::median(&peer[FILLING_RUNS..]),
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
    // The opening of the file and the first round fill the caches.
    let (own, peer) = (Cost::median(&own[1..]), Cost::median(&peer[1..]));
    row("An edit of `vector_add.cpp` in `lsp`", own, peer);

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
