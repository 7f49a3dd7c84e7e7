//! `names --params` on the files of each suite, in each state of the cache.

use std::path::Path;

use anyhow::{Context, Result};
use tempfile::tempdir;

use crate::job::Job;
use crate::measure::Cost;
use crate::{Arguments, FILLING_RUNS};

/// The peer, and then `usn` from an empty cache, with `--no-cache` and cached.
type Costs = [Cost; 4];

pub fn table(arguments: &Arguments, peers: &Path) -> Result<()> {
    println!("\n| Suite | Files | Peer | From an empty cache | `--no-cache` | Cached |\n|---|---|---|---|---|---|");
    for list in &arguments.suite {
        let jobs = Job::list(list, peers, &arguments.corpus)?;
        let files = jobs.iter().map(|job| medians(arguments, job));
        let files = files.collect::<Result<Vec<_>>>()?.into_iter();
        let total = files.reduce(|sum, next| std::array::from_fn(|column| sum[column].then(next[column])));
        let [peer, own @ ..] = total.with_context(|| format!("{} has no case", list.display()))?;
        let cells = own.map(|own| format!("{own}: **{:.1}**", peer.seconds / own.seconds));
        let name = list.parent().and_then(Path::file_name).unwrap_or_default().display();
        println!("| `{name}` | {} | {peer} | {} |", jobs.len(), cells.join(" | "));
    }
    Ok(())
}

fn medians(arguments: &Arguments, job: &Job) -> Result<Costs> {
    let round = |_| {
        let cache = tempdir()?;
        let run = |more: &[&str]| {
            let words = [&["names", "--params"], more].concat();
            Cost::of(&mut job.usn(&arguments.usn, &words, cache.path()))
        };
        let (peer, empty) = (Cost::of(&mut job.peer(cache.path()))?, run(&[])?);
        (1..FILLING_RUNS).try_for_each(|_| run(&[]).map(drop))?;
        Ok([peer, empty, run(&["--no-cache"])?, run(&[])?])
    };
    let rounds = (0..arguments.runs).map(round).collect::<Result<Vec<Costs>>>()?;
    let median = |column| Cost::median(&Vec::from_iter(rounds.iter().map(|costs: &Costs| costs[column])));
    Ok(std::array::from_fn(median))
}
