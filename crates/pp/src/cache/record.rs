//! One stored segment, as a run of 32-bit words.

use bytemuck::{Pod, cast, cast_slice, try_cast_slice};
use usn_base::{Symbol, sym};

use crate::directive::Action;
use crate::input::{HasInclude, IfSection};
use crate::locations::{Expansion, Origin};
use crate::macros::Access;

/// What a segment depends on, and what it does besides giving tokens.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    pub action: Action,
    /// The offset at which the next segment starts.
    pub end: u32,
    /// What it counts toward the limits on expansion: tokens and bytes.
    pub cost: [u32; 2],
    /// The macros that it read.
    pub macros: &'a [Access],
    /// The names that it found to be no macros.
    pub plain_names: &'a [Symbol],
    pub headers: &'a [HasInclude],
    pub feature_tests: &'a [Symbol],
    pub writes: &'a [Access],
    /// Those that are open at its end.
    pub if_sections: &'a [IfSection],
    /// If it put variants to a test: their state before it, in two words, and then the indices of those that were left.
    pub variants: &'a [u32],
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub head: Head<'a>,
    pub spellings: &'a [Symbol],
    pub origins: &'a [Origin],
    pub expansions: &'a [Expansion],
}

impl Head<'_> {
    pub fn write(&self, words: &mut Vec<u32>) {
        words.extend(encode(self.action));
        words.extend([self.end, self.cost[0], self.cost[1]]);
        put(words, self.macros);
        put(words, self.plain_names);
        put(words, self.headers);
        put(words, self.feature_tests);
        put(words, self.writes);
        put(words, self.if_sections);
        put(words, self.variants);
    }
}

impl<'a> Record<'a> {
    /// Appends what follows the head.
    pub fn write_tokens(spellings: &[Symbol], origins: &[Origin], expansions: &[Expansion], words: &mut Vec<u32>) {
        put(words, spellings);
        put(words, origins);
        put(words, expansions);
    }

    /// Any words are safe to read, but only a checksum says that they mean something.
    pub fn read(words: &'a [u32]) -> Option<Self> {
        let (&[kind, first, second, end, tokens, bytes], mut rest) = words.split_first_chunk()?;
        Some(Self {
            head: Head {
                action: decode([kind, first, second])?,
                end,
                cost: [tokens, bytes],
                macros: take(&mut rest)?,
                plain_names: take(&mut rest)?,
                headers: take(&mut rest)?,
                feature_tests: take(&mut rest)?,
                writes: take(&mut rest)?,
                if_sections: take(&mut rest)?,
                variants: take(&mut rest)?,
            },
            spellings: take(&mut rest)?,
            origins: take(&mut rest)?,
            expansions: take(&mut rest)?,
        })
    }
}

fn put<T: Pod>(words: &mut Vec<u32>, items: &[T]) {
    let items: &[u32] = cast_slice(items);
    words.push(items.len() as u32);
    words.extend_from_slice(items);
}

fn take<'a, T: Pod>(words: &mut &'a [u32]) -> Option<&'a [T]> {
    let length = *words.split_off_first()? as usize;
    try_cast_slice(words.split_off(..length)?).ok()
}

fn encode(action: Action) -> [u32; 3] {
    match action {
        Action::EndOfFile => [0, 0, 0],
        Action::Include { header, is_next, at } => [1 + u32::from(is_next), cast(header), at.0],
        Action::Pragma { text, at } => [3, cast(text), at.0],
        Action::Line { line, name } => [4, cast(name.unwrap_or(sym::EOF)), line],
    }
}

fn decode([kind, symbol, number]: [u32; 3]) -> Option<Action> {
    let (symbol, at): (Symbol, _) = (cast(symbol), Origin(number));
    Some(match kind {
        0 => Action::EndOfFile,
        1 | 2 => Action::Include {
            header: symbol,
            is_next: kind == 2,
            at,
        },
        3 => Action::Pragma { text: symbol, at },
        4 => Action::Line {
            line: number,
            name: (symbol != sym::EOF).then_some(symbol),
        },
        _ => return None,
    })
}
