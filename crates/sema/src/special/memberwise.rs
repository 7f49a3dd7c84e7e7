//! What defaulted copies and comparisons do for each subobject, spelled out for constant evaluation,
//! \[class.copy.ctor\], \[class.copy.assign\] and \[class.compare.default\].
//!
//! ```cpp
//! struct A { int n[2]; bool operator==(const A &) const = default; };
//! static_assert(A{1, 2} != A{1, 3});  // compares `n[0]`, then `n[1]`
//! ```

use usn_base::Operator;
use usn_model::{Answer, Bound, Conversion, Decl, DeclFlags, Expr, ExprKind, Exprs, MemberInit, Name, TypeKind};

use super::{defaulted, implicit};
use crate::context::{ExprResult, Few, Sema, Site, all};
use crate::value::{self, Operand, Pair};
use crate::{classes, expr, functions, init, properties, types};

/// The most elements that are spelled out for one array.
const ELEMENT_LIMIT: u64 = 1 << 16;

/// The body of a defaulted assignment or comparison: an expression for each subobject.
pub(crate) fn memberwise_steps<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
    let spell = || sema.instantiating(function, || spell_steps(sema, function));
    sema.special.steps.get_reentrant(function, spell)
}

/// Before C++23, a defaulted constructor or assignment is `constexpr` only if all that it calls is,
/// \[dcl.fct.def.default\].
pub(crate) fn is_constexpr<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let is_inferred = function.has(DeclFlags::DEFAULTED) && sema.dialect.standard < 2023;
    let Some(class) = function
        .class()
        .filter(|_| is_inferred && function.has(DeclFlags::CONSTEXPR))
    else {
        return Ok(function.has(DeclFlags::CONSTEXPR));
    };
    let steps: Few<_> = match function.name {
        Name::Constructor if classes::bases(sema, class)?.iter().any(|base| base.is_virtual) => return Ok(false),
        Name::Constructor => init::member_initializers(sema, function)?
            .iter()
            .map(|&(MemberInit::Delegate(value) | MemberInit::Base(_, value) | MemberInit::Field(_, value))| value)
            .collect(),
        Name::Operator(Operator::Assign) if !properties::is_literal_type(sema, types::class_type(sema, class))? => {
            return Ok(false);
        }
        Name::Operator(_) => memberwise_steps(sema, function)?.into(),
        _ => Few::new(),
    };
    let site = Site::new(implicit::member_scope(sema, class)?, function.at);
    all(steps, |step| is_constexpr_step(sema, step, site))
}

#[usn_base::recursive]
fn is_constexpr_step<'a>(sema: &Sema<'a>, step: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, bool> {
    match step.kind {
        ExprKind::Call { function, .. } => is_constexpr(sema, function),
        ExprKind::Construct { constructor, .. } => is_constexpr(sema, constructor),
        ExprKind::Aggregate { elements, filler } if let Some(first) = elements.first().copied().or(filler) => {
            is_constexpr_step(sema, first, site)
        }
        ExprKind::Convert(Conversion::Load, array) if array.ty.is_array() => {
            is_constexpr_step(sema, element_copy(sema, array, site)?, site)
        }
        ExprKind::Uninitialized => Ok(sema.is_cxx20()),
        _ => Ok(true),
    }
}

fn spell_steps<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
    let at = function.at;
    let message = "the defaulted `{}` is not supported in a constant expression";
    let unknown = || sema.gap(at, message, function);
    let mut operands = Few::new();
    if let Some(class) = function.class().filter(|_| function.is_method()) {
        let quals = functions::signature(sema, function)?.quals;
        operands.push(expr::dereference(sema, expr::this_of(sema, class, quals, at))?);
    }
    for &parameter in functions::parameters(sema, function)? {
        let ty = types::of_decl(sema, parameter)?;
        let reference = sema.store.reference(ty, !ty.is_reference());
        operands.push(value::typed(sema, ExprKind::Variable(parameter), reference, at));
    }
    let (Name::Operator(operator), &[left, right]) = (function.name, &operands[..]) else {
        return unknown();
    };
    let Some(class) = left.ty.class() else { return unknown() };
    let site = Site::new(implicit::member_scope(sema, class)?, at);
    match operator {
        Operator::Assign if defaulted::is_trivial(sema, function)? => {
            let value = value::convert(sema, Conversion::Load, right, right.ty.bare());
            return Ok(sema.slice(&[value::with_kind(sema, left, ExprKind::Assign(left, value))]));
        }
        Operator::Assign | Operator::Equal | Operator::Spaceship => {}
        Operator::NotEqual => {
            let equal = expr::binary(sema, Operator::Equal, Operand::Expr(left), Operand::Expr(right), site)?;
            return Ok(sema.slice(&[expr::unary(sema, Operator::Not, Operand::Expr(equal), false, site)?]));
        }
        _ => return unknown(),
    }
    let mut steps = Vec::new();
    for base in classes::bases(sema, class)? {
        let part = |object| expr::as_base(sema, object, base.class, site);
        steps.extend(steps_for(sema, operator, (part(left)?, part(right)?), site)?);
    }
    let is_member = |field: &&Decl<'a>| !field.is_padding();
    for &field in classes::fields(sema, class)?.iter().filter(is_member) {
        let part = |object| expr::field_of(sema, object, field);
        steps.extend(steps_for(sema, operator, (part(left)?, part(right)?), site)?);
    }
    Ok(sema.slice(&steps))
}

