//! Where each spelling occurs in a unit.
//!
//! A `Vec` of positions for each spelling is no faster, and adds an eighth to the peak memory of a SYCL vector add.

use std::cell::RefCell;
use std::iter::{from_fn, once, successors};
use std::mem::replace;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use usn_base::{Pos, Symbol, Tokens, sym};

/// A block is short enough to search, and holds far fewer spellings than tokens.
const BLOCK: usize = 512;
/// How many tokens are compared at once in a search.
const STRIDE: usize = 32;

pub struct Occurrences<'a> {
    tokens: &'a Tokens,
    blocks: Blocks,
    /// The places of the spellings that have been asked for.
    places: RefCell<FxHashMap<Symbol, Arc<[Pos]>>>,
}

/// For each spelling, a chain of the blocks of tokens that hold it.
#[derive(Clone, Default)]
pub(super) struct Blocks {
    /// How many there are.
    count: usize,
    /// By symbol: the index of the link for its last block.
    last: Vec<u32>,
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    block_start: Pos,
    /// The index of the link for the same spelling's block before.
    earlier: u32,
}

impl Blocks {
    /// Goes on over the whole blocks before `end`.
    pub fn extended(self, tokens: &Tokens, end: Pos) -> Self {
        let Self {
            count,
            mut last,
            mut links,
        } = self;
        let rest = &tokens.spellings[count * BLOCK..end as usize];
        // A symbol that another reading met behind these blocks has no link.
        last.resize(tokens.symbols.count(), u32::MAX);
        links.reserve(rest.len() / 4);
        let (mut is_seen, mut distinct) = (vec![false; last.len()], [0; BLOCK]);
        for (block_start, block) in ((count * BLOCK) as Pos..).step_by(BLOCK).zip(rest.chunks_exact(BLOCK)) {
            // Which spellings are new cannot be predicted, so they are gathered without a branch.
            let mut count = 0;
            for symbol in block {
                distinct[count % BLOCK] = symbol.index();
                count += usize::from(!replace(&mut is_seen[symbol.index()], true));
            }
            for &symbol in &distinct[..count] {
                is_seen[symbol] = false;
                let earlier = replace(&mut last[symbol], links.len() as u32);
                links.push(Link { block_start, earlier });
            }
        }
        let count = end as usize / BLOCK;
        Self { count, last, links }
    }

    /// The starts of those that may hold a spelling, last first. The tokens behind the whole blocks may hold any.
    fn holding(&self, symbol: Symbol) -> impl Iterator<Item = Pos> {
        let link = |index: u32| self.links.get(index as usize);
        let chain = successors(link(self.last[symbol.index()]), move |later| link(later.earlier));
        once((self.count * BLOCK) as Pos).chain(chain.map(|link| link.block_start))
    }
}

impl<'a> Occurrences<'a> {
    /// `first` covers the first of the tokens, or none.
    pub(super) fn after(tokens: &'a Tokens, first: Blocks) -> Self {
        Self {
            tokens,
            blocks: first.extended(tokens, tokens.whole().end),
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
            .collect();
        let tokens = Tokens {
            spellings,
            ..Tokens::default()
        };
        let occurrences = Occurrences::after(&tokens, Blocks::default());
        assert_eq!(
            occurrences.of(sym::MAIN).collect::<Vec<_>>(),
            places.map(|at| at as Pos)
        );
        assert_eq!(occurrences.of(sym::STD).next(), None);
    }
}
