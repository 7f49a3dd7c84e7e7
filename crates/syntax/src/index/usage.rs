//! How a name is used at one place, as far as that limits where lookup searches for it, \[basic.lookup\].
//!
//! Every doubt is settled toward the usage that can mean more. In `a * b` the second name may be declared, but it counts
//! as used.

use usn_base::{Pos, Span, Symbol, Tokens, sym};

use super::Occurrences;
use super::summary::next_in_list;
use crate::skim::{Text, is_class_key, is_closing_angle, is_declared_between};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Usage {
    /// `int name` or `T name`: two words in a row, of which the second is declared. Nor is an attribute looked up.
    Declared,
    /// `struct name`, which may declare the class.
    Elaborated,
    /// `object.name` or `pointer->name`. It may also be a trailing return type, or start a qualifier.
    Member,
    /// `scope::name`, with the last word of the qualifier.
    Qualified(Symbol),
    /// `Class<T>::name` or `decltype(x)::name`; or `::name` after anything that is no word.
    Scoped,
    /// `name(` or `name<…>(`, where the arguments may lead to more namespaces.
    Called,
    Plain,
}

impl Usage {
    pub fn at(tokens: &Tokens, at: Pos) -> Self {
        let start = if tokens.before(at) == sym::TEMPLATE { at - 1 } else { at };
        let (before, after) = (tokens.before(start), tokens.at(at + 1));
        match before {
            sym::DOT | sym::ARROW => Self::Member,
            sym::SCOPE if tokens.before(start - 1).is_identifier() => Self::Qualified(tokens.before(start - 1)),
            sym::SCOPE => Self::Scoped,
            _ if is_class_key(before) => Self::Elaborated,
            _ if is_declared_between(before, after) => Self::Declared,
            sym::L_PAREN if tokens.before(start - 1) == sym::L_PAREN && tokens.before(start - 2) == sym::ATTRIBUTE => {
                Self::Declared
            }
            _ if after == sym::L_PAREN || after == sym::LT && may_end_in_call(tokens, at + 1) => Self::Called,
            _ => Self::Plain,
        }
    }
}

/// Whether a call may follow the template arguments that open here. Only a plain list is trusted to end where it seems to.
fn may_end_in_call(tokens: &Tokens, open: Pos) -> bool {
    let text = Text::new(tokens, Pos::MAX);
    let Some(end) = text.skip_angles(open) else { return true };
    // In `f<a < b>(c) > d`, the inner `<` opens nothing, so the list may end at any `>`.
    let is_called = |at: Pos| is_closing_angle(text.at(at)) && matches!(text.at(at + 1), sym::L_PAREN | sym::LT);
    text.level(open).take_while(|&at| at < end).any(is_called) || text.at(open + 1) == sym::LT
}

/// Whether the word at a position ends `using a::b::name;`.
pub fn is_sole_using_declarator(tokens: &Tokens, name: Pos) -> bool {
    let mut before = (0..name).rev().map(|at| tokens.at(at));
    tokens.at(name + 1) == sym::SEMI
        && before.find(|&word| word != sym::SCOPE && !word.is_identifier()) == Some(sym::USING)
}

/// Bounds on a number of arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Arity {
    pub least: usize,
    pub most: usize,
}

impl Arity {
    pub const ANY: Self = Self {
        least: 0,
        most: usize::MAX,
    };

    /// Of the call that the name at a position is the callee of, if that is plain to see.
    pub fn of_call(tokens: &Tokens, name: Pos) -> Self {
        // Template arguments are passed over only if they are single words, as in `get<0>(t)`.
        let is_plain = |at: &Pos| {
            tokens.at(*at) == sym::COMMA || tokens.at(*at).is_literal() || tokens.at(*at).is_identifier_or_keyword()
        };
        let open = match (tokens.at(name + 1), (name + 2..).find(|at| !is_plain(at))) {
            (sym::LT, Some(close)) if tokens.at(close) == sym::GT => close + 1,
            _ => name + 1,
        };
        match tokens.at(open) {
            sym::L_PAREN => Self::of_list(Text::new(tokens, tokens.partner(open)), open),
            _ => Self::ANY,
        }
    }

