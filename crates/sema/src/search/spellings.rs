//! \[temp.over.link\] The dependent types that templates write around a name.
//!
//! Clang keeps one of all equivalent types, the first, and mangles its expressions as they were spelled there:
//!
//! ```cpp
//! namespace n { template <class T> void first(Int<Rank<T>::value>); }
//! template <class T> void second(Int<n::Rank<T>::value>);  // has no `n` in its name
//! ```

use usn_base::{Pos, Span, Symbol, sym};
use usn_model::{Answer, Spelling, Type, TypeKind};
use usn_search::Leaf;
use usn_syntax::index::{EntryKind, Summary, enclosing_type};

use super::{index, pattern_scope};
use crate::context::Sema;
use crate::{dependence, parse, types};

pub(crate) fn types_around<'a>(sema: &Sema<'a>, template: Symbol, limit: Pos) -> Vec<Spelling<'a>> {
    let end = Leaf::at(sema, limit).first().map_or(limit, |it| it.entry().span.end);
    let mut spellings = Vec::new();
    let places = places_around(sema, template, end).into_iter();
    for (span, is_conditional) in places.flat_map(|span| [(span, false), (span, true)]) {
        let read = || type_in_pattern(sema, span, is_conditional);
        // What cannot be read as a type under the declaration's parameters alone is a value, or has a local in it.
        if let Ok(Some(ty)) = sema.search.spellings.get_reentrant((span.start, is_conditional), read) {
            let inner = |ty: &Type<'a>| match ty.kind {
                TypeKind::Member { qualifier, .. } => Some(qualifier),
                _ => ty.pointee().or(ty.referent()).or(ty.element()).map(Type::bare),
            };
            spellings.extend(std::iter::successors(Some(ty.bare()), inner).map(|ty| Spelling { ty, is_conditional }));
        }
    }
    spellings
}

/// The types around the mentions of a template and of its aliases, and the uses of the aliases of those types.
fn places_around(sema: &Sema, template: Symbol, end: Pos) -> Vec<Span> {
    let mut places = Vec::new();
    // Each name, where it is in scope, and whether it stands for such a type itself.
    let (mut names, mut next) = (vec![(template, Span::new(0, end), false)], 0);
    while let Some(&(name, range, is_whole)) = names.get(next) {
        next += 1;
        let is_use =
            |&at: &Pos| range.contains(at) && at < end && matches!(sema.tokens.at(at + 1), sym::LT | sym::SCOPE);
        for at in sema.occurrences().of(name).filter(is_use) {
            let place = enclosing_type(sema.tokens, if is_whole { at + 2 } else { at });
            places.extend(place);
            let is_alias = |leaf: &Leaf| leaf.entry().kind == EntryKind::Alias;
            let Some(alias) = Leaf::at(sema, at).into_iter().find(is_alias) else {
                continue;
            };
            let is_same = !is_whole && Summary::of(sema.tokens, alias.entry()).aliased() == Some(name);
            let range = alias.class().map_or(Span::new(at, end), |class| class.entry().span);
            if (is_same || place.is_some() && !alias.entry().heads.is_empty())
                && let Some(new) = alias.name().map(|name| (name, range, !is_same))
                && !names.contains(&new)
            {
                names.push(new);
            }
        }
    }
    places.sort_by_key(|span| span.start);
    places
}

/// With `is_alone`, as a member template has it once its class is instantiated.
fn type_in_pattern<'a>(sema: &Sema<'a>, span: Span, is_alone: bool) -> Answer<'a, Option<Type<'a>>> {
    let Some(leaf) = Leaf::at(sema, span.start).into_iter().find(Leaf::is_templated) else {
        return Ok(None);
    };
    let (entry, mut scope) = match is_alone {
        // The one syntax tree must come from the text's own scope.
        true if leaf.class().is_some_and(|class| class.is_templated())
            && type_in_pattern(sema, span, false)?.is_some() =>
        {
            (leaf.entry(), index::item_of(sema, &leaf).scope)
        }
        true => return Ok(None),
        false => pattern_scope::of_leaf(sema, &leaf)?,
    };
    for head in entry.heads.iter().filter(|head| !head.parameters.is_empty()) {
        scope = pattern_scope::under_head(sema, head, scope)?;
    }
    if !dependence::is_dependent_text(sema, span, scope)? {
        return Ok(None);
    }
    types::of_syntax(sema, parse::type_id(sema, span, scope)?, scope).map(Some)
}
