//! The definitions that one side emits, and the chain of uses that leads to each.

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_model::Decl;
use usn_sides::{Finding, UnitContext};

use crate::short_name;

/// A longer chain of calls keeps this many at each end.
const CALLS_AT_EACH_END: usize = 8;

/// The emitted definitions in order of discovery, each with the definition and the place of its first use.
#[derive(Default)]
pub(crate) struct Emitted<'a> {
    pub order: Vec<Decl<'a>>,
    users: FxHashMap<Decl<'a>, Option<(Decl<'a>, Pos)>>,
}

impl<'a> Emitted<'a> {
    /// Keeps the first use.
    pub fn add(&mut self, decl: Decl<'a>, user: Option<(Decl<'a>, Pos)>) {
        self.users.entry(decl).or_insert_with(|| {
            self.order.push(decl);
            user
        });
    }

    pub fn contains(&self, decl: Decl<'a>) -> bool {
        self.users.contains_key(&decl)
    }

    /// The uses that lead to a definition, innermost first.
    pub fn chain(&self, decl: Decl<'a>) -> impl Iterator<Item = (Decl<'a>, Pos)> {
        let user = |decl| self.users.get(&decl).copied().flatten();
        std::iter::successors(user(decl), move |&(outer, _)| user(outer))
    }

    /// Points at the uses that lead to a definition.
    pub fn traced(&self, context: &dyn UnitContext<'a>, decl: Decl<'a>, finding: Finding) -> Finding {
        let chain: Vec<_> = self.chain(decl).collect();
        let left_out = CALLS_AT_EACH_END..chain.len().saturating_sub(CALLS_AT_EACH_END);
        let shown = chain.iter().enumerate().filter(|(index, _)| !left_out.contains(index));
        shown.fold(finding, |finding, (_, &(user, at))| {
            finding.at(
                &context.site(at),
                format!("reached from `{}`", short_name(context.program(), user)),
            )
        })
    }
}
