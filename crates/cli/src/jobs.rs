//! Works through many files on all cores, and keeps their order.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use indicatif::{ProgressBar, ProgressFinish};
use usn::Options;

/// One compilation of one file.
pub struct Job {
    pub file: PathBuf,
    pub options: Options,
}

/// The results of `work`, in the order of `jobs`. On a terminal, a bar shows the progress.
pub fn run<T: Send>(jobs: &[Job], threads: Option<NonZeroUsize>, work: impl Fn(&Job) -> T + Sync) -> Vec<T> {
    if let [job] = jobs {
        return vec![work(job)];
    }
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let next = AtomicUsize::new(0);
    let progress = ProgressBar::new(jobs.len() as u64).with_finish(ProgressFinish::AndClear);
    progress.tick();
    let take_jobs = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices
            .map_while(|index| Some((index, work(jobs.get(index)?))))
            .inspect(|_| progress.inc(1))
            .collect::<Vec<_>>()
    };
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.min(jobs.len())).map(|_| scope.spawn(take_jobs)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
