//! \[temp.point\] Finding the kernels, and the uses of the builtin, without reading the code that cannot lead to one.
//!
//! A kernel exists once an entry template is instantiated, so every body and initializer outside templates is a root,
//! called or not. `usn_search` says which tokens may name something that leads to an entry. The [walk](super::walk)
//! types only the pieces that hold such a token, or that mention a [carrier](super::carrier). Whatever fails in those
//! pieces ends the search.
//!
//! ```cpp
//! inline void unused() { std::puts("not typed"); launch<int>(); }  // makes a kernel, though nothing calls it
//! ```

use rustc_hash::FxHashSet;
use usn_base::{Pos, Side};
use usn_model::{Answer, Decl, Findings, Frame};
use usn_search::{Leaf, Refinements, Relevance};

use super::emission;
use super::walk::Searcher;
use crate::context::Sema;
use crate::entries;

/// What to look for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Search {
    pub kernels: bool,
    pub evaluations: bool,
    /// Prune nothing, and go on after a failure to report the others too.
    pub exhaustive: bool,
    pub refinements: Refinements,
}

/// Which uses a search follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    /// All that instantiate something.
    Instantiated,
    /// Those in the code that the host emits. Inline and static functions and lambdas count only once they are used.
    Emitted,
}

const NAMING_BUILTINS: [&str; 2] = ["__builtin_unique_stable_name", "__builtin_sycl_unique_stable_name"];

impl<'a> Sema<'a> {
    pub fn search(&self, search: Search) -> Answer<'a, Findings<'a>> {
        let mut searcher = searcher(self, Goal::Instantiated, &seeds(self, search), search);
        searcher.visit_roots()?;
        searcher.visit_patterns()?;

        let (mut findings, instances) = searcher.finish()?;
        for (entry, at) in self.pending.entries.take() {
            let trace = self.alloc(Frame {
                decl: entry,
                at,
                depth: 0,
                outer: None,
            });
            let kernel = entries::kernel_use(self, entry, Some(trace))?;
            findings.declared_entries.push(kernel);
        }
        if self.is_cuda() && self.dialect.side == Side::Host && !search.evaluations {
            keep_registered(self, search, &instances, &mut findings)?;
        }
        let mut seen = FxHashSet::default();
        findings.evaluations = self.pending.evaluations.take();
        findings.evaluations.retain(|&it| search.evaluations && seen.insert(it));
        Ok(findings)
    }
}

pub(super) fn searcher<'s, 'a>(sema: &'s Sema<'a>, goal: Goal, seeds: &[Pos], search: Search) -> Searcher<'s, 'a> {
    // What cannot be shown to be emitted anyway may wait for a use.
    let waits_for_use = |leaf: &Leaf<'a>| {
        goal == Goal::Emitted && !matches!(emission::leaf_definition(sema, leaf), Ok(Some(it)) if !it.is_discardable)
    };
    let relevance = match search.exhaustive {
        true => Relevance::everything(sema),
        false => usn_search::search(sema, seeds, &waits_for_use, search.refinements),
    };
    Searcher::new(sema, relevance, goal, search.exhaustive)
}

/// The attributes of the entries, and the user's mentions of the builtin.
fn seeds(sema: &Sema, search: Search) -> Vec<Pos> {
    let (tokens, uses, mut seeds) = (sema.tokens, sema.occurrences(), Vec::new());
    if search.kernels {
        let attributes = entries::entry_attributes(sema)
            .iter()
            .flat_map(|name| uses.of_attribute(name));
        seeds.extend(attributes.filter(|&at| !entries::lists_other_properties(sema, at)));
    }
    if search.evaluations {
        for builtin in NAMING_BUILTINS
            .iter()
            .filter_map(|it| tokens.symbols.find(it.as_bytes()))
        {
            seeds.extend(uses.of(builtin).filter(|&at| !tokens.is_system(at)));
        }
    }
    seeds
}

/// The host registers the kernels that are visible to other files, or that the code which it emits refers to.
fn keep_registered<'a>(
    sema: &Sema<'a>,
    search: Search,
    instances: &[Decl<'a>],
    findings: &mut Findings<'a>,
) -> Answer<'a, ()> {
    let mut searcher = searcher(sema, Goal::Emitted, &seeds(sema, search), search);
    searcher.visit_roots()?;
    searcher.visit_kept(instances)?;
    let emitted = searcher.finish()?.0;
    findings.failures.extend(emitted.failures);
    let registered: FxHashSet<_> = emitted.kernels.iter().map(|kernel| kernel.entry).collect();
    let unregistered = findings.kernels.extract_if(.., |it| !registered.contains(&it.entry));
    findings.declared_entries.extend(unregistered);
    Ok(())
}
