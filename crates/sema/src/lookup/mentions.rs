//! Classes that a member's declaration names first, \[basic.scope.pdecl\]. Such a class belongs to the nearest
//! namespace. The index of a namespace does not look into classes, so the name is sought among the tokens.
//!
//! ```cpp
//! namespace n { struct List { struct Node *first; }; }
//! n::Node *p;
//! ```

use usn_base::{Pos, Span, Symbol, sym};
use usn_model::{Answer, Decl};
use usn_syntax::index::{EntryKind, Key};

use super::items;
use super::unqualified::{Found, Query};
use crate::classes;
use crate::context::{Few, Sema};

/// The places of each `X` in `class X` among the members of a class and of its nested classes.
#[usn_base::recursive]
pub(crate) fn mentions_in_members(sema: &Sema, body: Span, class: Option<Symbol>) -> Few<Pos> {
    let (index, mut places) = (classes::class_index(sema, body, class), Few::new());
    for entry in index.entries {
        match (entry.kind, entry.body) {
            (EntryKind::Class, Some(nested)) => {
                places.extend(mentions_in_members(sema, nested, entry.key.identifier()))
            }
            (EntryKind::ClassMention, _) if !entry.heads.iter().any(|head| head.parameters.contains(entry.at)) => {
                places.push(entry.at)
            }
            _ => {}
        }
    }
    let is_member = |name| {
        let mut named = index.named(Key::Identifier(name));
        class == Some(name) || named.any(|(_, it)| it.kind == EntryKind::Class && super::declares_member(it))
    };
    places.retain(|at| !is_member(sema.tokens.at(*at)));
    places
}

/// The class that a member declares in one of the searched namespaces, given that lookup finds no type there.
pub(super) fn mentioned_by_member<'a>(
    sema: &Sema<'a>,
    is_searched: impl Fn(Decl<'a>) -> bool,
    query: Query,
) -> Answer<'a, Found<'a>> {
    let Key::Identifier(name) = query.key else {
        return Ok(Found::Nothing);
    };
    let in_class = |at: Pos| {
        let is_around = |item: &&items::Item| item.entry.kind == EntryKind::Class && item.entry.body.is_some();
        let item = items::items_at(sema, at).find(is_around)?;
        let places = mentions_in_members(sema, item.entry.body?, item.entry.key.identifier());
        places.contains(&at).then_some((at, item.scope.owner))
    };
    let mentions = sema.lookup.mentions.get_reentrant(name, || {
        let is_elaborated = |&at: &Pos| matches!(sema.tokens.before(at), sym::STRUCT | sym::CLASS | sym::UNION);
        let places = sema.occurrences().of(name).filter(is_elaborated);
        Ok(sema.slice(&places.filter_map(in_class).collect::<Few<_>>()))
    })?;
    let Some(&(at, namespace)) = mentions
        .iter()
        .find(|&&(at, namespace)| at < query.at && is_searched(namespace))
    else {
        return Ok(Found::Nothing);
    };
    for item in items::items_at(sema, at).filter(|item| item.entry.body.is_some() && !item.is_detached()) {
        let is_named_class =
            item.entry.kind == EntryKind::Class && item.entry.key != Key::Unnamed && item.entry.heads.is_empty();
        if is_named_class && super::has_member(sema, items::item_decl(sema, item)?, name, at)? {
            return Ok(Found::Nothing);
        }
    }
    // The namespace's own mention of the class stands for both.
    if items::items(sema, query.key).any(|item| item.entry.at == query.at && item.scope.owner == namespace) {
        return Ok(Found::Nothing);
    }
    items::mentioned_class(sema, namespace, name, at).map(Found::Decl)
}
