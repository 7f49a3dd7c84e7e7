//! Work for a second core.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// Does one piece of work on this thread and one on another. Where the system gives no thread, one follows the other.
pub fn at_once<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    let waiting = Mutex::new(Some(beside));
    let take = || waiting.lock().unwrap_or_else(PoisonError::into_inner).take();
    let (run, handoff) = (|| take().map(|work| work()), Handoff::begin());
    thread::scope(|scope| {
        let thread = thread::Builder::new().spawn_scoped(scope, || {
            handoff.accept();
            run()
        });
        handoff.make_way();
        let first = here();
        let second = match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => run(),
        };
        (first, second.expect("the work is taken once"))
    })
}

/// Gets a thread that is started off the core of the thread that did so.
///
/// In a virtual machine, Linux often leaves the two on one core until its next tick. That is a fifth of a cached run.
#[derive(Clone)]
pub struct Handoff {
    core: Option<usize>,
    is_accepted: Arc<AtomicBool>,
}

impl Handoff {
    /// By the thread that hands work over.
    pub fn begin() -> Self {
        Self {
            core: cores::current(),
            is_accepted: Arc::default(),
        }
    }

    /// By the same thread: lets the other run, in case that waits for this core. Sleeping would invite the same again.
    pub fn make_way(&self) {
        const PATIENCE: Duration = Duration::from_micros(100);
        let start = Instant::now();
        while !self.is_accepted.load(Ordering::Relaxed) && start.elapsed() < PATIENCE {
            thread::yield_now();
        }
    }

    /// By the thread that takes the work.
    pub fn accept(&self) {
        self.is_accepted.store(true, Ordering::Relaxed);
        if cores::current() == self.core {
            cores::leave_current();
        }
    }
}

#[cfg(target_os = "linux")]
mod cores {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

    pub fn current() -> Option<usize> {
        Some(sched_getcpu()).filter(|&core| core < CpuSet::MAX_CPU)
    }

    /// The thread may come back later. If it has no other core, it stays.
    pub fn leave_current() {
        if let (Some(core), Ok(allowed)) = (current(), sched_getaffinity(None)) {
            let mut others = allowed;
            others.unset(core);
            let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod cores {
    pub fn current() -> Option<usize> {
        None
    }

    pub fn leave_current() {}
}

static BUSY_THREADS: AtomicUsize = AtomicUsize::new(0);

/// Counts its thread as one that keeps a core busy, while it lives.
pub struct Busy(());

impl Busy {
    pub fn begin() -> Self {
        BUSY_THREADS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY_THREADS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Whether each busy thread of this process could have a second core, for work that costs more than it saves.
pub fn has_idle_core() -> bool {
    let busy = BUSY_THREADS.load(Ordering::Relaxed).max(1);
    thread::available_parallelism().is_ok_and(|cores| cores.get() >= 2 * busy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_thread_may_use_every_core_that_the_first_may() {
        let cores = || thread::available_parallelism().unwrap();
        let leave = || {
            cores::leave_current();
            cores()
        };
        let (first, second) = at_once(cores, leave);
        assert_eq!(first, second);
    }
}
