//! From a declaration in the index to the function, variable or class that it is about.

use usn_search::Leaf;

use crate::lookup::{Item, Redeclaration};
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The scope of a declaration outside templates, and the function, variable or field that it is about.
    pub(super) fn leaf_entity(&self, leaf: &Leaf<'a>) -> Answer<'a, (Scope<'a>, Option<Decl<'a>>)> {
        let (entry, item) = (leaf.entry(), self.item_of(leaf));
        let mut scope = item.scope;
        let mut decl = match item.entry.kind {
            EntryKind::Class | EntryKind::Enum => Some(self.item_class(item)?),
            EntryKind::Value => return Ok((scope, self.item_entity(item)?)),
            _ => None,
        };
        for &member in &leaf.path[1..] {
            let Some(body) = decl.map(|class| self.class_body(class)).transpose()?.flatten() else {
                return self.gap(entry.at, "the class of this member is not understood", ());
            };
            (scope, decl) = (body.scope(), self.member_for(body.class, member)?);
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
        Ok(self
            .declarations(parent, entry.key)?
            .iter()
            .find(|other| other.entry.at == entry.at))
    }

    /// The function or the variable that an item declares, defines, specializes or instantiates.
    pub(super) fn item_entity(&self, item: &'a Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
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
        let Some((parent, own)) = parent
            .map(|parent| Ok(self.redeclaration(parent, entry)?.map(|own| (parent, own))))
            .transpose()?
            .flatten()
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
                    let args: Few<_> = flattened(self.variant_arguments(template, own.entry, own.scope)?)
                        .map(Written::Arg)
                        .collect();
                    return self
                        .variable_specialization(
                            template,
                            &args,
                            Site {
                                scope: own.scope,
                                at: entry.at,
                            },
                        )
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
}
