//! \[dcl.init.list\] List-initialization, and its conversion sequences, \[over.ics.list\].
//!
//! ```cpp
//! struct V { V(); V(int, int); V(std::initializer_list<long>); };
//! V a{1, 2}, b{};  // a list constructor beats a better match, except for an empty list
//! ```

use usn_base::sym;
use usn_model::{
    Answer, Bound, Conversion, Decl, DeclFlags, DeclKind, ExprKind, Quals, TemplateName, Type, TypeKind, attempt,
};

use super::aggregate;
use super::initialization::{self, Style};
use crate::context::{ExprResult, Sema, Site};
use crate::conversion::{self, Form, Sequence, chosen_sequence, takes_rvalues};
use crate::overload::{self, Call, Choice, Resolution};
use crate::value::{self, Designator, List, Operand};
use crate::{classes, deduction, enums, functions, properties, templates, types};

/// The list's one element, if that is of the type itself and so stands for the whole list.
fn sole_related<'a>(sema: &Sema<'a>, ty: Type<'a>, list: &List<'a>) -> Answer<'a, Option<Operand<'a>>> {
    let (&[only @ Operand::Expr(expr)], []) = (list.elements, list.designators) else {
        return Ok(None);
    };
    let is_related = match ty.referent() {
        Some(referent) => conversion::is_related(sema, referent, expr.ty)?,
        None if ty.is_array() => initialization::string_initialize(sema, ty, expr).is_some(),
        None if ty.is_class() => classes::is_derived(sema, ty, expr.ty)? && properties::is_aggregate(sema, ty)?,
        None => ty.is_vector() && expr.ty.is_vector(),
    };
    Ok(is_related.then_some(only))
}

pub(super) fn initialize<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    list: &'a List<'a>,
    style: Style,
    site: Site<'a>,
) -> ExprResult<'a> {
    if let Some(only) = sole_related(sema, ty, list)? {
        return initialization::initialize(sema, ty, only, style, site);
    }
    if let Some(referent) = ty.referent() {
        let temporary = initialize(sema, referent, list, style, site)?;
        return initialization::by_copy(sema, ty, temporary, site);
    }
    if let Some(element) = initializer_list_element(ty) {
        let element = sema.store.qualified(element, Quals::CONST);
        let array = sema.store.array(element, list.elements.len() as u64);
        let backing = value::glvalue(sema, aggregate::from_list(sema, array, *list, true, site)?);
        return Ok(value::typed(sema, ExprKind::InitializerList(backing), ty, list.at));
    }
    if properties::is_aggregate(sema, ty)? || matches!(ty.kind, TypeKind::Complex(_)) && list.elements.len() == 2 {
        return aggregate::from_list(sema, ty, *list, true, site);
    }
    let value = match (ty.class(), list.elements) {
        _ if !list.designators.is_empty() => return sema.ill(list.at, "`{}` is not an aggregate", ty),
        (Some(class), _) => {
            types::require_complete(sema, ty, site.at)?;
            match list_constructor(sema, class, list, true, site)? {
                (Choice::Best(best), _) if style == Style::Copy && functions::is_explicit(sema, best.function)? => {
                    return sema.ill(site.at, "`{}` is explicit", best.function);
                }
                (Choice::Best(_), &[Operand::Expr(only)]) if !only.is_glvalue() && only.ty.bare() == ty.bare() => only,
                (Choice::Best(best), operands) => {
                    initialization::call_chosen_constructor(sema, ty, best.function, operands, style, site)?
                }
                (choice, _) => return overload::unresolved_call(sema, &choice, site.at, class),
            }
        }
        (None, []) => initialization::value_initialize(sema, ty, site)?,
        (None, &[only]) => scalar_from_element(sema, ty, only, style, site)?,
        _ => return sema.ill(list.at, "`{}` takes one initializer", ty),
    };
    match value.kind {
        ExprKind::Construct { arguments, .. } => arguments
            .iter()
            .try_for_each(|argument| conversion::check_narrowing(sema, argument))?,
        _ if !ty.is_enum() => conversion::check_narrowing(sema, value)?,
        _ => {}
    }
    Ok(value)
}

/// An enumeration with a fixed type takes an integer in direct braces: `std::byte b{1};`.
fn scalar_from_element<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    only: Operand<'a>,
    style: Style,
    site: Site<'a>,
) -> ExprResult<'a> {
    match (ty.enumeration(), only) {
        (Some(enumeration), Operand::Expr(expr))
            if style == Style::Direct
                && enumeration.has(DeclFlags::FIXED)
                && expr.ty.bare() != ty.bare()
                && !expr.ty.is_class() =>
        {
            let underlying = enums::underlying_type(sema, enumeration)?;
            let value = initialization::by_copy(sema, underlying, only, site)?;
            conversion::check_narrowing(sema, value)?;
            Ok(value::convert(sema, Conversion::Arithmetic, value, ty.bare()))
        }
        (_, Operand::List(_)) if sema.is_probing.get() => sema.ill(site.at, "there are too many braces for `{}`", ty),
        _ => initialization::initialize(sema, ty, only, style, site),
    }
}

