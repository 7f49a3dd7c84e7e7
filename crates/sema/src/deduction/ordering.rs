//! Partial ordering of function templates, \[temp.func.order\] and \[temp.deduct.partial\], and of partial
//! specializations, \[temp.spec.partial.order\]. One is at least as specialized as another if the other's parameters
//! can be deduced from it.
//!
//! ```cpp
//! template <class T> void f(T &); template <class T> int f(const T &);
//! const int c = 0; int n = f(c);  // each deduces the other, so the more qualified reference wins
//! ```

use std::cmp::Ordering;

use usn_base::Code;
use usn_model::{Answer, Arg, Args, Decl, TemplateName, Throwing, Type, TypeKind, flattened};

use super::matching::{Deducer, DeductionFlags};
use super::placeholder;
use crate::context::{Few, Sema, partial_order};
use crate::dependence::Uses;
use crate::templates::{self, DeclaredSpecialization, Formal, PartialMatch};
use crate::{constraints, functions};

/// The types by which a function template is compared.
#[derive(Clone, Copy)]
pub(crate) struct ComparedTypes<'a> {
    pub types: &'a [Type<'a>],
    pub depth: u16,
    pub formals: &'a [Formal<'a>],
}

fn is_expansion(ty: Type<'_>) -> bool {
    matches!(ty.kind, TypeKind::Expansion(_))
}

fn without_expansion(ty: Type<'_>) -> Type<'_> {
    match ty.kind {
        TypeKind::Expansion(pattern) => pattern,
        _ => ty,
    }
}

pub(crate) fn compared_types<'a>(
    sema: &Sema<'a>,
    template: Decl<'a>,
    types: &[Type<'a>],
) -> Answer<'a, ComparedTypes<'a>> {
    let head = templates::template(sema, template)?;
    Ok(ComparedTypes {
        types: sema.slice(types),
        depth: head.outer.depth,
        formals: head.formals,
    })
}

/// `Greater` if the first is more specialized in its first `count` types; `Equal` if they are equally so.
pub(crate) fn order_templates<'a>(
    sema: &Sema<'a>,
    first: ComparedTypes<'a>,
    second: ComparedTypes<'a>,
    count: usize,
) -> Answer<'a, Option<Ordering>> {
    let ends_in_pack = |pattern: ComparedTypes<'a>| pattern.types.last().is_some_and(|&last| is_expansion(last));
    let is_at_least = is_as_specialized(sema, first, second, count)?;
    let is_at_most = is_as_specialized(sema, second, first, count)?;
    let by_packs = || {
        let by_last = ends_in_pack(second).cmp(&ends_in_pack(first));
        by_last.then_with(|| order_by_inner_packs(first.types, second.types))
    };
    Ok(partial_order(is_at_least, is_at_most).map(|order| order.then_with(by_packs)))
}

fn is_as_specialized<'a>(
    sema: &Sema<'a>,
    argument: ComparedTypes<'a>,
    parameter: ComparedTypes<'a>,
    count: usize,
) -> Answer<'a, bool> {
    let strip = |ty: Type<'a>| sema.store.unqualified(without_expansion(ty).without_reference());
    let strip_within = |&ty: &Type<'a>| match is_expansion(ty) {
        true => sema.store.ty(TypeKind::Expansion(strip(ty))),
        false => strip(ty),
    };
    let stripped = |pattern: ComparedTypes<'a>| Few::from_iter(pattern.types.iter().take(count).map(strip_within));
    let (p, a) = (stripped(parameter), stripped(argument));
    let deducer = |pattern: ComparedTypes<'a>| Deducer::with_formals(sema, pattern.depth, pattern.formals);
    let mut whole = deducer(parameter);
    if !whole.types(&p, &a)? {
        return Ok(false);
    }
    // Where two references deduce each other, an lvalue reference wins, and then the more qualified one.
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
    let mut used = p.iter().flat_map(|&ty| whole.params(Arg::Type(ty), Uses::All));
    Ok(used.all(|param| whole.slots[param].is_some()))
}

/// Orders two function templates outside a call, as when an address is taken: by their function types.
pub(crate) fn order_by_whole_type<'a>(
    sema: &Sema<'a>,
    first: Decl<'a>,
    second: Decl<'a>,
) -> Answer<'a, Option<Ordering>> {
    let whole = |template: Decl<'a>| {
        let mut signature = *functions::signature(sema, template)?;
        if placeholder::placeholder(signature.result).is_some() {
            signature.result = sema.void();
        }
        signature.throwing = Throwing::May;
        compared_types(sema, template, &[sema.store.function(signature)])
    };
    match order_templates(sema, whole(first)?, whole(second)?, 1)? {
        Some(Ordering::Equal) => constraints::order_functions(sema, first, second),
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
        (Some((name, inner)), Some((_, fewer)), Some(ty)) if fewer.len() < inner.len() => {
            let shorter = TypeKind::Specialization(name, &inner[..fewer.len()]);
            Arg::Type(sema.store.qualified(sema.store.ty(shorter), ty.quals))
        }
        _ => arg,
    };
    if patterns.len() < args.len() {
        return args;
    }
    sema.slice(&args.iter().zip(patterns).map(shortened).collect::<Few<_>>())
}

/// The best of the partial specializations that match, \[temp.spec.partial.order\].
pub(crate) fn most_specialized_partial<'a>(
    sema: &Sema<'a>,
    matches: &[PartialMatch<'a>],
) -> Answer<'a, Option<PartialMatch<'a>>> {
    let is_better = |first: &'a DeclaredSpecialization<'a>, second: &'a DeclaredSpecialization<'a>| {
        let (first_head, first_args) = templates::specialization_pattern(sema, first)?;
        let (second_head, second_args) = templates::specialization_pattern(sema, second)?;
        let deduces = |partial, args| templates::match_partial(sema, partial, args).map(|it| it.is_some());
        let is_at_least = deduces(second, with_defaults(sema, first_args, second_args))?;
        let is_at_most = deduces(first, with_defaults(sema, second_args, first_args))?;
        let mut order = partial_order(is_at_least, is_at_most)
            .map(|order| order.then_with(|| order_argument_packs(first_args, second_args)));
        if order == Some(Ordering::Equal) {
            order = constraints::order_heads(sema, first_head, second_head)?;
        }
        // Of two declarations of one partial specialization, the definition wins.
        let has_body = |partial: &DeclaredSpecialization| partial.declaration.entry.body.is_some();
        Ok(order.is_some_and(|order| order.then(has_body(first).cmp(&has_body(second))).is_gt()))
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
            let message = "more than one partial specialization of `{}` matches";
            return sema.fatal(Code::Ambiguous, other.0.declaration.entry.at, message, best.0.template);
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
