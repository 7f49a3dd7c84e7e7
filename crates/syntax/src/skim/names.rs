//! The shape of a name in a declaration, where every `<` after it opens template arguments, \[expr.prim.id\].
//!
//! ```cpp
//! bool A<T>::operator< <U>(U); // qualifier `A<T>::`, key `operator<`
//! ```

use usn_base::{Operator, Pos, Span, Symbol, SymbolClass, sym};

use super::Text;

/// The name under which an entry is found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Key {
    Identifier(Symbol),
    Operator(Operator),
    /// Every literal operator.
    LiteralOperator,
    /// Every conversion function.
    Conversion,
    /// Also `using Base::Base`.
    Constructor,
    Destructor,
    /// A deduction guide for this template.
    Guide(Symbol),
    /// An unnamed class, enum, namespace or bit-field, a using-directive, a `static_assert`.
    Unnamed,
}

impl From<Symbol> for Key {
    fn from(name: Symbol) -> Self {
        Self::Identifier(name)
    }
}

impl From<Operator> for Key {
    fn from(operator: Operator) -> Self {
        Self::Operator(operator)
    }
}

impl Key {
    pub fn identifier(self) -> Option<Symbol> {
        match self {
            Self::Identifier(symbol) => Some(symbol),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct NameShape {
    pub start: Pos,
    /// Absent for the `C::*` of a pointer to member, which `end` then includes.
    pub key: Option<Key>,
    /// The end of the qualifier, which is empty if there is none.
    pub qualifier_end: Pos,
    /// The first token of the unqualified name.
    pub at: Pos,
    pub end: Pos,
    pub has_arguments: bool,
    /// It is `X::X`.
    pub repeats_qualifier: bool,
}

impl NameShape {
    pub fn qualifier(self) -> Option<Span> {
        (self.start < self.qualifier_end).then_some(Span::new(self.start, self.qualifier_end))
    }
}

impl Text<'_> {
    pub fn name_shape(self, start: Pos) -> Option<NameShape> {
        let (mut qualifier_end, mut previous) = (self.skip_if(start, sym::SCOPE), sym::EOF);
        loop {
            let at = self.skip_if(qualifier_end, sym::TEMPLATE);
            let symbol = self.at(at);
            let (key, id_end) = match symbol {
                _ if symbol.is_identifier() => (Some(Key::Identifier(symbol)), at + 1),
                sym::DECLTYPE if self.at(at + 1) == sym::L_PAREN => (Some(Key::Unnamed), self.skip(at + 1)),
                sym::TILDE => (Some(Key::Destructor), self.destructor_end(at)?),
                sym::STAR if at > start => (None, at + 1),
                sym::OPERATOR => match self.operator_name(at) {
                    Some((key, end)) => (Some(key), end),
                    None => (Some(Key::Conversion), self.conversion_end(at + 1)?),
                },
                _ => return None,
            };
            let has_arguments = self.at(id_end) == sym::LT;
            let end = if has_arguments {
                self.skip_angles(id_end)?
            } else {
                id_end
            };
            if self.at(end) != sym::SCOPE || !matches!(key, Some(Key::Identifier(_) | Key::Unnamed)) {
                let repeats_qualifier = symbol == previous;
                return Some(NameShape {
                    start,
                    key,
                    qualifier_end,
                    at,
                    end,
                    has_arguments,
                    repeats_qualifier,
                });
            }
            (qualifier_end, previous) = (end + 1, symbol);
        }
    }

    /// The end of `~X`, `~X<T>` or `~decltype(x)`.
    pub fn destructor_end(self, tilde: Pos) -> Option<Pos> {
        match (self.at(tilde + 1), self.at(tilde + 2)) {
            (sym::DECLTYPE, sym::L_PAREN) => Some(self.skip(tilde + 2)),
            (name, sym::LT) if name.is_identifier() => self.skip_angles(tilde + 2),
            (name, _) => name.is_identifier().then_some(tilde + 2),
        }
    }

    /// The operator function or literal operator whose name starts at this `operator`, and the end of the name.
    pub fn operator_name(self, keyword: Pos) -> Option<(Key, Pos)> {
        let (first, second) = (self.at(keyword + 1), self.at(keyword + 2));
        let is_array = second == sym::L_BRACKET && self.at(keyword + 3) == sym::R_BRACKET;
        let (operator, length) = match first {
            sym::L_PAREN if second == sym::R_PAREN => (Operator::Call, 2),
            sym::L_BRACKET if second == sym::R_BRACKET => (Operator::Index, 2),
            sym::GT_JOINED => (Operator::ShiftRight, 2),
            sym::NEW if is_array => (Operator::NewArray, 3),
            sym::DELETE if is_array => (Operator::DeleteArray, 3),
            sym::NEW => (Operator::New, 1),
            sym::DELETE => (Operator::Delete, 1),
            _ if first.class() == SymbolClass::String => {
                let has_suffix = !self.tokens.symbols.bytes(first).ends_with(b"\"");
                let end = if has_suffix { keyword + 2 } else { keyword + 3 };
                return (has_suffix || second.is_identifier_or_keyword()).then_some((Key::LiteralOperator, end));
            }
            _ => (Operator::of_token(first)?, 1),
        };
        Some((Key::Operator(operator), keyword + 1 + length))
    }

    /// The end of the type in a conversion function's name.
    fn conversion_end(self, mut at: Pos) -> Option<Pos> {
        loop {
            at = match self.at(at) {
                sym::L_PAREN | sym::SEMI | sym::COMMA | sym::EOF => return Some(at),
                sym::DECLTYPE | sym::TYPEOF | sym::ATTRIBUTE | sym::BIT_INT => self.skip(at + 1),
                sym::LT => self.skip_angles(at)?,
                _ => self.skip(at),
            };
        }
    }
}
