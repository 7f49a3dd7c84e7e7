//! Deducing a function template's arguments from a call, \[temp.deduct.call\], from a function type or for a
//! conversion. Explicit arguments are substituted first, \[temp.arg.explicit\]. As in the standard, `p` is the
//! parameter's type and `a` the argument's.
//!
//! ```cpp
//! template <class T, int N> int f(T &&, const int (&)[N]);
//! int x, n = f(x, {1, 2});  // `T` is `int &`, and `N` is 2
//! ```

use usn_base::Pos;
use usn_model::{Answer, Arg, Args, Bound, Decl, DeclFlags, DeclKind, Expr, FunctionType, Type, TypeKind, attempt};

use super::matching::{Deducer, DeductionFlags};
use super::{completion, placeholder};
use crate::context::{Sema, Site, all};
use crate::dependence::Uses;
use crate::templates::{self, Template, Written};
use crate::value::{Operand, Overloads};
use crate::{constraints, decls, expr, functions, init, overload, pending, types};

impl<'a> Deducer<'_, 'a> {
    /// Deduces from the arguments of a call, \[temp.deduct.call\].
    pub fn call(&mut self, parameters: &[Type<'a>], mut operands: &[Operand<'a>]) -> Answer<'a, bool> {
        for (index, &parameter) in parameters.iter().enumerate() {
            match (parameter.kind, operands) {
                (TypeKind::Expansion(pattern), _) if index + 1 == parameters.len() => {
                    let element = |deducer: &mut Self, index: usize| {
                        let is_match = deducer.operand(pattern, operands[index])?;
                        Ok(is_match.then_some(false))
                    };
                    return self.expansion(Arg::Type(pattern), operands.len(), element);
                }
                (TypeKind::Expansion(_), _) | (_, []) => {}
                (_, [operand, rest @ ..]) => {
                    if !self.operand(parameter, *operand)? {
                        return Ok(false);
                    }
                    operands = rest;
                }
            }
        }
        Ok(true)
    }

    pub(super) fn operand(&mut self, parameter: Type<'a>, operand: Operand<'a>) -> Answer<'a, bool> {
        let (sema, p) = (self.sema, parameter.without_reference());
        if !p.is_dependent
            || !matches!(p.kind, TypeKind::Param(_)) && self.params(Arg::Type(p), Uses::Deducible).is_empty()
        {
            return Ok(true);
        }
        match operand {
            Operand::Expr(expr) => {
                let mut flags = DeductionFlags::DERIVED | DeductionFlags::NOEXCEPT;
                flags.set(DeductionFlags::MORE_QUALIFIED, parameter.is_reference());
                let a = match (parameter.kind, p.kind) {
                    (TypeKind::RvalueReference(_), TypeKind::Param(param))
                        if expr.is_lvalue() && p.quals.is_empty() && param.index as usize >= self.first_forwarding =>
                    {
                        sema.store.lvalue_reference(expr.ty)
                    }
                    _ if parameter.is_reference() => expr.ty,
                    _ => sema.store.decayed(expr.ty),
                };
                flags.set(DeductionFlags::QUALIFICATION, a.is_pointer() || a.is_member_pointer());
                self.ty(if parameter.is_reference() { p } else { p.bare() }, a, flags)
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
                    _ => match init::initializer_list_element(p) {
                        Some(element) => element,
                        None => return Ok(true),
                    },
                };
                all(list.elements, |&it| self.operand(element, it))
            }
            Operand::Overloads(overloads) => self.overload_set(parameter, overloads),
        }
    }

    /// An overload set deduces if just one member matches, or if it names one function. Otherwise the parameter is a
    /// non-deduced context.
    fn overload_set(&mut self, parameter: Type<'a>, overloads: &'a Overloads<'a>) -> Answer<'a, bool> {
        let sema = self.sema;
        let deduce = |deducer: &mut Self, function| {
            let operand = Operand::Expr(expr::function_expr(sema, function, overloads)?);
            deducer.operand(parameter, operand)
        };
        let mut chosen = None;
        for &function in overloads.functions {
            let is_undecided = match (function.kind, overloads.explicit) {
                (DeclKind::Function, Some(_)) => false,
                (DeclKind::Function, None) => {
                    let mut trial = self.clone();
                    functions::first_declaration(sema, function)? == function
                        && deduce(&mut trial, function)?
                        && chosen.replace(trial).is_some()
                }
                _ => true,
            };
            if is_undecided {
                return overload::sole_function(sema, overloads)?.map_or(Ok(true), |only| deduce(self, only));
            }
        }
        chosen.into_iter().for_each(|trial| *self = trial);
        Ok(true)
    }
}

