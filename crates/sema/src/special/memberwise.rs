//! What defaulted copies and comparisons do for each subobject, spelled out for constant evaluation,
//! \[class.copy.ctor\], \[class.copy.assign\] and \[class.compare.default\].

use usn_base::Operator;
use usn_model::{Answer, Bound, Conversion, Decl, DeclFlags, Expr, ExprKind, Exprs, MemberInit, Name, TypeKind};

use super::{defaulted, implicit};
use crate::context::{Few, Sema, Site};
use crate::init::{self, Style};
use crate::value::{self, Operand};
use crate::{classes, expr, functions, properties, types};

/// The most elements that are spelled out for one array.
const ELEMENT_LIMIT: u64 = 1 << 16;

pub(crate) fn memberwise_steps<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
    sema.special.steps.get_reentrant(function, || {
        sema.instantiating(function, || spell_steps(sema, function))
    })
}

/// Before C++23, a defaulted constructor or assignment is `constexpr` only if all that it calls is,
/// \[dcl.fct.def.default\].
pub(crate) fn is_constexpr<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, bool> {
    let class = function
        .class()
        .filter(|_| function.has(DeclFlags::DEFAULTED) && sema.dialect.standard < 2023);
    let Some(class) = class.filter(|_| function.has(DeclFlags::CONSTEXPR)) else {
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
    let site = Site {
        scope: implicit::member_scope(sema, class)?,
        at: function.at,
    };
    steps
        .into_iter()
        .try_fold(true, |so_far, step| Ok(so_far && is_constexpr_step(sema, step, site)?))
}

fn is_constexpr_step<'a>(sema: &Sema<'a>, step: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, bool> {
    match step.kind {
        ExprKind::Call { function, .. }
        | ExprKind::Construct {
            constructor: function, ..
        } => is_constexpr(sema, function),
        ExprKind::Aggregate {
            elements: &[element, ..],
            ..
        }
        | ExprKind::Aggregate {
            filler: Some(element), ..
        } => is_constexpr_step(sema, element, site),
        ExprKind::Convert(Conversion::Load, array) if array.ty.is_array() => {
            is_constexpr_step(sema, element_copy(sema, array, site)?, site)
        }
        ExprKind::Uninitialized => Ok(sema.is_cxx20()),
        _ => Ok(true),
    }
}

fn spell_steps<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
    let at = function.at;
    let unknown = || {
        sema.gap(
            at,
            "the defaulted `{}` is not supported in a constant expression",
            function,
        )
    };
    let mut operands = Few::new();
    if let Some(class) = function.class().filter(|_| function.is_method()) {
        let ty = sema.store.qualified(
            types::class_type(sema, class),
            functions::signature(sema, function)?.quals,
        );
        let this = value::typed(sema, ExprKind::This, sema.store.pointer(ty), at);
        operands.push(value::typed(
            sema,
            ExprKind::Dereference(this),
            sema.store.lvalue_reference(ty),
            at,
        ));
    }
    for &parameter in functions::parameters(sema, function)? {
        let ty = types::of_decl(sema, parameter)?;
        let reference = if ty.is_reference() {
            ty
        } else {
            sema.store.lvalue_reference(ty)
        };
        operands.push(value::typed(sema, ExprKind::Variable(parameter), reference, at));
    }
    let (Name::Operator(operator), &[left, right]) = (function.name, &operands[..]) else {
        return unknown();
    };
    let Some(class) = left.ty.class() else { return unknown() };
    let site = Site {
        scope: implicit::member_scope(sema, class)?,
        at,
    };
    match operator {
        Operator::Assign if defaulted::is_trivial(sema, function)? => {
            let value = value::convert(sema, Conversion::Load, right, right.ty.bare());
            return Ok(sema.slice(&[sema.alloc(Expr {
                kind: ExprKind::Assign(left, value),
                ..*left
            })]));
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
        let pair = [
            expr::as_base(sema, left, base.class, site)?,
            expr::as_base(sema, right, base.class, site)?,
        ];
        add_steps(sema, operator, pair, site, &mut steps)?;
    }
    for &field in classes::fields(sema, class)?
        .iter()
        .filter(|it| it.name != Name::Unnamed || it.has(DeclFlags::ANONYMOUS))
    {
        add_steps(
            sema,
            operator,
            [expr::field_of(sema, left, field)?, expr::field_of(sema, right, field)?],
            site,
            &mut steps,
        )?;
    }
    Ok(sema.slice(&steps))
}

fn add_steps<'a>(
    sema: &Sema<'a>,
    operator: Operator,
    [left, right]: [&'a Expr<'a>; 2],
    site: Site<'a>,
    steps: &mut Vec<&'a Expr<'a>>,
) -> Answer<'a, ()> {
    if left.ty.is_array() {
        let mut pairs = elements(sema, left, site)?
            .into_iter()
            .zip(elements(sema, right, site)?);
        return pairs.try_for_each(|pair| add_steps(sema, operator, pair.into(), site, steps));
    }
    let step = expr::binary(sema, operator, Operand::Expr(left), Operand::Expr(right), site)?;
    steps.push(if operator == Operator::Equal {
        init::condition(sema, Operand::Expr(step), site)?
    } else {
        step
    });
    Ok(())
}

