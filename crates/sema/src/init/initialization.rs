//! \[dcl.init\] Initialization: the expression that gives an object or a reference its value, with every conversion in
//! it.
//!
//! Overload resolution only asks for conversion sequences. The winner's arguments are then initialized here.
//!
//! ```cpp
//! struct Meter { explicit operator double() const; };
//! double direct(Meter{});  // well-formed, unlike `double copy = Meter{};`
//! ```

use usn_base::Code;
use usn_model::{Answer, Bound, Builtin, Category, Conversion, Decl, DeclFlags, Expr, ExprKind, Name, Type, TypeKind};
use usn_syntax::ast;

use super::{aggregate, list};
use crate::context::{ExprResult, Sema, Site};
use crate::conversion::{self, Form, Purpose};
use crate::overload::{self, Call, Choice, Resolution};
use crate::value::{self, List, Operand};
use crate::variables::style_of;
use crate::{classes, expr, functions, lookup, properties, special, types};

/// Copy-initialization or direct-initialization.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Copy,
    Direct,
}

/// Whether two functions, or pointers to them, are called in different ways.
fn differ_in_convention<'a>(first: Type<'a>, second: Type<'a>) -> bool {
    let convention = |ty: Type<'a>| Some(ty.pointee().unwrap_or(ty).function()?.convention);
    matches!([first, second].map(convention), [Some(first), Some(second)] if first != second)
}

/// What initializes an object or a reference of this type: a prvalue or a glvalue.
#[usn_base::recursive]
pub(crate) fn initialize<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    operand: Operand<'a>,
    style: Style,
    site: Site<'a>,
) -> ExprResult<'a> {
    let expr = match operand {
        Operand::Expr(expr) => expr,
        Operand::List(list) => return list::initialize(sema, ty, list, style, site),
        Operand::Overloads(overloads) => match overload::select_overload(sema, overloads, ty)? {
            Some(expr) => expr,
            None if ty.is_class() && style == Style::Direct => return construct(sema, ty, &[operand], style, site),
            None => match conversion::constructor_sequence(sema, ty, operand, site)?.map(|sequence| sequence.form) {
                Some(Form::User(constructor)) => {
                    conversion::apply_user(sema, ty.without_reference(), constructor, operand, site)?
                }
                _ => return sema.ill(site.at, "none of these functions converts to `{}`", ty),
            },
        },
    };
    match ty.kind {
        TypeKind::LvalueReference(_) | TypeKind::RvalueReference(_) => bind_reference(sema, ty, expr, style, site),
        TypeKind::Class(_) => construct(sema, ty, &[Operand::Expr(expr)], style, site),
        TypeKind::Array(..) => string_initialize(sema, ty, expr).map_or_else(|| inconvertible(sema, ty, site), Ok),
        TypeKind::Builtin(Builtin::Bool) if style == Style::Direct && expr.ty.is(Builtin::Nullptr) => {
            let null = value::prvalue(sema, expr);
            Ok(value::convert(sema, Conversion::ToBool, null, ty.bare()))
        }
        _ if expr.ty.is_class() => by_copy(sema, ty, user_convert(sema, ty, expr, style, site)?, site),
        _ => match conversion::standard_sequence(sema, ty, expr)?.filter(|_| ty.is_object()) {
            Some(sequence) => conversion::apply_standard(sema, ty, sequence.kind, expr, site),
            None if differ_in_convention(ty, expr.ty) => {
                let message = "this function has another calling convention than `{}`";
                sema.reject(Code::CallingConvention, site.at, message, ty)
            }
            None => inconvertible(sema, ty, site),
        },
    }
}

/// `T object = from;`
pub(crate) fn by_copy<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    from: impl Into<Operand<'a>>,
    site: Site<'a>,
) -> ExprResult<'a> {
    initialize(sema, ty, from.into(), Style::Copy, site)
}

/// `T object(from);`
pub(crate) fn direct<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    from: impl Into<Operand<'a>>,
    site: Site<'a>,
) -> ExprResult<'a> {
    initialize(sema, ty, from.into(), Style::Direct, site)
}

pub(super) fn inconvertible<'a, T>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> Answer<'a, T> {
    sema.ill(site.at, "this does not convert to `{}`", ty)
}

fn user_convert<'a>(sema: &Sema<'a>, ty: Type<'a>, expr: &'a Expr<'a>, style: Style, site: Site<'a>) -> ExprResult<'a> {
    let purpose = match style {
        Style::Direct => Purpose::DirectValue,
        Style::Copy => Purpose::Value,
    };
    match conversion::user_sequence(sema, ty, expr, purpose, site)?.map(|sequence| sequence.form) {
        Some(Form::User(function)) => conversion::apply_user(sema, ty, function, Operand::Expr(expr), site),
        _ => inconvertible(sema, ty, site),
    }
}

