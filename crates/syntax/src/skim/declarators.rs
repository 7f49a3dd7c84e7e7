//! What a declarator looks like, \[dcl.decl\]: the name that it declares, and where it and its initializer or body end.
//!
//! ```cpp
//! int (*signal(int, void (*)(int)))(int) { return 0; } // declares `signal`
//! ```

use usn_base::{Pos, sym};

use super::{List, NameShape, Text, is_cv, is_pointer_operator};

/// What a declarator declares.
pub(crate) enum DeclaratorId {
    /// With the position where the outermost declarator goes on.
    Name(NameShape, Pos),
    /// The colon of an unnamed one.
    BitField(Pos),
    /// The `[` of a structured binding.
    Bindings(Pos),
}

/// Where one declarator and what belongs to it end.
pub(crate) enum Ending {
    Comma(Pos),
    Semicolon(Pos),
    /// Of a function definition.
    Body {
        open: Pos,
        end: Pos,
    },
}

impl Text<'_> {
    /// Whether the parentheses that open here start with `this Self &&self`, and not with an argument such as `this->n`.
    pub fn has_explicit_object(self, open: Pos) -> bool {
        let next = self.at(open + 2);
        self.at(open + 1) == sym::THIS && (next.is_identifier() || next.is_keyword() || next == sym::SCOPE)
    }

    /// Whether parentheses open with `*`, `&` or `C::*`, as only a nested declarator does.
    pub fn opens_with_pointer(self, open: Pos) -> bool {
        let inner = self.within(open);
        let first = inner.skip_attributes(open + 1);
        let ends_member_pointer = |at: Pos| inner.at(at) == sym::STAR && inner.before(at) == sym::SCOPE;
        let is_member_pointer = || inner.name_shape(first).is_some_and(|name| name.key.is_none());
        is_pointer_operator(inner.at(first)) || inner.level(first).any(ends_member_pointer) && is_member_pointer()
    }

    /// Whether `T(…)` at the start of a statement has the shape of a declaration.
    pub fn may_be_declarator(self, open: Pos) -> bool {
        let (inner, after) = (self.within(open), self.skip(open));
        let holds_declarator = self.opens_with_pointer(open)
            || inner.at(open + 1) == sym::L_PAREN
            || inner.at(open + 1).is_identifier()
                && matches!(inner.at(open + 2), sym::EOF | sym::L_PAREN | sym::L_BRACKET);
        // A condition that declares has an initializer.
        let is_condition = self.tokens.at(self.end()) == sym::R_PAREN;
        holds_declarator
            && match self.at(after) {
                sym::ASSIGN | sym::L_BRACE => true,
                sym::EOF | sym::COMMA | sym::L_PAREN | sym::L_BRACKET | sym::ATTRIBUTE => {
                    !is_condition || self.find(after, sym::ASSIGN) < self.end()
                }
                _ => false,
            }
    }

    /// What a declarator declares, found under its pointers and parentheses.
    pub fn declarator_id(self, mut at: Pos) -> Option<DeclaratorId> {
        let mut rest = None;
        loop {
            at = self.skip_attributes(at);
            match self.at(at) {
                sym::COLON => return Some(DeclaratorId::BitField(at)),
                sym::L_BRACKET => return Some(DeclaratorId::Bindings(at)),
                sym::L_PAREN => rest = rest.or(Some(self.skip(at))),
                symbol if is_pointer_operator(symbol) || is_cv(symbol) => {}
                _ => match self.name_shape(at)? {
                    name if name.key.is_some() => return Some(DeclaratorId::Name(name, rest.unwrap_or(name.end))),
                    member_pointer => at = member_pointer.end - 1,
                },
            }
            at += 1;
        }
    }

    /// The parentheses that follow a name, apart from any around the name alone.
    pub fn parameters_after(self, name: NameShape) -> Option<Pos> {
        let (mut start, mut end) = (name.start, self.skip_attributes(name.end));
        while self.at(end) == sym::R_PAREN && self.before(start) == sym::L_PAREN {
            (start, end) = (start - 1, end + 1);
        }
        (self.at(end) == sym::L_PAREN).then_some(end)
    }

    pub fn has_auto_parameter(self, open: Pos) -> bool {
        let is_auto = |at: Pos| self.at(at) == sym::AUTO && self.before(at) != sym::NEW;
        self.tokens.slice(self.inside(open)).contains(&sym::AUTO) && self.within(open).level(open + 1).any(is_auto)
    }

    /// The end of a declarator's suffixes and clauses, and whether `override` or `final` is among them.
    pub fn declarator_end(self, mut at: Pos) -> Option<(Pos, bool)> {
        let (mut is_virtual, mut has_return_type) = (false, false);
        loop {
            match self.at(at) {
                sym::SEMI | sym::COMMA | sym::ASSIGN | sym::L_BRACE | sym::COLON | sym::TRY => {
                    return Some((at, is_virtual));
                }
                sym::REQUIRES => return Some((self.constraint_end(at + 1)?, is_virtual)),
                sym::OVERRIDE | sym::FINAL => is_virtual = true,
                sym::ARROW => has_return_type = true,
                sym::LT => at = self.skip_angles(at)? - 1,
                sym::EOF => return None,
                symbol if symbol.is_identifier() && !has_return_type => return None,
                _ => {}
            }
            at = self.skip(at);
        }
    }

    /// Passes over the initializer or the body after a declarator.
    pub fn ending(self, at: Pos, is_function: bool) -> Option<Ending> {
        if is_function && matches!(self.at(at), sym::L_BRACE | sym::COLON | sym::TRY) {
            let at = self.skip_if(at, sym::TRY);
            let open = if self.at(at) == sym::COLON {
                self.member_initializers_end(at)?
            } else {
                at
            };
            let mut end = self.skip(open);
            while self.at(end) == sym::CATCH {
                end = self.skip_if(self.skip_if(end + 1, sym::L_PAREN), sym::L_BRACE);
            }
            return (self.at(open) == sym::L_BRACE).then_some(Ending::Body { open, end });
        }
        let end = self.initializer_end(at, List::Declarators);
        match self.at(end) {
            sym::COMMA => Some(Ending::Comma(end)),
            sym::SEMI => Some(Ending::Semicolon(end)),
            _ => None,
        }
    }
}
