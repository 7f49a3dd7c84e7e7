//! The input is a source file and its header, apart by a form feed. Every place in the result must decode.

use std::fmt::Write;
use std::io;
use std::path::Path;

use bstr::ByteSlice;
use usn_base::{Diagnostic, Dialect, Loc};
use usn_differential::Profile;
use usn_pp::{Options, Preprocessed, SourceMap};
use usn_syntax::index::UnitIndex;
use usn_toolchain::Configuration;

use crate::cases;

pub(crate) const SEPARATOR: &[u8] = b"\x0c";

/// Places are described for about this many tokens, since decoding one may read its file again.
const PLACES: usize = 32;

/// What the cases hardly use.
const DIRECTIVES: &str = include_str!("directives.h");

pub fn run(input: &[u8]) {
    let (main, header) = input.split_once_str(SEPARATOR).unwrap_or((input, b""));
    outcome(main, header, None);
}

pub fn seeds() -> io::Result<Vec<Vec<u8>>> {
    Ok(headers()?
        .iter()
        .map(|header| [b"#include \"header.h\"\n", SEPARATOR, header].concat())
        .collect())
}

pub(crate) fn headers() -> io::Result<Vec<Vec<u8>>> {
    let sources = [
        cases::sources("lambdas", Profile::Location)?,
        cases::sources("cuda", Profile::Cuda)?,
    ]
    .concat();
    let sources = sources.iter().map(|source| cases::without_includes(source));
    Ok(sources.chain(DIRECTIVES.split("\n\n").map(Vec::from)).collect())
}

/// All that later stages can see of the preprocessed file, as text.
pub(crate) fn outcome(main: &[u8], header: &[u8], cache: Option<&Path>) -> String {
    let configuration = Configuration::bare("main.cpp".into(), Dialect::default());
    let memory_files = [("main.cpp".into(), main.to_vec()), ("header.h".into(), header.to_vec())];
    let unit = match usn_pp::preprocess(
        &configuration,
        &Options {
            memory_files: &memory_files,
            cache,
            learn: Some(UnitIndex::of_preamble),
            ..Options::default()
        },
    ) {
        Ok(unit) => unit,
        Err(failure) => return said(&failure.sources, &failure.diagnostic),
    };
    (unit.save_cache_during(|| seen(&unit))).unwrap_or_else(|| outcome(main, header, None))
}

fn seen(unit: &Preprocessed) -> String {
    let tokens = &unit.tokens;
    let mut text: String = unit
        .warnings
        .iter()
        .take(PLACES)
        .map(|warning| said(&unit.sources, warning))
        .collect();
    text.extend(
        tokens
            .spellings
            .iter()
            .flat_map(|&spelling| [tokens.text(spelling), " "]),
    );
    for at in tokens.whole().positions().step_by(1 + tokens.spellings.len() / PLACES) {
        text.extend(tokens.loc(at).map(|loc| place(&unit.sources, loc)));
    }
    text
}

fn said(sources: &SourceMap, diagnostic: &Diagnostic) -> String {
    let locs = diagnostic
        .loc
        .into_iter()
        .chain(diagnostic.related.iter().map(|(loc, _)| *loc));
    locs.fold(diagnostic.message.clone(), |text, loc| text + &place(sources, loc))
}

fn place(sources: &SourceMap, loc: Loc) -> String {
    let history = sources.macro_history(loc).into_iter().map(|step| step.place);
    let conditions = [sources.conditions(loc), sources.macro_conditions(loc)]
        .into_iter()
        .flatten();
    let places = [sources.place(loc), sources.spelling_place(loc)]
        .into_iter()
        .chain(history);
    let mut text = String::new();
    for place in places
        .chain(sources.include_chain(loc))
        .chain(conditions.map(|condition| condition.place))
    {
        let place = sources.with_leading_splices(place);
        let path = sources.path(place.file).display();
        write!(text, "\n{path}:{}:{}", place.presumed_line, place.column).expect("a string accepts all text");
    }
    text
}
