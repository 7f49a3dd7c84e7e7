//! Partial ordering of function templates, \[temp.func.order\], and of partial specializations.

use std::cmp::Ordering;

use super::mentions::Uses;
use super::specialization::Variant;
use super::{Deducer, Leeway};
use crate::prelude::*;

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

impl<'a> Sema<'a> {
    pub(crate) fn pattern(&self, template: Decl<'a>, types: &[Type<'a>]) -> Answer<'a, Pattern<'a>> {
        let head = self.template(template)?;
        Ok(Pattern {
            types: self.slice(types),
            depth: head.outer.depth,
            formals: head.formals,
        })
    }

    /// `Greater` if the first is more specialized in its first `count` types; `Equal` if they are equally so.
    pub(crate) fn order_patterns(
        &self,
        first: Pattern<'a>,
        second: Pattern<'a>,
        count: usize,
    ) -> Answer<'a, Option<Ordering>> {
        let ends_in_pack = |pattern: Pattern<'a>| pattern.types.last().is_some_and(|&last| is_expansion(last));
        Ok(
            match (
                self.is_as_specialized(first, second, count)?,
                self.is_as_specialized(second, first, count)?,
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

    fn is_as_specialized(&self, argument: Pattern<'a>, parameter: Pattern<'a>, count: usize) -> Answer<'a, bool> {
        let strip = |ty: Type<'a>| self.store.unqualified(without_expansion(ty).without_reference());
        let stripped = |pattern: Pattern<'a>| -> Few<Type<'a>> {
            pattern
                .types
                .iter()
                .take(count)
                .map(|&ty| {
                    if is_expansion(ty) {
                        self.store.ty(TypeKind::Expansion(strip(ty)))
                    } else {
                        strip(ty)
                    }
                })
                .collect()
        };
        let (p, a) = (stripped(parameter), stripped(argument));
        let deducer = |pattern: Pattern<'a>| Deducer::with_formals(self, pattern.depth, pattern.formals);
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
                || p.is_lvalue_reference() == a.is_lvalue_reference()
                    && p_quals != a_quals
                    && p_quals.contains(a_quals);
            if is_narrower && deducer(argument).ty(strip(a), strip(p), Leeway::empty())? {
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
    pub(crate) fn order_by_whole_type(&self, first: Decl<'a>, second: Decl<'a>) -> Answer<'a, Option<Ordering>> {
        let whole = |template: Decl<'a>| {
            let signature = self.signature(template)?;
            let result = if self.placeholder(signature.result).is_some() {
                self.builtin(Builtin::Void)
            } else {
                signature.result
            };
            self.pattern(
                template,
                &[self.store.function(FunctionType {
                    result,
                    throwing: Throwing::May,
                    ..*signature
                })],
            )
        };
        match self.order_patterns(whole(first)?, whole(second)?, 1)? {
            Some(Ordering::Equal) => {
                self.order_by_constraints(&self.constraints_of(first)?, &self.constraints_of(second)?)
            }
            order => Ok(order),
        }
    }

    /// A pattern `T<A>` takes the further arguments of `U<A, B>` for defaults, so the longer is the more specialized.
    fn with_defaults(&self, args: Args<'a>, patterns: Args<'a>) -> Args<'a> {
        let applied = |arg: Arg<'a>| match arg.ty()?.kind {
            TypeKind::Specialization(name @ TemplateName::Param(_), inner) => {
                (!flattened(inner).any(Arg::is_expansion)).then_some((name, inner))
            }
            _ => None,
        };
        let shortened = |(&arg, &pattern)| match (applied(arg), applied(pattern), arg.ty()) {
            (Some((name, inner)), Some((_, fewer)), Some(ty)) if fewer.len() < inner.len() => Arg::Type(
                self.store.qualified(
                    self.store
                        .ty(TypeKind::Specialization(name, self.slice(&inner[..fewer.len()]))),
                    ty.quals,
                ),
            ),
            _ => arg,
        };
        let shortened: Few<_> = args.iter().zip(patterns).map(shortened).collect();
        if shortened.len() == args.len() {
            self.slice(&shortened)
        } else {
            args
        }
    }

    pub(super) fn most_specialized_variant(
        &self,
        template: Decl<'a>,
        matches: &[(&'a Variant<'a>, Args<'a>)],
    ) -> Answer<'a, Option<(&'a Variant<'a>, Args<'a>)>> {
        let is_better = |first: &'a Variant<'a>, second: &'a Variant<'a>| {
            let ((first_head, first_args), (second_head, second_args)) = (
                self.variant_pattern(template, first)?,
                self.variant_pattern(template, second)?,
            );
            Ok(
                match (
                    self.match_variant(template, second, self.with_defaults(first_args, second_args))?
                        .is_some(),
                    self.match_variant(template, first, self.with_defaults(second_args, first_args))?
                        .is_some(),
                ) {
                    (true, true) => match order_argument_packs(first_args, second_args) {
                        Ordering::Equal => match self.order_heads(first_head, second_head)? {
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
                return self.fatal(
                    Code::Ambiguous,
                    other.0.declaration.entry.at,
                    "more than one partial specialization of `{}` matches",
                    template,
                );
            }
        }
        Ok(Some(*best))
    }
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
