//! Each stage of the front end as text, for people and for snapshots.

mod lexical;
mod listing;
mod types;

use std::path::Path;

use serde::{Deserialize, Serialize};

use self::listing::Listing;
use crate::analysis::{Analysis, Request};
use crate::{Options, Scheme, Unit};

/// A stage of the front end.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stage {
    /// The preprocessed tokens.
    Tokens,
    /// The names that each namespace and class declares, found with no lookup.
    Index,
    /// The trees that the parser builds for [`Stage::Types`].
    Syntax,
    /// The types of the definitions outside system headers, and of their variables, captures and full-expressions.
    Types,
}

/// Writes a stage of the file as [`Unit::dump`]. The text is the same on each run, but may change with a release.
///
/// A definition that cannot be typed leaves the unit unanswered, with the text of the rest.
pub fn dump(stage: Stage, file: impl AsRef<Path>, options: &Options) -> Unit {
    let request = Request::new(file.as_ref(), options, Scheme::Stable);
    let preprocessed = |list: fn(&mut Listing)| {
        let listed = request.preprocess(|source| {
            let mut listing = Listing::new(source, options);
            list(&mut listing);
            Ok(Unit {
                dump: listing.into_text(),
                ..source.unit()
            })
        });
        listed.unwrap_or_else(|unanswered| *unanswered)
    };
    match stage {
        Stage::Tokens => preprocessed(lexical::tokens),
        Stage::Index => preprocessed(lexical::index),
        Stage::Syntax | Stage::Types => request.answer(|analysis, unit| {
            let mut listing = Listing::new(analysis.source, options);
            let failures = types::list(analysis.program, &mut listing);
            if stage == Stage::Syntax {
                listing = Listing::new(analysis.source, options);
                list_trees(analysis, &mut listing);
            }
            unit.dump = listing.into_text();
            unit.answered = failures.is_empty();
            unit.diagnostics
                .extend(analysis.source.refusals(analysis.program, &failures));
            Ok(())
        }),
    }
}

/// C++ cannot be parsed without lookup, so the trees are those that typing has asked for.
fn list_trees(analysis: &Analysis, listing: &mut Listing) {
    let trees = analysis.parser.printed_trees(&|span| listing.shows(span.start));
    for tree in trees.into_iter().filter(|tree| !tree.text.is_empty()) {
        listing.line(0, tree.span.start, format_args!("{} {}", tree.production, tree.text));
    }
}
