//! Implicit conversion sequences, \[over.best.ics\], and which of two is better, \[over.ics.rank\].

use std::cmp::Ordering;

use usn_model::{Answer, Bound, Decl, Expr, FunctionType, Quals, Reference, Type, TypeKind};

use super::standard::{self, Step, includes};
use super::user::{self, Purpose};
use crate::context::{Sema, Site};
use crate::value::Operand;
use crate::{classes, init, overload, types};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Exact,
    Promotion,
    Conversion,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form<'a> {
    Standard,
    /// Through this constructor or conversion function; none if that is ambiguous, or an aggregate is initialized.
    User(Option<Decl<'a>>),
    Ellipsis,
}

/// For a user-defined conversion, all but the form is about the standard conversion that follows it.
#[derive(Clone, Copy)]
pub(crate) struct Sequence<'a> {
    pub form: Form<'a>,
    pub rank: Rank,
    pub step: Step,
    pub from: Type<'a>,
    pub to: Type<'a>,
    /// The reference that is bound.
    pub reference: Option<Type<'a>>,
    pub binds_rvalue: bool,
    /// It is for the object of a function with no ref-qualifier.
    pub is_plain_object: bool,
    /// The array or `std::initializer_list` that a braced list initializes.
    pub list: Option<Type<'a>>,
}

impl<'a> Sequence<'a> {
    pub fn identity(from: Type<'a>, to: Type<'a>) -> Self {
        Self {
            form: Form::Standard,
            rank: Rank::Exact,
            step: Step::Identity,
            from,
            to,
            reference: None,
            binds_rvalue: false,
            is_plain_object: false,
            list: None,
        }
    }

    pub fn with_form(self, form: Form<'a>) -> Self {
        Self { form, ..self }
    }

    /// Between a class and itself or a base.
    pub fn related(from: Type<'a>, to: Type<'a>) -> Self {
        let identity = Self::identity(from.bare(), to.bare());
        if from.is_class() && from.bare() != to.bare() {
            Self {
                rank: Rank::Conversion,
                step: Step::ToBase,
                ..identity
            }
        } else {
            identity
        }
    }

    fn binding(self, reference: Type<'a>, binds_rvalue: bool) -> Self {
        Self {
            reference: Some(reference),
            binds_rvalue,
            ..self
        }
    }

    pub(super) fn form_rank(self) -> u8 {
        match self.form {
            Form::Standard => 0,
            Form::User(_) => 1,
            Form::Ellipsis => 2,
        }
    }

    fn adjusts_qualifiers(self, sema: &Sema<'a>) -> bool {
        match (self.from.pointee(), self.to.pointee(), self.step) {
            (Some(from), Some(to), Step::ToBase | Step::ToVoid) => from.cv() != to.cv(),
            (.., Step::Identity | Step::WritableString) => {
                sema.store.unqualified(self.from) != sema.store.unqualified(self.to)
            }
            _ => false,
        }
    }
}

/// A reference that may bind to a temporary.
pub(crate) fn takes_rvalues(reference: Type<'_>) -> bool {
    !reference.is_lvalue_reference() || reference.without_reference().cv() & Quals::CV == Quals::CONST
}

/// None if the operand does not convert.
pub(crate) fn sequence<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    operand: Operand<'a>,
    allows_user: bool,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let expr = match operand {
        Operand::Expr(expr) => expr,
        Operand::List(list) => return init::list_sequence(sema, target, list, allows_user, site),
        Operand::Overloads(overloads) => match overload::select_overload(sema, overloads, target)? {
            Some(expr) => expr,
            None if target.without_reference().is_class() && allows_user => {
                return user::constructor_sequence(sema, target, operand, site);
            }
            None => return Ok(None),
        },
    };
    if target.is_reference() {
        return reference_sequence(sema, target, expr, allows_user, site);
    }
    if !target.is_class() && !expr.ty.is_class() {
        return standard::standard_conversion(sema, target, expr);
    }
    if classes::is_derived(sema, target, expr.ty)? {
        return Ok(Some(Sequence::related(expr.ty, target)));
    }
    if allows_user {
        user::user_sequence(sema, target, expr, Purpose::Value, site)
    } else {
        Ok(None)
    }
}

