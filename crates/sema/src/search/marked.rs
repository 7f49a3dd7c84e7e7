//! The variables whose class has an attribute, such as specialization constants.

use super::leaf::{Leaf, leaves};
use super::occurrences::Occurrences;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Those outside functions, templates and system headers that name such a class, or an alias of one.
    pub(crate) fn variables_of_marked_classes(&self, attributes: &[&str]) -> Answer<'a, Vec<Decl<'a>>> {
        let (tokens, uses) = (self.tokens, Occurrences::new(self.tokens));
        let mut pending: Vec<_> = attributes.iter().flat_map(|name| uses.of_attribute(tokens, name)).collect();
        let (mut names, mut variables) = (FxHashSet::default(), Vec::new());
        while let Some(at) = pending.pop() {
            let mut found: Few<Leaf<'a>> = Few::new();
            for item in self.items_at(at) {
                leaves(self, Leaf::of(item), Some(at), &mut |leaf| found.push(leaf))?;
            }
            for leaf in found {
                let entry = leaf.entry();
                match (entry.kind, entry.key) {
                    (EntryKind::Class | EntryKind::Alias, Key::Identifier(name)) if names.insert(name) => {
                        pending.extend(uses.of(name).filter(|&at| !tokens.is_system(at)))
                    }
                    (EntryKind::Value, _)
                        if at < entry.at && entry.body.is_none() && !leaf.is_templated() && !tokens.is_system(at) =>
                    {
                        variables.extend(self.leaf_entity(&leaf)?.1.filter(|decl| decl.kind == DeclKind::Variable));
                    }
                    _ => {}
                }
            }
        }
        variables.sort_by_key(|variable| variable.at);
        variables.dedup();
        Ok(variables)
    }
}
