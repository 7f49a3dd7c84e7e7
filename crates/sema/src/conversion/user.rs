//! User-defined conversions, \[over.match.copy\], \[over.match.conv\] and \[over.match.ref\].

use usn_base::Code;
use usn_model::{Answer, Category, Decl, DeclFlags, DeclKind, Expr, ExprKind, Name, Type, TypeKind};

use super::sequence::{self, Form, Sequence, takes_rvalues};
use super::standard::Step;
use crate::context::{Sema, Site};
use crate::cuda::{self, Caller};
use crate::init::{self, Style};
use crate::overload::{Call, Choice, Resolution};
use crate::value::{self, Operand};
use crate::{classes, deduction, expr, functions, lambdas};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    Value,
    /// A reference is bound to the function's result itself.
    Binding,
    /// In direct-initialization, which also considers explicit functions.
    DirectValue,
    DirectBinding,
}

/// All that the choice of a conversion depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ConversionKey<'a> {
    target: Type<'a>,
    source: Type<'a>,
    category: Category,
    is_literal: bool,
    purpose: Purpose,
    caller: Option<Caller>,
}

pub(crate) fn user_sequence<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    expr: &'a Expr<'a>,
    purpose: Purpose,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let is_literal = matches!(expr.kind, ExprKind::NullLiteral | ExprKind::String(_));
    let key = ConversionKey {
        target: target.bare(),
        source: expr.ty,
        category: expr.category,
        is_literal,
        purpose,
        caller: cuda::caller(sema, site.scope)?,
    };
    sema.conversion.conversions.get_reentrant(key, || match target.kind {
        // What gives an lvalue is tried before what gives an rvalue.
        TypeKind::LvalueReference(_)
            if let Some(sequence) = choose_conversion(sema, target, expr, purpose, Some(true), site)? =>
        {
            Ok(Some(sequence))
        }
        _ if target.is_reference() => choose_conversion(sema, target, expr, purpose, Some(false), site),
        _ => choose_conversion(sema, target.bare(), expr, purpose, None, site),
    })
}

fn choose_conversion<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    expr: &'a Expr<'a>,
    purpose: Purpose,
    wants_lvalue: Option<bool>,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let allows_explicit = matches!(purpose, Purpose::DirectValue | Purpose::DirectBinding);
    let mut resolution = Resolution::new(sema, site);
    if let Some(class) = target.class() {
        if !classes::is_complete(sema, class)? {
            return Ok(None);
        }
        let call = Call {
            arguments: &[Operand::Expr(expr)],
            only_standard_first: true,
            ..Call::default()
        };
        resolution.add_constructors(class, call, |_| Ok(true))?;
    }
    let source = expr.ty.class();
    let functions = match source {
        Some(closure) if closure.has(DeclFlags::CLOSURE) => {
            sema.slice(lambdas::closure_conversion(sema, closure, target, site)?.as_slice())
        }
        Some(class) => classes::conversion_functions(sema, class)?,
        None => &[],
    };
    for &declared in functions {
        if !allows_explicit && functions::is_explicit(sema, declared)? {
            continue;
        }
        let function = match declared.kind {
            DeclKind::FunctionTemplate => deduction::for_conversion(sema, declared, target, site)?,
            _ => Some(declared),
        };
        let Some(function) = function else { continue };
        let result = value::opaque(sema, functions::result_type(sema, function)?, site.at);
        let after = match wants_lvalue {
            Some(wanted) if wanted != result.is_lvalue() || !sequence::binds_directly(sema, target, result)? => None,
            _ => sequence::sequence(sema, target, Operand::Expr(result), false, site)?,
        };
        let must_be_exact = function.specializes.is_some() || functions::is_explicit(sema, function)?;
        if let Some(after) = after
            .filter(|after| !must_be_exact || after.step == Step::Identity || target.without_reference().is_class())
            && let Some(candidate) = resolution.add(
                function,
                Call {
                    object: Some(expr),
                    acting: source,
                    allows_explicit,
                    ..Call::default()
                },
            )?
        {
            candidate.result = Some(after);
        }
    }
    Ok(conversion_of(resolution.choose()?, target))
}

/// A class from an overload set, which only a constructor can take.
pub(crate) fn constructor_sequence<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    operand: Operand<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let Some(class) = target
        .without_reference()
        .class()
        .filter(|_| !target.is_reference() || takes_rvalues(target))
    else {
        return Ok(None);
    };
    let mut resolution = Resolution::new(sema, site);
    if classes::is_complete(sema, class)? {
        resolution.add_constructors(
            class,
            Call {
                arguments: &[operand],
                only_standard_first: true,
                ..Call::default()
            },
            |_| Ok(true),
        )?;
    }
    let sequence = conversion_of(resolution.choose()?, target.without_reference());
    Ok(sequence.map(|sequence| Sequence {
        reference: target.is_reference().then_some(target),
        binds_rvalue: true,
        ..sequence
    }))
}

/// The call of the function that a conversion goes through.
pub(crate) fn apply_user<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    function: Option<Decl<'a>>,
    operand: Operand<'a>,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    match (function, operand) {
        (Some(constructor), _) if constructor.name == Name::Constructor => {
            init::call_constructor(sema, target, constructor, &[operand], site)
        }
        (Some(function), Operand::Expr(closure)) if function.has(DeclFlags::IMPLICIT) => {
            lambdas::closure_pointer(sema, closure, function, site)
        }
        (Some(function), Operand::Expr(object)) => {
            functions::check_usable(sema, function, object.ty.class(), site)?;
            expr::make_call(sema, function, Some(object), &[], false, site)
        }
        _ => sema.reject(Code::Ambiguous, site.at, "the conversion to `{}` is ambiguous", target),
    }
}

/// The conversion of a class that is wanted only as an integer, an enumeration or a pointer, \[conv.general\].
pub(crate) fn contextually_convert<'a>(
    sema: &Sema<'a>,
    expr: &'a Expr<'a>,
    is_wanted: impl Fn(Type<'a>) -> bool,
    site: Site<'a>,
) -> Answer<'a, &'a Expr<'a>> {
    let Some(class) = expr.ty.class() else {
        return Ok(value::prvalue(sema, expr));
    };
    for &function in classes::conversion_functions(sema, class)?
        .iter()
        .filter(|function| function.kind == DeclKind::Function)
    {
        let result = functions::result_type(sema, function)?.without_reference().bare();
        if is_wanted(result) && !functions::is_explicit(sema, function)? {
            return init::initialize(sema, result, Operand::Expr(expr), Style::Copy, site);
        }
    }
    sema.ill(site.at, "`{}` has no conversion that fits here", expr.ty)
}

pub(crate) fn conversion_of<'a>(choice: Choice<'a>, target: Type<'a>) -> Option<Sequence<'a>> {
    let identity = Sequence::identity(target.without_reference().bare(), target.without_reference().bare());
    match choice {
        Choice::Nothing => None,
        Choice::Ambiguous | Choice::AmbiguousTarget => Some(identity.with_form(Form::User(None))),
        Choice::Best(best) => Some(
            best.result
                .unwrap_or(identity)
                .with_form(Form::User(Some(best.function))),
        ),
    }
}