/// \[dcl.init.ref\].
pub(crate) fn is_related<'a>(sema: &Sema<'a>, referent: Type<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    Ok(standard::is_similar(sema, referent, ty)
        || referent.is_function() && standard::is_compatible(sema, referent, ty)
        || classes::is_derived(sema, referent, ty)?)
}

/// Whether a reference binds to an expression with no temporary and no user-defined conversion.
pub(crate) fn binds_directly<'a>(sema: &Sema<'a>, reference: Type<'a>, expr: &Expr<'a>) -> Answer<'a, bool> {
    let referent = reference.without_reference();
    let fits_category = if expr.is_lvalue() {
        reference.is_lvalue_reference() || referent.is_function()
    } else {
        takes_rvalues(reference)
    };
    Ok(fits_category
        && (standard::is_compatible(sema, referent, expr.ty)
            || includes(referent.quals, expr.ty.quals) && classes::is_derived(sema, referent, expr.ty)?))
}

fn reference_sequence<'a>(
    sema: &Sema<'a>,
    reference: Type<'a>,
    expr: &'a Expr<'a>,
    allows_user: bool,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let referent = reference.without_reference();
    if binds_directly(sema, reference, expr)? {
        return Ok(Some(
            Sequence::related(expr.ty, referent).binding(reference, !expr.is_lvalue()),
        ));
    }
    let is_related = is_related(sema, referent, expr.ty)?;
    if allows_user
        && !is_related
        && expr.ty.is_class()
        && let Some(sequence) = user::user_sequence(sema, reference, expr, Purpose::Binding, site)?
    {
        return Ok(Some(sequence));
    }
    if !takes_rvalues(reference)
        || is_related
            && (expr.is_lvalue() && !reference.is_lvalue_reference() || !includes(referent.cv(), expr.ty.cv()))
    {
        return Ok(None);
    }
    Ok(sequence(sema, referent, Operand::Expr(expr), allows_user, site)?
        .map(|sequence| sequence.binding(reference, true)))
}

/// For the implicit object parameter, \[over.match.funcs\]. `class` is the one that the function counts as a member of.
pub(crate) fn object_sequence<'a>(
    sema: &Sema<'a>,
    signature: &FunctionType<'a>,
    class: Decl<'a>,
    object: &Expr<'a>,
) -> Option<Sequence<'a>> {
    let referent = sema
        .store
        .qualified(types::class_type(sema, class), signature.quals & Quals::CV);
    let reference = if signature.reference == Reference::Rvalue {
        sema.store.rvalue_reference(referent)
    } else {
        sema.store.lvalue_reference(referent)
    };
    let fits_category = match signature.reference {
        Reference::None => true,
        Reference::Lvalue => object.is_lvalue() || takes_rvalues(reference),
        Reference::Rvalue => !object.is_lvalue(),
    };
    let sequence = Sequence {
        is_plain_object: signature.reference == Reference::None,
        ..Sequence::related(object.ty, referent).binding(reference, !object.is_lvalue())
    };
    (fits_category && referent.quals.contains(object.ty.quals & Quals::CV)).then_some(sequence)
}

/// `Greater` if the first is better.
pub(crate) fn compare_sequences<'a>(
    sema: &Sema<'a>,
    first: &Sequence<'a>,
    second: &Sequence<'a>,
) -> Answer<'a, Ordering> {
    let is_deprecated = |sequence: &Sequence| sequence.step == Step::WritableString;
    let order = is_deprecated(second)
        .cmp(&is_deprecated(first))
        .then(second.form_rank().cmp(&first.form_rank()))
        .then_with(|| compare_lists(first.list, second.list));
    match (first.form, second.form) {
        _ if order.is_ne() => Ok(order),
        (Form::Standard, _) => compare_standard(sema, first, second),
        (Form::User(own), Form::User(other))
            if own == other && (own.is_some() || first.to == second.to && first.reference.is_some()) =>
        {
            compare_standard(sema, first, second)
        }
        _ => Ok(Ordering::Equal),
    }
}

