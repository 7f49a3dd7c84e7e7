//! Following uses from the roots through instantiations, depth first, as the compiler instantiates them.

use usn_base::Side;

use super::Goal;
use super::heat::Heat;
use super::reading::Reading;
use crate::prelude::*;

/// A function, a variable, a default argument or a class that some code needs, and where.
pub(super) type Use<'a> = (Decl<'a>, Pos);

pub(super) struct Searcher<'s, 'a> {
    pub sema: &'s Sema<'a>,
    pub heat: Heat<'a>,
    pub goal: Goal,
    pub carriers: FxHashMap<Decl<'a>, bool>,
    /// The initializers that were read for a discarded statement.
    pub discarded: FxHashSet<Decl<'a>>,
    visited: FxHashSet<Decl<'a>>,
    listed: FxHashSet<Decl<'a>>,
    findings: Findings<'a>,
}

impl<'s, 'a> Searcher<'s, 'a> {
    pub fn new(sema: &'s Sema<'a>, heat: Heat<'a>, goal: Goal) -> Self {
        let (carriers, discarded, visited, listed, findings) = Default::default();
        Self { sema, heat, goal, carriers, discarded, visited, listed, findings }
    }

    pub fn prune_nothing(&mut self) -> Answer<'a, ()> {
        self.heat = Heat::everywhere(self.sema)?;
        self.visited.clear();
        Ok(())
    }

    /// Also follows the functions that typing instantiated in passing.
    pub fn finish(mut self) -> Answer<'a, Findings<'a>> {
        self.follow_sighted()?;
        Ok(self.findings)
    }

    pub fn follow_sighted(&mut self) -> Answer<'a, ()> {
        while self.goal == Goal::Instantiated
            && let deduced = self.sema.sightings.instantiated.take()
            && !deduced.is_empty()
        {
            deduced.into_iter().try_for_each(|function| self.follow((function, function.at)))?;
        }
        Ok(())
    }

    /// Where nothing is pruned, a failure is only noted: the search with pruning has shown that it has no bearing.
    pub fn tolerate(&mut self, outcome: Answer<'a, ()>) -> Answer<'a, ()> {
        match outcome {
            Err(failure) if self.heat.is_everywhere => {
                self.findings.passed_over.push(failure.fault());
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// What is no template is a root, and is read in its turn.
    fn follow(&mut self, (decl, at): Use<'a>) -> Answer<'a, ()> {
        let info = self.sema.info(decl);
        let is_written_in_place = decl.specializes.is_none()
            && decl.ancestors().skip(1).any(Decl::is_function)
            && decl.kind == DeclKind::Function
            && !decl.has(DeclFlags::DEFAULTED);
        let is_made_on_use = info.scope.is_templated
            || decl.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT)
            || matches!(decl.kind, DeclKind::Class | DeclKind::Parameter | DeclKind::Field);
        if self.goal == Goal::Instantiated && (!is_made_on_use || is_written_in_place) || info.scope.is_dependent {
            return Ok(());
        }
        let outcome = self.visit(decl, at, false);
        self.tolerate(outcome)
    }

    pub fn visit(&mut self, decl: Decl<'a>, at: Pos, is_root: bool) -> Answer<'a, ()> {
        if self.visited.contains(&decl) {
            return Ok(());
        }
        let sema = self.sema;
        sema.in_frame(decl, at, false, || {
            let has_carrier = !self.heat.is_everywhere
                && if decl.kind == DeclKind::Class { self.class_carries(decl)? } else { self.receives_carrier(decl)? };
            if decl.kind == DeclKind::Function
                && (has_carrier || self.is_hot(decl)?)
                && (!is_root && sema.is_instantiated_elsewhere(decl)? || sema.is_specialized_elsewhere(decl)?)
            {
                return Ok(());
            }
            self.visited.insert(decl);
            if decl.kind == DeclKind::Function && sema.is_entry(decl)? && self.listed.insert(decl) {
                self.findings.kernels.push(sema.kernel_use(decl, sema.frames.get())?);
            }
            let is_placed = matches!(decl.kind, DeclKind::Function | DeclKind::Variable);
            if self.goal == Goal::Emitted && is_placed && !sema.space(decl)?.is_on(Side::Host) {
                return Ok(());
            }
            self.read(has_carrier, |reading| reading.declaration(decl))
        })
    }

    fn is_hot(&self, function: Decl<'a>) -> Answer<'a, bool> {
        Ok(self.sema.is_entry(function)?
            || self.sema.definition(function)?.is_some_and(|definition| self.heat.is_in(definition.span)))
    }

    /// Reads some code, and then follows what it uses.
    pub fn read(
        &mut self,
        has_carrier: bool,
        work: impl FnOnce(&mut Reading<'_, 's, 'a>) -> Answer<'a, ()>,
    ) -> Answer<'a, ()> {
        let mut reading = Reading::new(self, has_carrier);
        work(&mut reading)?;
        reading.uses.into_iter().try_for_each(|used| self.follow(used))
    }
}
