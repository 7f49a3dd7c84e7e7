//! Partial ordering of function templates, \[temp.func.order\], and of partial specializations.

use std::cmp::Ordering;

use usn_base::Code;
use usn_model::{Answer, Arg, Args, Builtin, Decl, FunctionType, TemplateName, Throwing, Type, TypeKind, flattened};

use super::matching::{Deducer, DeductionFlags};
use super::placeholder;
use crate::context::{Few, Sema};
use crate::dependence::Uses;
use crate::templates::{self, Formal, Variant};
use crate::{constraints, functions};

/// The types by which a function template is compared.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<'a> {
    pub types: &'a [Type<'a>],
    pub depth: u16,
    pub formals: &'a [Formal<'a>],
}

fn is_expansion(ty: Type<'_>) -> bool {
    matches!(ty.kind, TypeKind::Expansion(_))
}

fn without_expansion(ty: Type<'_>) -> Type<'_> {
    if let TypeKind::Expansion(pattern) = ty.kind {
        pattern
    } else {
        ty
    }
}

pub(crate) fn pattern<'a>(sema: &Sema<'a>, template: Decl<'a>, types: &[Type<'a>]) -> Answer<'a, Pattern<'a>> {
    let head = templates::template(sema, template)?;
    Ok(Pattern {
        types: sema.slice(types),
        depth: head.outer.depth,
        formals: head.formals,
    })
}

/// `Greater` if the first is more specialized in its first `count` types; `Equal` if they are equally so.
pub(crate) fn order_patterns<'a>(
    sema: &Sema<'a>,
    first: Pattern<'a>,
    second: Pattern<'a>,
    count: usize,
) -> Answer<'a, Option<Ordering>> {
    let ends_in_pack = |pattern: Pattern<'a>| pattern.types.last().is_some_and(|&last| is_expansion(last));
    Ok(
        match (
            is_as_specialized(sema, first, second, count)?,
            is_as_specialized(sema, second, first, count)?,
        ) {
            (true, true) => Some(
                ends_in_pack(second)
                    .cmp(&ends_in_pack(first))
                    .then_with(|| order_by_inner_packs(first.types, second.types)),
            ),
            (true, false) => Some(Ordering::Greater),
            (false, true) => Some(Ordering::Less),
            (false, false) => None,
        },
    )
}

fn is_as_specialized<'a>(
    sema: &Sema<'a>,
    argument: Pattern<'a>,
    parameter: Pattern<'a>,
    count: usize,
) -> Answer<'a, bool> {
    let strip = |ty: Type<'a>| sema.store.unqualified(without_expansion(ty).without_reference());
    let stripped = |pattern: Pattern<'a>| -> Few<Type<'a>> {
        pattern
            .types
            .iter()
            .take(count)
            .map(|&ty| {
                if is_expansion(ty) {
                    sema.store.ty(TypeKind::Expansion(strip(ty)))
                } else {
                    strip(ty)
                }
            })
            .collect()
    };
    let (p, a) = (stripped(parameter), stripped(argument));
    let deducer = |pattern: Pattern<'a>| Deducer::with_formals(sema, pattern.depth, pattern.formals);
    let mut whole = deducer(parameter);
    if !whole.types(&p, &a)? {
        return Ok(false);
    }
    for (&p, &a) in parameter.types.iter().zip(argument.types).take(count) {
        let (p, a) = (without_expansion(p), without_expansion(a));
        let (Some(p_quals), Some(a_quals)) = (p.referent().map(Type::cv), a.referent().map(Type::cv)) else {
            continue;
        };
        let is_narrower = p.is_lvalue_reference() && !a.is_lvalue_reference()
            || p.is_lvalue_reference() == a.is_lvalue_reference() && p_quals != a_quals && p_quals.contains(a_quals);
        if is_narrower && deducer(argument).ty(strip(a), strip(p), DeductionFlags::empty())? {
            return Ok(false);
        }
    }
    Ok(p.iter().all(|&ty| {
        whole
            .params(Arg::Type(ty), Uses::All)
            .iter()
            .all(|&param| whole.slots[param].is_some())
    }))
}

