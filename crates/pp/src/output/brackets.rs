//! Matches brackets, so that later stages can step over a group at once.

use usn_base::{Code, Diagnostic, Loc, Partners, Pos, Symbol, Symbols, sym};

use crate::input::Outcome;

/// How many tokens are searched for brackets before those are matched.
const BATCH: usize = 1024;

pub fn partners(spellings: &[Symbol], symbols: &Symbols, depth_limit: u32) -> Outcome<Partners> {
    let mut partners = Partners::new(spellings.len());
    let mut open: Vec<Pos> = Vec::new();
    let mut brackets = [0; BATCH];
    for (batch, tokens) in spellings.chunks(BATCH).enumerate() {
        // Which tokens are brackets cannot be predicted, so they are gathered without a branch.
        let mut count = 0;
        for (index, symbol) in tokens.iter().enumerate() {
            brackets[count % BATCH] = (batch * BATCH + index) as Pos;
            count += usize::from((sym::L_PAREN..=sym::R_BRACE).contains(symbol));
        }
        for &at in &brackets[..count] {
            let symbol = spellings[at as usize];
            if symbol.is_opening_bracket() {
                if open.len() >= depth_limit as usize {
                    return Err(too_deep(at, depth_limit));
                }
                open.push(at);
                continue;
            }
            match open.pop() {
                Some(start) if spellings[start as usize].index() + 1 == symbol.index() => {
                    partners.pair(start, at);
                }
                start => return Err(unmatched(symbols.text(symbol), at, start)),
            }
        }
    }
    match open.pop() {
        Some(at) => Err(unmatched(symbols.text(spellings[at as usize]), at, None)),
        None => Ok(partners),
    }
}

fn too_deep(at: Pos, limit: u32) -> Box<Diagnostic> {
    let message = format!("the bracket nesting limit of {limit} is exceeded");
    Box::new(Diagnostic::error(Code::Limit, Some(Loc(at)), message).with_help("raise it with `-fbracket-depth=N`"))
}

fn unmatched(bracket: &str, at: Pos, open: Option<Pos>) -> Box<Diagnostic> {
    let message = format!("this `{bracket}` has no match");
    let error = Diagnostic::error(Code::UnbalancedBracket, Some(Loc(at)), message);
    Box::new(error.with_related(open.map(Loc), "this bracket is still open"))
}
