//! Moves a lambda that only one side sees out of the count of its function, \[Itanium ABI 5.1.8\]. Lambdas are counted
//! by function and by signature, so one that another lambda returns shifts no other.
//!
//! ```cpp
//! auto log = [] { puts("starting"); };
//! auto log = [](decltype(nullptr)) { return [] { puts("starting"); }; }(nullptr);
//! ```

use usn_base::sym;
use usn_model::Decl;

use super::{Fix, Written};
use crate::{UnitContext, definition_span};

/// The first and the last token of a lambda.
#[derive(Debug)]
pub(crate) struct LambdaText {
    first: Written,
    last: Written,
    has_captures: bool,
}

impl LambdaText {
    /// None if it cannot be edited.
    pub fn of<'a>(context: &dyn UnitContext<'a>, closure: Decl<'a>) -> Option<Self> {
        let (tokens, end) = (
            context.program().tokens(),
            definition_span(context.program(), closure.at).end,
        );
        let has_captures = tokens.at(closure.at + 1) != sym::R_BRACKET;
        // Only a lambda in a block may have a capture default.
        if tokens.before(end) != sym::R_BRACE || has_captures && !closure.parent?.is_function() {
            return None;
        }
        Some(Self {
            first: context.written(closure.at)?,
            last: context.written(end - 1)?,
            has_captures,
        })
    }
}

pub(crate) fn count_apart(lambdas: &[&LambdaText]) -> Option<Fix> {
    let mut edits = Vec::new();
    for lambda in lambdas {
        let default = if lambda.has_captures { "&" } else { "" };
        edits.push(
            lambda
                .first
                .insert_before(format!("[{default}](decltype(nullptr)) {{ return ")),
        );
        edits.push(lambda.last.insert_after("; }(nullptr)"));
    }
    // A macro may use its argument twice, and two names of a kernel may have one list of lambdas.
    edits.sort_by(|a, b| a.start.cmp(&b.start));
    edits.dedup();
    let title = match edits.len() {
        0 => return None,
        2 => "Move the one-sided lambda out of the count",
        _ => "Move the one-sided lambdas out of the count",
    };
    Some(Fix::new(title, edits))
}
