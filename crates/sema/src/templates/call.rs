//! Deducing a function template's arguments, \[temp.deduct\].

use super::mentions::Uses;
use super::{Deducer, Leeway, Template};
use crate::prelude::*;

impl<'a> Deducer<'_, 'a> {
    /// \[temp.deduct.call\]. Parameters before `first_forwarding` are a class's, so `T&&` does not forward for them.
    pub fn call(
        &mut self,
        parameters: &[Type<'a>],
        mut operands: &[Operand<'a>],
        first_forwarding: usize,
    ) -> Answer<'a, bool> {
        for (index, &parameter) in parameters.iter().enumerate() {
            match (parameter.kind, operands) {
                (TypeKind::Expansion(pattern), _) if index + 1 == parameters.len() => {
                    let element = |deducer: &mut Self, index: usize| {
                        Ok(deducer
                            .operand(pattern, operands[index], first_forwarding)?
                            .then_some(false))
                    };
                    return self.expansion(Arg::Type(pattern), operands.len(), element);
                }
                (TypeKind::Expansion(_), _) | (_, []) => {}
                (_, [operand, rest @ ..]) => {
                    if !self.operand(parameter, *operand, first_forwarding)? {
                        return Ok(false);
                    }
                    operands = rest;
                }
            }
        }
        Ok(true)
    }

    pub(super) fn operand(
        &mut self,
        parameter: Type<'a>,
        operand: Operand<'a>,
        first_forwarding: usize,
    ) -> Answer<'a, bool> {
        let (sema, p) = (self.sema, parameter.without_reference());
        if !p.is_dependent
            || !matches!(p.kind, TypeKind::Param(_)) && self.params(Arg::Type(p), Uses::Deducible).is_empty()
        {
            return Ok(true);
        }
        match operand {
            Operand::Expr(expr) => {
                let mut leeway = Leeway::DERIVED | Leeway::NOEXCEPT;
                leeway.set(Leeway::MORE_QUALIFIED, parameter.is_reference());
                let a = match (parameter.kind, p.kind) {
                    (TypeKind::RvalueReference(_), TypeKind::Param(param))
                        if expr.is_lvalue() && p.quals.is_empty() && param.index as usize >= first_forwarding =>
                    {
                        sema.store.lvalue_reference(expr.ty)
                    }
                    _ if parameter.is_reference() => expr.ty,
                    _ => sema.store.decayed(expr.ty),
                };
                leeway.set(Leeway::QUALIFICATION, a.is_pointer() || a.is_member_pointer());
                self.ty(if parameter.is_reference() { p } else { p.bare() }, a, leeway)
            }
            Operand::List(list) => {
                let element = match p.kind {
                    _ if list.elements.is_empty() => return Ok(true),
                    TypeKind::Array(element, bound) => {
                        if matches!(bound, Bound::Dependent(_))
                            && !self.bound(bound, Bound::Fixed(list.elements.len() as u64))
                        {
                            return Ok(false);
                        }
                        element
                    }
                    _ => match sema.initializer_list_element(p) {
                        Some(element) => element,
                        None => return Ok(true),
                    },
                };
                for &operand in list.elements {
                    if !self.operand(element, operand, first_forwarding)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            Operand::Overloads(overloads) => {
                let mut chosen = None;
                for &function in overloads.functions {
                    let function = match (function.kind, overloads.explicit) {
                        (DeclKind::Function, None) => function,
                        (DeclKind::Function, Some(_)) => continue,
                        _ => match sema.sole_function(overloads)? {
                            Some(only) => {
                                return self.operand(
                                    parameter,
                                    Operand::Expr(sema.function_expr(only, overloads)?),
                                    first_forwarding,
                                );
                            }
                            None => return Ok(true),
                        },
                    };
                    let mut trial = self.clone();
                    if sema.first_declaration(function)? == function
                        && trial.operand(
                            parameter,
                            Operand::Expr(sema.function_expr(function, overloads)?),
                            first_forwarding,
                        )?
                        && chosen.replace(trial).is_some()
                    {
                        return match sema.sole_function(overloads)? {
                            Some(only) => self.operand(
                                parameter,
                                Operand::Expr(sema.function_expr(only, overloads)?),
                                first_forwarding,
                            ),
                            None => Ok(true),
                        };
                    }
                }
                chosen.into_iter().for_each(|trial| *self = trial);
                Ok(true)
            }
        }
    }
}

impl<'a> Sema<'a> {
    /// The explicit arguments, then the other parameters as themselves. An explicit pack can still grow.
    fn explicit_arguments(
        &self,
        template: &'a Template<'a>,
        explicit: Option<&[Written<'a>]>,
        site: Site<'a>,
    ) -> Answer<'a, (Args<'a>, usize)> {
        let Some(explicit) = explicit.filter(|explicit| !explicit.is_empty()) else {
            return Ok((template.args, 0));
        };
        let Some(mut args) = self.fit_written(template, explicit, site)? else {
            return self.gap(site.at, "a pack of unknown length is given here", ());
        };
        let count = args.len();
        if let (Some(Arg::Pack(given)), Arg::Pack(more)) = (args.last_mut(), template.args[count - 1]) {
            *given = self.slice(&[*given, more].concat());
        }
        args.extend_from_slice(&template.args[count..]);
        Ok((self.slice(&args), count))
    }

    /// Runs one way of deducing between the explicit arguments and the defaults, and checks the constraints.
    fn deduce(
        &self,
        decl: Decl<'a>,
        explicit: Option<&[Written<'a>]>,
        site: Site<'a>,
        deduce: impl FnOnce(&mut Deducer<'_, 'a>, Args<'a>) -> Answer<'a, bool>,
    ) -> Answer<'a, Option<Args<'a>>> {
        let template = self.template(decl)?;
        let deduced = self.substituting(decl, site.at, || {
            let (args, count) = self.explicit_arguments(template, explicit, site)?;
            let mut deducer = Deducer::new(self, template);
            if !deduce(&mut deducer, args)? {
                return Ok(None);
            }
            for (slot, &arg) in deducer.slots.iter_mut().zip(&args[..count]) {
                *slot = Some(match (arg, *slot) {
                    (Arg::Pack([given @ .., _]), Some(Arg::Pack(more))) => {
                        Arg::Pack(self.slice(&[given, more].concat()))
                    }
                    (Arg::Pack([given @ .., _]), _) => Arg::Pack(given),
                    _ => arg,
                });
            }
            let args = self.complete_function_deduction(decl, &deducer.slots, site.at)?;
            deducer.check_integer_types(args, site.at).map(|()| Some(args))
        });
        Ok(attempt(deduced)?.flatten())
    }

    pub(super) fn complete_function_deduction(
        &self,
        decl: Decl<'a>,
        slots: &[Option<Arg<'a>>],
        at: Pos,
    ) -> Answer<'a, Args<'a>> {
        let template = self.template(decl)?;
        self.templates.completions.get_reentrant((decl, self.slice(slots)), || {
            let args = self.complete_deduction(template, slots, at)?;
            if !self.is_satisfied(template, args)?
                || !self.meets_trailing_requires(decl, || self.bind(template.outer, template.formals, args))?
            {
                return self.ill(at, "the constraints of `{}` are not satisfied", decl);
            }
            Ok(args)
        })
    }

    /// The parameter types with some of the template's parameters bound, and whether an ellipsis ends them.
    pub(crate) fn parameter_patterns(&self, decl: Decl<'a>, args: Args<'a>) -> Answer<'a, (&'a [Type<'a>], bool)> {
        self.templates.patterns.get_reentrant((decl, args), || {
            let template = self.template(decl)?;
            let (suffix, prototype) = self.new_prototype(decl, self.bind(template.outer, template.formals, args))?;
            self.parameter_types(suffix, prototype)
        })
    }

    /// The arguments for a call, with the parameter types from which they were deduced.
    pub(crate) fn deduce_from_call(
        &self,
        decl: Decl<'a>,
        explicit: Option<&[Written<'a>]>,
        operands: &[Operand<'a>],
        site: Site<'a>,
    ) -> Answer<'a, Option<(Args<'a>, &'a [Type<'a>])>> {
        let mut patterns = &[][..];
        let args = self.deduce(decl, explicit, site, |deducer, args| {
            patterns = self.parameter_patterns(decl, args)?.0;
            deducer.call(patterns, operands, 0)
        })?;
        Ok(args.map(|args| (args, patterns)))
    }

    /// The specialization that has this type, or with none, that the explicit arguments pick, \[temp.deduct.funcaddr\].
    pub(crate) fn deduce_from_type(
        &self,
        decl: Decl<'a>,
        explicit: Option<&[Written<'a>]>,
        target: Option<&FunctionType<'a>>,
        site: Site<'a>,
    ) -> Answer<'a, Option<Decl<'a>>> {
        let args = self.deduce(decl, explicit, site, |deducer, args| {
            let Some(target) = target else { return Ok(true) };
            let template = self.template(decl)?;
            let pattern = self.read_signature(decl, self.bind(template.outer, template.formals, args))?;
            let deduces_result = pattern.result.is_dependent && self.placeholder(pattern.result).is_none();
            Ok(deducer.types(pattern.parameters, target.parameters)?
                && (!deduces_result || deducer.ty(pattern.result, target.result, Leeway::empty())?))
        })?;
        args.map_or(Ok(None), |args| {
            attempt(self.function_specialization(decl, args, site.at))
        })
    }

    /// \[temp.deduct.conv\].
    pub(crate) fn deduce_conversion(
        &self,
        decl: Decl<'a>,
        target: Type<'a>,
        site: Site<'a>,
    ) -> Answer<'a, Option<Decl<'a>>> {
        let args = self.deduce(decl, None, site, |deducer, _| {
            let result = self.signature(decl)?.result;
            let (p, a) = (result.without_reference(), target.without_reference());
            if deducer.params(Arg::Type(p), Uses::Deducible).is_empty() {
                return Ok(true);
            }
            let (p, a) = match (result.is_reference(), target.is_reference()) {
                (true, true) => (p, a),
                (true, false) => (p.bare(), a.bare()),
                (false, _) => (self.store.decayed(p), a.bare()),
            };
            deducer.ty(p, a, Leeway::LESS_QUALIFIED | Leeway::NOEXCEPT)
        })?;
        args.map_or(Ok(None), |args| {
            attempt(self.function_specialization(decl, args, site.at))
        })
    }

    /// Substitutes into the declaration.
    pub(crate) fn function_specialization(&self, decl: Decl<'a>, args: Args<'a>, at: Pos) -> Answer<'a, Decl<'a>> {
        let template = self.template(decl)?;
        self.templates.decls.get_reentrant((decl, args), || {
            self.suffix(decl)?;
            let scope = self.bind(template.outer, template.formals, args);
            let function = self.new_specialization(decl, DeclKind::Function, args, scope, self.info(decl).source);
            self.info(function)
                .signature
                .set(self.substituting(decl, at, || self.read_signature(function, scope))?);
            self.mark_declared(function, at)?;
            Ok(function)
        })
    }
}
