//! Works through many files on all cores, and keeps their order.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use usn::{Options, Scheme, Unit};

/// One compilation of one file.
pub struct Job {
    pub file: PathBuf,
    pub options: Options,
    /// What a database's entries make of it. Several targets may compile it alike.
    pub objects: Vec<PathBuf>,
}

impl Job {
    pub fn new(file: PathBuf, options: Options) -> Self {
        Self {
            file,
            options,
            objects: Vec::new(),
        }
    }
}

/// The results of `work`, in the order of `jobs`. On a terminal, a bar shows the progress.
pub fn run(
    jobs: &[Job],
    threads: Option<NonZeroUsize>,
    work: impl Fn(&Job) -> Unit + Sync,
) -> anyhow::Result<Vec<Unit>> {
    if jobs.len() <= 1 {
        return Ok(jobs.iter().map(work).collect());
    }
    let threads = threads
        .or_else(|| thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.min(jobs.len()))
        .build();
    let progress = ProgressBar::new(jobs.len() as u64).with_finish(ProgressFinish::AndClear);
    progress.tick();
    // Files differ too much in cost to be handed out in batches.
    let all = || {
        jobs.par_iter()
            .with_max_len(1)
            .map(&work)
            .inspect(|_| progress.inc(1))
            .collect()
    };
    Ok(pool.context("cannot start the jobs; try fewer with -j")?.install(all))
}

/// The scheme that a list of these jobs' kernels is said to have. A project that nvcc builds has a C++ compiler too.
pub fn scheme(jobs: &[Job]) -> Option<Scheme> {
    let mut schemes = jobs.iter().filter_map(|job| job.options.scheme);
    schemes
        .clone()
        .find(|&scheme| scheme == Scheme::Nvcc)
        .or_else(|| schemes.next())
}
