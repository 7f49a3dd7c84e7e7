//! The dependent types that templates write around a name, \[temp.over.link\].
//!
//! Clang keeps one of all equivalent types, the first, and mangles its expressions as they were spelled there:
//!
//! ```cpp
//! namespace n { template <class T> void first(Int<Rank<T>::value>); }
//! template <class T> void second(Int<n::Rank<T>::value>);  // has no `n` in its name
//! ```

use usn_search::Leaf;
use usn_syntax::index::{Summary, enclosing_type};

use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(crate) fn types_around(&self, template: Symbol, limit: Pos) -> Vec<Type<'a>> {
        let end = Leaf::at(self, limit).first().map_or(limit, |leaf| leaf.entry().span.end);
        let named = |name| self.occurrences().of(name).filter(move |&at| at < end && self.tokens.at(at + 1) == sym::LT);
        let is_alias = |entry: &'a Entry<'a>| {
            entry.kind == EntryKind::Alias && Summary::of(self.tokens, entry).aliased() == Some(template)
        };
        let aliases = self.all_items().iter().filter(|item| !item.entry.heads.is_empty() && is_alias(item.entry));
        let aliases =
            aliases.filter_map(|item| if let Key::Identifier(alias) = item.entry.key { Some(alias) } else { None });
        let mut mentions: Vec<_> = aliases.chain([template]).flat_map(named).collect();
        mentions.sort_unstable();
        let mut types = Vec::new();
        for span in mentions.into_iter().filter_map(|at| enclosing_type(self.tokens, at)) {
            // What cannot be read as a type under the declaration's parameters alone is a value, or has a local in it.
            if let Ok(Some(ty)) = self.templates.spellings.get_reentrant(span.start, || self.type_in_pattern(span)) {
                let outer = |ty: &Type<'a>| {
                    if let TypeKind::Member { qualifier, .. } = ty.kind { Some(qualifier) } else { None }
                };
                types.extend(std::iter::successors(Some(ty.bare()), outer));
            }
        }
        types
    }

    fn type_in_pattern(&self, span: Span) -> Answer<'a, Option<Type<'a>>> {
        let Some(leaf) = Leaf::at(self, span.start).into_iter().find(Leaf::is_templated) else { return Ok(None) };
        let (entry, mut scope) = self.pattern_scope(&leaf)?;
        for head in entry.heads.iter().filter(|head| !head.parameters.is_empty()) {
            scope = self.identity_scope(scope, self.formals(head.parameters, scope)?);
        }
        if !self.is_dependent_text(span, scope)? {
            return Ok(None);
        }
        self.read_type(self.parse_type(span, scope)?, scope).map(Some)
    }
}
