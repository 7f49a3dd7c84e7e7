//! Says why host and device see different code: the `#if` behind a finding, and each side's value of its macros.
//!
//! Only the preprocessor is asked, and only for a file that has findings. The search starts from the lines that a finding
//! points at, and follows the names on them to where they first appear:
//!
//! ```cpp
//! #if __CUDA_ARCH__ >= 800       // 3. this is behind it, and `__CUDA_ARCH__` is undefined on the host
//! constexpr int tile = 128;      // 2. `tile` first appears here on the device, and elsewhere on the host
//! multiply<tile><<<1, 1>>>();    // 1. the finding
//! ```

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Code, Pos, Symbol};
use usn_pp::{Condition, MacroState, Place};
use usn_sides::Guard;

use super::{Request, Source, worker};
use crate::{Diagnostic, Location, Related, Relation, Side, Unit};

/// Later findings mostly have the same causes.
const MOST_EXPLAINED: usize = 100;
/// How many names or macros are followed, one from the other.
const MOST_STEPS: u32 = 3;

/// The findings that come of the sides' seeing different code.
const OF_DIFFERENCES: [Code; 4] = [
    Code::OneSidedLambda,
    Code::NameDiffers,
    Code::HostOnlyKernel,
    Code::LayoutDiffers,
];
/// Those that an annotation can cause by being empty on one side.
const OF_ANNOTATIONS: [Code; 3] = [Code::WrongSide, Code::HostCapture, Code::DynamicInitialization];

/// Adds related places to a unit's findings. A failure to read the file again only leaves them out.
pub(crate) fn explain(request: Request, unit: &mut Unit) {
    let is_wanted = |found: &&mut Diagnostic| {
        OF_DIFFERENCES
            .iter()
            .chain(&OF_ANNOTATIONS)
            .any(|code| code.as_str() == found.code)
    };
    let mut findings: Vec<_> = unit
        .diagnostics
        .iter_mut()
        .filter(is_wanted)
        .take(MOST_EXPLAINED)
        .collect();
    if findings.is_empty() {
        return;
    }
    findings.sort_by(|a, b| a.architectures.first().cmp(&b.architectures.first()));
    let _ = worker::run(|| {
        let host = View::of(request.on(Side::Host))?;
        for group in findings.chunk_by_mut(|a, b| a.architectures.first() == b.architectures.first()) {
            let architecture = Vec::from_iter(group[0].architectures.first().cloned());
            let device = View::of(Request {
                architectures: &architecture,
                ..request.on(Side::Device)
            })?;
            let device_name = architecture
                .first()
                .map_or("on the device".to_owned(), |name| format!("for {name}"));
            for finding in group {
                Search {
                    device: &device,
                    host: &host,
                    device_name: &device_name,
                    finding,
                    seen: FxHashSet::default(),
                }
                .run();
            }
        }
        Some(())
    });
}

/// One side's text.
struct View {
    source: Source,
    /// Where each word first appears outside system headers.
    first: FxHashMap<Symbol, Pos>,
}

impl View {
    fn of(request: Request) -> Option<Self> {
        let source = Source::read(request).ok()?;
        let (tokens, mut first) = (source.tokens(), FxHashMap::default());
        let ends = tokens
            .files
            .iter()
            .skip(1)
            .map(|run| run.start)
            .chain([tokens.whole().end]);
        for (run, end) in tokens.files.iter().zip(ends).filter(|(run, _)| !run.is_system) {
            for at in (run.start..end).filter(|&at| tokens.at(at).class() == usn_base::SymbolClass::Word) {
                first.entry(tokens.at(at)).or_insert(at);
            }
        }
        Some(Self { source, first })
    }

    /// The start of a location's line.
    fn line(&self, at: &Location) -> Option<Place> {
        let (sources, start) = (self.source.sources(), |file| Place {
            file,
            offset: 0,
            line: 1,
            column: 1,
            presumed_line: 1,
        });
        sources.users_line(|file| self.source.location_of(start(file)).file == at.file, at.line)
    }

    fn text(&self, line: Place) -> String {
        let rest = &self.source.sources().text(line.file)[line.offset..];
        let text = String::from_utf8_lossy(rest.split(|&byte| byte == b'\n').next().unwrap_or_default());
        text.split("//").next().unwrap_or_default().to_owned()
    }

    fn macro_at(&self, name: &str, line: Place) -> Option<MacroState> {
        self.source.sources().macro_at(self.source.tokens(), name, line)
    }

    fn first_place(&self, name: &str) -> Option<Place> {
        let tokens = self.source.tokens();
        let word = tokens
            .symbols
            .find(name.as_bytes())
            .filter(|word| word.is_identifier())?;
        Some(self.source.sources().place(tokens.loc(*self.first.get(&word)?)?))
    }
}

struct Search<'s> {
    device: &'s View,
    host: &'s View,
    /// Such as "on the device" or "for sm_80".
    device_name: &'s str,
    finding: &'s mut Diagnostic,
    /// The macros and other names that were followed.
    seen: FxHashSet<String>,
}

