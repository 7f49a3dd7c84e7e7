//! What `check` found in the files that had no finding, kept for as long as nothing that they read changes.
//!
//! A build system could do that with one step for each file, but CMake cannot list the files ahead: generator
//! expressions, unity builds and the sources of interface libraries are settled only when it writes the build.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use usn::{Scheme, Severity, Table, Unit};
use usn_toolchain::{Stamp, fingerprint, program_identity};

use crate::jobs::Job;
use crate::outputs::{self, Output};

pub struct Kept<'d> {
    directory: &'d Path,
    reused: AtomicUsize,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// A hash of the program, the command and the stamps of the dependencies.
    state: u64,
    dependencies: Vec<PathBuf>,
    table: String,
}

impl<'d> Kept<'d> {
    pub fn open(directory: &'d Path) -> anyhow::Result<Self> {
        fs::create_dir_all(directory).with_context(|| format!("cannot make {}", directory.display()))?;
        Ok(Self {
            directory,
            reused: AtomicUsize::new(0),
        })
    }

    /// How many files were not read again.
    pub fn reused(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    /// An entry that cannot be read or written only costs the time of a check.
    pub fn check(&self, job: &Job) -> Unit {
        let path = self
            .directory
            .join(format!("{:016x}.json", fingerprint((&job.file, &job.objects))));
        if let Some(unit) = recall(&path, job) {
            self.reused.fetch_add(1, Ordering::Relaxed);
            return unit;
        }
        let (start, unit) = (SystemTime::now(), usn::check(&job.file, &job.options));
        if let Some(text) = entry(job, &unit, start).and_then(|entry| serde_json::to_string(&entry).ok()) {
            let _ = outputs::write(&[Output::fresh(&path, text)], &[]);
        }
        unit
    }
}

fn recall(path: &Path, job: &Job) -> Option<Unit> {
    let entry: Entry = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    let table = (entry.state == state(job, &entry.dependencies)).then(|| Table::from_json(entry.table.as_bytes()))?;
    let mut unit = table.ok()?.units.pop()?;
    unit.dependencies = entry.dependencies;
    Some(unit)
}

/// None if the file has something to say, or what it read has changed since the check started.
fn entry(job: &Job, unit: &Unit, start: SystemTime) -> Option<Entry> {
    let state = state(job, &unit.dependencies);
    let is_older = |file: &PathBuf| {
        file.metadata()
            .and_then(|it| it.modified())
            .is_ok_and(|time| time < start)
    };
    let is_silent = unit.diagnostics.iter().all(|found| found.severity == Severity::Note);
    if !(unit.answered && is_silent && unit.dependencies.iter().all(is_older)) {
        return None;
    }
    let (scheme, side) = (
        job.options.scheme.unwrap_or(Scheme::Clang),
        job.options.side.unwrap_or_default(),
    );
    let table = Table::local(scheme, side, std::slice::from_ref(unit)).ok()?.to_json();
    Some(Entry {
        state,
        dependencies: unit.dependencies.clone(),
        table,
    })
}

fn state(Job { file, options, .. }: &Job, dependencies: &[PathBuf]) -> u64 {
    let stamps: Vec<_> = dependencies.iter().map(|file| Stamp::at(file)).collect();
    let compiler = options
        .compiler
        .as_ref()
        .map(|compiler| Stamp::at(&which::which(compiler).unwrap_or_default()));
    let command = (file, &options.directory, &options.compiler, &options.flags);
    let question = (options.scheme, options.side, &options.ignore, options.exhaustive);
    fingerprint((program_identity(), compiler, command, question, stamps))
}
