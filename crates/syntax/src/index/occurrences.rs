//! Where each spelling occurs in a unit.
//!
//! A `Vec` of positions for each spelling is no faster, and adds an eighth to the peak memory of a SYCL vector add.

use std::cell::RefCell;
use std::iter::{from_fn, once};
use std::mem::replace;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use usn_base::{Pos, Symbol, Tokens, sym};

use super::chains::Chains;

/// A block is short enough to search, and holds far fewer spellings than tokens.
const BLOCK: usize = 512;
/// How many tokens are compared at once in a search.
const STRIDE: usize = 32;

pub struct Occurrences<'a> {
    tokens: &'a Tokens,
    blocks: &'a Blocks,
    /// The places of the spellings that have been asked for.
    places: RefCell<FxHashMap<Symbol, Arc<[Pos]>>>,
}

/// For each spelling, the starts of the blocks of tokens that hold it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Blocks {
    /// How many there are.
    count: usize,
    by_symbol: Chains,
}

impl Blocks {
    /// Goes on over the whole blocks.
    pub fn extend(&mut self, tokens: &Tokens) {
        let (start, symbol_count) = (self.count * BLOCK, tokens.symbols.count());
        let rest = &tokens.spellings[start..];
        self.by_symbol.reserve(symbol_count, rest.len() / 4);
        let (mut is_seen, mut distinct) = (vec![false; symbol_count], [0; BLOCK]);
        for (block_start, block) in (start as Pos..).step_by(BLOCK).zip(rest.chunks_exact(BLOCK)) {
            // Which spellings are new cannot be predicted, so they are gathered without a branch.
            let mut count = 0;
            for symbol in block {
                distinct[count % BLOCK] = symbol.index();
                count += usize::from(!replace(&mut is_seen[symbol.index()], true));
            }
            for &symbol in &distinct[..count] {
                is_seen[symbol] = false;
                self.by_symbol.add(symbol, block_start);
            }
        }
        self.count = tokens.spellings.len() / BLOCK;
    }

    /// The starts of those that may hold a spelling, last first. The tokens behind the whole blocks may hold any.
    fn holding(&self, symbol: Symbol) -> impl Iterator<Item = Pos> {
        once((self.count * BLOCK) as Pos).chain(self.by_symbol.of(symbol.index()))
    }
}

impl<'a> Occurrences<'a> {
    pub(super) fn new(tokens: &'a Tokens, blocks: &'a Blocks) -> Self {
        Self {
            tokens,
            blocks,
            places: RefCell::default(),
        }
    }

    /// Last first.
    pub fn of(&self, symbol: Symbol) -> impl ExactSizeIterator<Item = Pos> + DoubleEndedIterator + use<> {
        let search = || {
            let mut places = Vec::new();
            for start in self.blocks.holding(symbol) {
                let rest = &self.tokens.spellings[start as usize..];
                places.extend(indices_of(symbol, &rest[..rest.len().min(BLOCK)]).map(|index| start + index as Pos));
            }
            places.into()
        };
        let places = self.places.borrow_mut().entry(symbol).or_insert_with(search).clone();
        (0..places.len()).map(move |index| places[index])
    }

    /// Those of a name, with or without underscores around it, that stand as an attribute.
    pub fn of_attribute<'s>(&'s self, name: &str) -> impl Iterator<Item = Pos> + use<'s, 'a> {
        let tokens = self.tokens;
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
        spellings
            .into_iter()
            .flatten()
            .flat_map(|symbol| self.of(symbol))
            .filter(is_attribute)
    }
}

/// Last first.
fn indices_of(symbol: Symbol, mut block: &[Symbol]) -> impl Iterator<Item = usize> {
    // With no early exit, this becomes a few vector instructions.
    let holds = move |stride: &[Symbol; STRIDE]| stride.iter().fold(false, |found, &it| found | (it == symbol));
    from_fn(move || {
        while let Some((before, last)) = block.split_last_chunk()
            && !holds(last)
        {
            block = before;
        }
        let index = block.iter().rposition(|&other| other == symbol)?;
        block = &block[..index];
        Some(index)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_place_across_the_edges_of_blocks() {
        let places = [3 * BLOCK, BLOCK + 1, BLOCK, BLOCK - 1, STRIDE, STRIDE - 1, 0];
        let spellings = (0..=3 * BLOCK)
            .map(|at| if places.contains(&at) { sym::MAIN } else { sym::SEMI })
            .collect::<Vec<_>>();
        let tokens = Tokens {
            spellings: spellings.into(),
            ..Tokens::default()
        };
        let mut blocks = Blocks::default();
        blocks.extend(&tokens);
        let occurrences = Occurrences::new(&tokens, &blocks);
        assert_eq!(
            occurrences.of(sym::MAIN).collect::<Vec<_>>(),
            places.map(|at| at as Pos)
        );
        assert_eq!(occurrences.of(sym::STD).next(), None);
    }
}
