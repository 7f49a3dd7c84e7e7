//! An analysis as the `UnitContext` that the checks of SYCL and CUDA read.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_layout::Layouts;
use usn_model::{Answer, Decl, Program};
use usn_pp::Place;
use usn_sides::{Guard, Owner, Site, UnitContext, Written};

use super::Analysis;
use crate::Location;

pub(crate) struct AnalysisContext<'i, 's, 'a> {
    analysis: &'i Analysis<'s, 'a>,
    layouts: Layouts<'a>,
    /// Finding one reads its file again.
    guards: RefCell<FxHashMap<Pos, Option<Guard>>>,
}

impl<'i, 's, 'a> AnalysisContext<'i, 's, 'a> {
    pub fn new(analysis: &'i Analysis<'s, 'a>) -> Self {
        Self {
            analysis,
            layouts: Layouts::default(),
            guards: RefCell::default(),
        }
    }

    fn site_of(&self, place: Place) -> Site {
        let Location { file, line, column } = self.analysis.source.location_of(place);
        Site {
            file,
            line,
            column,
            within_macro: Vec::new(),
        }
    }

    fn find_guard(&self, at: Pos) -> Option<Guard> {
        let (sources, loc) = (self.analysis.source.sources(), self.analysis.source.tokens().loc(at)?);
        let condition = sources
            .conditions(loc)
            .into_iter()
            .next()
            .or_else(|| sources.macro_conditions(loc).into_iter().next())?;
        let text = match condition.branch {
            Some((_, branch)) => format!("{} … {branch}", condition.text),
            None => condition.text,
        };
        Some(Guard {
            site: self.site_of(condition.place),
            text,
        })
    }
}

impl<'a> UnitContext<'a> for AnalysisContext<'_, '_, 'a> {
    fn program(&self) -> &dyn Program<'a> {
        self.analysis.program
    }

    fn layouts(&self) -> &Layouts<'a> {
        &self.layouts
    }

    fn site(&self, at: Pos) -> Site {
        let source = self.analysis.source;
        let Location { file, line, column } = source.location(at);
        let steps = source.tokens().loc(at).into_iter().flat_map(|loc| {
            let history = source.sources().macro_history(loc).into_iter().map(|step| step.place);
            history.chain([source.sources().spelling_place(loc)])
        });
        Site {
            file,
            line,
            column,
            within_macro: steps.map(|place| (place.line, place.column)).collect(),
        }
    }

    fn written(&self, at: Pos) -> Option<Written> {
        let (tokens, sources) = (self.analysis.source.tokens(), self.analysis.source.sources());
        let loc = tokens.loc(at).filter(|_| !tokens.is_system(at))?;
        let (used, spelled) = (sources.place(loc), sources.spelling_place(loc));
        // A macro is defined before it is used, and its arguments come after its name.
        let is_outside_definitions = spelled.file == used.file && spelled.offset >= used.offset;
        let text = tokens.symbols.bytes(tokens.at(at));
        let is_plain = sources.text(spelled.file).get(spelled.offset..)?.starts_with(text);
        let start = self.site_of(spelled);
        (is_outside_definitions && is_plain).then(|| Written {
            end: Site {
                column: start.column + text.len() as u32,
                ..start.clone()
            },
            start,
            is_macro_argument: spelled != used,
        })
    }

    fn owner(&self, at: Pos) -> Owner {
        self.analysis.source.owner(at)
    }

    fn guard(&self, at: Pos) -> Option<Guard> {
        self.guards
            .borrow_mut()
            .entry(at)
            .or_insert_with(|| self.find_guard(at))
            .clone()
    }

    fn counted_with(&self, closure: Decl<'a>) -> (&[Decl<'a>], usize) {
        self.analysis
            .graph
            .counted_with(closure, self.analysis.scheme.numbering())
    }

    fn variable_name(&self, variable: Decl<'a>) -> Answer<'a, String> {
        let symbol = self.analysis.mangler(self.analysis.scheme).symbol(variable)?;
        Ok(if symbol.starts_with("_Z") {
            symbol
        } else {
            format!("_Z{}{symbol}", symbol.len())
        })
    }
}