impl Search<'_> {
    fn run(mut self) {
        let causes = self.finding.related.iter().filter(|it| it.relation == Relation::Cause);
        let (guards, others): (Vec<_>, Vec<_>) = causes
            .cloned()
            .partition(|it| it.message.starts_with(Guard::INTRODUCTION));
        let mut is_explained = false;
        for guard in &guards {
            is_explained |= self.add_values(&guard.message[Guard::INTRODUCTION.len()..], &guard.location, MOST_STEPS);
        }
        let follows_names = !is_explained && OF_DIFFERENCES.iter().any(|code| code.as_str() == self.finding.code);
        let places = self.finding.location.iter().chain(others.iter().map(|it| &it.location));
        let mut lines: VecDeque<_> = places.map(|place| (place.clone(), MOST_STEPS)).collect();
        while let Some((place, steps)) = lines.pop_front() {
            let Some(line) = self.host.line(&place) else { continue };
            for (offset, name) in words(&self.host.text(line)) {
                let at = Location {
                    column: offset as u32 + 1,
                    ..place.clone()
                };
                if self.is_annotation(name, &at) || follows_names {
                    self.add_value(name, &at, MOST_STEPS);
                }
                if follows_names && steps > 0 {
                    lines.extend(self.follow_name(name).map(|place| (place, steps - 1)));
                }
            }
        }
    }

    fn states(&self, name: &str, at: &Location) -> Option<[MacroState; 2]> {
        let state = |view: &View| view.macro_at(name, view.line(at)?);
        Some([state(self.device)?, state(self.host)?])
    }

    /// Whether it is a macro that is empty on one side only.
    fn is_annotation(&self, name: &str, at: &Location) -> bool {
        match self.states(name, at) {
            Some(
                [
                    MacroState::Defined {
                        text: own,
                        is_system: false,
                        ..
                    },
                    MacroState::Defined { text: other, .. },
                ],
            ) => own.is_empty() != other.is_empty(),
            _ => false,
        }
    }

    /// Gives the values of the macros in a text that differ by side, and says whether there are any.
    fn add_values(&mut self, text: &str, at: &Location, steps: u32) -> bool {
        let line = self.host.line(at).map(|line| self.host.text(line)).unwrap_or_default();
        let mut has_any = false;
        for (_, name) in words(text) {
            let column = words(&line)
                .find(|(_, word)| *word == name)
                .map_or(at.column, |(offset, _)| offset as u32 + 1);
            has_any |= self.add_value(name, &Location { column, ..at.clone() }, steps);
        }
        has_any
    }

    /// Says whether the macro, or one in its replacement list, differs by side.
    fn add_value(&mut self, name: &str, at: &Location, steps: u32) -> bool {
        let Some([own, other]) = self.states(name, at) else {
            return false;
        };
        if value(&own) == value(&other) {
            return match own {
                MacroState::Defined {
                    text, is_system: false, ..
                } if steps > 0 => self.add_values(&text, at, steps - 1),
                _ => false,
            };
        }
        if self.seen.insert(name.to_owned()) {
            self.add(
                at.clone(),
                format!(
                    "`{name}` is {} {} and {} on the host",
                    value(&own),
                    self.device_name,
                    value(&other)
                ),
            );
            for (view, state) in [(self.device, own), (self.host, other)] {
                if let (
                    MacroState::Defined {
                        place,
                        is_system: false,
                        ..
                    },
                    1..,
                ) = (state, steps)
                {
                    self.add_condition(view, place, name, steps - 1);
                }
            }
        }
        true
    }

    /// Gives the line on which both sides first have a name. If each has it elsewhere, points at the condition.
    fn follow_name(&mut self, name: &str) -> Option<Location> {
        let (own, other) = (self.device.first_place(name)?, self.host.first_place(name)?);
        let location = self.host.source.location_of(other);
        if !self.seen.insert(name.to_owned()) {
            return None;
        } else if self.device.source.location_of(own) == location {
            return Some(location);
        }
        self.add_condition(self.device, own, name, MOST_STEPS);
        self.add_condition(self.host, other, name, MOST_STEPS);
        None
    }

    /// Points at the innermost condition around a place that has a macro which differs by side.
    fn add_condition(&mut self, view: &View, place: Place, name: &str, steps: u32) {
        for Condition { place, text, branch } in view.source.sources().conditions_around(place) {
            let (at, index) = (view.source.location_of(place), self.finding.related.len());
            let branch = branch.map(|(_, text)| text).unwrap_or_default();
            if self.add_values(&format!("{text} {branch}"), &at, steps) {
                if self.finding.related.iter().all(|it| it.location != at) {
                    self.finding
                        .related
                        .insert(index, cause(at, format!("`{name}` depends on `{text}`")));
                }
                return;
            }
        }
    }

    fn add(&mut self, at: Location, message: String) {
        self.finding.related.push(cause(at, message));
    }
}

fn cause(location: Location, message: String) -> Related {
    Related {
        message,
        location,
        relation: Relation::Cause,
    }
}

fn value(state: &MacroState) -> String {
    match state {
        MacroState::Undefined => "undefined".to_owned(),
        MacroState::Defined { text, .. } if text.is_empty() => "empty".to_owned(),
        MacroState::Defined { text, .. } => format!("`{text}`"),
    }
}

/// The identifiers in a text, each with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let parts = text.split(|c: char| !(c.is_alphanumeric() || c == '_'));
    let words = parts.filter(|word| word.starts_with(|c: char| !c.is_numeric()));
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