/// What is done for one subobject: one step, or one for each element of an array.
fn steps_for<'a>(sema: &Sema<'a>, operator: Operator, pair: Pair<'a>, site: Site<'a>) -> Answer<'a, Few<&'a Expr<'a>>> {
    let ((left, right), mut steps) = (pair, Few::new());
    if left.ty.is_array() {
        for pair in std::iter::zip(elements(sema, left, site)?, elements(sema, right, site)?) {
            steps.extend(steps_for(sema, operator, pair, site)?);
        }
        return Ok(steps);
    }
    let step = expr::binary(sema, operator, left.into(), right.into(), site)?;
    steps.push(match operator {
        Operator::Equal => init::condition(sema, step, site)?,
        _ => step,
    });
    Ok(steps)
}

/// The member initializers of a defaulted constructor, with an array of classes copied element by element.
pub(crate) fn with_elements_copied<'a>(
    sema: &Sema<'a>,
    constructor: Decl<'a>,
    members: &'a [MemberInit<'a>],
) -> Answer<'a, &'a [MemberInit<'a>]> {
    let source = |member: &MemberInit<'a>| match *member {
        MemberInit::Field(path, value)
            if let ExprKind::Convert(Conversion::Load, array) = value.kind
                && value.ty.is_array()
                && value.ty.innermost_element().is_class() =>
        {
            Some((path, array))
        }
        _ => None,
    };
    let has_array = members.iter().any(|member| source(member).is_some());
    let Some(class) = constructor.class().filter(|_| has_array) else {
        return Ok(members);
    };
    let site = Site::new(implicit::member_scope(sema, class)?, constructor.at);
    let spelled = members.iter().map(|member| match source(member) {
        Some((path, array)) => Ok(MemberInit::Field(path, copy_of(sema, array, site)?)),
        None => Ok(*member),
    });
    sema.try_slice(spelled)
}

/// What copying an array does to each innermost element.
pub(crate) fn element_copy<'a>(sema: &Sema<'a>, array: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let ty = array.ty.innermost_element();
    init::direct(
        sema,
        sema.store.unqualified(ty),
        sema.alloc(Expr { ty, ..*array }),
        site,
    )
}

fn copy_of<'a>(sema: &Sema<'a>, source: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let (ty, one) = (sema.store.unqualified(source.ty), element_copy(sema, source, site)?);
    let aggregate = |elements, filler| value::typed(sema, ExprKind::Aggregate { elements, filler }, ty, site.at);
    match one.kind {
        _ if !ty.is_array() => Ok(one),
        ExprKind::Construct { constructor, .. } if constructor.has(DeclFlags::CONSTEXPR) => {
            let sources = elements(sema, source, site)?;
            let copies = sema.try_slice(sources.into_iter().map(|it| copy_of(sema, it, site)))?;
            Ok(aggregate(copies, None))
        }
        // No evaluation gets past the first element.
        ExprKind::Construct { .. } => Ok(aggregate(&[], Some(one))),
        _ => Ok(value::convert(sema, Conversion::Load, source, ty)),
    }
}

/// The elements of an array, each with its value category.
fn elements<'a>(sema: &Sema<'a>, array: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, Vec<&'a Expr<'a>>> {
    let TypeKind::Array(_, Bound::Fixed(length @ ..=ELEMENT_LIMIT)) = array.ty.kind else {
        let message = "`{}` is too long to be copied or compared element by element";
        return sema.gap(site.at, message, array.ty);
    };
    let element = |index: u64| {
        let index = Operand::Expr(value::size(sema, index.into(), site.at));
        let element = expr::binary(sema, Operator::Index, Operand::Expr(array), index, site)?;
        Ok(value::with_category(sema, element, array.category))
    };
    (0..length).map(element).collect()
}
