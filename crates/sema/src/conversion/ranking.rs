//! \[over.ics.rank\] Which of two implicit conversion sequences is better.
//!
//! ```cpp
//! struct A {}; struct B : A {}; struct C : B {};
//! void f(A *); void f(B *); void f(void *); void use(C *c) { f(c); }  // the nearest base
//! ```
use std::cmp::Ordering;

use usn_model::{Answer, Bound, Type, TypeKind};

use super::sequence::{Form, Sequence};
use super::standard::{self, Kind};
use crate::classes;
use crate::context::Sema;

/// `Greater` if the first is better.
pub(crate) fn compare_sequences<'a>(sema: &Sema<'a>, own: &Sequence<'a>, other: &Sequence<'a>) -> Answer<'a, Ordering> {
    let cost = |sequence: &Sequence| {
        let form = match sequence.form {
            Form::Standard => 0,
            Form::User(_) => 1,
            Form::Ellipsis => 2,
        };
        // [Clang] `"text"` to `char *` is an extension, and loses even to `...`.
        (sequence.kind == Kind::WritableString, form)
    };
    let order = cost(other)
        .cmp(&cost(own))
        .then_with(|| compare_lists(own.list, other.list));
    match (own.form, other.form) {
        _ if order.is_ne() => Ok(order),
        (Form::Standard, _) => compare_standard(sema, own, other),
        (Form::User(first), Form::User(second))
            if first == second && (first.is_some() || own.to == other.to && own.reference.is_some()) =>
        {
            compare_standard(sema, own, other)
        }
        _ => Ok(Ordering::Equal),
    }
}

/// The same for standard conversions. Each test says whether one wins over the other.
pub(crate) fn compare_standard<'a>(sema: &Sema<'a>, own: &Sequence<'a>, other: &Sequence<'a>) -> Answer<'a, Ordering> {
    let wins = |test: &dyn Fn(&Sequence<'a>, &Sequence<'a>) -> bool| test(own, other).cmp(&test(other, own));
    let mut order = (other.rank.cmp(&own.rank))
        .then_with(|| wins(&|own, other| is_subsequence(sema, own, other)))
        .then_with(|| wins(&|_, other| other.kind == Kind::PointerToBool))
        .then_with(|| wins(&|own, other| own.kind == Kind::Underlying && other.kind == Kind::Promotion))
        .then_with(|| wins(&|own, other| own.kind == Kind::ToBase && other.kind == Kind::ToVoid));
    if order.is_eq() {
        order = compare_by_hierarchy(sema, own, other)?;
    }
    let points_to_less = |own: &Sequence<'a>, other: &Sequence<'a>| {
        let pointees = own.to.pointee().zip(other.to.pointee());
        own.kind == other.kind
            && own.to != other.to
            && pointees.is_some_and(|(own, other)| standard::is_compatible(sema, other, own))
    };
    let refers_to_less = |own: &Sequence<'a>, other: &Sequence<'a>| {
        let [own, other] = [own, other].map(|it| it.reference.and_then(Type::referent));
        own.zip(other)
            .is_some_and(|(own, other)| own != other && standard::is_compatible(sema, other, own))
    };
    Ok(order
        .then_with(|| wins(&binds_better))
        .then_with(|| wins(&points_to_less))
        .then_with(|| wins(&refers_to_less)))
}

/// Whether the other does the same, and then adjusts qualifiers.
fn is_subsequence<'a>(sema: &Sema<'a>, own: &Sequence<'a>, other: &Sequence<'a>) -> bool {
    let adjusts_qualifiers = |it: &Sequence<'a>| match (it.from.pointee(), it.to.pointee(), it.kind) {
        (Some(from), Some(to), Kind::ToBase | Kind::ToVoid) => from.cv() != to.cv(),
        (.., Kind::Identity | Kind::WritableString) => sema.store.unqualified(it.from) != sema.store.unqualified(it.to),
        _ => false,
    };
    let is_same =
        own.kind == other.kind && (own.kind == Kind::Identity || standard::is_similar(sema, own.to, other.to));
    is_same && !adjusts_qualifiers(own) && adjusts_qualifiers(other)
}

/// An rvalue prefers an rvalue reference, and a function an lvalue reference.
fn binds_better(own: &Sequence, other: &Sequence) -> bool {
    match [own, other].map(|it| it.reference.map(Type::is_lvalue_reference)) {
        _ if own.lacks_ref_qualifier || other.lacks_ref_qualifier => false,
        [Some(true), Some(false)] => own.to.is_function(),
        [Some(false), Some(true)] => own.binds_rvalue && !own.to.is_function(),
        _ => false,
    }
}

/// A shorter way through the hierarchy is better.
fn compare_by_hierarchy<'a>(sema: &Sema<'a>, own: &Sequence<'a>, other: &Sequence<'a>) -> Answer<'a, Ordering> {
    if own.kind != other.kind || !matches!(own.kind, Kind::ToBase | Kind::ToVoid | Kind::MemberPointer) {
        return Ok(Ordering::Equal);
    }
    let class = |ty: Type<'a>| match ty.kind {
        TypeKind::Pointer(class) | TypeKind::MemberPointer { class, .. } => class,
        _ => ty,
    };
    let derives = |derived, base| classes::is_derived(sema, class(base), class(derived));
    let by_depth = |first, second| Ok(derives(first, second)?.cmp(&derives(second, first)?));
    let order: Ordering = by_depth(own.to, other.to)?.then(by_depth(other.from, own.from)?);
    Ok(match own.kind {
        Kind::MemberPointer => order.reverse(),
        _ => order,
    })
}

/// `std::initializer_list` wins, and then the shorter array.
fn compare_lists<'a>(own: Option<(Type<'a>, u32)>, other: Option<(Type<'a>, u32)>) -> Ordering {
    if let (Some((own, length)), Some((other, other_length))) = (own, other)
        && let (TypeKind::Array(element, bound), TypeKind::Array(other_element, other_bound)) = (own.kind, other.kind)
        && element.bare() == other_element.bare()
    {
        return (other_length, other_bound == Bound::Unknown).cmp(&(length, bound == Bound::Unknown));
    }
    let is_class = |list: Option<(Type, u32)>| list.is_some_and(|(ty, _)| ty.is_class());
    is_class(own).cmp(&is_class(other))
}
