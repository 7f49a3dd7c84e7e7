//! Matching angle brackets without lookup, \[temp.names\].
//!
//! Every `<` after a name is taken to open a list. A comparison leaves the count too high when the declaration ends;
//! the list then closes at one of the `>` that reach the final count.
//!
//! ```cpp
//! integral_constant<bool, A::n < B::n> flag; // two `<`, one `>`
//! ```

use usn_base::{Pos, Symbol, sym};

use super::{Text, is_closing_angle, is_cv, is_pointer_operator};

impl Text<'_> {
    /// The position after the `>` that matches a `<` which is known to open a list.
    pub fn skip_angles(self, open: Pos) -> Option<Pos> {
        let mut excess = 1;
        for (at, depth) in self.angles(open) {
            if depth == 0 {
                return Some(at + 1);
            }
            excess = depth;
        }
        // A member of a specialization is a template mostly after `template`, as it must be if that is dependent.
        let follows_member = |at: Pos| self.before(at - 1) == sym::SCOPE && is_closing_angle(self.before(at - 2));
        if let Some((close, _)) = self.angles_but(open, follows_member).find(|&(_, depth)| depth == 0) {
            return Some(close + 1);
        }
        let mut closings = self
            .angles(open)
            .filter(|&(at, depth)| depth == excess && is_closing_angle(self.at(at)));
        let mut last = None;
        closings.find(|&(at, _)| self.leaves_list(*last.insert(at + 1)));
        last
    }

    /// Each angle bracket after `open` in the same declaration, with the number of lists that are open after it.
    pub fn angles(self, open: Pos) -> impl Iterator<Item = (Pos, u32)> {
        self.angles_but(open, |_| false)
    }

    fn angles_but(self, open: Pos, is_comparison: impl Fn(Pos) -> bool) -> impl Iterator<Item = (Pos, u32)> {
        let (mut next, mut depth) = (open + 1, 1u32);
        std::iter::from_fn(move || {
            while depth > 0 {
                let at = next;
                next = self.skip(at);
                match self.at(at) {
                    sym::LT if may_take_arguments(self.before(at)) && !is_comparison(at) => depth += 1,
                    sym::GT | sym::GT_JOINED => depth -= 1,
                    sym::OPERATOR => {
                        next = self.operator_name(at).map_or(next, |(_, end)| end);
                        continue;
                    }
                    sym::L_BRACE if starts_declaration(self.at(next)) => return None,
                    sym::SEMI | sym::EOF | sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE => return None,
                    _ => continue,
                }
                return Some((at, depth));
            }
            None
        })
    }

    /// Whether the text after a `>` could not go on with a template argument or parameter.
    fn leaves_list(self, mut at: Pos) -> bool {
        loop {
            match self.at(at) {
                sym::SCOPE => at += 2,
                symbol if is_cv(symbol) || symbol != sym::AMP_AMP && is_pointer_operator(symbol) => at += 1,
                symbol if symbol.is_identifier() => {
                    return !matches!(self.at(at + 1), sym::COMMA | sym::ASSIGN | sym::GT | sym::GT_JOINED);
                }
                symbol => return starts_declaration(symbol),
            }
        }
    }
}

fn may_take_arguments(symbol: Symbol) -> bool {
    symbol.is_identifier()
        || matches!(
            symbol,
            sym::TEMPLATE | sym::STATIC_CAST | sym::CONST_CAST | sym::REINTERPRET_CAST | sym::DYNAMIC_CAST
        )
}

fn starts_declaration(symbol: Symbol) -> bool {
    symbol.is_identifier_or_keyword() || matches!(symbol, sym::SEMI | sym::L_BRACKET | sym::TILDE)
}
