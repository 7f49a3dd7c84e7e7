//! The stages that need no lookup: the tokens and the index.

use bumpalo::Bump;
use usn_base::Span;
use usn_syntax::index::{self, EntryFlags, EntryKind, Key};
use usn_syntax::{Print, spelled};

use super::Listing;

/// One line for each line of source that gives a token.
pub(super) fn tokens(listing: &mut Listing) {
    let tokens = listing.tokens();
    let shown = tokens.whole().positions().filter(|&at| listing.shows(at));
    let placed: Vec<_> = shown.map(|at| (at, listing.place(at))).collect();
    for line in placed.chunk_by(|(a, here), (b, next)| (a + 1, here.file, here.line) == (*b, next.file, next.line)) {
        let (first, last) = (line[0].0, line[line.len() - 1].0);
        listing.line(0, first, spelled(tokens, Span::new(first, last + 1)));
    }
}

/// One line for each entry, with those of a namespace or a class indented under it.
pub(super) fn index(listing: &mut Listing) {
    let (tokens, arena) = (listing.tokens(), Bump::new());
    let mut open_scopes = vec![index::namespace(tokens, &arena, tokens.whole(), false).into_iter()];
    while let Some(entries) = open_scopes.last_mut() {
        let Some(entry) = entries.next() else {
            open_scopes.pop();
            continue;
        };
        listing.line(open_scopes.len() - 1, entry.at, entry.print(tokens));
        let members = match (entry.kind, entry.key, entry.body) {
            (EntryKind::Namespace, _, Some(body)) => {
                index::namespace(tokens, &arena, body, entry.flags.contains(EntryFlags::C_LINKAGE))
            }
            (EntryKind::Class, Key::Identifier(name), Some(body)) => index::class(tokens, &arena, body, Some(name)),
            (EntryKind::Class, _, Some(body)) => index::class(tokens, &arena, body, None),
            _ => continue,
        };
        open_scopes.push(members.into_iter());
    }
}
