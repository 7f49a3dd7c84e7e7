//! \[over.match.copy\], \[over.match.conv\] and \[over.match.ref\]: user-defined conversions. The target's constructors
//! and the source's conversion functions compete in one overload resolution.
//!
//! ```cpp
//! struct S { operator int(); operator double(); };
//! double d = S();  // the conversion after the function breaks the tie
//! ```

use usn_base::Code;
use usn_model::{Answer, Category, Decl, DeclFlags, DeclKind, Expr, ExprKind, Name, Type, TypeKind};

use super::sequence::{self, Form, Sequence, takes_rvalues};
use super::standard::Kind;
use crate::context::{ExprResult, Sema, Site};
use crate::cuda::{self, Caller};
use crate::overload::{Call, Choice, Resolution};
use crate::value::{self, Operand};
use crate::{classes, deduction, expr, functions, init, lambdas};

/// What a conversion initializes.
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

/// \[over.ics.user\]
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
        add_converting_constructors(&mut resolution, class, expr.into())?;
    }
    let source = expr.ty.class();
    let functions = match source {
        Some(closure) if closure.is_closure() => {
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
            DeclKind::FunctionTemplate => deduction::for_conversion(sema, declared, Some(expr), target, site)?,
            _ => Some(declared),
        };
        let Some(function) = function else { continue };
        let result = value::opaque(sema, functions::result_type(sema, function)?, site.at);
        let after = match wants_lvalue {
            Some(wanted) if wanted != result.is_lvalue() || !sequence::binds_directly(sema, target, result)? => None,
            _ => sequence::sequence(sema, target, Operand::Expr(result), false, site)?,
        };
        let must_be_exact = function.specializes.is_some() || functions::is_explicit(sema, function)?;
        let is_exact = |after: &Sequence| after.kind == Kind::Identity || target.without_reference().is_class();
        let call = Call {
            object: Some(expr),
            acting: source,
            ..Call::new(&[], allows_explicit)
        };
        if let Some(after) = after.filter(|after| !must_be_exact || is_exact(after))
            && let Some(candidate) = resolution.add(function, call)?
        {
            candidate.result = Some(after);
        }
    }
    Ok(chosen_sequence(resolution.choose()?, target))
}

fn add_converting_constructors<'a>(set: &mut Resolution<'_, 'a>, class: Decl<'a>, from: Operand<'a>) -> Answer<'a, ()> {
    let call = Call {
        arguments: &[from],
        only_standard_first: true,
        ..Call::default()
    };
    set.add_constructors(class, call, |_| Ok(true))
}

/// A class from an overload set, which only a constructor can take.
pub(crate) fn constructor_sequence<'a>(
    sema: &Sema<'a>,
    target: Type<'a>,
    operand: Operand<'a>,
    site: Site<'a>,
) -> Answer<'a, Option<Sequence<'a>>> {
    let class = target.without_reference().class();
    let Some(class) = class.filter(|_| !target.is_reference() || takes_rvalues(target)) else {
        return Ok(None);
    };
    let mut resolution = Resolution::new(sema, site);
    if classes::is_complete(sema, class)? {
        add_converting_constructors(&mut resolution, class, operand)?;
    }
    let sequence = chosen_sequence(resolution.choose()?, target.without_reference());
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
) -> ExprResult<'a> {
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
) -> ExprResult<'a> {
    let Some(class) = expr.ty.class() else {
        return Ok(value::prvalue(sema, expr));
    };
    let functions = classes::conversion_functions(sema, class)?;
    for &function in functions.iter().filter(|function| function.kind == DeclKind::Function) {
        let result = functions::result_type(sema, function)?.without_reference().bare();
        if is_wanted(result) && !functions::is_explicit(sema, function)? {
            return init::by_copy(sema, result, expr, site);
        }
    }
    sema.ill(site.at, "`{}` has no conversion that fits here", expr.ty)
}

/// The sequence that overload resolution gave. An ambiguous one still ranks as user-defined, \[over.best.ics\].
pub(crate) fn chosen_sequence<'a>(choice: Choice<'a>, target: Type<'a>) -> Option<Sequence<'a>> {
    let target = target.without_reference().bare();
    let identity = Sequence::identity(target, target);
    match choice {
        Choice::Nothing => None,
        Choice::Ambiguous | Choice::AmbiguousTarget => Some(identity.with_form(Form::User(None))),
        Choice::Best(best) => {
            let after = best.result.unwrap_or(identity);
            Some(after.with_form(Form::User(Some(best.function))))
        }
    }
}