pub(crate) fn compare_standard<'a>(
    sema: &Sema<'a>,
    first: &Sequence<'a>,
    second: &Sequence<'a>,
) -> Answer<'a, Ordering> {
    let wins = |test: &dyn Fn(&Sequence<'a>, &Sequence<'a>) -> bool| test(first, second).cmp(&test(second, first));
    let is_subsequence = |own: &Sequence<'a>, other: &Sequence<'a>| {
        let is_same_step =
            own.step == other.step && (own.step == Step::Identity || standard::is_similar(sema, own.to, other.to));
        is_same_step && !own.adjusts_qualifiers(sema) && other.adjusts_qualifiers(sema)
    };
    let order = second
        .rank
        .cmp(&first.rank)
        .then_with(|| wins(&is_subsequence))
        .then_with(|| wins(&|_, other| other.step == Step::PointerToBool))
        .then_with(|| wins(&|own, other| own.step == Step::Underlying && other.step == Step::Promotion))
        .then_with(|| wins(&|own, other| own.step == Step::ToBase && other.step == Step::ToVoid));
    let order = if order.is_eq() {
        compare_by_hierarchy(sema, first, second)?
    } else {
        order
    };
    let binds_better = |own: &Sequence<'a>, other: &Sequence<'a>| {
        let (Some(reference), Some(rival)) = (own.reference, other.reference) else {
            return false;
        };
        let kinds = (reference.is_lvalue_reference(), rival.is_lvalue_reference());
        !own.is_plain_object
            && !other.is_plain_object
            && if own.to.is_function() {
                kinds == (true, false)
            } else {
                own.binds_rvalue && kinds == (false, true)
            }
    };
    let is_less_qualified = |own: &Sequence<'a>, other: &Sequence<'a>| {
        own.step == other.step
            && own.to != other.to
            && own
                .to
                .pointee()
                .zip(other.to.pointee())
                .is_some_and(|(own, other)| standard::is_compatible(sema, other, own))
    };
    let refers_to_less = |own: &Sequence<'a>, other: &Sequence<'a>| match (
        own.reference.and_then(Type::referent),
        other.reference.and_then(Type::referent),
    ) {
        (Some(own), Some(other)) => own != other && standard::is_compatible(sema, other, own),
        _ => false,
    };
    Ok(order
        .then_with(|| wins(&binds_better))
        .then_with(|| wins(&is_less_qualified))
        .then_with(|| wins(&refers_to_less)))
}

/// A shorter way through the hierarchy is better.
fn compare_by_hierarchy<'a>(sema: &Sema<'a>, first: &Sequence<'a>, second: &Sequence<'a>) -> Answer<'a, Ordering> {
    if first.step != second.step || !matches!(first.step, Step::ToBase | Step::ToVoid | Step::MemberPointer) {
        return Ok(Ordering::Equal);
    }
    let class = |ty: Type<'a>| match ty.kind {
        TypeKind::Pointer(class) | TypeKind::MemberPointer { class, .. } => class,
        _ => ty,
    };
    let is_deeper = |own: Type<'a>, other: Type<'a>| {
        Ok(
            classes::is_derived(sema, class(other), class(own))?.cmp(&classes::is_derived(
                sema,
                class(own),
                class(other),
            )?),
        )
    };
    let order: Ordering = is_deeper(first.to, second.to)?.then(is_deeper(second.from, first.from)?);
    Ok(if first.step == Step::MemberPointer {
        order.reverse()
    } else {
        order
    })
}

/// `std::initializer_list` wins, and then the shorter array.
fn compare_lists<'a>(first: Option<Type<'a>>, second: Option<Type<'a>>) -> Ordering {
    match (first.map(|list| list.kind), second.map(|list| list.kind)) {
        (Some(TypeKind::Array(own, Bound::Fixed(length))), Some(TypeKind::Array(other, Bound::Fixed(rival))))
            if own.bare() == other.bare() =>
        {
            rival.cmp(&length)
        }
        _ => first
            .is_some_and(Type::is_class)
            .cmp(&second.is_some_and(Type::is_class)),
    }
}
