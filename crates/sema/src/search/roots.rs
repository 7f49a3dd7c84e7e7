//! The roots: what a hot declaration outside templates defines, and what an explicit instantiation instantiates.

use super::Goal;
use super::emission::is_class_instantiation;
use super::leaf::Leaf;
use super::walk::Searcher;
use crate::decl::key_of;
use crate::lookup::{Item, Redeclaration};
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
        if is_only_declared || !matches!(entry.kind, EntryKind::Value | EntryKind::StaticAssert | EntryKind::Alias) {
            return Ok(());
        }
        let (scope, decl) = sema.leaf_entity(root)?;
        if entry.kind != EntryKind::Value {
            return self.read(false, |reading| reading.assertion(entry, scope));
        }
        let Some(decl) = decl else { return sema.gap(entry.at, "no declaration matches this one", ()) };
        if decl.kind == DeclKind::Function {
            for parameter in sema.declared_parameters(decl)? {
                if sema.initial_syntax(parameter)?.is_some_and(|(default, _)| self.heat.is_in(default.span())) {
                    self.read(false, |reading| reading.unused_default(parameter))?;
                }
            }
        }
        match decl.kind {
            DeclKind::Field => self.read(false, |reading| reading.unused_default(decl)),
            DeclKind::Function
                if !root.defines_function(sema.tokens) && !entry.flags.contains(EntryFlags::INSTANTIATION) =>
            {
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

impl<'a> Sema<'a> {
    /// The scope of a declaration outside templates, and the function, variable or field that it is about.
    pub(super) fn leaf_entity(&self, leaf: &Leaf<'a>) -> Answer<'a, (Scope<'a>, Option<Decl<'a>>)> {
        let (entry, mut scope) = (leaf.entry(), leaf.item.scope);
        let mut decl = match leaf.item.entry.kind {
            EntryKind::Class => Some(self.item_class(leaf.item)?),
            EntryKind::Value => return Ok((scope, self.item_entity(leaf.item)?)),
            _ => None,
        };
        for &member in &leaf.path[1..] {
            let Some(body) = decl.map(|class| self.class_body(class)).transpose()?.flatten() else {
                return self.gap(entry.at, "the class of this member is not understood", ());
            };
            let index = body
                .index
                .entries
                .iter()
                .position(|other| std::ptr::eq(other, member))
                .filter(|_| matches!(member.kind, EntryKind::Value | EntryKind::Class));
            (scope, decl) = (body.scope(), index.map(|index| self.member_decl(body, index)).transpose()?);
        }
        if entry.kind == EntryKind::Value
            && !entry.heads.is_empty()
            && let Some(specialization) = self.redeclaration(scope.owner, entry)?
        {
            decl = self.specialized_function(specialization)?;
        }
        Ok((scope, decl))
    }

    pub(super) fn item_class(&self, item: &'a Item<'a>) -> Answer<'a, Decl<'a>> {
        match item.is_detached() || item.entry.key == Key::Unnamed {
            true => self.tag_decl(self.entry_tag(item.entry, item.scope)?, item.scope),
            false => self.item_decl(item),
        }
    }

    fn redeclaration(&self, parent: Decl<'a>, entry: &Entry<'a>) -> Answer<'a, Option<&'a Redeclaration<'a>>> {
        Ok(self.declarations(parent, entry.key)?.iter().find(|other| other.entry.at == entry.at))
    }

    /// The function or the variable that an item declares, defines, specializes or instantiates.
    fn item_entity(&self, item: &'a Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let entry = item.entry;
        if !item.is_detached() {
            return self.item_decl(item).map(Some);
        }
        let parent = match entry
            .qualifier
            .map(|span| self.home(self.parse_qualifier(span, item.scope)?, item.scope))
            .transpose()?
        {
            Some(Home::Type(ty)) => ty.class(),
            Some(Home::Namespace(namespace)) => self.declaring_namespace(namespace, entry)?,
            None => self.declaring_namespace(item.scope.owner, entry)?,
        };
        let Some((parent, own)) =
            parent.map(|parent| Ok(self.redeclaration(parent, entry)?.map(|own| (parent, own)))).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let written = self.redeclared(own)?;
        if own.is_specialization() && written.is_function() {
            return self.specialized_function(own);
        }
        for other in self.declarations(parent, entry.key)?.iter().filter(|other| {
            !other.is_out_of_line() && !other.is_specialization() && other.entry.kind == EntryKind::Value
        }) {
            match self.redeclared(other)? {
                template if template.kind == DeclKind::VariableTemplate => {
                    let args: Few<_> =
                        flattened(self.variant_arguments(template, own.entry, own.scope)?).map(Written::Arg).collect();
                    return self
                        .variable_specialization(template, &args, Site { scope: own.scope, at: entry.at })
                        .map(Some);
                }
                other if !other.is_function() || self.is_same_function(other, written)? => return Ok(Some(other)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// The namespace itself, or the inline one in it that declares the entry's name.
    fn declaring_namespace(&self, namespace: Decl<'a>, entry: &Entry<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let mut owners = self
            .items(entry.key)
            .filter(|item| !item.is_detached() && item.entry.kind == EntryKind::Value)
            .map(|item| item.scope.owner);
        Ok(owners.find(|&owner| crate::lookup::is_part_of(owner, namespace)))
    }

    /// Whether `extern template` leaves a function's definition to another unit, \[temp.explicit\].
    pub(super) fn is_instantiated_elsewhere(&self, function: Decl<'a>) -> Answer<'a, bool> {
        self.definition(function)?;
        if function.has(DeclFlags::INLINE) || self.placeholder(self.signature(function)?.result).is_some() {
            return Ok(false);
        }
        let is_extern = |entry: &Entry| entry.flags.contains(EntryFlags::INSTANTIATION | EntryFlags::EXTERN);
        for other in self.namesakes(function)?.iter().filter(|other| is_extern(other.entry)) {
            if self.specialized_function(other)? == Some(function) {
                return Ok(true);
            }
        }
        let Some(class) = function.class().filter(|_| function.specializes.is_none()) else { return Ok(false) };
        for item in
            self.items(key_of(class)).filter(|item| item.entry.kind == EntryKind::Class && is_extern(item.entry))
        {
            if self.item_class(item)? == class {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