/// Between specializations that have one type, or that one call could use.
pub(crate) fn order_by_whole_type<'a>(
    sema: &Sema<'a>,
    first: Decl<'a>,
    second: Decl<'a>,
) -> Answer<'a, Option<Ordering>> {
    let whole = |template: Decl<'a>| {
        let signature = functions::signature(sema, template)?;
        let result = if placeholder::placeholder(signature.result).is_some() {
            sema.builtin(Builtin::Void)
        } else {
            signature.result
        };
        pattern(
            sema,
            template,
            &[sema.store.function(FunctionType {
                result,
                throwing: Throwing::May,
                ..*signature
            })],
        )
    };
    match order_patterns(sema, whole(first)?, whole(second)?, 1)? {
        Some(Ordering::Equal) => constraints::order_by_constraints(
            sema,
            &constraints::constraints_of(sema, first)?,
            &constraints::constraints_of(sema, second)?,
        ),
        order => Ok(order),
    }
}

/// A pattern `T<A>` takes the further arguments of `U<A, B>` for defaults, so the longer is the more specialized.
fn with_defaults<'a>(sema: &Sema<'a>, args: Args<'a>, patterns: Args<'a>) -> Args<'a> {
    let applied = |arg: Arg<'a>| match arg.ty()?.kind {
        TypeKind::Specialization(name @ TemplateName::Param(_), inner) => {
            (!flattened(inner).any(Arg::is_expansion)).then_some((name, inner))
        }
        _ => None,
    };
    let shortened = |(&arg, &pattern)| match (applied(arg), applied(pattern), arg.ty()) {
        (Some((name, inner)), Some((_, fewer)), Some(ty)) if fewer.len() < inner.len() => Arg::Type(
            sema.store.qualified(
                sema.store
                    .ty(TypeKind::Specialization(name, sema.slice(&inner[..fewer.len()]))),
                ty.quals,
            ),
        ),
        _ => arg,
    };
    let shortened: Few<_> = args.iter().zip(patterns).map(shortened).collect();
    if shortened.len() == args.len() {
        sema.slice(&shortened)
    } else {
        args
    }
}

pub(crate) fn most_specialized_variant<'a>(
    sema: &Sema<'a>,
    template: Decl<'a>,
    matches: &[(&'a Variant<'a>, Args<'a>)],
) -> Answer<'a, Option<(&'a Variant<'a>, Args<'a>)>> {
    let is_better = |first: &'a Variant<'a>, second: &'a Variant<'a>| {
        let ((first_head, first_args), (second_head, second_args)) = (
            templates::variant_pattern(sema, template, first)?,
            templates::variant_pattern(sema, template, second)?,
        );
        Ok(
            match (
                templates::match_variant(sema, template, second, with_defaults(sema, first_args, second_args))?
                    .is_some(),
                templates::match_variant(sema, template, first, with_defaults(sema, second_args, first_args))?
                    .is_some(),
            ) {
                (true, true) => match order_argument_packs(first_args, second_args) {
                    Ordering::Equal => match constraints::order_heads(sema, first_head, second_head)? {
                        // A redeclaration gives way to the definition.
                        Some(Ordering::Equal) => {
                            first.declaration.entry.body.is_some() && second.declaration.entry.body.is_none()
                        }
                        order => order == Some(Ordering::Greater),
                    },
                    order => order == Ordering::Greater,
                },
                (is_as_specialized, _) => is_as_specialized,
            },
        )
    };
    let Some(mut best) = matches.first() else {
        return Ok(None);
    };
    for other in &matches[1..] {
        if is_better(other.0, best.0)? {
            best = other;
        }
    }
    for other in matches.iter().filter(|other| !std::ptr::eq(other.0, best.0)) {
        if !is_better(best.0, other.0)? {
            return sema.fatal(
                Code::Ambiguous,
                other.0.declaration.entry.at,
                "more than one partial specialization of `{}` matches",
                template,
            );
        }
    }
    Ok(Some(*best))
}

/// `tuple<T>` is more specialized than `tuple<T, Rest...>`, although each deduces the other.
fn order_by_inner_packs<'a>(first: &[Type<'a>], second: &[Type<'a>]) -> Ordering {
    let orders = first.iter().zip(second).map(|(first, second)| {
        match (first.without_reference().kind, second.without_reference().kind) {
            (TypeKind::Specialization(_, first), TypeKind::Specialization(_, second)) => {
                order_argument_packs(first, second)
            }
            _ => Ordering::Equal,
        }
    });
    orders.fold(Ordering::Equal, Ordering::then)
}

fn order_argument_packs<'a>(first: Args<'a>, second: Args<'a>) -> Ordering {
    let ends_in_pack = |args| flattened(args).last().is_some_and(Arg::is_expansion);
    let types = |args| flattened(args).filter_map(Arg::ty).collect::<Few<_>>();
    ends_in_pack(second)
        .cmp(&ends_in_pack(first))
        .then_with(|| order_by_inner_packs(&types(first), &types(second)))
}
