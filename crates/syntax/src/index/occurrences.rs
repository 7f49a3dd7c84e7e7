//! Where each spelling occurs in a unit.
//!
//! A `Vec` of positions for each spelling is no faster, and adds an eighth to the peak memory of a SYCL vector add.

use std::iter::{from_fn, successors};
use std::mem::replace;

use usn_base::{Pos, Symbol, Tokens, sym};

/// A block is short enough to search, and holds far fewer spellings than tokens.
const BLOCK: usize = 512;
/// How many tokens are compared at once in a search.
const STRIDE: usize = 32;

/// For each spelling, a chain of the blocks of tokens that hold it.
pub struct Occurrences<'a> {
    tokens: &'a Tokens,
    /// By symbol: the index of the link for its last block.
    last: Vec<u32>,
    links: Vec<Link>,
}

struct Link {
    block_start: Pos,
    /// The index of the link for the same spelling's block before.
    earlier: u32,
}

impl<'a> Occurrences<'a> {
    pub fn new(tokens: &'a Tokens) -> Self {
        let mut last = vec![u32::MAX; tokens.symbols.count()];
        let mut links = Vec::with_capacity(tokens.spellings.len() / 4);
        let (mut is_seen, mut distinct) = (vec![false; last.len()], [0; BLOCK]);
        for (block_start, block) in (0..).step_by(BLOCK).zip(tokens.spellings.chunks(BLOCK)) {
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
        Self { tokens, last, links }
    }

    /// Last first.
    pub fn of(&self, symbol: Symbol) -> impl Iterator<Item = Pos> {
        let link = |index: u32| self.links.get(index as usize);
        successors(link(self.last[symbol.index()]), move |later| link(later.earlier)).flat_map(move |link| {
            let rest = &self.tokens.spellings[link.block_start as usize..];
            indices_of(symbol, &rest[..rest.len().min(BLOCK)]).map(|index| link.block_start + index as Pos)
        })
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
        let occurrences = Occurrences::new(&tokens);
        assert_eq!(
            occurrences.of(sym::MAIN).collect::<Vec<_>>(),
            places.map(|at| at as Pos)
        );
        assert_eq!(occurrences.of(sym::STD).next(), None);
    }
}
