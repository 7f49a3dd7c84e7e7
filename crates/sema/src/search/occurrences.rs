//! Where each spelling occurs in a unit.

use usn_base::{FileRun, Tokens};

use crate::prelude::*;

/// For each token, the one before it with the same spelling.
pub(crate) struct Occurrences {
    last: Vec<Pos>,
    earlier: Vec<Pos>,
}

impl Occurrences {
    fn new(tokens: &Tokens) -> Self {
        let mut last = vec![Pos::MAX; tokens.symbols.count()];
        let earlier =
            (0..).zip(&tokens.spellings).map(|(at, symbol)| std::mem::replace(&mut last[symbol.index()], at)).collect();
        Self { last, earlier }
    }

    /// Last first.
    pub fn of(&self, symbol: Symbol) -> impl Iterator<Item = Pos> {
        std::iter::successors(Some(self.last[symbol.index()]), |&at| self.earlier.get(at as usize).copied())
            .take_while(|&at| at != Pos::MAX)
    }

    /// Those of a name, with or without underscores around it, that stand as an attribute.
    pub fn of_attribute<'t>(&'t self, tokens: &'t Tokens, name: &str) -> impl Iterator<Item = Pos> + use<'t> {
        let spellings =
            [name.to_owned(), format!("__{name}__")].map(|spelling| tokens.symbols.find(spelling.as_bytes()));
        let is_attribute = move |&at: &Pos| {
            let mut close = at + 1;
            while matches!(tokens.at(close), sym::L_PAREN | sym::COMMA | sym::SCOPE) || tokens.at(close).is_identifier()
            {
                close = tokens.skip(close);
            }
            let doubled = tokens.at(close) == tokens.at(close + 1);
            doubled
                && (tokens.at(close) == sym::R_BRACKET
                    || tokens.at(close) == sym::R_PAREN && tokens.before(tokens.partner(close + 1)) == sym::ATTRIBUTE)
        };
        spellings.into_iter().flatten().flat_map(|symbol| self.of(symbol)).filter(is_attribute)
    }
}

impl Sema<'_> {
    pub(crate) fn occurrences(&self) -> &Occurrences {
        self.occurrences.get_or_init(|| Occurrences::new(self.tokens))
    }
}

/// Each of these falling positions with the run that holds it.
pub(super) fn runs_of(tokens: &Tokens, positions: impl Iterator<Item = Pos>) -> impl Iterator<Item = (Pos, FileRun)> {
    let mut current: Option<FileRun> = None;
    positions.filter_map(move |at| {
        current = current.filter(|run| run.start <= at).or_else(|| tokens.file_run(at));
        Some((at, current?))
    })
}
