//! \[temp.inst\] Following uses from the roots through instantiations, depth first, as the compiler instantiates them.
//!
//! ```cpp
//! template <int N> void f() { if constexpr (N > 0) f<N - 1>(); launch<Int<N>>(); }
//! void root() { f<1>(); }  // the kernel of `f<0>` comes first
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Code, Pos, Side, Span};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Findings, Name};
use usn_search::Relevance;

use super::goals::Goal;
use super::reading::Reading;
use super::{emission, explicit};
use crate::context::{Few, Sema};
use crate::{builtins, classes, cuda, entries, functions, types, variables};

/// A function, a variable, a default argument or a class that some code needs, and where.
pub(super) type Use<'a> = (Decl<'a>, Pos);

pub(super) struct Searcher<'s, 'a> {
    pub sema: &'s Sema<'a>,
    pub relevance: Relevance<'a>,
    pub goal: Goal,
    /// A failure is noted, and the search goes on to find the others.
    keeps_going: bool,
    /// The friends that instantiated classes define, and the functions outside classes that are used.
    pub friends: Vec<Decl<'a>>,
    pub called: FxHashMap<(Option<Decl<'a>>, Name<'a>), Few<Decl<'a>>>,
    pub carriers: FxHashMap<Decl<'a>, bool>,
    /// The initializers that were read for a discarded statement.
    pub discarded: FxHashSet<Decl<'a>>,
    /// The declarations whose definitions were read.
    pub visited: FxHashSet<Decl<'a>>,
    /// The classes and variables whose declarations were read.
    declared: FxHashSet<Decl<'a>>,
    /// The entries that are among the findings.
    listed: FxHashSet<Decl<'a>>,
    /// How many of the instantiated classes have been read.
    classes_read: usize,
    /// The functions and variables that were instantiated for a use.
    instances: Vec<Decl<'a>>,
    findings: Findings<'a>,
}

impl<'s, 'a> Searcher<'s, 'a> {
    pub fn new(sema: &'s Sema<'a>, relevance: Relevance<'a>, goal: Goal, keeps_going: bool) -> Self {
        let (carriers, discarded, visited, declared, listed, instances, findings, friends, called) = Default::default();
        Self {
            sema,
            relevance,
            goal,
            keeps_going,
            friends,
            called,
            carriers,
            discarded,
            visited,
            declared,
            listed,
            classes_read: 0,
            instances,
            findings,
        }
    }