/// A defaulted constructor copies an array as a whole, unless its elements have a constructor to run.
pub(crate) fn with_elements_copied<'a>(
    sema: &Sema<'a>,
    constructor: Decl<'a>,
    members: &'a [MemberInit<'a>],
) -> Answer<'a, &'a [MemberInit<'a>]> {
    let source = |member: &MemberInit<'a>| match *member {
        MemberInit::Field(
            path,
            &Expr {
                kind: ExprKind::Convert(Conversion::Load, array),
                ty,
                ..
            },
        ) if ty.is_array() && ty.innermost_element().is_class() => Some((path, array)),
        _ => None,
    };
    let Some(class) = constructor
        .class()
        .filter(|_| members.iter().any(|member| source(member).is_some()))
    else {
        return Ok(members);
    };
    let site = Site {
        scope: implicit::member_scope(sema, class)?,
        at: constructor.at,
    };
    let spelled = members.iter().map(|member| match source(member) {
        Some((path, array)) => Ok(MemberInit::Field(path, copy_of(sema, array, site)?)),
        None => Ok(*member),
    });
    Ok(sema.slice(&spelled.collect::<Answer<Few<_>>>()?))
}

/// What copying an array does to each innermost element.
pub(crate) fn element_copy<'a>(sema: &Sema<'a>, array: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let innermost = sema.alloc(Expr {
        ty: array.ty.innermost_element(),
        ..*array
    });
    init::initialize(
        sema,
        sema.store.unqualified(innermost.ty),
        Operand::Expr(innermost),
        Style::Direct,
        site,
    )
}

fn copy_of<'a>(sema: &Sema<'a>, source: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
    let (ty, one) = (sema.store.unqualified(source.ty), element_copy(sema, source, site)?);
    match one.kind {
        _ if !ty.is_array() => Ok(one),
        ExprKind::Construct { constructor, .. } if constructor.has(DeclFlags::CONSTEXPR) => {
            let copies = elements(sema, source, site)?
                .into_iter()
                .map(|element| copy_of(sema, element, site));
            let elements = sema.slice(&copies.collect::<Answer<Vec<_>>>()?);
            Ok(value::typed(
                sema,
                ExprKind::Aggregate { elements, filler: None },
                ty,
                site.at,
            ))
        }
        // No evaluation gets past the first element.
        ExprKind::Construct { .. } => Ok(value::typed(
            sema,
            ExprKind::Aggregate {
                elements: &[],
                filler: Some(one),
            },
            ty,
            site.at,
        )),
        _ => Ok(value::convert(sema, Conversion::Load, source, ty)),
    }
}

/// Each has the value category of the array.
fn elements<'a>(sema: &Sema<'a>, array: &'a Expr<'a>, site: Site<'a>) -> Answer<'a, Vec<&'a Expr<'a>>> {
    let TypeKind::Array(_, Bound::Fixed(length @ ..=ELEMENT_LIMIT)) = array.ty.kind else {
        return sema.gap(
            site.at,
            "`{}` is too long to be copied or compared element by element",
            array.ty,
        );
    };
    let element = |index: u64| {
        let index = Operand::Expr(value::integer(sema, sema.size_type(), index.into(), site.at));
        Ok(value::with_category(
            sema,
            expr::binary(sema, Operator::Index, Operand::Expr(array), index, site)?,
            array.category,
        ))
    };
    (0..length).map(element).collect()
}