/// \[over.match.list\]: the constructor, and whether it takes the list or its elements.
/// Clang leaves explicit constructors out where it only asks whether a list converts.
fn list_constructor<'a>(
    sema: &Sema<'a>,
    class: Decl<'a>,
    list: &'a List<'a>,
    allows_explicit: bool,
    site: Site<'a>,
) -> Answer<'a, (Choice<'a>, &'a [Operand<'a>])> {
    let resolve = |arguments: &'a [Operand<'a>], only_lists: bool| {
        let mut resolution = Resolution::new(sema, site);
        let call = Call {
            is_nested_list: !only_lists && matches!(arguments, [Operand::List(_)]),
            ..Call::new(arguments, allows_explicit)
        };
        let is_wanted = |constructor| Ok(!only_lists || takes_initializer_list(sema, constructor)?);
        resolution.add_constructors(class, call, is_wanted)?;
        Ok((resolution.choose()?, arguments))
    };
    let whole = sema.slice(&[Operand::List(list)]);
    let first = match list.elements {
        [] => resolve(&[], false)?,
        _ => resolve(whole, true)?,
    };
    match first.0 {
        Choice::Nothing if list.elements.is_empty() => resolve(whole, true),
        Choice::Nothing => resolve(list.elements, false),
        _ => Ok(first),
    }
}

fn takes_initializer_list<'a>(sema: &Sema<'a>, constructor: Decl<'a>) -> Answer<'a, bool> {
    if constructor.has(DeclFlags::IMPLICIT) || !functions::accepts_count(sema, constructor, 1)? {
        return Ok(false);
    }
    let parameters = match constructor.kind {
        DeclKind::FunctionTemplate => {
            let args = templates::template(sema, constructor)?.args;
            attempt(deduction::parameter_patterns(sema, constructor, args))?.map_or(&[][..], |patterns| patterns.0)
        }
        _ => functions::signature(sema, constructor)?.parameters,
    };
    let first = parameters.first().map(|first| first.without_reference());
    Ok(first.and_then(initializer_list_element).is_some())
}

/// \[over.ics.list\]
pub(crate) fn list_sequence<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    list: &'a List<'a>,
    allows_user: bool,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let identity = Sequence::identity(target.bare(), target.bare());
    if let Some(only) = sole_related(sema, target, list)? {
        if target.is_array() {
            return Ok(Some(identity));
        }
        return conversion::sequence(sema, target, only, allows_user, site);
    }
    if let Some(referent) = target.referent() {
        if !takes_rvalues(target) {
            return Ok(None);
        }
        let sequence = list_sequence(sema, referent, list, allows_user, site)?;
        return Ok(sequence.map(|sequence| sequence.binding(target, true)));
    }
    if let Some(element) = initializer_list_element(target).or(target.element()) {
        return worst_element(sema, target, element, list, site);
    }
    match (target.class(), list.elements) {
        (Some(class), _) if !allows_user || !classes::is_complete(sema, class)? => Ok(None),
        _ if properties::is_aggregate(sema, target)? => {
            let initialized =
                attempt(sema.with_probing(false, || aggregate::from_list(sema, target, *list, true, site)));
            Ok(initialized?.map(|_| identity.with_form(Form::User(None))))
        }
        _ if !list.designators.is_empty() => Ok(None),
        (Some(class), elements) => match (list_constructor(sema, class, list, false, site)?, elements) {
            ((Choice::Best(_), [Operand::Expr(_)]), [Operand::Expr(only)])
                if classes::is_derived(sema, target, only.ty)? =>
            {
                Ok(Some(Sequence::related(only.ty, target)))
            }
            ((choice, _), _) => Ok(chosen_sequence(choice, target)),
        },
        (None, []) => Ok(Some(identity)),
        (None, &[only]) if !matches!(only, Operand::List(_)) => {
            conversion::sequence(sema, target, only, allows_user, site)
        }
        _ => Ok(None),
    }
}

/// A list converts to an array or a `std::initializer_list` as well as its worst element does.
fn worst_element<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    element: Type<'a>,
    list: &'a List<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let length = match target.kind {
        TypeKind::Array(_, Bound::Fixed(length)) => length as usize,
        _ => list.elements.len(),
    };
    if target.is_array()
        && list
            .designators
            .iter()
            .any(|path| matches!(path, [Designator::Elements(..), ..]))
    {
        return sema.gap(list.at, "array designators in an argument are not supported", ());
    }
    if length < list.elements.len() || !list.designators.is_empty() {
        return Ok(None);
    }
    let filler = (length > list.elements.len()).then(|| Operand::List(sema.alloc(List { elements: &[], ..*list })));
    let mut worst: Option<Sequence<'a>> = None;
    for operand in list.elements.iter().copied().chain(filler) {
        let Some(sequence) = conversion::sequence(sema, element, operand, true, site)? else {
            return Ok(None);
        };
        match &worst {
            Some(worst) if conversion::compare_sequences(sema, &sequence, worst)?.is_ge() => {}
            _ => worst = Some(sequence),
        }
    }
    let worst = worst.unwrap_or(Sequence::identity(target.bare(), target.bare()));
    let list = Some((target.bare(), length as u32));
    Ok(Some(Sequence { list, ..worst }))
}

/// The `T` of `std::initializer_list<T>`.
pub(crate) fn initializer_list_element<'a>(ty: Type<'a>) -> Option<Type<'a>> {
    let (template, args) = match ty.kind {
        TypeKind::Class(class) => class.specializes?,
        TypeKind::Specialization(TemplateName::Decl(template), args) => (template, args),
        _ => return None,
    };
    let mut namespaces = template.ancestors().skip(1).filter(|it| !it.has(DeclFlags::INLINE));
    if template.identifier() != Some(sym::INITIALIZER_LIST) || namespaces.next()?.identifier() != Some(sym::STD) {
        return None;
    }
    args.first()?.ty()
}
