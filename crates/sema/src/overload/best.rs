//! The best viable function, \[over.match.best\].

use std::cmp::Ordering;

use usn_model::{Answer, Decl, DeclFlags, Name, Reference};

use super::candidates::{Candidate, Choice, Origin, Resolution};
use crate::context::Few;
use crate::cuda::{self, Preference};
use crate::deduction::{self, Pattern};
use crate::{classes, constraints, conversion, functions, templates, types};

impl<'a> Resolution<'_, 'a> {
    pub fn best(self) -> Answer<'a, Option<Box<Candidate<'a>>>> {
        Ok(if let Choice::Best(best) = self.choose()? {
            Some(best)
        } else {
            None
        })
    }

    pub fn choose(mut self) -> Answer<'a, Choice<'a>> {
        self.keep_callable()?;
        if self.viable.is_empty() {
            return Ok(Choice::Nothing);
        }
        let mut best = 0;
        for index in 1..self.viable.len() {
            if self.compare(&self.viable[index], &self.viable[best])?.is_gt() {
                best = index;
            }
        }
        for (_, other) in self.viable.iter().enumerate().filter(|(index, _)| *index != best) {
            if !self.compare(&self.viable[best], other)?.is_gt() && !self.is_redeclaration(&self.viable[best], other)? {
                let (own, other) = (self.viable[best].function, other.function);
                let is_by_target = cuda::are_target_overloads(self.sema, own, other)?
                    && functions::signature(self.sema, own)?.parameters
                        == functions::signature(self.sema, other)?.parameters;
                return Ok(if is_by_target {
                    Choice::AmbiguousTarget
                } else {
                    Choice::Ambiguous
                });
            }
        }
        let mut best = self.viable.swap_remove(best);
        if best.guide.is_none() && best.origin != Origin::Builtin {
            best.function = functions::first_declaration(self.sema, best.function)?;
        }
        Ok(Choice::Best(Box::new(best)))
    }

    fn preference(&self, candidate: &Candidate<'a>) -> Answer<'a, Preference> {
        if self.ignores_targets || candidate.guide.is_some() || candidate.origin == Origin::Builtin {
            return Ok(Preference::HostDevice);
        }
        cuda::preference(self.sema, self.site.scope, candidate.function)
    }

    /// In a host-device function, what only this side has beats what only the other has, whatever the arguments.
    /// What can never be called is chosen only as a last resort, so that the call can be reported.
    fn keep_callable(&mut self) -> Answer<'a, ()> {
        if !self.sema.is_cuda() {
            return Ok(());
        }
        let grades = self
            .viable
            .iter()
            .map(|candidate| self.preference(candidate))
            .collect::<Answer<Few<_>>>()?;
        let least = if grades.contains(&Preference::SameSide) {
            Preference::HostDevice
        } else if self.sema.is_probing.get() || grades.iter().any(|&grade| grade > Preference::Never) {
            Preference::WrongSide
        } else {
            Preference::Never
        };
        let mut grades = grades.into_iter();
        self.viable.retain(|_| grades.next() >= Some(least));
        Ok(())
    }

    fn is_redeclaration(&self, first: &Candidate<'a>, second: &Candidate<'a>) -> Answer<'a, bool> {
        let (own, other) = (first.function, second.function);
        if let (Some(own), Some(other)) = (first.guide, second.guide) {
            return Ok(own.result == other.result);
        }
        let is_one_scope =
            own.parent == other.parent || own.has(DeclFlags::C_LINKAGE) && other.has(DeclFlags::C_LINKAGE);
        let is_one_call = own.name == other.name
            && first.origin == second.origin
            && own.specializes.map(|(_, args)| args) == other.specializes.map(|(_, args)| args);
        let may_redeclare = own == other || own.class().is_none() && first.origin != Origin::Builtin;
        Ok(is_one_scope
            && is_one_call
            && may_redeclare
            && functions::is_same_function(
                self.sema,
                own.template().unwrap_or(own),
                other.template().unwrap_or(other),
            )?)
    }

    /// `Greater` if the first is better, and `Equal` if neither is.
    fn compare(&self, first: &Candidate<'a>, second: &Candidate<'a>) -> Answer<'a, Ordering> {
        let sema = self.sema;
        let (mut is_better, mut is_worse) = (false, false);
        for pair in first.sequences.iter().zip(&second.sequences) {
            if let (Some(own), Some(other)) = pair {
                let order = conversion::compare_sequences(sema, own, other)?;
                (is_better, is_worse) = (is_better || order.is_gt(), is_worse || order.is_lt());
            }
        }
        if is_better && is_worse {
            // Clang accepts an operator that is ambiguous only with a reversed one.
            return Ok((second.origin == Origin::Reversed).cmp(&(first.origin == Origin::Reversed)));
        }
        let mut order = is_better.cmp(&is_worse);
        if let (Ordering::Equal, Some(own), Some(other)) = (order, &first.result, &second.result) {
            order = conversion::compare_standard(sema, own, other)?;
        }
        let is_template = |candidate: &Candidate| {
            candidate.function.specializes.is_some() || candidate.guide.is_some_and(|guide| guide.pattern.is_some())
        };
        order = order.then(is_template(second).cmp(&is_template(first)));
        if order.is_eq() {
            order = self.narrows_a_pack(second)?.cmp(&self.narrows_a_pack(first)?);
        }
        if order.is_eq() {
            order = self.compare_declarations(first, second, is_template(first))?;
        }
        let rank = |candidate: &Candidate| (candidate.origin, candidate.guide.map(|guide| guide.rank));
        order = order.then(rank(second).cmp(&rank(first)));
        if order.is_eq() && sema.is_cuda() {
            order = self.preference(first)?.cmp(&self.preference(second)?);
        }
        Ok(order)
    }

    fn narrows_a_pack(&self, candidate: &Candidate<'a>) -> Answer<'a, bool> {
        let Some((template, args)) = candidate.function.specializes else {
            return Ok(false);
        };
        templates::narrows_a_pack(
            self.sema,
            templates::template(self.sema, template)?.formals,
            args,
            candidate.explicit_count,
        )
    }

    /// The more specialized wins, then the more constrained, then one that hides the other.
    fn compare_declarations(
        &self,
        first: &Candidate<'a>,
        second: &Candidate<'a>,
        are_templates: bool,
    ) -> Answer<'a, Ordering> {
        let sema = self.sema;
        if are_templates {
            let with_objects = first.has_object != second.has_object
                || (first.origin == Origin::Reversed) != (second.origin == Origin::Reversed);
            let (own, other) = (self.pattern(first, with_objects)?, self.pattern(second, with_objects)?);
            let count = if first.function.name == Name::Conversion {
                1
            } else {
                first.sequences.len() - usize::from(first.has_object && !with_objects)
            };
            match deduction::order_patterns(sema, own, other, count)? {
                Some(Ordering::Equal) => {}
                order => return Ok(order.unwrap_or(Ordering::Equal)),
            }
        }
        let (own, other) = (first.function, second.function);
        let has_same_parameters =
            functions::signature(sema, own)?.parameters == functions::signature(sema, other)?.parameters;
        let constraints =
            |function: Decl<'a>| constraints::constraints_of(sema, function.template().unwrap_or(function));
        // Constraints order only templates that are otherwise written alike, [temp.func.order].
        let are_comparable = match (own.template(), other.template()) {
            (Some(own), Some(other)) if first.origin == second.origin && first.guide.is_none() && sema.is_cxx20() => {
                constraints::have_like_parameters(sema, own, other)?
            }
            _ => are_templates || has_same_parameters,
        };
        let order = if are_comparable {
            constraints::order_by_constraints(sema, &constraints(own)?, &constraints(other)?)?
        } else {
            None
        };
        match (order, own.class(), other.class()) {
            (Some(Ordering::Equal), Some(own), Some(other)) if has_same_parameters && first.guide.is_none() => {
                Ok(classes::is_base_of(sema, other, own)?.cmp(&classes::is_base_of(sema, own, other)?))
            }
            _ => Ok(order.unwrap_or(Ordering::Equal)),
        }
    }

    fn pattern(&self, candidate: &Candidate<'a>, with_object: bool) -> Answer<'a, Pattern<'a>> {
        if let Some(pattern) = candidate.guide.and_then(|guide| guide.pattern) {
            return Ok(pattern);
        }
        let (sema, function) = (self.sema, candidate.function);
        let template = function.template().unwrap_or(function);
        if function.name == Name::Conversion {
            return deduction::pattern(sema, template, &[functions::signature(sema, template)?.result]);
        }
        let mut types: Few<_> =
            deduction::parameter_patterns(sema, template, templates::template(sema, template)?.args)?
                .0
                .into();
        if let Some(class) = function.class().filter(|_| with_object && candidate.has_object) {
            let signature = functions::signature(sema, function)?;
            let object = sema.store.qualified(types::class_type(sema, class), signature.quals);
            types.insert(
                0,
                if signature.reference == Reference::Rvalue {
                    sema.store.rvalue_reference(object)
                } else {
                    sema.store.lvalue_reference(object)
                },
            );
        }
        if candidate.origin == Origin::Reversed {
            types.reverse();
        }
        deduction::pattern(sema, template, &types)
    }
}