/// Initialization in the style that an initializer is written in.
pub(crate) fn initialize_from<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    operands: &[Operand<'a>],
    initializer: ast::Initializer,
    site: Site<'a>,
) -> ExprResult<'a> {
    match (initializer, operands) {
        (ast::Initializer::Equals(_) | ast::Initializer::Braces(_), &[only]) => {
            initialize(sema, ty, only, style_of(initializer), site)
        }
        _ => construct(sema, ty, operands, Style::Direct, site),
    }
}

/// \[dcl.init.ref\].
fn bind_reference<'a>(
    sema: &Sema<'a>,
    reference: Type<'a>,
    expr: &'a Expr<'a>,
    style: Style,
    site: Site<'a>,
) -> ExprResult<'a> {
    let referent = reference.without_reference();
    if conversion::binds_directly(sema, reference, expr)? && conversion::designated_width(sema, expr)?.is_none() {
        let object = value::glvalue(sema, expr);
        let Some(base) = referent.class() else {
            return Ok(object);
        };
        if let Some(derived) = expr.ty.class().filter(|&derived| derived != base) {
            lookup::check_base_access(sema, derived, base, site)?;
        }
        return expr::as_base(sema, object, base, site);
    }
    let is_related = conversion::is_related(sema, referent, expr.ty)?;
    let purpose = match style {
        Style::Direct => Purpose::DirectBinding,
        Style::Copy => Purpose::Binding,
    };
    if !is_related
        && expr.ty.is_class()
        && let Some(Form::User(function)) =
            conversion::user_sequence(sema, reference, expr, purpose, site)?.map(|sequence| sequence.form)
    {
        let converted = conversion::apply_user(sema, referent, function, expr.into(), site)?;
        return bind_reference(sema, reference, converted, Style::Copy, site);
    }
    if !conversion::binds_temporary(reference, expr, is_related) || referent.is_array() || referent.is_function() {
        return sema.ill(site.at, "`{}` cannot bind to this", reference);
    }
    Ok(value::glvalue(sema, by_copy(sema, referent, expr, site)?))
}

/// An array of characters from a string literal, \[dcl.init.string\].
pub(super) fn string_initialize<'a>(sema: &Sema<'a>, ty: Type<'a>, expr: &'a Expr<'a>) -> Option<&'a Expr<'a>> {
    let (ExprKind::String(units), TypeKind::Array(element, bound)) = (expr.kind, ty.kind) else {
        return None;
    };
    use Builtin::{Char, Char8, SignedChar, UnsignedChar};
    let is_narrow = |ty: Type<'a>| matches!(ty.builtin(), Some(Char | SignedChar | UnsignedChar | Char8));
    let unit = expr.ty.innermost_element();
    let ty = match bound {
        Bound::Unknown => sema.store.array(element, units.len() as u64),
        _ => ty,
    };
    let category = Category::Prvalue;
    (element.bare() == unit.bare() || is_narrow(element) && is_narrow(unit))
        .then(|| sema.alloc(Expr { ty, category, ..*expr }))
}

/// Initialization from a parenthesized list, or of a class from one expression.
#[usn_base::recursive]
pub(crate) fn construct<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    operands: &[Operand<'a>],
    style: Style,
    site: Site<'a>,
) -> ExprResult<'a> {
    let as_aggregate = || aggregate::from_list(sema, ty, List::new(sema.slice(operands), site.at), false, site);
    let Some(class) = ty.class() else {
        return match operands {
            [] => value_initialize(sema, ty, site),
            &[Operand::Expr(only)] if matches!(only.kind, ExprKind::String(_)) => {
                initialize(sema, ty, only.into(), style, site)
            }
            &[list @ Operand::List(_)] => initialize(sema, ty, list, style, site),
            _ if ty.is_array() && sema.is_cxx20() => as_aggregate(),
            &[only] => initialize(sema, ty, only, style, site),
            _ => sema.ill(site.at, "`{}` takes one initializer", ty),
        };
    };
    if let &[Operand::Expr(only)] = operands {
        // A prvalue of the class initializes the object itself, with no copy.
        if !only.is_glvalue() && only.ty.bare() == ty.bare() {
            return Ok(only);
        }
        if style == Style::Copy && !classes::is_derived(sema, ty, only.ty)? {
            let converted = user_convert(sema, ty, only, style, site)?;
            return construct(sema, ty, &[Operand::Expr(converted)], Style::Direct, site);
        }
    }
    types::require_complete(sema, ty, site.at)?;
    let (mut resolution, is_direct) = (Resolution::new(sema, site), style == Style::Direct);
    resolution.add_constructors(class, Call::new(operands, is_direct), |_| Ok(true))?;
    match (resolution.choose()?, operands) {
        (Choice::Best(best), _) => call_chosen_constructor(sema, ty, best.function, operands, style, site),
        (Choice::Nothing, [_, ..]) if sema.is_cxx20() && is_direct && properties::is_aggregate(sema, ty)? => {
            as_aggregate()
        }
        (choice, _) => overload::unresolved_call(sema, &choice, site.at, class),
    }
}

