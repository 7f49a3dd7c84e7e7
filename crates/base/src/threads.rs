//! Work for a second core.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

/// Does one piece of work on this thread and one on another. Where the system gives no thread, one follows the other.
pub fn at_once<A, B: Send>(here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    let waiting = Mutex::new(Some(beside));
    let take = || waiting.lock().unwrap_or_else(PoisonError::into_inner).take();
    let run = || take().map(|work| work());
    thread::scope(|scope| {
        // Linux may start a thread on its parent's core, and leave the two there for milliseconds. A thread that is woken
        // goes to an idle core, so this one sleeps until the other runs.
        let (started, start) = mpsc::channel::<()>();
        let thread = thread::Builder::new().spawn_scoped(scope, move || {
            drop(started);
            run()
        });
        let _ = start.recv();
        let first = here();
        let second = match thread {
            Ok(thread) => thread.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => run(),
        };
        (first, second.expect("the work is taken once"))
    })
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