/// The explicit arguments and then the other parameters as themselves, with the number of explicit ones. Deduction can
/// still extend an explicit pack, \[temp.arg.explicit\].
fn explicit_arguments<'a>(
    sema: &Sema<'a>,
    template: &'a Template<'a>,
    explicit: Option<&[Written<'a>]>,
    site: Site<'a>,
) -> Answer<'a, (Args<'a>, usize)> {
    let Some(explicit) = explicit.filter(|explicit| !explicit.is_empty()) else {
        return Ok((template.args, 0));
    };
    let Some(mut args) = templates::convert_arguments(sema, template, explicit, site)? else {
        return sema.gap(site.at, "a pack of unknown length is given here", ());
    };
    let count = args.len();
    if let (Some(Arg::Pack(given)), Arg::Pack(more)) = (args.last_mut(), template.args[count - 1]) {
        *given = sema.slice(&[*given, more].concat());
    }
    args.extend_from_slice(&template.args[count..]);
    Ok((sema.slice(&args), count))
}

/// Runs one way of deducing between the explicit arguments and the defaults, and checks the constraints.
fn deduce<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    explicit: Option<&[Written<'a>]>,
    site: Site<'a>,
    deduce: impl FnOnce(&mut Deducer<'_, 'a>, Args<'a>) -> Answer<'a, bool>,
) -> Answer<'a, Option<Args<'a>>> {
    let template = templates::template(sema, decl)?;
    let deduced = sema.substituting(decl, site.at, || {
        let (args, count) = explicit_arguments(sema, template, explicit, site)?;
        let mut deducer = Deducer::new(sema, template);
        if !deduce(&mut deducer, args)? {
            return Ok(None);
        }
        for (slot, &arg) in deducer.slots.iter_mut().zip(&args[..count]) {
            *slot = Some(match (arg, *slot) {
                (Arg::Pack([given @ .., _]), Some(Arg::Pack(more))) => Arg::Pack(sema.slice(&[given, more].concat())),
                (Arg::Pack([given @ .., _]), _) => Arg::Pack(given),
                _ => arg,
            });
        }
        let args = complete_function_deduction(sema, decl, &deducer.slots, site.at)?;
        deducer.check_integer_types(args, site.at).map(|()| Some(args))
    });
    Ok(attempt(deduced)?.flatten())
}

pub(super) fn complete_function_deduction<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    slots: &[Option<Arg<'a>>],
    at: Pos,
) -> Answer<'a, Args<'a>> {
    let template = templates::template(sema, decl)?;
    sema.deduction.completions.get_reentrant((decl, sema.slice(slots)), || {
        let args = completion::complete_deduction(sema, template, slots, at)?;
        if !constraints::is_satisfied(sema, template, args)?
            || !constraints::meets_trailing_requires(sema, decl, || template.bind(sema, args))?
        {
            return sema.ill(at, "the constraints of `{}` are not satisfied", decl);
        }
        Ok(args)
    })
}

/// The parameter types with some of the template's parameters bound, and whether an ellipsis ends them.
pub(crate) fn parameter_patterns<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    args: Args<'a>,
) -> Answer<'a, (&'a [Type<'a>], bool)> {
    sema.deduction.patterns.get_reentrant((decl, args), || {
        let template = templates::template(sema, decl)?;
        let (suffix, prototype) = functions::new_prototype(sema, decl, template.bind(sema, args))?;
        types::parameter_types(sema, suffix, prototype)
    })
}

