//! The ends of initializers, requires-clauses and the other parts of a declaration that are parsed later.

use usn_base::{Pos, SymbolClass, sym};

use super::{Text, is_closing_angle, is_introducer};

/// What may follow the comma after an initializer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum List {
    /// Declarators, enumerators or captures: none has an angle bracket before its `=`.
    Declarators,
    /// Parameters, whose angle brackets are balanced.
    Parameters,
}

impl Text<'_> {
    /// The comma or semicolon that ends an initializer, or the limit.
    ///
    /// The comma of `f<a, b>()` is told from that of `int x = f < a, b = c > d` by the `>` before the next `=`.
    pub fn initializer_end(self, mut at: Pos, list: List) -> Pos {
        let mut has_angle = false;
        loop {
            match self.at(at) {
                sym::SEMI => return at,
                sym::EOF => return self.end(),
                // A lambda's template head may hold default arguments.
                sym::LT if let Some(end) = self.lambda_head_end(at) => at = end - 1,
                sym::LT => has_angle = true,
                sym::OPERATOR => at = self.operator_name(at).map_or(at, |(_, end)| end - 1),
                sym::COMMA => match has_angle.then(|| self.unmatched_angle(at, list)).flatten() {
                    Some(closing) => at = closing,
                    None => return at,
                },
                _ => {}
            }
            at = self.skip(at);
        }
    }

    fn lambda_head_end(self, open: Pos) -> Option<Pos> {
        let follows_introducer =
            self.before(open) == sym::R_BRACKET && is_introducer(self.tokens, self.tokens.partner(open - 1));
        follows_introducer.then(|| self.skip_angles(open))?
    }

    fn unmatched_angle(self, from: Pos, list: List) -> Option<Pos> {
        let mut depth = 0;
        for at in self.level(from) {
            match self.at(at) {
                sym::ASSIGN | sym::SEMI => break,
                sym::LT if list == List::Parameters => depth += 1,
                sym::GT | sym::GT_JOINED if depth == 0 => return Some(at),
                sym::GT | sym::GT_JOINED => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// The end of a bit-field's width, which an initializer or an attribute may follow.
    pub fn width_end(self, from: Pos) -> Pos {
        let width = Text::new(self.tokens, self.initializer_end(from, List::Declarators));
        let ends_width = |&at: &Pos| match width.at(at) {
            sym::ASSIGN | sym::ATTRIBUTE => true,
            sym::L_BRACE => width.skip(at) == width.end() && !is_closing_angle(width.before(at)),
            _ => false,
        };
        width.level(from).find(ends_width).unwrap_or(width.end())
    }

    /// The end of the constraint after `requires`: primaries joined by `&&` and `||`, \[temp.pre\].
    pub fn constraint_end(self, mut at: Pos) -> Option<Pos> {
        loop {
            at = match self.at(at) {
                sym::L_PAREN | sym::TRUE | sym::FALSE => self.skip(at),
                sym::REQUIRES => self.skip_if(self.skip_if(at + 1, sym::L_PAREN), sym::L_BRACE),
                symbol if symbol.class() == SymbolClass::Number => at + 1,
                _ if !self.builtin(at).is_empty() => self.skip(at + 1),
                _ => self.name_shape(at)?.end,
            };
            if !matches!(self.at(at), sym::AMP_AMP | sym::PIPE_PIPE) {
                return Some(at);
            }
            at += 1;
        }
    }

    /// The brace that opens a constructor's body, after its member initializers.
    pub fn member_initializers_end(self, from: Pos) -> Option<Pos> {
        let opens_body = |&at: &Pos| {
            self.at(at) == sym::L_BRACE
                && match self.before(at) {
                    sym::R_PAREN => self.before(self.tokens.partner(at - 1)) != sym::DECLTYPE,
                    before => matches!(before, sym::R_BRACE | sym::ELLIPSIS),
                }
        };
        self.level(from)
            .take_while(|&at| self.at(at) != sym::SEMI)
            .find(opens_body)
    }

    /// The first colon that belongs to no `?`.
    pub fn free_colon(self, from: Pos) -> Option<Pos> {
        let mut conditionals = 0;
        for at in self.level(from) {
            match self.at(at) {
                sym::QUESTION => conditionals += 1,
                sym::COLON if conditionals == 0 => return Some(at),
                sym::COLON => conditionals -= 1,
                sym::SEMI => break,
                _ => {}
            }
        }
        None
    }
}
