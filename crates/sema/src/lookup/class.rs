//! Member lookup, \[class.member.lookup\].

use super::Gathered;
use crate::classes::ClassBody;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Unqualified lookup in a class, which passes over dependent bases, \[temp.dep\].
    pub(crate) fn lookup_within_class(
        &self,
        body: &'a ClassBody<'a>,
        key: Key,
        at: Pos,
        horizon: Pos,
        wanted: Wanted,
    ) -> Answer<'a, Found<'a>> {
        let found = self.lookup_declared(body, key, horizon, wanted)?;
        if !found.is_nothing() || body.tag.bases.is_none() {
            return Ok(found);
        }
        self.lookup_in_bases(self.independent_bases(body)?.iter().copied(), key, wanted, at)
    }

    /// The members that the class itself declares before `horizon`.
    pub(crate) fn lookup_declared(
        &self,
        body: &'a ClassBody<'a>,
        key: Key,
        horizon: Pos,
        wanted: Wanted,
    ) -> Answer<'a, Found<'a>> {
        let (mut gathered, mut borrowed) = (Gathered::default(), Few::new());
        for (index, entry) in body
            .index
            .named(key)
            .filter(|(_, entry)| entry.visible_from <= horizon && declares_member(entry))
        {
            if wanted == Wanted::Types && matches!(entry.kind, EntryKind::Value | EntryKind::Enumerator) {
                continue;
            }
            match self.borrowed_meaning(entry, body.scope())? {
                Some(Found::Functions(functions)) => borrowed.extend_from_slice(functions),
                Some(found) => gathered.add(found, wanted),
                None => gathered.add_decl(self.member_decl(body, index)?, wanted),
            }
        }
        if key == Key::Operator(Operator::Assign) {
            gathered.add(Found::Functions(self.implicit_assignments(body.class)?), wanted);
        }
        if key == Key::Operator(Operator::Equal) {
            borrowed.extend(self.implicit_equality(body)?);
        }
        gathered.add(Found::Functions(self.slice(&borrowed)), wanted);
        let Key::Identifier(name) = key else {
            return self.settle(gathered, body.tag.at);
        };
        if body.class.identifier() == Some(name) {
            gathered.add(Found::Injected(body.class), wanted);
        }
        let found = self.settle(gathered, body.tag.at)?;
        if !found.is_nothing() {
            return Ok(found);
        }
        for &index in body.index.irregular {
            let entry = &body.index.entries[index as usize];
            let found = match entry.kind {
                EntryKind::UsingEnum => self.lookup_using_enum(
                    self.parse_declaration(entry.declaration(), body.scope())?,
                    body.scope(),
                    name,
                )?,
                _ if entry.span.end > horizon || !self.tokens.slice(entry.span).contains(&name) => continue,
                EntryKind::Unknown => {
                    return self.fatal(
                        Code::Syntax,
                        entry.span.start,
                        "this may declare `{}`, and is not understood",
                        name,
                    );
                }
                _ => self.lookup_member(self.member_decl(body, index as usize)?, key, wanted, entry.at)?,
            };
            if !found.is_nothing() {
                return Ok(found);
            }
        }
        Ok(Found::Nothing)
    }

    /// Qualified lookup in a class and its bases.
    pub(crate) fn lookup_member(&self, class: Decl<'a>, key: Key, wanted: Wanted, at: Pos) -> Answer<'a, Found<'a>> {
        self.names.members.get_reentrant((class, key, wanted), || {
            if class.has(DeclFlags::CLOSURE) {
                return self.lookup_in_closure(class, key);
            }
            let Some(body) = self.class_body(class)? else {
                return self.ill(at, "`{}` is incomplete", class);
            };
            let found = self.lookup_declared(body, key, Pos::MAX, wanted)?;
            if !found.is_nothing() || body.tag.bases.is_none() {
                return Ok(found);
            }
            self.lookup_in_bases(self.bases(class)?.iter().map(|base| base.class), key, wanted, at)
        })
    }

    fn lookup_in_bases(
        &self,
        bases: impl Iterator<Item = Decl<'a>>,
        key: Key,
        wanted: Wanted,
        at: Pos,
    ) -> Answer<'a, Found<'a>> {
        let mut best = Found::Nothing;
        for base in bases {
            let found = self.lookup_member(base, key, wanted, at)?;
            best = match (holder(best), holder(found)) {
                (_, None) => best,
                (None, _) => found,
                (Some(old), Some(new))
                    if old == new || self.is_same_meaning(best, found)? || self.is_virtual_base_of(new, old)? =>
                {
                    best
                }
                (Some(old), Some(new)) if self.is_virtual_base_of(old, new)? => found,
                (_, Some(new)) => {
                    return self.reject(
                        Code::Ambiguous,
                        at,
                        "this member is found in `{}` and in another base",
                        new,
                    );
                }
            };
        }
        Ok(best)
    }

    fn is_same_meaning(&self, first: Found<'a>, second: Found<'a>) -> Answer<'a, bool> {
        Ok(match (first, second) {
            (Found::Decl(a), Found::Decl(b)) if a.kind == DeclKind::Alias && b.kind == DeclKind::Alias => {
                self.type_of(a)? == self.type_of(b)?
            }
            (Found::Injected(a), Found::Injected(b)) => a.template().is_some() && a.template() == b.template(),
            _ => false,
        })
    }
}

/// The class in which a member was found.
fn holder(found: Found<'_>) -> Option<Decl<'_>> {
    match found {
        Found::Decl(decl) => decl.parent,
        Found::Functions(functions) => functions.first()?.parent,
        Found::Injected(class) => Some(class),
        _ => None,
    }
}

/// Friends, specializations and passing mentions are no members.
pub(crate) fn declares_member(entry: &Entry<'_>) -> bool {
    entry.kind == EntryKind::Using
        || entry.kind != EntryKind::ClassMention
            && !entry.flags.intersects(EntryFlags::FRIEND | EntryFlags::HAS_ARGUMENTS)
            && !entry.heads.last().is_some_and(|head| head.parameters.is_empty())
}
