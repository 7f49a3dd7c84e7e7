//! \[expr.await\] `co_await`, `co_yield` and `co_return`: the calls that each makes of the promise and the awaiter.
//!
//! The body of a coroutine also makes its promise and its result, \[dcl.fct.def.coroutine\]. Those calls go with each
//! of the three, since nothing else tells a coroutine from a function.
//!
//! ```cpp
//! Task run() { co_yield 1; }  // calls `get_return_object`, `initial_suspend`, `yield_value`, `await_ready` and more
//! ```

use usn_base::{Code, Operator, sym};
use usn_model::{Answer, Arg, Expr, FunctionType, TemplateName, Type};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{call, member, name, operator, typing};
use crate::context::{ExprResult, Few, Sema, Site};
use crate::init::{self, Style};
use crate::lookup::{self, Found, LookupContext, Query};
use crate::templates::{self, Written};
use crate::value::{self, Operand};
use crate::{conversion, functions, properties, types};

pub(super) fn co_await<'a>(sema: &Sema<'a>, operand: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let promise = promise(sema, site)?;
    let operand = match has_member(sema, promise, "await_transform", site)? {
        true => call_member(sema, promise, "await_transform", &[Operand::Expr(operand)], site)?,
        false => operand,
    };
    let frame = coroutine_frame(sema, promise, site)?;
    Ok(value::after(sema, frame, awaited(sema, operand, promise, site)?))
}

pub(super) fn co_yield<'a>(sema: &Sema<'a>, operand: Operand<'a>, site: Site<'a>) -> ExprResult<'a> {
    let promise = promise(sema, site)?;
    let yielded = call_member(sema, promise, "yield_value", &[operand], site)?;
    let frame = coroutine_frame(sema, promise, site)?;
    Ok(value::after(sema, frame, awaited(sema, yielded, promise, site)?))
}

pub(crate) fn co_return<'a>(sema: &Sema<'a>, value: Option<&'a ast::Expr<'a>>, site: Site<'a>) -> ExprResult<'a> {
    let promise = promise(sema, site)?;
    let operand = value.map(|value| typing::operand(sema, value, site.scope));
    let call = match operand.transpose()? {
        None => call_member(sema, promise, "return_void", &[], site)?,
        Some(Operand::Expr(value)) if value.ty.is_void() => {
            value::after(sema, value, call_member(sema, promise, "return_void", &[], site)?)
        }
        Some(Operand::Expr(value)) if let Some(moved) = name::implicitly_moved(sema, value)? => {
            call_member(sema, promise, "return_value", &[moved.into()], site)?
        }
        Some(operand) => call_member(sema, promise, "return_value", &[operand], site)?,
    };
    Ok(value::after(sema, coroutine_frame(sema, promise, site)?, call))
}

/// The object, if there is one, and the parameters.
fn coroutine_arguments<'a>(sema: &Sema<'a>, site: Site<'a>) -> Answer<'a, Few<Type<'a>>> {
    let (function, mut types) = (site.scope.owner, Few::new());
    let signature = functions::signature(sema, function)?;
    if let Some(class) = function.class().filter(|_| function.is_method()) {
        let FunctionType { quals, reference, .. } = *signature;
        types.push(conversion::object_parameter(sema, class, quals, reference));
    }
    types.extend_from_slice(signature.parameters);
    Ok(types)
}

fn library_type<'a>(sema: &Sema<'a>, name: &str, arguments: &[Type<'a>], site: Site<'a>) -> Answer<'a, Type<'a>> {
    let Some(template) = lookup::in_std(sema, name)? else {
        return sema.fatal(Code::Undeclared, site.at, "a coroutine needs <coroutine>", ());
    };
    let written: Few<_> = arguments.iter().map(|&ty| Written::Arg(Arg::Type(ty))).collect();
    templates::specialized_type(sema, TemplateName::Decl(template), &written, site)
}