    /// Also gives the functions and variables that were instantiated.
    pub fn finish(mut self) -> Answer<'a, (Findings<'a>, Vec<Decl<'a>>)> {
        loop {
            self.perform_pending()?;
            let mut friends = self.used_friends()?;
            friends.retain(|friend| !self.visited.contains(friend));
            if friends.is_empty() {
                builtins::confirm_printed_defaults(self.sema, |at| self.relevance.is_in(Span::new(at, at + 1)))?;
                return Ok((self.findings, self.instances));
            }
            for friend in friends {
                self.follow((friend, friend.at))?;
                self.visited.insert(friend);
            }
        }
    }

    /// Follows what typing has instantiated in passing.
    pub fn perform_pending(&mut self) -> Answer<'a, ()> {
        let sema = self.sema;
        loop {
            let classes = sema.pending.classes.borrow()[self.classes_read..].to_vec();
            self.classes_read += classes.len();
            let (definitions, deduced) = (sema.pending.instantiated.take(), sema.pending.deduced.take());
            if classes.is_empty() && definitions.is_empty() && deduced.is_empty() {
                break;
            }
            if self.goal == Goal::Emitted {
                return classes.into_iter().try_for_each(|class| self.visit_friends(class));
            }
            definitions
                .into_iter()
                .try_for_each(|decl| self.follow((decl, decl.at)))?;
            for decl in classes.into_iter().chain(deduced) {
                let outcome = sema.in_frame(decl, decl.at, false, || self.visit_declaration(decl));
                self.report(outcome)?;
            }
        }
        Ok(())
    }

    /// A class that is complete, or a variable that has its type. Neither is used by that.
    fn visit_declaration(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        match decl.kind {
            _ if !self.declared.insert(decl) => Ok(()),
            DeclKind::Class if !self.class_carries(decl)? => Ok(()),
            DeclKind::Class => self
                .visit_friends(decl)
                .and_then(|()| self.read(true, |reading| reading.instantiated_class(decl))),
            _ => {
                let has_carrier = self.receives_carrier(decl)?;
                self.read(has_carrier, |reading| reading.initializer(decl))
            }
        }
    }

    fn visit_friends(&mut self, class: Decl<'a>) -> Answer<'a, ()> {
        match classes::class_body(self.sema, class)? {
            Some(body) if self.class_carries(class)? => self.note_friends(body),
            _ => Ok(()),
        }
    }

    /// Passes a failure on, or keeps it among the findings, which are then no answer.
    pub fn report(&mut self, outcome: Answer<'a, ()>) -> Answer<'a, ()> {
        match outcome {
            Err(failure) if self.keeps_going && failure.fault().code != Code::Limit => {
                self.findings.failures.push(failure);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// What is no template is a root, and is read in its turn.
    fn follow(&mut self, (decl, at): Use<'a>) -> Answer<'a, ()> {
        let info = self.sema.info(decl);
        if decl.kind == DeclKind::Function && decl.class().is_none() {
            let called = self.called.entry((decl.parent, decl.name)).or_default();
            let is_new = match decl.specializes {
                Some(_) => !self.visited.contains(&decl),
                None => !called.contains(&decl),
            };
            called.extend(is_new.then_some(decl));
        }
        let is_local = decl.specializes.is_none()
            && decl.ancestors().skip(1).any(Decl::is_function)
            && decl.kind == DeclKind::Function
            && !decl.has(DeclFlags::DEFAULTED);
        let is_defined_on_use = info.scope.is_templated
            || decl.has(DeclFlags::DEFAULTED | DeclFlags::IMPLICIT)
            || matches!(decl.kind, DeclKind::Class | DeclKind::Parameter | DeclKind::Field);
        if self.goal == Goal::Instantiated && (!is_defined_on_use || is_local) || info.scope.is_dependent {
            return Ok(());
        }
        let outcome = self.visit(decl, at, false);
        self.report(outcome)
    }

    /// Reads a definition, unless another unit has it, and lists it if it is an entry.
    pub fn visit(&mut self, decl: Decl<'a>, at: Pos, is_root: bool) -> Answer<'a, ()> {
        if self.visited.contains(&decl) {
            return Ok(());
        }
        let sema = self.sema;
        sema.in_frame(decl, at, false, || {
            let has_carrier = match decl.kind {
                DeclKind::Class => self.class_carries(decl)?,
                _ => self.receives_carrier(decl)?,
            };
            let is_definition = matches!(decl.kind, DeclKind::Function | DeclKind::Variable);
            if is_definition
                && (has_carrier || self.has_relevant_definition(decl)?)
                && (!is_root && explicit::is_instantiated_elsewhere(sema, decl, self.goal)?
                    || explicit::is_specialized_elsewhere(sema, decl)?)
            {
                return Ok(());
            }
            self.visited.insert(decl);
            if decl.kind == DeclKind::Function && entries::is_entry(sema, decl)? && self.listed.insert(decl) {
                let kernel = entries::kernel_use(sema, decl, sema.backtrace.keep(sema.arena))?;
                self.findings.kernels.push(kernel);
            }
            if is_definition && !is_root {
                self.instances.push(decl);
            }
            if self.goal == Goal::Emitted && is_definition && !cuda::space(sema, decl)?.is_on(Side::Host) {
                return Ok(());
            }
            self.read(has_carrier, |reading| reading.declaration(decl))
        })
    }

    /// A function that is a kernel by its declaration alone.
    pub fn list_declared(&mut self, function: Decl<'a>) -> Answer<'a, ()> {
        let first = functions::first_declaration(self.sema, function)?;
        if entries::kernel_dimensions(self.sema, function)?.is_some() && self.listed.insert(first) {
            self.findings.kernels.push(entries::kernel_use(self.sema, first, None)?);
        }
        Ok(())
    }

    fn has_relevant_definition(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        if decl.kind == DeclKind::Variable {
            let initializer = variables::initial_syntax(self.sema, decl)?;
            return Ok(initializer.is_some_and(|(value, _)| self.relevance.is_in(value.span())));
        }
        Ok(entries::is_entry(self.sema, decl)?
            || functions::definition(self.sema, decl)?.is_some_and(|definition| self.relevance.is_in(definition.span)))
    }

    /// Those of the instances that are emitted although no emitted code uses them.
    pub fn visit_kept(&mut self, instances: &[Decl<'a>]) -> Answer<'a, ()> {
        let sema = self.sema;
        for &decl in instances {
            let Some(entry) = sema.entry(decl).filter(|_| !self.visited.contains(&decl)) else {
                continue;
            };
            let may_lead_on = self.has_relevant_definition(decl)?
                || self.receives_carrier(decl)?
                || !decl.is_function() && self.carries(types::of_decl(sema, decl)?)?;
            if may_lead_on && !emission::is_discardable(sema, decl, entry)? {
                self.visit(decl, decl.at, false)?;
            }
        }
        Ok(())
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
