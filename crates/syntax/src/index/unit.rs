//! The index of a whole unit: the entries of all its namespaces, and where each spelling occurs.
//!
//! Where readings of a file share a [prefix](usn_base::Prefix), the first leaves that part of its index for the others.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use usn_base::{Pos, Tokens, at_once, sym};

use super::occurrences::Blocks;
use super::scope::{Indexer, Owner};
use super::{Entry, EntryFlags, EntryKind, Occurrences, TemplateHead};

/// Fewer tokens are not worth a second thread.
const MANY_TOKENS: Pos = 50_000;

pub struct UnitIndex<'a> {
    /// In source order, so those of a namespace follow its own.
    pub entries: &'a [Entry<'a>],
    pub occurrences: Occurrences<'a>,
}

/// The index of the tokens before `end`, free of any arena.
struct Kept {
    end: Pos,
    /// Each with the number of its template heads.
    entries: Vec<(Entry<'static>, usize)>,
    heads: Vec<TemplateHead>,
    blocks: Blocks,
}

/// A place between two declarations of the global namespace, and how many entries stand before it.
type Cut = (Pos, usize);

impl<'a> UnitIndex<'a> {
    pub fn new(tokens: &'a Tokens, arena: &'a Bump) -> Self {
        let prefix = tokens.prefix.as_deref();
        let kept = prefix.and_then(|prefix| prefix.learnt.get()?.downcast_ref::<Kept>());
        // Real code has about one entry for thirty tokens, and room that is never written costs nothing.
        let mut entries = ArenaVec::with_capacity_in(tokens.spellings.len() / 16, arena);
        let (start, blocks) = match kept {
            Some(kept) => (kept.restore(arena, &mut entries), kept.blocks.clone()),
            None => (0, Blocks::default()),
        };
        let mut index = || add_globals(tokens, arena, start, &mut entries);
        let search = || Occurrences::after(tokens, blocks);
        let (cut, occurrences) = match tokens.whole().end - start < MANY_TOKENS {
            true => (index(), search()),
            false => at_once(index, search),
        };
        let entries = entries.into_bump_slice();
        if let Some(prefix) = prefix {
            prefix.learnt.get_or_init(|| Box::new(Kept::new(tokens, entries, cut)));
        }
        Self { entries, occurrences }
    }
}

/// Adds the entries from `at` on. Gives the last place in the prefix before which they depend on no later token.
fn add_globals<'a>(tokens: &Tokens, arena: &'a Bump, mut at: Pos, all: &mut ArenaVec<Entry<'a>>) -> Cut {
    let mut indexer = Indexer::new(tokens, arena, tokens.whole(), Owner::Namespace);
    let (prefix_end, mut cut) = (tokens.prefix.as_ref().map_or(0, |prefix| prefix.end), (0, 0));
    while at < tokens.whole().end {
        at = indexer.step(at, false);
        let is_namespace = |entry: &Entry| entry.kind == EntryKind::Namespace;
        let is_closed = tokens.before(at) == sym::SEMI || indexer.entries.last().is_some_and(is_namespace);
        add_nested(tokens, arena, indexer.entries.drain(..), all);
        if is_closed && at <= prefix_end {
            cut = (at, all.len());
        }
    }
    cut
}

#[usn_base::recursive]
fn add_nested<'a>(
    tokens: &Tokens,
    arena: &'a Bump,
    entries: std::vec::Drain<Entry<'a>>,
    all: &mut ArenaVec<Entry<'a>>,
) {
    for entry in entries {
        all.push(entry);
        if entry.kind == EntryKind::Namespace {
            let (body, c_linkage) = (
                entry.body.unwrap_or_default(),
                entry.flags.contains(EntryFlags::C_LINKAGE),
            );
            add_nested(
                tokens,
                arena,
                super::namespace(tokens, arena, body, c_linkage).drain(..),
                all,
            );
        }
    }
}

impl Kept {
    fn new(tokens: &Tokens, entries: &[Entry], (end, count): Cut) -> Self {
        let entries = &entries[..count];
        Self {
            end,
            entries: (entries.iter())
                .map(|it| (it.with_heads(&[]), it.heads.len()))
                .collect(),
            heads: entries.iter().flat_map(|entry| entry.heads).copied().collect(),
            blocks: Blocks::default().extended(tokens, end),
        }
    }

    /// Gives the position behind the entries.
    fn restore<'a>(&self, arena: &'a Bump, entries: &mut ArenaVec<Entry<'a>>) -> Pos {
        let mut heads: &[TemplateHead] = arena.alloc_slice_copy(&self.heads);
        let restore = |(entry, count): &(Entry, usize)| entry.with_heads(heads.split_off(..*count).unwrap_or_default());
        entries.extend(self.entries.iter().map(restore));
        self.end
    }
}