    /// Of the template arguments that follow the name at a position, if any do.
    pub fn of_template_arguments(tokens: &Tokens, name: Pos) -> Option<Self> {
        let text = Text::new(tokens, Pos::MAX);
        let end = (text.at(name + 1) == sym::LT).then(|| text.skip_angles(name + 1))??;
        let list = Text::new(tokens, end - 1);
        let starts = std::iter::successors(Some(name + 2), |&at| Some(next_in_list(list, at)));
        let ends: Vec<_> = starts
            .take_while(|&at| at < list.end())
            .map(|at| next_in_list(list, at) - 1)
            .collect();
        let least = ends.iter().filter(|&&end| list.before(end) != sym::ELLIPSIS).count();
        let most = if least == ends.len() { least } else { usize::MAX };
        Some(Self { least, most })
    }

    /// A comma may also stand in template arguments or in a conditional, and a pack may have any length.
    pub(super) fn of_list(list: Text<'_>, open: Pos) -> Self {
        let count = |token: Symbol| list.level(open + 1).filter(|&at| list.at(at) == token).count();
        let most = count(sym::COMMA) + usize::from(list.end() > open + 1);
        match (count(sym::ELLIPSIS), count(sym::LT) + count(sym::QUESTION)) {
            (0, 0) => Self { least: most, most },
            (0, _) => Self { least: 1, most },
            _ => Self::ANY,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.least <= other.most && other.least <= self.most
    }
}

/// The places where the language looks a name up although it is not written.
pub fn implied_uses(tokens: &Tokens, occurrences: &Occurrences<'_>, name: Symbol) -> Vec<Pos> {
    match tokens.text(name) {
        // The last token of a loop's parentheses belongs to its range, [stmt.ranged].
        "begin" | "end" => {
            let loops = occurrences.of(sym::FOR).filter(|&at| tokens.at(at + 1) == sym::L_PAREN);
            let heads = loops.map(|at| tokens.inside(at + 1));
            let range_based = heads.filter(|&head| tokens.slice(head).contains(&sym::COLON));
            range_based.map(|head| head.end - 1).collect()
        }
        // [dcl.struct.bind].
        "get" | "tuple_size" | "tuple_element" => {
            let is_specifier =
                |at: &Pos| tokens.at(*at).is_keyword() || matches!(tokens.at(*at), sym::AMP | sym::AMP_AMP);
            let opens_bindings =
                |&auto: &Pos| (auto..).find(|at| !is_specifier(at)).map(|at| tokens.at(at)) == Some(sym::L_BRACKET);
            occurrences.of(sym::AUTO).filter(opens_bindings).collect()
        }
        // [dcl.fct.def.coroutine].
        "coroutine_traits" | "coroutine_handle" => [sym::CO_AWAIT, sym::CO_RETURN, sym::CO_YIELD]
            .into_iter()
            .flat_map(|word| occurrences.of(word))
            .collect(),
        _ => Vec::new(),
    }
}

/// The innermost template-id, `decltype` or parameter of array type around a position.
pub fn enclosing_type(tokens: &Tokens, mut at: Pos) -> Option<Span> {
    let mut angles = 0_usize;
    loop {
        at = at.checked_sub(1)?;
        match tokens.at(at) {
            sym::SEMI | sym::L_BRACE | sym::R_BRACE => return None,
            sym::R_PAREN | sym::R_BRACKET => at = tokens.partner(at),
            sym::L_PAREN if tokens.before(at) == sym::DECLTYPE => return Some(Span::new(at - 1, tokens.skip(at))),
            sym::L_BRACKET => return enclosing_parameter(tokens, at),
            token if is_closing_angle(token) => angles += 1,
            sym::LT if angles > 0 => angles -= 1,
            sym::LT => break,
            _ => {}
        }
    }
    let end = Text::new(tokens, tokens.whole().end).skip_angles(at)?;
    let mut start = at.checked_sub(1).filter(|&name| tokens.at(name).is_identifier())?;
    while tokens.before(start) == sym::SCOPE {
        start -= 1 + Pos::from(tokens.before(start - 1).is_identifier());
    }
    Some(Span::new(start, end))
}

/// The parameter that an array's bound belongs to.
fn enclosing_parameter(tokens: &Tokens, bound: Pos) -> Option<Span> {
    let mut start = bound;
    loop {
        start = match tokens.before(start) {
            sym::L_PAREN | sym::COMMA => break,
            sym::R_PAREN | sym::R_BRACKET => tokens.partner(start - 1),
            sym::SEMI | sym::L_BRACE | sym::R_BRACE | sym::L_BRACKET => return None,
            _ => start.checked_sub(1)?,
        };
    }
    let end =
        std::iter::successors(Some(bound), |&at| Some(tokens.skip(at))).find(|&at| tokens.at(at) != sym::L_BRACKET)?;
    Some(Span::new(start, end))
}
