//! The roots: what a relevant declaration outside templates defines, and what an explicit instantiation instantiates.

use usn_search::Leaf;

use super::Goal;
use super::declarations::head_of;
use super::emission::is_class_instantiation;

use super::walk::Searcher;
use crate::prelude::*;

impl<'a> Searcher<'_, 'a> {
    pub fn visit_roots(&mut self) -> Answer<'a, ()> {
        for root in std::mem::take(&mut self.relevance.roots) {
            let outcome = self.visit_root(&root).and_then(|()| self.perform_pending());
            self.report(outcome)?;
        }
        Ok(())
    }

    fn visit_root(&mut self, root: &Leaf<'a>) -> Answer<'a, ()> {
        let (sema, entry) = (self.sema, root.entry());
        if entry.kind == EntryKind::Unknown {
            return sema.fatal(Code::Syntax, entry.span.start, "this declaration is not understood", ());
        }
        if is_class_instantiation(entry) {
            return self.visit_members(sema.item_class(sema.item_of(root))?, entry.at);
        }
        if self.goal == Goal::Emitted {
            let kept = sema.leaf_definition(root)?.filter(|defined| !defined.is_discardable);
            return kept.map_or(Ok(()), |defined| self.visit(defined.decl, entry.at, true));
        }
        let is_only_declared = entry.flags.contains(EntryFlags::INSTANTIATION | EntryFlags::EXTERN);
        if entry.flags.contains(EntryFlags::FRIEND) && entry.body.is_none() && entry.qualifier.is_some() {
            return Ok(());
        }
        if is_only_declared && entry.kind == EntryKind::Class {
            return sema.is_complete(sema.item_class(sema.item_of(root))?).map(drop);
        }
        if matches!(entry.kind, EntryKind::Class | EntryKind::Enum) && entry.body.is_some() {
            return match sema.leaf_entity(root)?.1 {
                Some(class) if entry.kind == EntryKind::Class => self.read(false, |reading| reading.class_head(class)),
                Some(enumeration) => self.read(false, |reading| reading.enumeration(enumeration)),
                None => Ok(()),
            };
        }
        if is_only_declared
            || !matches!(
                entry.kind,
                EntryKind::Value | EntryKind::StaticAssert | EntryKind::Alias
            )
        {
            return Ok(());
        }
        let (scope, decl) = sema.leaf_entity(root)?;
        if entry.kind != EntryKind::Value {
            return self.read(false, |reading| reading.assertion(entry, scope));
        }
        let Some(decl) = decl else {
            return sema.gap(entry.at, "no declaration matches this one", ());
        };
        if decl.kind != DeclKind::Binding && self.relevance.is_in(head_of(entry)) {
            self.read(false, |reading| reading.value_head(decl))?;
            if decl.kind == DeclKind::Function
                && !sema.is_cuda()
                && sema.own_attributes(decl)?.iter().any(|it| it.arguments.is_some())
            {
                self.list_declared(decl)?;
            }
        }
        if decl.kind == DeclKind::Function {
            for parameter in sema.declared_parameters(decl)? {
                if sema
                    .initial_syntax(parameter)?
                    .is_some_and(|(default, _)| self.relevance.is_in(default.span()))
                {
                    self.read(false, |reading| reading.unused_default(parameter))?;
                }
            }
        }
        match decl.kind {
            DeclKind::Field => self.read(false, |reading| reading.unused_default(decl)),
            DeclKind::Function if !sema.defines_function(entry) && !entry.flags.contains(EntryFlags::INSTANTIATION) => {
                Ok(())
            }
            DeclKind::Function => self.visit(sema.first_declaration(decl)?, entry.at, true),
            DeclKind::Binding if let Source::Binding { object, .. } = sema.info(decl).source => {
                self.visit(object, entry.at, true)
            }
            _ => self.visit(decl, entry.at, true),
        }
    }

    /// An explicit instantiation defines every member, and the virtual table.
    fn visit_members(&mut self, class: Decl<'a>, at: Pos) -> Answer<'a, ()> {
        self.sema
            .each_instantiated_member(class, &mut |member| match member.kind {
                DeclKind::Class if self.class_carries(member)? => {
                    self.read(true, |reading| reading.virtual_table(member))
                }
                DeclKind::Class => Ok(()),
                _ if !self.class_carries(member.class().unwrap_or(class))? => Ok(()),
                _ => self.visit(member, at, true),
            })
    }
}
