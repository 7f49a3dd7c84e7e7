//! The `#if` groups around a token. None is kept while preprocessing: the file is skimmed again when they are asked for.

use usn_base::Loc;

use super::{Place, SourceMap};
use crate::files::FileId;
use crate::lex::skim::{self, ConditionalDirective, Nesting};
use crate::lex::{lexeme, without_splices};

/// An `#if` group around a token.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Condition {
    /// The `#` of the `#if`, `#ifdef` or `#ifndef` that opens the group.
    pub place: Place,
    /// That directive, such as `#ifndef __SYCL_DEVICE_ONLY__`.
    pub text: String,
    /// The `#elif` or `#else` that opens the token's branch, unless it is the first.
    pub branch: Option<(Place, String)>,
}

impl SourceMap {
    /// The `#if` groups of its own file around a token, innermost first, without an include guard.
    pub fn conditions(&self, loc: Loc) -> Vec<Condition> {
        let point = self.point(loc);
        // A directive may stand among the arguments of a macro.
        let offset = point.history.outermost(point.history.as_written(point.origin));
        self.conditions_at(point.inclusion.file, offset, point.inclusion.parent.is_some())
    }

    /// The `#if` groups around the definitions of the macros that a token came from, innermost macro first.
    pub fn macro_conditions(&self, loc: Loc) -> Vec<Condition> {
        let places = self.macro_history(loc).into_iter().map(|step| step.place);
        places
            .flat_map(|place| self.conditions_at(place.file, place.offset, place.file != self.main_file()))
            .collect()
    }

    /// The `#if` groups around a place, innermost first.
    pub fn conditions_around(&self, place: Place) -> Vec<Condition> {
        self.conditions_at(place.file, place.offset, place.file != self.main_file())
    }

    fn conditions_at(&self, file: FileId, offset: usize, is_included: bool) -> Vec<Condition> {
        let text = self.text(file);
        let mut open: Vec<(ConditionalDirective, Option<ConditionalDirective>)> = Vec::new();
        let after = |found: &ConditionalDirective| skim::next_conditional(text, found.name.end);
        let find_all = || std::iter::successors(skim::next_conditional(text, 0), after).collect();
        let known = self.conditionals.get(file.0 as usize);
        let directives = known.map_or(&[][..], |known| known.get_or_init(find_all));
        for &found in directives.iter().take_while(|found| found.hash < offset) {
            match (found.nesting, open.last_mut()) {
                (Nesting::Opens, _) => open.push((found, None)),
                (Nesting::Branches, Some(group)) => group.1 = Some(found),
                _ => drop(open.pop()),
            }
        }
        let is_guarded = is_included && self.files.get(file.0 as usize).is_some_and(|file| file.guard.is_some());
        let describe = |found: ConditionalDirective| (self.place_at(file, found.hash), directive_text(text, found));
        let groups = open.into_iter().skip(is_guarded.into()).rev().map(|(opening, branch)| {
            let ((place, text), branch) = (describe(opening), branch.map(describe));
            Condition { place, text, branch }
        });
        groups.collect()
    }
}

/// A directive on one line, without a comment at its end.
fn directive_text(text: &[u8], found: ConditionalDirective) -> String {
    let line = &text[found.name.start..skim::line_end(text, found.name.end)];
    let line: Vec<u8> = without_splices(line, 0).map(|(_, byte)| byte).collect();
    let mut end = 0;
    while skim::next_token(&line, end) < line.len() {
        end = lexeme(&line, skim::next_token(&line, end)).end;
    }
    let line = String::from_utf8_lossy(&line[..end]);
    format!("#{}", line.split_whitespace().collect::<Vec<_>>().join(" "))
}
