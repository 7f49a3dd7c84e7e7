//! The index of a whole unit: the entries of all its namespaces, and where each spelling occurs.
//!
//! It is flat tables that only grow. So the index of a file's preamble is stored with that, and a later reading adds the
//! rest of the file to it in place. An entry is unpacked only when it is asked for.

use std::ops::Range;

use bumpalo::Bump;
use serde::{Deserialize, Serialize};
use usn_base::{Pos, Span, Tokens, at_once, sym};
use usn_image::{Column, Image};

use super::chains::Chains;
use super::occurrences::Blocks;
use super::packed::{PackedEntry, PackedHead};
use super::scope::{Indexer, Owner};
use super::{Entry, EntryFlags, EntryKind, Key, Occurrences};

/// Fewer tokens are not worth a second thread.
const MANY_TOKENS: Pos = 50_000;

/// The slots of the keys that have no symbol.
const OPERATOR_SLOTS: usize = 64;

/// Entries are numbered in source order, so those of a namespace follow its own.
#[derive(Default, Serialize, Deserialize)]
pub struct UnitIndex {
    entries: Entries,
    occurrences: Blocks,
}

/// Those of the declarations before `end`.
#[derive(Default, Serialize, Deserialize)]
struct Entries {
    end: Pos,
    list: Column<PackedEntry>,
    heads: Column<PackedHead>,
    /// Where each starts. A search of these stays within the processor's cache.
    starts: Column<Pos>,
    /// By [`UnitIndex::slot`], less the namespaces.
    by_key: Chains,
    namespaces: Column<u32>,
    irregular: Column<u32>,
}

/// What is known of an entry without unpacking it.
#[derive(Clone, Copy)]
pub struct Placing {
    pub key: Key,
    pub kind: EntryKind,
    pub at: Pos,
    pub body: Option<Span>,
    /// The block that it stands in: 0 for the global namespace, and then one for each of [`UnitIndex::namespaces`].
    pub block: usize,
}

impl UnitIndex {
    /// `learnt` is what [`Self::of_preamble`] gave for the first of the tokens.
    pub fn new(tokens: &Tokens, learnt: Option<Image>) -> Self {
        let index: Self = learnt.and_then(Image::into_value).unwrap_or_default();
        index.extended(tokens, tokens.whole().end)
    }

    /// As much of the index as no further token can change.
    pub fn of_preamble(tokens: &Tokens) -> Option<Image> {
        let (mut at, mut end, arena) = (0, 0, Bump::new());
        let mut indexer = Indexer::new(tokens, &arena, tokens.whole(), Owner::Namespace);
        while at < tokens.whole().end {
            at = indexer.step(at, false);
            let last = indexer.entries.drain(..).next_back();
            if tokens.before(at) == sym::SEMI || last.is_some_and(|it| it.kind == EntryKind::Namespace) {
                end = at;
            }
        }
        Image::of(&Self::default().extended(tokens, end))
    }

    /// Goes on to the end of a declaration of the global namespace.
    fn extended(mut self, tokens: &Tokens, end: Pos) -> Self {
        let is_long = end - self.entries.end >= MANY_TOKENS;
        let mut index = || self.entries.extend(tokens, end);
        let mut search = || self.occurrences.extend(tokens);
        match is_long {
            true => at_once(index, search),
            false => (index(), search()),
        };
        self
    }

    pub fn occurrences<'a>(&'a self, tokens: &'a Tokens) -> Occurrences<'a> {
        Occurrences::new(tokens, &self.occurrences)
    }

    pub fn entry_count(&self) -> usize {
        self.entries.list.len()
    }

    pub fn entry<'a>(&self, number: usize, arena: &'a Bump) -> Entry<'a> {
        self.entries.list[number].unpack(&self.entries.heads, arena)
    }

    #[inline]
    pub fn placing(&self, number: usize) -> Placing {
        let entry = &self.entries.list[number];
        Placing {
            key: entry.key(),
            kind: entry.kind(),
            at: entry.at,
            body: entry.body(),
            block: entry.block as usize,
        }
    }

    /// The entry of each block of a namespace.
    pub fn namespaces(&self) -> impl Iterator<Item = usize> {
        self.entries.namespaces.iter().map(|&number| number as usize)
    }

    /// The entries that may bring in names under which they are not filed: using-directives, `using enum`, anonymous
    /// unions and unread text.
    pub fn irregular(&self) -> impl Iterator<Item = usize> {
        self.entries.irregular.iter().map(|&number| number as usize)
    }

    /// The entries with a key, but for namespaces, last first. The deduction guides of a name count as its own.
    pub fn filed_with(&self, key: Key) -> impl Iterator<Item = usize> {
        self.entries.by_key.of(Self::slot(key)).map(|number| number as usize)
    }

    /// The entries whose declaration holds a position, but for namespaces.
    pub fn entries_at(&self, at: Pos) -> Range<usize> {
        let end = self.entries.starts.partition_point(|&start| start <= at);
        let holds = |entry: &&PackedEntry| entry.kind() != EntryKind::Namespace && entry.span.contains(at);
        end - self.entries.list[..end].iter().rev().take_while(holds).count()..end
    }

    /// A number that a key shares with those that are filed with it.
    pub fn slot(key: Key) -> usize {
        match key {
            Key::Identifier(symbol) | Key::Guide(symbol) => OPERATOR_SLOTS + symbol.index(),
            Key::Operator(operator) => 5 + operator as usize,
            Key::Unnamed => 0,
            Key::LiteralOperator => 1,
            Key::Conversion => 2,
            Key::Constructor => 3,
            Key::Destructor => 4,
        }
    }
}

impl Entries {
    fn extend(&mut self, tokens: &Tokens, end: Pos) {
        // Real code has about one entry for thirty tokens, and room that is never written costs nothing.
        let (count, arena) = ((end - self.end) as usize / 16, Bump::new());
        self.list.reserve(count);
        self.by_key.reserve(OPERATOR_SLOTS + tokens.symbols.count(), count);
        let mut indexer = Indexer::new(tokens, &arena, tokens.whole(), Owner::Namespace);
        while self.end < end {
            self.end = indexer.step(self.end, false);
            (indexer.entries.drain(..)).for_each(|entry| self.add(tokens, &arena, &entry, 0));
        }
    }

    #[usn_base::recursive]
    fn add(&mut self, tokens: &Tokens, arena: &Bump, entry: &Entry, block: u32) {
        use EntryKind::{Namespace, Unknown, UsingEnum, UsingNamespace};
        let number = self.list.len() as u32;
        self.list.push(PackedEntry::new(entry, block, &mut self.heads));
        self.starts.push(entry.span.start);
        if matches!(entry.kind, UsingNamespace | UsingEnum | Unknown) || entry.flags.contains(EntryFlags::ANONYMOUS) {
            self.irregular.push(number);
        }
        if entry.kind != Namespace {
            return self.by_key.add(UnitIndex::slot(entry.key), number);
        }
        self.namespaces.push(number);
        let (block, c_linkage) = (
            self.namespaces.len() as u32,
            entry.flags.contains(EntryFlags::C_LINKAGE),
        );
        for inner in super::namespace(tokens, arena, entry.body.unwrap_or_default(), c_linkage) {
            self.add(tokens, arena, &inner, block);
        }
    }
}
