//! Lookup in namespaces, through inline namespaces and using-directives, \[namespace.udir\].

use super::{Gathered, is_part_of};
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Adds what a namespace and its inline namespaces declare before `at`.
    pub(crate) fn gather(
        &self,
        namespace: Decl<'a>,
        key: Key,
        at: Pos,
        wanted: Wanted,
        gathered: &mut Gathered<'a>,
    ) -> Answer<'a, ()> {
        for item in self.items(key) {
            let entry = item.entry;
            if entry.span.start > at {
                break;
            }
            if entry.visible_from > at || !is_part_of(item.scope.owner, namespace) {
                continue;
            }
            if let Some(decl) = item.decl.get() {
                gathered.add_decl(decl, wanted);
            } else if item.is_detached()
                || wanted == Wanted::Types && matches!(entry.kind, EntryKind::Value | EntryKind::Enumerator)
            {
            } else if let Some(found) = self.borrowed_meaning(entry, item.scope)? {
                gathered.add(found, wanted);
            } else if entry.kind != EntryKind::ClassMention || self.mention_declares(item)? {
                gathered.add_decl(self.item_decl(item)?, wanted);
            }
        }
        Ok(())
    }

    /// Adds the namespaces that a namespace's directives nominate, transitively.
    fn add_nominees(&self, namespace: Decl<'a>, at: Pos, nominees: &mut Few<Decl<'a>>) -> Answer<'a, ()> {
        for item in self.irregular_items(at) {
            if item.entry.kind != EntryKind::UsingNamespace || !is_part_of(item.scope.owner, namespace) {
                continue;
            }
            let nominee = self.names.nominees.get_reentrant(item.entry.span.start, || {
                let ast::Declaration::UsingNamespace(name) =
                    self.parse_declaration(item.entry.declaration(), item.scope)?
                else {
                    return Ok(None);
                };
                self.named_namespace(name, item.scope).map(Some)
            })?;
            if let Some(nominee) = nominee.filter(|nominee| !nominees.contains(nominee)) {
                nominees.push(nominee);
                self.add_nominees(nominee, at, nominees)?;
            }
        }
        Ok(())
    }

    pub(crate) fn named_namespace(&self, name: &'a ast::Name<'a>, scope: Scope<'a>) -> Answer<'a, Decl<'a>> {
        match self.lookup_name(name, scope, Wanted::Types)? {
            Found::Decl(namespace) if namespace.kind == DeclKind::Namespace => Ok(namespace),
            _ => self.fatal(
                Code::Undeclared,
                name.at,
                "`{}` is not a namespace",
                self.tokens.at(name.at),
            ),
        }
    }

    /// The namespace part of unqualified lookup. A nominated namespace's names appear in the nearest namespace
    /// that holds both it and the directive.
    pub(crate) fn lookup_outward(
        &self,
        start: Scope<'a>,
        key: Key,
        at: Pos,
        wanted: Wanted,
        mut nominees: Few<Decl<'a>>,
    ) -> Answer<'a, Found<'a>> {
        if self.items(key).next().is_some() {
            for nominee in nominees.clone() {
                self.add_nominees(nominee, at, &mut nominees)?;
            }
            let mut searched = 0u64;
            for scope in enclosing(start) {
                let namespace = scope.owner;
                let mut gathered = Gathered::default();
                self.gather(namespace, key, at, wanted, &mut gathered)?;
                self.add_nominees(namespace, at, &mut nominees)?;
                for (index, &nominee) in nominees.iter().enumerate() {
                    let bit = 1u64.checked_shl(index as u32).unwrap_or(0);
                    if searched & bit == 0 && nominee.ancestors().any(|outer| outer == namespace) {
                        searched |= bit;
                        if !is_part_of(nominee, namespace) {
                            self.gather(nominee, key, at, wanted, &mut gathered)?;
                        }
                    }
                }
                let found = self.settle(gathered, at)?;
                if !found.is_nothing() {
                    return Ok(found);
                }
            }
        }
        self.lookup_irregular(
            |namespace| start.owner.ancestors().any(|outer| is_part_of(namespace, outer)),
            key,
            at,
        )
    }

    /// Qualified lookup, \[namespace.qual\].
    pub(crate) fn lookup_in_namespace(
        &self,
        namespace: Decl<'a>,
        key: Key,
        at: Pos,
        wanted: Wanted,
    ) -> Answer<'a, Found<'a>> {
        let mut gathered = Gathered::default();
        self.gather(namespace, key, at, wanted, &mut gathered)?;
        let found = self.settle(gathered, at)?;
        if !found.is_nothing() {
            return Ok(found);
        }
        let (mut nominees, mut gathered) = (Few::new(), Gathered::default());
        self.add_nominees(namespace, at, &mut nominees)?;
        for nominee in nominees {
            self.gather(nominee, key, at, wanted, &mut gathered)?;
        }
        match self.settle(gathered, at)? {
            Found::Nothing => self.lookup_irregular(|inner| is_part_of(inner, namespace), key, at),
            found => Ok(found),
        }
    }

    /// The names that the index cannot see: those of `using enum`, of an anonymous union, and of unread text.
    fn lookup_irregular(&self, is_searched: impl Fn(Decl<'a>) -> bool, key: Key, at: Pos) -> Answer<'a, Found<'a>> {
        let Key::Identifier(name) = key else {
            return Ok(Found::Nothing);
        };
        for item in self
            .irregular_items(at)
            .filter(|item| item.entry.kind != EntryKind::UsingNamespace && is_searched(item.scope.owner))
        {
            if item.entry.kind == EntryKind::UsingEnum {
                let found = self.lookup_using_enum(
                    self.parse_declaration(item.entry.declaration(), item.scope)?,
                    item.scope,
                    name,
                )?;
                if !found.is_nothing() {
                    return Ok(found);
                }
            } else if self.tokens.slice(item.entry.span).contains(&name) {
                return self.fatal(
                    Code::Syntax,
                    item.entry.span.start,
                    "this may declare `{}`, and is not understood",
                    name,
                );
            }
        }
        Ok(Found::Nothing)
    }

    pub(crate) fn lookup_using_enum(
        &self,
        declaration: &'a ast::Declaration<'a>,
        scope: Scope<'a>,
        name: Symbol,
    ) -> Answer<'a, Found<'a>> {
        let ast::Declaration::UsingEnum(target) = declaration else {
            return Ok(Found::Nothing);
        };
        match self.named_type(target, scope)?.enumeration() {
            Some(enumeration) => self.lookup_enumerator(enumeration, name, Pos::MAX),
            None => Ok(Found::Nothing),
        }
    }

    /// A member of namespace `std` that the language itself refers to.
    pub(crate) fn lookup_std(&self, name: &str) -> Answer<'a, Option<Decl<'a>>> {
        self.lookup_library("std", name)
    }

    pub(crate) fn lookup_library(&self, namespace: &str, name: &str) -> Answer<'a, Option<Decl<'a>>> {
        let key = |name: &str| self.tokens.symbols.find(name.as_bytes()).map(Key::Identifier);
        let (Some(library), Some(key)) = (
            key(namespace).and_then(|key| self.reopened(self.global.owner, key)),
            key(name),
        ) else {
            return Ok(None);
        };
        Ok(
            match self.lookup_in_namespace(library.owner, key, Pos::MAX, Wanted::Types)? {
                Found::Decl(decl) => Some(decl),
                _ => None,
            },
        )
    }
}
