//! \[temp.inst\] and \[temp.explicit\]: the roots of the search. They are the relevant declarations outside templates,
//! and the explicit instantiations.
//!
//! ```cpp
//! template <class T> struct Task { void run() { launch<T>(); } };
//! template struct Task<int>;  // defines `run`, though nothing calls it
//! ```

use usn_base::Pos;
use usn_model::{Answer, Decl, DeclKind};
use usn_search::Leaf;
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryFlags, EntryKind};

use super::explicit::{self, is_class_instantiation};
use super::goals::Goal;
use super::walk::Searcher;
use super::{emission, entity, implied, index};
use crate::context::Source;
use crate::decls::head_of;
use crate::{attributes, classes, functions, variables};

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
            return entity::unknown_declaration(sema, entry);
        }
        if is_class_instantiation(entry) {
            return self.visit_members(entity::item_class(sema, index::item_of(sema, root))?, entry.at);
        }
        // The object of a namespace's anonymous union has no declarator, and takes its member's initializer.
        if root.path[0].flags.contains(EntryFlags::ANONYMOUS)
            && entry.kind == EntryKind::Value
            && let (_, Some(field)) = entity::leaf_entity(sema, root)?
        {
            self.read(true, |reading| reading.initializer(field))?;
        }
        if self.goal == Goal::Emitted {
            let kept = emission::leaf_definition(sema, root)?.filter(|defined| !defined.is_discardable);
            return kept.map_or(Ok(()), |defined| self.visit(defined.decl, entry.at, true));
        }
        let is_only_declared = entry.flags.contains(EntryFlags::INSTANTIATION | EntryFlags::EXTERN);
        if entry.flags.contains(EntryFlags::FRIEND) && entry.body.is_none() && entry.qualifier.is_some() {
            return Ok(());
        }
        if is_only_declared && entry.kind == EntryKind::Class {
            return classes::is_complete(sema, entity::item_class(sema, index::item_of(sema, root))?).map(drop);
        }
        if matches!(entry.kind, EntryKind::Class | EntryKind::Enum) && entry.body.is_some() {
            return match entity::leaf_entity(sema, root)?.1 {
                Some(class) if entry.kind == EntryKind::Class => self.read(false, |reading| reading.class_head(class)),
                Some(enumeration) => self.read(false, |reading| reading.enumeration(enumeration)),
                None => Ok(()),
            };
        }
        use EntryKind::{Alias, StaticAssert, Value};
        if is_only_declared || !matches!(entry.kind, Value | StaticAssert | Alias) {
            return Ok(());
        }
        let (scope, decl) = entity::leaf_entity(sema, root)?;
        if entry.kind != EntryKind::Value {
            return self.read(false, |reading| reading.assertion(entry, scope));
        }
        match decl {
            Some(decl) => self.visit_value(entry, decl),
            None => sema.gap(entry.at, "no declaration matches this one", ()),
        }
    }

    /// A function, a variable or a field: its declaration, its default arguments, and then its definition.
    fn visit_value(&mut self, entry: &Entry<'a>, decl: Decl<'a>) -> Answer<'a, ()> {
        let sema = self.sema;
        if decl.kind != DeclKind::Binding && self.relevance.is_in(head_of(entry)) {
            self.read(false, |reading| reading.value_head(decl))?;
            let has_arguments = |attribute: &&ast::Attribute| attribute.arguments.is_some();
            if decl.kind == DeclKind::Function
                && !sema.is_cuda()
                && attributes::own_attributes(sema, decl)?.iter().any(has_arguments)
            {
                self.list_declared(decl)?;
            }
        }
        if decl.kind == DeclKind::Function {
            for parameter in functions::declared_parameters(sema, decl)? {
                let default = variables::initial_syntax(sema, parameter)?;
                if default.is_some_and(|(default, _)| self.relevance.is_in(default.span())) {
                    self.read(false, |reading| reading.unused_default(parameter))?;
                }
            }
        }
        match decl.kind {
            DeclKind::Field => self.read(false, |reading| reading.unused_default(decl)),
            DeclKind::Function
                if !index::defines_function(sema, entry) && !entry.flags.contains(EntryFlags::INSTANTIATION) =>
            {
                Ok(())
            }
            DeclKind::Function => self.visit(functions::first_declaration(sema, decl)?, entry.at, true),
            DeclKind::Binding if let Source::Binding { object, .. } = sema.info(decl).source => {
                self.visit(object, entry.at, true)?;
                let value = implied::bound_value(sema, decl)?;
                self.read(true, |reading| value.map_or(Ok(()), |value| reading.uses_of(value)))
            }
            _ => self.visit(decl, entry.at, true),
        }
    }

    /// An explicit instantiation defines every member, and the virtual table.
    fn visit_members(&mut self, class: Decl<'a>, at: Pos) -> Answer<'a, ()> {
        explicit::each_instantiated_member(self.sema, class, &mut |member| match member.kind {
            DeclKind::Class if self.class_carries(member)? => self.read(true, |reading| reading.virtual_table(member)),
            DeclKind::Class => Ok(()),
            _ if !self.class_carries(member.class().unwrap_or(class))? => Ok(()),
            _ => self.visit(member, at, true),
        })
    }
}
