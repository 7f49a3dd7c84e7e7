//! \[SYCL\] Variables that are found by an attribute of their class, such as the specialization constants.
//!
//! ```cpp
//! template <class T> constexpr sycl::specialization_id<T> width{4};
//! auto *id = &width<int>;  // only the instantiations count
//! ```

use rustc_hash::FxHashSet;
use usn_base::{Pos, sym};
use usn_model::{Answer, Decl, DeclKind};
use usn_search::Leaf;
use usn_syntax::index::{EntryFlags, EntryKind, Key};

use super::entity;
use super::goals::{self, Goal, Search};
use crate::context::Sema;

/// The variables outside functions and system headers whose declarations name such a class, or an alias of one.
pub(crate) fn variables_of_marked_classes<'a>(sema: &Sema<'a>, attributes: &[&str]) -> Answer<'a, Vec<Decl<'a>>> {
    let (tokens, uses) = (sema.tokens, sema.occurrences());
    let mut pending: Vec<_> = attributes.iter().flat_map(|name| uses.of_attribute(name)).collect();
    let (mut names, mut variables, mut patterns) = (FxHashSet::default(), Vec::new(), Vec::new());
    while let Some(at) = pending.pop() {
        for leaf in Leaf::at(sema, at) {
            let entry = leaf.entry();
            match (entry.kind, entry.key) {
                (EntryKind::Class | EntryKind::Alias, Key::Identifier(name)) if names.insert(name) => {
                    pending.extend(uses.of(name).filter(|&at| !tokens.is_system(at)))
                }
                _ if entry.kind != EntryKind::Value
                    || at > entry.at
                    || entry.body.is_some()
                    || tokens.is_system(at) => {}
                _ if leaf.is_templated() => patterns
                    .extend((leaf.path.len() == 1 || entry.flags.contains(EntryFlags::STATIC)).then_some(entry.at)),
                _ => {
                    let (_, decl) = entity::leaf_entity(sema, &leaf)?;
                    variables.extend(decl.filter(|decl| decl.kind == DeclKind::Variable));
                }
            }
        }
    }
    variables.extend(instantiations_of(sema, &patterns)?);
    let mut seen = FxHashSet::default();
    variables.retain(|&variable| seen.insert(variable));
    variables.sort_by_key(|variable| variable.at);
    Ok(variables)
}

/// The variables that the unit makes from the templated ones declared at these positions.
fn instantiations_of<'a>(sema: &Sema<'a>, patterns: &[Pos]) -> Answer<'a, Vec<Decl<'a>>> {
    if patterns.is_empty() {
        return Ok(Vec::new());
    }
    let tokens = sema.tokens;
    let is_use = |&at: &Pos| !tokens.is_system(at) && tokens.at(at + 1) != sym::L_PAREN;
    let mentions = patterns.iter().flat_map(|&at| sema.occurrences().of(tokens.at(at)));
    let seeds: Vec<Pos> = mentions.filter(is_use).collect();
    goals::searcher(sema, Goal::Instantiated, &seeds, Search::default()).visit_roots()?;
    let objects = sema.pending.objects.borrow();
    Ok(objects.iter().copied().filter(|it| patterns.contains(&it.at)).collect())
}
