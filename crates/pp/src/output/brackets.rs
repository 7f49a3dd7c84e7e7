//! Matches brackets, so that later stages can step over a group at once.

use serde::{Deserialize, Serialize};
use usn_base::{Code, Diagnostic, Loc, Partners, Pos, Symbol, sym};

use crate::input::{Input, Outcome};

/// How many tokens are searched for brackets before those are matched.
const BATCH: usize = 1024;

/// The pairs among the first tokens of a unit.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Brackets {
    partners: Partners,
    open: Vec<Pos>,
    token_count: usize,
}

impl Brackets {
    /// Goes on over the tokens that it has not seen.
    pub fn extended(self, spellings: &[Symbol], input: &Input) -> Outcome<Self> {
        let Self {
            mut partners,
            mut open,
            token_count,
        } = self;
        let depth_limit = input.configuration.dialect.limits.bracket_depth;
        partners.grow(spellings.len());
        let mut brackets = [0; BATCH];
        for (start, tokens) in (token_count..)
            .step_by(BATCH)
            .zip(spellings[token_count..].chunks(BATCH))
        {
            // Which tokens are brackets cannot be predicted, so they are gathered without a branch.
            let mut count = 0;
            for (index, symbol) in tokens.iter().enumerate() {
                brackets[count % BATCH] = (start + index) as Pos;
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
                    Some(start) if spellings[start as usize].index() + 1 == symbol.index() => partners.pair(start, at),
                    start => return Err(unmatched(input.symbols.text(symbol), at, start)),
                }
            }
        }
        Ok(Self {
            partners,
            open,
            token_count: spellings.len(),
        })
    }

    /// The pairs, if no bracket is open.
    pub fn closed(&self) -> Option<&Partners> {
        self.open.is_empty().then_some(&self.partners)
    }

    /// At the end of the unit.
    pub fn finish(self, spellings: &[Symbol], input: &Input) -> Outcome<Partners> {
        let Self { partners, open, .. } = self.extended(spellings, input)?;
        match open.last() {
            Some(&at) => Err(unmatched(input.symbols.text(spellings[at as usize]), at, None)),
            None => Ok(partners),
        }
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
