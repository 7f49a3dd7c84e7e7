//! \[over.match.best\] The best viable function: the one whose conversions are nowhere worse, and then the
//! tie-breakers.
//!
//! ```cpp
//! template <class T> void f(T); void f(long);
//! void use() { f(1); f(1L); }  // the template by its conversion, and then the non-template by the tie
//! ```

use std::cmp::Ordering;

use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name};

use super::candidates::{Candidate, CandidateKind, Choice, Resolution};
use crate::context::{Few, Sema};
use crate::cuda::{self, Preference};
use crate::deduction::{self, ComparedTypes};
use crate::{classes, constraints, conversion, functions, templates};

impl<'a> Resolution<'_, 'a> {
    pub fn best(self) -> Answer<'a, Option<Box<Candidate<'a>>>> {
        Ok(match self.choose()? {
            Choice::Best(best) => Some(best),
            _ => None,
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
        let winner = &self.viable[best];
        for (index, other) in self.viable.iter().enumerate() {
            if index != best && !self.compare(winner, other)?.is_gt() && !self.is_redeclaration(winner, other)? {
                return ambiguity(self.sema, winner.function, other.function);
            }
        }
        let mut best = self.viable.swap_remove(best);
        if best.guide.is_none() && best.kind != CandidateKind::Builtin {
            best.function = functions::first_declaration(self.sema, best.function)?;
        }
        Ok(Choice::Best(Box::new(best)))
    }

    fn preference(&self, candidate: &Candidate<'a>) -> Answer<'a, Preference> {
        if self.ignores_targets || candidate.guide.is_some() || candidate.kind == CandidateKind::Builtin {
            return Ok(Preference::HostDevice);
        }
        cuda::preference(self.sema, self.site.scope, candidate.function)
    }

    /// \[CUDA\] In a host-device function, what only this side has beats what only the other has, whatever the
    /// arguments. What can never be called is chosen only as a last resort, so that the call can be reported.
    fn keep_callable(&mut self) -> Answer<'a, ()> {
        if !self.sema.is_cuda() {
            return Ok(());
        }
        let preferences = self.viable.iter().map(|candidate| self.preference(candidate));
        let preferences: Few<_> = preferences.collect::<Answer<_>>()?;
        let least = if preferences.contains(&Preference::SameSide) {
            Preference::HostDevice
        } else if self.sema.is_probing.get() || preferences.iter().any(|&preference| preference > Preference::Never) {
            Preference::WrongSide
        } else {
            Preference::Never
        };
        let mut preferences = preferences.into_iter();
        self.viable.retain(|_| preferences.next() >= Some(least));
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
            && first.kind == second.kind
            && own.specializes.map(|(_, args)| args) == other.specializes.map(|(_, args)| args);
        let may_redeclare = own == other || own.class().is_none() && first.kind != CandidateKind::Builtin;
        let (own, other) = (own.primary(), other.primary());
        Ok(is_one_scope && is_one_call && may_redeclare && functions::is_same_function(self.sema, own, other)?)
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
            return Ok((second.kind == CandidateKind::Reversed).cmp(&(first.kind == CandidateKind::Reversed)));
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
            let is_strict = |candidate| self.has_strict_pack_match(candidate);
            order = is_strict(second)?.cmp(&is_strict(first)?);
        }
        if order.is_eq() {
            order = self.compare_declarations(first, second, is_template(first))?;
        }
        let rank = |candidate: &Candidate| (candidate.kind, candidate.guide.map(|guide| guide.rank));
        order = order.then(rank(second).cmp(&rank(first)));
        if order.is_eq() && sema.is_cuda() {
            order = self.preference(first)?.cmp(&self.preference(second)?);
        }
        Ok(order)
    }

    fn has_strict_pack_match(&self, candidate: &Candidate<'a>) -> Answer<'a, bool> {
        let Some((template, args)) = candidate.function.specializes else {
            return Ok(false);
        };
        let formals = templates::template(self.sema, template)?.formals;
        templates::has_strict_pack_match(self.sema, formals, args, candidate.explicit_count)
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
            let is_explicit = |it: &Candidate<'a>| it.function.has(DeclFlags::EXPLICIT_OBJECT);
            let with_objects = first.has_object != second.has_object
                || is_explicit(first)
                || is_explicit(second)
                || (first.kind == CandidateKind::Reversed) != (second.kind == CandidateKind::Reversed);
            let (own, other) = (self.pattern(first, with_objects)?, self.pattern(second, with_objects)?);
            let count = match first.function.name {
                Name::Conversion => 1,
                _ => first.sequences.len() - usize::from(first.has_object && !with_objects),
            };
            match deduction::order_templates(sema, own, other, count)? {
                Some(Ordering::Equal) => {}
                order => return Ok(order.unwrap_or(Ordering::Equal)),
            }
        }
        let (own, other) = (first.function, second.function);
        let has_same_parameters = have_same_parameters(sema, own, other)?;
        // Constraints order only templates that are otherwise written alike, [temp.func.order].
        let are_comparable = match (own.template(), other.template()) {
            (Some(own), Some(other)) if first.kind == second.kind && first.guide.is_none() && sema.is_cxx20() => {
                constraints::have_like_parameters(sema, own, other)?
            }
            _ => are_templates || has_same_parameters,
        };
        if !are_comparable {
            return Ok(Ordering::Equal);
        }
        let order = constraints::order_functions(sema, own.primary(), other.primary())?;
        match (order, own.class(), other.class()) {
            (Some(Ordering::Equal), Some(own), Some(other)) if has_same_parameters && first.guide.is_none() => {
                Ok(classes::is_base_of(sema, other, own)?.cmp(&classes::is_base_of(sema, own, other)?))
            }
            _ => Ok(order.unwrap_or(Ordering::Equal)),
        }
    }

    /// The types by which a template is partially ordered, \[temp.func.order\].
    fn pattern(&self, candidate: &Candidate<'a>, with_object: bool) -> Answer<'a, ComparedTypes<'a>> {
        if let Some(pattern) = candidate.guide.and_then(|guide| guide.pattern) {
            return Ok(pattern);
        }
        let (sema, function) = (self.sema, candidate.function);
        let template = function.primary();
        if function.name == Name::Conversion {
            return deduction::compared_types(sema, template, &[functions::signature(sema, template)?.result]);
        }
        let args = templates::template(sema, template)?.args;
        let mut types = Few::from_slice(deduction::parameter_patterns(sema, template, args)?.0);
        let adds_object = with_object && candidate.has_object && !function.has(DeclFlags::EXPLICIT_OBJECT);
        if adds_object && let Some(class) = function.class() {
            let signature = functions::signature(sema, function)?;
            let object = conversion::object_parameter(sema, class, signature.quals, signature.reference);
            types.insert(0, object);
        }
        if candidate.kind == CandidateKind::Reversed {
            types.reverse();
        }
        deduction::compared_types(sema, template, &types)
    }
}

fn have_same_parameters<'a>(sema: &Sema<'a>, own: Decl<'a>, other: Decl<'a>) -> Answer<'a, bool> {
    Ok(functions::signature(sema, own)?.parameters == functions::signature(sema, other)?.parameters)
}

fn ambiguity<'a>(sema: &Sema<'a>, own: Decl<'a>, other: Decl<'a>) -> Answer<'a, Choice<'a>> {
    if cuda::are_target_overloads(sema, own, other)? && have_same_parameters(sema, own, other)? {
        return Ok(Choice::AmbiguousTarget);
    }
    // [CUDA] Clang breaks such a tie by the side of the function that first asks for the concept.
    let concept = sema
        .backtrace
        .innermost()
        .filter(|frame| frame.decl.kind == DeclKind::Concept);
    if let Some(frame) = concept.filter(|_| sema.is_cuda() && !sema.dialect.is_nvcc)
        && cuda::space(sema, own)? != cuda::space(sema, other)?
    {
        let message = "whether `{}` holds depends on the side of the function that asks first";
        return sema.gap(frame.at, message, frame.decl);
    }
    Ok(Choice::Ambiguous)
}
