//! Makes the fixes of a program's findings in memory, and keeps only those that a new check confirms.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::options::reported_path;
use crate::text::{Text, absolute};
use crate::{Diagnostic, Edit, Fix, Options, Severity, Unit, check};

/// A fix may uncover a finding that has another, as that of an inner lambda does the outer one's.
const MOST_ROUNDS: usize = 8;

/// Source files with fixes made. Nothing is written.
///
/// ```
/// let source = "template <class N, class F> [[clang::sycl_kernel]] void launch(const F &) {}
///               void set(int *p) { launch<class Set>([&] { *p = 1; }); }";
/// let options = usn::Options::default().with_file("a.cpp", source);
/// let unit = usn::check("a.cpp", &options);
///
/// let mut corrections = usn::Corrections::default();
/// assert_eq!(corrections.fix("a.cpp", &options, &unit), 1);
/// assert!(corrections.files().all(|file| file.after.ends_with(b"([=] { *p = 1; }); }")));
/// assert_eq!(corrections.check("a.cpp", &options, &unit).outcome(), usn::Outcome::Answered);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Corrections {
    /// By a path that is the same for every spelling.
    files: BTreeMap<PathBuf, CorrectedFile>,
}

/// A file that fixes have changed.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct CorrectedFile {
    /// As the first fix of it named it.
    pub path: PathBuf,
    /// Its bytes when they were read.
    pub before: Vec<u8>,
    /// Its bytes with the fixes. All that no edit replaces is as it was.
    pub after: Vec<u8>,
}

impl Corrections {
    /// One fix, made without a check. `None` if a file that it edits cannot be read.
    pub fn of(fix: &Fix, options: &Options) -> Option<Self> {
        Self::default().with(&[fix], options)
    }

    /// Makes the fixes of one file's findings, and gives how many findings they remove. Fixes are kept only if the file
    /// then has fewer findings and no new one.
    ///
    /// `unit` is what [`check`] gave for the file without any corrections.
    pub fn fix(&mut self, file: impl AsRef<Path>, options: &Options, unit: &Unit) -> usize {
        let file = file.as_ref();
        let first = self.check(file, options, unit);
        let (mut state, mut fewest) = ((self.clone(), first.clone()), findings(&first).count());
        for _ in 0..MOST_ROUNDS {
            let (corrections, now) = &state;
            let mut fixes: Vec<_> = findings(now).filter_map(|finding| finding.fix.as_ref()).collect();
            fixes.dedup();
            let attempt = |fixes: &[&Fix]| {
                let made = corrections.with(fixes, &corrections.overlay(options, unit))?;
                let checked = made.check(file, options, unit);
                is_no_worse(&checked, now).then_some((made, checked))
            };
            let one_by_one = || fixes.iter().filter(|_| fixes.len() > 1).find_map(|fix| attempt(&[fix]));
            let Some(next) = attempt(&fixes).or_else(one_by_one) else {
                break;
            };
            state = next;
            if findings(&state.1).count() < fewest {
                (*self, fewest) = (state.0.clone(), findings(&state.1).count());
            }
        }
        findings(&first).count() - fewest
    }

    /// What [`check`] gives with the corrections. `unit` is what it gave without them.
    pub fn check(&self, file: impl AsRef<Path>, options: &Options, unit: &Unit) -> Unit {
        let corrected = self.overlay(options, unit);
        if corrected.memory == options.memory {
            return unit.clone();
        }
        let mut checked = check(file, &corrected);
        checked.add_dependencies(unit.dependencies.clone());
        checked
    }

    /// Whether a file that was checked with the corrections is answered as before, and has no new finding.
    pub fn spare(before: &Unit, after: &Unit) -> bool {
        !before.answered || is_no_worse(after, before)
    }

    /// The files that have changed, in order of their paths.
    pub fn files(&self) -> impl Iterator<Item = &CorrectedFile> {
        self.files.values()
    }

    /// The options with each corrected file in memory, under the path by which the unit knows it.
    fn overlay(&self, options: &Options, unit: &Unit) -> Options {
        let mut corrected = options.clone();
        if self.files.is_empty() {
            return corrected;
        }
        for (path, bytes) in &mut corrected.memory {
            if let Some(file) = self
                .files
                .get(&identity(&reported_path(options.directory.as_deref(), path)))
            {
                *bytes = file.after.as_slice().into();
            }
        }
        for path in &unit.dependencies {
            if let Some(file) = self.files.get(&identity(path)) {
                corrected.memory.insert(absolute(path), file.after.as_slice().into());
            }
        }
        corrected
    }

    /// These corrections and the fixes, less each that overlaps an earlier one. None if that changes nothing.
    fn with(&self, fixes: &[&Fix], options: &Options) -> Option<Self> {
        let mut by_file = BTreeMap::<PathBuf, Vec<&Edit>>::new();
        for fix in fixes {
            let key = |edit: &Edit| identity(Path::new(&edit.start.file));
            let fits = |edit: &Edit| {
                by_file
                    .get(&key(edit))
                    .is_none_or(|made| made.iter().all(|it| !it.conflicts_with(edit)))
            };
            if fix.edits.iter().all(fits) {
                fix.edits
                    .iter()
                    .for_each(|edit| by_file.entry(key(edit)).or_default().push(edit));
            }
        }
        let mut corrections = self.clone();
        for (path, mut edits) in by_file {
            edits.sort_by_key(|edit| edit.range());
            edits.dedup_by_key(|edit| edit.range());
            let text = Text::read(&edits[0].start.file, options)?;
            let unchanged = || CorrectedFile {
                path: edits[0].start.file.clone().into(),
                before: text.bytes.to_vec(),
                after: Vec::new(),
            };
            corrections.files.entry(path).or_insert_with(unchanged).after = edited(&text, &edits)?;
        }
        (corrections.files != self.files).then_some(corrections)
    }
}

fn edited(text: &Text, edits: &[&Edit]) -> Option<Vec<u8>> {
    let (mut bytes, mut copied) = (Vec::new(), 0);
    for edit in edits {
        bytes.extend(text.bytes.get(copied..text.offset(&edit.start)?)?);
        bytes.extend(edit.text.as_bytes());
        copied = text.offset(&edit.end)?;
    }
    bytes.extend(&text.bytes[copied..]);
    Some(bytes)
}

fn findings(unit: &Unit) -> impl Iterator<Item = &Diagnostic> {
    unit.diagnostics
        .iter()
        .filter(|found| unit.answered && found.severity != Severity::Note)
}

/// No edit adds or removes a line, so a finding is known by its code and its line.
fn is_no_worse(after: &Unit, before: &Unit) -> bool {
    let key = |found: &Diagnostic| (found.code, found.location.as_ref().map(|at| (at.file.clone(), at.line)));
    let known: BTreeSet<_> = findings(before).map(key).collect();
    after.answered && findings(after).all(|found| known.contains(&key(found)))
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| absolute(path))
}