fn promise<'a>(sema: &Sema<'a>, site: Site<'a>) -> ExprResult<'a> {
    let mut types = coroutine_arguments(sema, site)?;
    types.insert(0, functions::signature(sema, site.scope.owner)?.result);
    let traits = library_type(sema, "coroutine_traits", &types, site)?;
    let key = member_key(sema, "promise_type");
    match lookup::qualified(sema, LookupContext::Type(traits), Query::types(key, site.at))? {
        Found::Decl(promise) => Ok(value::opaque_lvalue(sema, types::of_decl(sema, promise)?, site.at)),
        _ => sema.ill(site.at, "`{}` has no `promise_type`", traits),
    }
}

/// What every coroutine does around its own statements.
fn coroutine_frame<'a>(sema: &Sema<'a>, promise: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let (mut parts, types) = (Few::new(), coroutine_arguments(sema, site)?);
    for &copied in types.iter().filter(|ty| ty.is_class()) {
        let moved = value::opaque(sema, sema.store.rvalue_reference(copied), site.at);
        parts.push(init::direct(sema, copied, moved, site)?);
    }
    // The promise is constructed from the parameters if it can be.
    let argument = |&ty| Operand::Expr(value::opaque_lvalue(sema, ty, site.at));
    let arguments: Few<_> = types.iter().map(argument).collect();
    let mut constructed = None;
    if !arguments.is_empty() && !properties::is_aggregate(sema, promise.ty)? {
        constructed = sema.probe(|| init::construct(sema, promise.ty, &arguments, Style::Direct, site))?;
    }
    parts.push(constructed.map_or_else(|| init::default_initialize(sema, promise.ty, site), Ok)?);
    let call = |name| call_member(sema, promise, name, &[], site);
    let object = call("get_return_object")?;
    let result = functions::signature(sema, site.scope.owner)?.result;
    parts.push(init::by_copy(sema, result, object, site)?);
    for name in ["initial_suspend", "final_suspend"] {
        parts.push(awaited(sema, call(name)?, promise, site)?);
    }
    let on_failure = "get_return_object_on_allocation_failure";
    for name in ["unhandled_exception", "return_void", on_failure] {
        if has_member(sema, promise, name, site)? {
            parts.push(call(name)?);
        }
    }
    if let Some(class) = promise.ty.class()
        && lookup::has_member(sema, class, Operator::New, site.at)?
    {
        let message = "the promise `{}` with an `operator new` is not supported";
        return sema.gap(site.at, message, class);
    }
    Ok(value::runtime(sema, sym::CO_AWAIT, &parts, sema.void(), site.at))
}

fn awaited<'a>(sema: &Sema<'a>, operand: &'a Expr<'a>, promise: &'a Expr<'a>, site: Site<'a>) -> ExprResult<'a> {
    let overloaded = operator::overloaded(sema, Operator::CoAwait, &mut [operand.into()], site)?;
    let awaiter = value::glvalue(sema, overloaded.unwrap_or(operand));
    let named = value::opaque_lvalue(sema, awaiter.ty, site.at);
    let handle = library_type(sema, "coroutine_handle", &[promise.ty], site)?;
    let handle = value::opaque(sema, handle, site.at);
    let ready = init::condition(sema, call_member(sema, named, "await_ready", &[], site)?, site)?;
    let suspend = call_member(sema, named, "await_suspend", &[handle.into()], site)?;
    let resume = call_member(sema, named, "await_resume", &[], site)?;
    let parts = [awaiter, ready, suspend, resume];
    let ty = types::type_with_category(sema, resume);
    Ok(value::runtime(sema, sym::CO_AWAIT, &parts, ty, site.at))
}

/// A name that the unit never spells is no member.
fn member_key(sema: &Sema, name: &str) -> Key {
    Key::Identifier(sema.tokens.symbols.find(name.as_bytes()).unwrap_or(sym::EOF))
}

fn has_member<'a>(sema: &Sema<'a>, object: &'a Expr<'a>, name: &str, site: Site<'a>) -> Answer<'a, bool> {
    let members = member::member_functions(sema, object, member_key(sema, name), site)?;
    Ok(!members.functions.is_empty())
}

fn call_member<'a>(
    sema: &Sema<'a>,
    object: &'a Expr<'a>,
    name: &str,
    operands: &[Operand<'a>],
    site: Site<'a>,
) -> ExprResult<'a> {
    call::call_member(sema, object, member_key(sema, name), operands, site)
}