/// The one argument of a copy or move constructor, if it is of an unrelated class. In direct-initialization it may
/// go through an explicit conversion function, \[over.match.copy\].
pub(crate) fn copied_by_conversion<'a>(
    sema: &Sema<'a>,
    constructor: Decl<'a>,
    operands: &[Operand<'a>],
) -> Answer<'a, Option<&'a Expr<'a>>> {
    let &[Operand::Expr(source)] = operands else {
        return Ok(None);
    };
    if constructor.name != Name::Constructor || constructor.specializes.is_some() || !source.ty.is_class() {
        return Ok(None);
    }
    let parameters = functions::signature(sema, constructor)?.parameters;
    let own = parameters.first().and_then(|first| first.referent());
    let Some(own) = own.filter(|own| own.class() == constructor.class()) else {
        return Ok(None);
    };
    Ok((!conversion::is_related(sema, own, source.ty)?).then_some(source))
}

pub(super) fn call_chosen_constructor<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    constructor: Decl<'a>,
    operands: &[Operand<'a>],
    style: Style,
    site: Site<'a>,
) -> ExprResult<'a> {
    let Some(source) = copied_by_conversion(sema, constructor, operands)? else {
        return call_constructor(sema, ty, constructor, operands, site);
    };
    let parameter = functions::signature(sema, constructor)?.parameters[0];
    let bound = bind_reference(sema, parameter, source, style, site)?;
    call_constructor(sema, ty, constructor, &[Operand::Expr(bound)], site)
}

pub(crate) fn call_constructor<'a>(
    sema: &Sema<'a>,
    ty: Type<'a>,
    constructor: Decl<'a>,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    let Some(class) = ty.class() else {
        return inconvertible(sema, ty, site);
    };
    functions::check_usable(sema, constructor, Some(class), site)?;
    let arguments = expr::call_arguments(sema, constructor, operands, site)?;
    let zeroes_first = operands.is_empty() && constructor.has(DeclFlags::DEFAULTED);
    let own = special::own_constructor(sema, class, constructor)?;
    if own != constructor {
        functions::check_usable(sema, own, Some(class), site)?;
    }
    let kind = ExprKind::Construct {
        constructor: own,
        arguments,
        zeroes_first,
    };
    Ok(value::typed(sema, kind, ty, site.at))
}

#[usn_base::recursive]
pub(super) fn value_initialize<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> ExprResult<'a> {
    match ty.kind {
        TypeKind::Class(_) => construct(sema, ty, &[], Style::Direct, site),
        TypeKind::Array(element, _) if ty.innermost_element().is_class() => {
            Ok(filled(sema, ty, value_initialize(sema, element, site)?))
        }
        _ if ty.is_reference() || ty.is_function() => sema.ill(site.at, "`{}` needs an initializer", ty),
        _ => Ok(value::typed(sema, ExprKind::Zero, ty, site.at)),
    }
}

#[usn_base::recursive]
pub(crate) fn default_initialize<'a>(sema: &Sema<'a>, ty: Type<'a>, site: Site<'a>) -> ExprResult<'a> {
    match ty.kind {
        TypeKind::Class(_) => {
            let mut value = *construct(sema, ty, &[], Style::Direct, site)?;
            if let ExprKind::Construct { zeroes_first, .. } = &mut value.kind {
                *zeroes_first = false;
            }
            Ok(sema.alloc(value))
        }
        TypeKind::Array(element, _) if ty.innermost_element().is_class() => {
            Ok(filled(sema, ty, default_initialize(sema, element, site)?))
        }
        _ => Ok(value::typed(sema, ExprKind::Uninitialized, ty, site.at)),
    }
}

fn filled<'a>(sema: &Sema<'a>, array: Type<'a>, filler: &'a Expr<'a>) -> &'a Expr<'a> {
    let (at, elements, filler) = (filler.at, &[], Some(filler));
    value::typed(sema, ExprKind::Aggregate { elements, filler }, array, at)
}

/// The contextual conversion to `bool`, for the operand of `if`, `!`, `&&` and the like, \[conv.general\].
pub(crate) fn condition<'a>(sema: &Sema<'a>, test: impl Into<Operand<'a>>, site: Site<'a>) -> ExprResult<'a> {
    direct(sema, sema.bool(), test, site)
}
