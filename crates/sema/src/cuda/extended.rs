//! nvcc's extended lambdas: those that host code marks `__device__` or `__host__ __device__`.
//!
//! nvcc hands the host compiler a wrapper in place of such a closure, and the wrapper does not behave as the closure does:
//!
//! ```cpp
//! auto f = [] __device__(int) { return 1.0; };      // std::invoke_result_t<decltype(f), int> is `int` on the host
//! auto g = [x] __host__ __device__ { return x; };   // not trivially copyable on the host
//! ```

use usn_base::{Side, sym};
use usn_model::{Answer, Builtin, Decl, Expr, ExprKind, Space, Type};

use super::{Caller, caller, space};
use crate::context::{Scope, Sema, any};
use crate::{attributes, classes, functions, lambdas, types};

/// For an extended lambda's closure, the nearest function around it that is no lambda.
pub(crate) fn extended_lambda_function<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
    if !closure.is_closure() || !is_marked(sema, closure)? {
        return Ok(None);
    }
    for outer in closure.ancestors().skip(1).filter(|outer| outer.is_function()) {
        if !space(sema, outer)?.is_on(Side::Host) {
            return Ok(None);
        }
        if !outer.class().is_some_and(|class| class.is_closure()) {
            return Ok(Some(outer));
        }
    }
    Ok(None)
}

/// The value of a builtin such as `__nv_is_extended_device_lambda_closure_type`, by what follows `extended_`.
pub(crate) fn extended_lambda_trait<'a>(sema: &Sema<'a>, name: &str, ty: Type<'a>) -> Answer<'a, bool> {
    let Some((closure, space)) = extended_closure(sema, ty)? else {
        return Ok(false);
    };
    Ok(match name {
        "host_device_lambda_closure_type" => space == Space::HostDevice,
        "device_lambda_with_preserved_return_type" => space == Space::Device && has_preserved_result(sema, closure)?,
        _ => space == Space::Device,
    })
}

/// Whether the host compiler finds within an object the wrapper of a host-device lambda with captures. It owns a copy of
/// the closure, so none of its special members is trivial.
pub(crate) fn holds_owning_wrapper<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, bool> {
    let Some(class) = ty.innermost_element().class().filter(|_| sees_wrappers(sema)) else {
        return Ok(false);
    };
    let fields = classes::fields(sema, class)?;
    if let Some((_, Space::HostDevice)) = extended_closure(sema, ty.innermost_element())? {
        return Ok(!fields.is_empty());
    }
    let holds = |part| holds_owning_wrapper(sema, types::of_decl(sema, part)?);
    any(sema.program().subobjects(class)?, holds)
}

/// The type that the host compiler finds for the operand of `decltype`, if that is a call of a device lambda's wrapper.
pub(crate) fn wrapper_result<'a>(
    sema: &Sema<'a>,
    operand: &Expr<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Option<Type<'a>>> {
    let ExprKind::Call {
        object: Some(object), ..
    } = operand.kind
    else {
        return Ok(None);
    };
    let is_lost = sees_wrappers(sema)
        && matches!(extended_closure(sema, object.ty)?, Some((closure, Space::Device)) if !has_preserved_result(sema, closure)?)
        && matches!(caller(sema, scope)?, Some(Caller::In(space)) if space.is_on(Side::Host));
    Ok(is_lost.then(|| sema.builtin(Builtin::Int)))
}

fn sees_wrappers(sema: &Sema<'_>) -> bool {
    sema.dialect.is_nvcc && sema.dialect.side == Side::Host
}

fn extended_closure<'a>(sema: &Sema<'a>, ty: Type<'a>) -> Answer<'a, Option<(Decl<'a>, Space)>> {
    match ty.class() {
        Some(closure) if extended_lambda_function(sema, closure)?.is_some() => {
            Ok(Some((closure, space(sema, lambdas::call_operator(sema, closure)?)?)))
        }
        _ => Ok(None),
    }
}

fn is_marked<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, bool> {
    attributes::has_own_attribute(sema, lambdas::call_operator(sema, closure)?, "device")
}

/// The wrapper has the lambda's result if that is written, and names none of its parameters.
fn has_preserved_result<'a>(sema: &Sema<'a>, closure: Decl<'a>) -> Answer<'a, bool> {
    let tokens = sema.tokens;
    let declarator = std::iter::successors(Some(closure.at), |&at| Some(tokens.skip(at)));
    let mut declarator = declarator.take_while(|&at| !matches!(tokens.at(at), sym::L_BRACE | sym::EOF));
    let Some(arrow) = declarator.find(|&at| tokens.at(at) == sym::ARROW) else {
        return Ok(false);
    };
    let end = declarator.last().map_or(arrow, |last| tokens.skip(last));
    let parameters = functions::declared_parameters(sema, lambdas::call_operator(sema, closure)?)?;
    let is_parameter = |word| parameters.iter().any(|parameter| parameter.identifier() == Some(word));
    Ok(!(arrow..end).any(|at| tokens.at(at) == sym::AUTO || is_parameter(tokens.at(at))))
}
