//! Runs `usn` and its peer in turn on the same files, and prints a table. See `docs/speed.md`.

mod architectures;
mod editing;
mod job;
mod measure;
mod nvcc;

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
    /// A list of cases to run once with `names --params`, starting from an empty cache.
    #[arg(long, value_name = "JSONL")]
    cold: Vec<PathBuf>,
    /// A list of cases to run with `names`, once the cache is filled.
    #[arg(long, value_name = "JSONL", default_value = "tests/cases/cuda-sdk/expected.jsonl")]
    warm: Vec<PathBuf>,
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
    for (lists, is_warm) in [(&arguments.cold, false), (&arguments.warm, true)] {
        lists
            .iter()
            .try_for_each(|list| many_files(&arguments, list, &peers, is_warm))?;
    }
    nvcc::thrust_sort(&arguments, &peers)?;
    println!("\n{memory}");
    growth(&arguments, &peers)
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

fn many_files(arguments: &Arguments, list: &Path, peers: &Path, is_warm: bool) -> Result<()> {
    let (scratch, jobs) = (tempdir()?, Job::list(list, peers, &arguments.corpus)?);
    let words: &[&str] = if is_warm { &["names"] } else { &["names", "--params"] };
    let run = |job: &Job| Cost::of(&mut job.usn(&arguments.usn, words, scratch.path()));
    jobs.iter().filter(|_| is_warm).try_for_each(|job| run(job).map(drop))?;
    let (mut own_total, mut peer_total, mut least) = (Cost::default(), Cost::default(), f64::INFINITY);
    for job in &jobs {
        let (peer, own) = (Cost::of(&mut job.peer(scratch.path()))?, run(job)?);
        (own_total, peer_total, least) = (
            own_total.then(own),
            peer_total.then(peer),
            least.min(peer.seconds / own.seconds),
        );
    }
    let suite = list.parent().and_then(Path::file_name).unwrap_or_default().display();
    let work = format!(
        "`{}` on the {} files of `{suite}`, {}",
        words.join(" "),
        jobs.len(),
        if is_warm { "cached" } else { "from an empty cache" }
    );
    row(&work, own_total, peer_total, &format!(" (least {least:.1})"));
    Ok(())
}

/// Ten times the kernels, all in one function. The two sizes take turns, so that a drift of the machine touches both.
fn growth(arguments: &Arguments, peers: &Path) -> Result<()> {
    let scratch = tempdir()?;
    let job = Job::sycl(scratch.path(), "many.cpp", peers);
    let cost = |kernels: usize| {
        let launches: String = (0..kernels)
            .map(|index| format!("  queue.single_task([=] {{ *data = {index}; }});\n"))
            .collect();
        fs::write(
            job.folder.join(&job.file),
            format!("#include <sycl/sycl.hpp>\nvoid run(sycl::queue queue, int *data) {{\n{launches}}}\n"),
        )?;
        Cost::of(&mut job.usn(&arguments.usn, &["names", "--params"], scratch.path()))
    };
    let rounds = (0..=arguments.runs).map(|_| Ok((cost(1_000)?, cost(10_000)?)));
    let (few, many): (Vec<_>, Vec<_>) = rounds.collect::<Result<_>>()?;
    // The first round fills the cache.
    let (few, many) = (Cost::median(&few[1..]), Cost::median(&many[1..]));
    let (time, memory) = (many.seconds / few.seconds, many.megabytes / few.megabytes);
    println!(
        "\n1,000 kernels take {few}, and 10,000 take {many}: {time:.1} times the time and {memory:.1} times the memory."
    );
    Ok(())
}
