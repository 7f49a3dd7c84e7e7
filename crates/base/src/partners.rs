//! Which bracket matches which.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use usn_image::Column;

use crate::Pos;

/// Nearly all pairs lie close together, and touching fresh memory is much of a run's time, so a token takes two bytes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Partners {
    /// From each bracket to its match, or zero if that does not fit.
    distances: Column<i16>,
    far: FxHashMap<Pos, Pos>,
}

impl Partners {
    /// Makes room for that many tokens.
    pub fn grow(&mut self, token_count: usize) {
        self.distances.fill_up_to(token_count);
    }

    #[inline]
    pub fn pair(&mut self, open: Pos, close: Pos) {
        match i16::try_from(close - open) {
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
    fn pairs_on_both_sides_of_what_two_bytes_hold() {
        let mut partners = Partners::default();
        partners.grow(40_000);
        for (open, close) in [(3, 4), (2, 32_769), (5, 32_773), (0, 39_999)] {
            partners.pair(open, close);
            assert_eq!((partners.of(open), partners.of(close)), (close, open));
        }
    }
}
