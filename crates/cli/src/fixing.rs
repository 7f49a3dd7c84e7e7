//! `check --fix` and `check --diff`: the fixes of all the files, checked again together before any is written.

use std::fs;
use std::io;

use anyhow::{Context, ensure};
use similar::TextDiff;
use usn::{CorrectedFile, Corrections, Unit};

use crate::jobs::Job;
use crate::outputs::{self, Output};
use crate::paths::nearby;

pub struct Fixed {
    corrections: Corrections,
    /// How many findings the fixes remove.
    pub count: usize,
    /// What each job gives with the fixes.
    pub units: Vec<Unit>,
}

impl Fixed {
    /// `units` is what the jobs gave. A file's fixes are left out if they would harm another that includes the same header.
    pub fn new(jobs: &[Job], units: &[Unit]) -> Self {
        let mut fixed = Self {
            corrections: Corrections::default(),
            count: 0,
            units: units.to_vec(),
        };
        for (index, (job, unit)) in jobs.iter().zip(units).enumerate() {
            if fixed.units[index].diagnostics.iter().all(|found| found.fix.is_none()) {
                continue;
            }
            let mut corrections = fixed.corrections.clone();
            if corrections.fix(&job.file, &job.options, unit) > 0 {
                fixed.adopt(corrections, jobs, units);
            }
        }
        let findings = |units: &[Unit]| units.iter().map(|unit| unit.diagnostics.len()).sum::<usize>();
        fixed.count = findings(units).saturating_sub(findings(&fixed.units));
        fixed
    }

    /// Checks the jobs that read a newly changed file, and keeps the corrections if none is the worse for them.
    fn adopt(&mut self, corrections: Corrections, jobs: &[Job], units: &[Unit]) {
        let is_new = |file: &&CorrectedFile| self.corrections.files().all(|known| known != *file);
        let changed: Vec<_> = corrections
            .files()
            .filter(is_new)
            .map(|file| file.path.clone())
            .collect();
        let reads_one = |index: &usize| {
            changed
                .iter()
                .any(|file| outputs::is_among(file, &units[*index].dependencies))
        };
        let check = |index: usize| {
            (
                index,
                corrections.check(&jobs[index].file, &jobs[index].options, &units[index]),
            )
        };
        let checked: Vec<_> = (0..jobs.len()).filter(reads_one).map(check).collect();
        if checked
            .iter()
            .all(|(index, unit)| Corrections::spare(&self.units[*index], unit))
        {
            checked.into_iter().for_each(|(index, unit)| self.units[index] = unit);
            self.corrections = corrections;
        }
    }

    pub fn file_count(&self) -> usize {
        self.corrections.files().count()
    }

    /// Replaces all the files, or none.
    pub fn write(&self) -> anyhow::Result<()> {
        let mut files = Vec::new();
        for CorrectedFile {
            path, before, after, ..
        } in self.corrections.files()
        {
            let now = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            ensure!(
                now == *before,
                "{} has changed since it was read, so nothing is fixed",
                path.display()
            );
            let is_writable = path.metadata().is_ok_and(|metadata| !metadata.permissions().readonly());
            ensure!(is_writable, "{} is read-only, so nothing is fixed", path.display());
            files.push(Output::fresh(path, after.clone()));
        }
        outputs::write(&files, &[])
    }

    /// A unified diff, which `patch -p0` applies in the current directory.
    pub fn write_diff(&self, out: &mut dyn io::Write) -> io::Result<()> {
        for file in self.corrections.files() {
            let name = nearby(&file.path.display());
            // A tab ends a name that has spaces.
            let name = if name.contains(' ') { name + "\t" } else { name };
            let diff = TextDiff::from_lines(&file.before[..], &file.after[..]);
            writeln!(out, "--- {name}\n+++ {name}")?;
            // Unlike a whole diff, a hunk writes bytes that are not UTF-8 as they are.
            diff.unified_diff()
                .iter_hunks()
                .try_for_each(|hunk| hunk.to_writer(&mut *out))?;
        }
        Ok(())
    }
}
