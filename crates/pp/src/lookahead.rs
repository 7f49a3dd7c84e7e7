//! Reads and lexes headers on an idle core, ahead of the reading that needs them.
//!
//! The *scout* is a second preprocessor that obeys the directives and expands no text. So it comes to the same segments,
//! and sooner. Where it has a lead it lexes them, and elsewhere it only skims, to gain one. Nothing but speed rests on
//! it: where its macros differ, as after a `_Pragma("pop_macro")`, what it sends is not asked for.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use usn_base::{Handoff, has_idle_core, stack};

use crate::input::Input;
use crate::lex::{Lexed, Token, Translation};

/// The scout starts once so many bytes of headers were not in the cache.
const START_BYTES: usize = 32 << 10;
/// To lex a segment, its lead must be this and twice the rest of the file.
const LEAST_LEAD_BYTES: usize = 16 << 10;
/// It waits at this lead, which bounds the memory of the tokens on their way.
const MOST_LEAD_BYTES: usize = 1 << 20;
const WAIT: Duration = Duration::from_micros(100);

/// The progress of a reading that has ended.
const ENDED: usize = usize::MAX;

/// The bytes of the segments of headers that a reading has passed.
type Progress = usize;

/// A segment, as the scout found it.
struct Report {
    progress: Progress,
    /// The fingerprint of the file, and the offset.
    segment: (u64, usize),
    text: Arc<Vec<u8>>,
    lexed: Lexed,
}

/// What a reading is to another of the same unit.
pub enum Role {
    Alone,
    Follower(Box<Follower>),
    Scout(Scout),
}

/// The reading whose tokens count.
pub struct Follower {
    progress: Arc<AtomicUsize>,
    reports: Receiver<Report>,
    /// The first that is not yet behind the reading.
    next: Option<Report>,
    translation: Translation,
    /// Until enough bytes have been read afresh.
    waiting: Option<Scout>,
    fresh_bytes: usize,
    thread: Option<JoinHandle<()>>,
}

pub struct Scout {
    progress: Progress,
    followers_progress: Arc<AtomicUsize>,
    reports: Sender<Report>,
    /// The tokens of the current segment, unless that is skimmed.
    lexed: Option<Lexed>,
}

impl Role {
    /// After each segment of a header.
    pub fn pass(&mut self, bytes: usize, is_cached: bool) {
        match self {
            Self::Alone => {}
            Self::Follower(follower) => follower.pass(bytes, is_cached),
            Self::Scout(scout) => scout.pass(bytes),
        }
    }

    /// Whether it is a scout that nothing follows any more.
    pub fn is_too_late(&self) -> bool {
        matches!(self, Self::Scout(scout) if scout.followers_progress.load(Ordering::Relaxed) == ENDED)
    }
}

impl Follower {
    pub fn new() -> Box<Self> {
        let (progress, (sender, reports)) = (Arc::<AtomicUsize>::default(), mpsc::channel());
        let scout = Scout {
            progress: 0,
            followers_progress: progress.clone(),
            reports: sender,
            lexed: None,
        };
        Box::new(Self {
            progress,
            reports,
            next: None,
            translation: Translation::default(),
            waiting: Some(scout),
            fresh_bytes: 0,
            thread: None,
        })
    }

    /// Starts the scout, if its time has come and a core is idle. `prepare` gives its reading.
    pub fn start_scout_if_due<F: FnOnce(Scout) + Send + 'static>(&mut self, prepare: impl FnOnce() -> F) {
        if let Some(scout) = self.waiting.take_if(|_| self.fresh_bytes >= START_BYTES)
            && has_idle_core()
        {
            let (read, handoff) = (prepare(), Handoff::begin());
            let taken = handoff.clone();
            let run = move || {
                taken.accept();
                stack::start(|| read(scout));
            };
            self.thread = thread::Builder::new().spawn(run).ok();
            handoff.make_way();
        }
    }

    /// Before a segment of a header is read: takes what the scout has of it.
    pub fn receive(&mut self, input: &mut Input) {
        let progress = self.progress.load(Ordering::Relaxed);
        let segment = (input.file().fingerprint, input.current.reader.at);
        let mut reports = self.next.take().into_iter().chain(self.reports.try_iter());
        self.next = reports.find(|report| report.segment == segment || report.progress > progress);
        if let Some(mut report) = self.next.take_if(|report| report.segment == segment)
            && input.file().adopt(&report.text)
        {
            (report.lexed).translate(&report.text, &mut self.translation, &mut input.symbols);
            input.current.reader.lexed = report.lexed;
        }
    }

    fn pass(&mut self, bytes: usize, is_cached: bool) {
        self.progress.fetch_add(bytes, Ordering::Relaxed);
        self.fresh_bytes += if is_cached { 0 } else { bytes };
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.progress.store(ENDED, Ordering::Relaxed);
        // No result rests on how the scout has ended.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Scout {
    fn lead(&self) -> usize {
        (self.progress).saturating_sub(self.followers_progress.load(Ordering::Relaxed))
    }

    /// Before a segment, once its text is loaded.
    pub fn begin(&mut self, input: &Input) {
        let reader = &input.current.reader;
        let needed = LEAST_LEAD_BYTES + 2 * reader.text.len().saturating_sub(reader.at);
        self.lexed = (self.lead() >= needed).then(Lexed::default);
    }

    /// Goes on to the `#` of a directive or the end of the file, and gives that token.
    pub fn pass_text(&mut self, input: &mut Input) -> Token {
        match &mut self.lexed {
            Some(lexed) => input.current.reader.lex_text(&mut input.symbols, lexed),
            None => input.current.reader.skip_text(&mut input.symbols),
        }
    }

    /// After the segment of a header that began at an offset.
    pub fn report(&mut self, input: &mut Input, start: usize) {
        let _ = self.reports.send(Report {
            progress: self.progress,
            segment: (input.file().fingerprint, start),
            text: input.current.reader.text.clone(),
            lexed: self.lexed.take().unwrap_or_default(),
        });
    }

    fn pass(&mut self, bytes: usize) {
        self.progress += bytes;
        while self.lead() > MOST_LEAD_BYTES {
            thread::sleep(WAIT);
        }
    }
}
