//! The roots: what a hot declaration outside templates defines, and what an explicit instantiation instantiates.

use super::Goal;
use super::declarations::head_of;
use super::emission::is_class_instantiation;
use super::leaf::Leaf;
use super::walk::Searcher;
use crate::prelude::*;

impl<'a> Searcher<'_, 'a> {
    pub fn visit_roots(&mut self) -> Answer<'a, ()> {
        let sema = self.sema;
        for root in std::mem::take(&mut self.heat.roots) {
            let outcome = self.visit_root(&root).and_then(|()| self.follow_sighted());
            self.tolerate(outcome)?;
        }
        // A class's members may be hot although nothing in its instantiation is.
        for item in sema.all_items().iter().filter(|item| is_class_instantiation(item.entry)) {
            let outcome = sema.item_class(item).and_then(|class| self.visit_members(class, item.entry.at));
            self.tolerate(outcome)?;
        }
        Ok(())
    }

    fn visit_root(&mut self, root: &Leaf<'a>) -> Answer<'a, ()> {
        let (sema, entry) = (self.sema, root.entry());
        if self.goal == Goal::Emitted {
            let kept = sema.leaf_definition(root)?.filter(|defined| !defined.is_discardable);
            return kept.map_or(Ok(()), |defined| self.visit(defined.decl, entry.at, true));
        }
        let is_only_declared = entry.flags.contains(EntryFlags::INSTANTIATION | EntryFlags::EXTERN);
        let is_own = !sema.tokens.is_system(entry.at) && !entry.flags.contains(EntryFlags::FRIEND);
        if is_own && matches!(entry.kind, EntryKind::Class | EntryKind::Enum) && entry.body.is_some() {
            return match sema.leaf_entity(root)?.1 {
                Some(class) if entry.kind == EntryKind::Class => self.read(false, |reading| reading.class_head(class)),
                Some(enumeration) => self.read(false, |reading| reading.enumeration(enumeration)),
                None => Ok(()),
            };
        }
        if is_only_declared || !matches!(entry.kind, EntryKind::Value | EntryKind::StaticAssert | EntryKind::Alias) {
            return Ok(());
        }
        let (scope, decl) = sema.leaf_entity(root)?;
        if entry.kind != EntryKind::Value {
            return self.read(false, |reading| reading.assertion(entry, scope));
        }
        let Some(decl) = decl else { return sema.gap(entry.at, "no declaration matches this one", ()) };
        if is_own && decl.kind != DeclKind::Binding && self.heat.is_in(head_of(entry)) {
            self.read(false, |reading| reading.value_head(decl))?;
        }
        if decl.kind == DeclKind::Function {
            for parameter in sema.declared_parameters(decl)? {
                if sema.initial_syntax(parameter)?.is_some_and(|(default, _)| self.heat.is_in(default.span())) {
                    self.read(false, |reading| reading.unused_default(parameter))?;
                }
            }
        }
        match decl.kind {
            DeclKind::Field => self.read(false, |reading| reading.unused_default(decl)),
            DeclKind::Function if !root.defines_function(sema) && !entry.flags.contains(EntryFlags::INSTANTIATION) => {
                Ok(())
            }
            DeclKind::Function => self.visit(sema.first_declaration(decl)?, entry.at, true),
            DeclKind::Binding if let Source::Binding { object, .. } = sema.info(decl).source => {
                self.visit(object, entry.at, true)
            }
            _ => self.visit(decl, entry.at, true),
        }
    }

    fn visit_members(&mut self, class: Decl<'a>, at: Pos) -> Answer<'a, ()> {
        self.sema.each_instantiated_member(class, &mut |member| {
            let is_needed = member.kind == DeclKind::Class
                || self.class_carries(member.class().unwrap_or(class))?
                || self.may_be_hot(member)?;
            if is_needed { self.visit(member, at, true) } else { Ok(()) }
        })
    }

    fn may_be_hot(&self, member: Decl<'a>) -> Answer<'a, bool> {
        Ok(self.sema.namesakes(member)?.iter().any(|other| self.heat.is_in(other.entry.span)))
    }
}
