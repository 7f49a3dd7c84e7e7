//! Which bracket matches which.

use rustc_hash::FxHashMap;

use crate::Pos;

/// Nearly all pairs lie close together, and touching fresh memory is much of a run's time, so a token takes one byte.
#[derive(Clone, Default)]
pub struct Partners {
    /// From each bracket to its match, or zero if that does not fit.
    distances: Vec<i8>,
    far: FxHashMap<Pos, Pos>,
}

impl Partners {
    /// Makes room for that many tokens.
    pub fn grow(&mut self, token_count: usize) {
        self.distances.resize(token_count, 0);
    }

    #[inline]
    pub fn pair(&mut self, open: Pos, close: Pos) {
        match i8::try_from(close - open) {
            Ok(distance) => (self.distances[open as usize], self.distances[close as usize]) = (distance, -distance),
            Err(_) => self.far.extend([(open, close), (close, open)]),
        }
    }

    /// The match of a bracket, and zero for any other token.
    #[inline]
    pub fn of(&self, bracket: Pos) -> Pos {
        match self.distances[bracket as usize] {
            0 => self.far.get(&bracket).copied().unwrap_or_default(),
            distance => bracket.wrapping_add_signed(distance.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Partners;

    #[test]
    fn pairs_on_both_sides_of_what_a_byte_holds() {
        let mut partners = Partners::default();
        partners.grow(300);
        for (open, close) in [(3, 4), (2, 129), (5, 133), (0, 299)] {
            partners.pair(open, close);
            assert_eq!((partners.of(open), partners.of(close)), (close, open));
        }
    }
}