/// The arguments for a call, with the parameter types from which they were deduced.
pub(crate) fn from_call<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    explicit: Option<&[Written<'a>]>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> Answer<'a, Option<(Args<'a>, &'a [Type<'a>])>> {
    let mut patterns = &[][..];
    let args = deduce(sema, decl, explicit, site, |deducer, args| {
        patterns = parameter_patterns(sema, decl, args)?.0;
        deducer.call(patterns, operands)
    })?;
    Ok(args.map(|args| (args, patterns)))
}

/// The specialization that has the target type, \[temp.deduct.funcaddr\]. With no target, the one that the explicit
/// arguments identify.
pub(crate) fn from_type<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    explicit: Option<&[Written<'a>]>,
    target: Option<&FunctionType<'a>>,
    site: Site<'a>,
) -> Answer<'a, Option<Decl<'a>>> {
    let args = deduce(sema, decl, explicit, site, |deducer, args| {
        let Some(target) = target else { return Ok(true) };
        let template = templates::template(sema, decl)?;
        let pattern = functions::read_signature(sema, decl, template.bind(sema, args))?;
        let deduces_result = pattern.result.is_dependent && placeholder::placeholder(pattern.result).is_none();
        Ok(deducer.types(pattern.parameters, target.parameters)?
            && (!deduces_result || deducer.ty(pattern.result, target.result, DeductionFlags::empty())?))
    })?;
    let Some(args) = args else { return Ok(None) };
    attempt(function_specialization(sema, decl, args, site.at))
}

/// The specialization of a conversion function template that converts to `target`, \[temp.deduct.conv\].
pub(crate) fn for_conversion<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    object: Option<&'a Expr<'a>>,
    target: Type<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<Decl<'a>>> {
    if decl.has(DeclFlags::EXPLICIT_OBJECT) && object.is_none() {
        let message = "naming the conversion template `{}`, which has an object parameter, is not supported";
        return sema.gap(site.at, message, decl);
    }
    let args = deduce(sema, decl, None, site, |deducer, _| {
        let FunctionType { result, parameters, .. } = *functions::signature(sema, decl)?;
        // It has no parameter but an explicit object parameter.
        if !deducer.call(parameters, object.map(Operand::Expr).as_slice())? {
            return Ok(false);
        }
        let (p, a) = (result.without_reference(), target.without_reference());
        if deducer.params(Arg::Type(p), Uses::Deducible).is_empty() {
            return Ok(true);
        }
        let (p, a) = match (result.is_reference(), target.is_reference()) {
            (true, true) => (p, a),
            (true, false) => (p.bare(), a.bare()),
            (false, _) => (sema.store.decayed(p), a.bare()),
        };
        deducer.ty(p, a, DeductionFlags::LESS_QUALIFIED | DeductionFlags::NOEXCEPT)
    })?;
    let Some(args) = args else { return Ok(None) };
    attempt(function_specialization(sema, decl, args, site.at))
}

/// The function with these template arguments. This substitutes into its declaration, and not into its body.
pub(crate) fn function_specialization<'a>(
    sema: &Sema<'a>,
    decl: Decl<'a>,
    args: Args<'a>,
    at: Pos,
) -> Answer<'a, Decl<'a>> {
    let template = templates::template(sema, decl)?;
    sema.deduction.decls.get_reentrant((decl, args), || {
        decls::suffix(sema, decl)?;
        let scope = template.bind(sema, args);
        let function =
            templates::new_specialization(sema, decl, DeclKind::Function, args, scope, sema.info(decl).source);
        let signature = sema.substituting(decl, at, || functions::read_signature(sema, function, scope))?;
        sema.info(function).signature.set(signature);
        pending::mark_declared(sema, function, at)?;
        Ok(function)
    })
}
